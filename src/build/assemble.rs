//! Which files go into a build: the student's, with the course's laid over them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::project::BuildInputFiles;
use crate::course::{CmakeLab, Exercise};
use crate::languages::{File, FileKind, SubmissionFileRank};
use crate::resolve::CandidateProgram;
use crate::sandbox::GraderFault;

pub const PYTEST_SETTINGS: [&str; 7] = [
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

/// The student's files, less old build products and what could take over the course's suite.
pub fn student_project<'a>(
    candidate: &'a CandidateProgram,
    exercise: &Exercise,
) -> BuildInputFiles<'a> {
    let mut files = candidate.files.clone();
    let has_suite = !exercise.provided.is_empty()
        || exercise.tests.iter().any(|test| test.kind.report().is_some() || !test.files.is_empty());
    if has_suite && exercise.command_words().any(|word| word.contains("pytest")) {
        files.retain(|file| !PYTEST_SETTINGS.contains(&&*file.name()));
    }
    for (name, _) in exercise.tests.iter().flat_map(|test| &test.files) {
        files.retain(|file| !hides_module(file, name.as_ref()));
    }
    if files.iter().any(|file| file.is_inside() && file.rank() == SubmissionFileRank::Source) {
        for file in &mut files {
            let is_old_build = matches!(file.kind, FileKind::Product | FileKind::Executable);
            if is_old_build && Some(&file.path) != candidate.entry.as_ref() {
                // A Makefile may count on the folder that it was in.
                file.kind = FileKind::EmptyFolder;
                file.path.pop();
            }
        }
    }
    BuildInputFiles { candidate, files, provided: Vec::new() }
}

/// Whether Python would import this file in place of `module`. A package or a compiled extension
/// comes before a source of the same name.
fn hides_module(file: &File, module: &Path) -> bool {
    let stem = module.with_extension("");
    let is_extension = file.extension().as_deref() == Some("so")
        && file.path.to_string_lossy().starts_with(&format!("{}.", stem.display()));
    module.extension().is_some_and(|extension| extension == "py")
        && (is_extension || file.path == stem.join("__init__.py"))
}

fn lay_over(project: &mut BuildInputFiles, files: Vec<File>) {
    let paths: HashSet<&Path> = files.iter().map(|file| &*file.path).collect();
    let holders: HashSet<&Path> = paths.iter().flat_map(|path| path.ancestors()).collect();
    project.files.retain(|own| {
        !holders.contains(&*own.path)
            && !own.path.ancestors().any(|it| paths.contains(it))
            && !paths.iter().any(|path| hides_module(own, path))
    });
    project.provided.extend(files.iter().map(|file| file.path.clone()));
    project.files.extend(files);
}

pub fn provide(project: &mut BuildInputFiles, exercise: &Exercise) -> Result<(), GraderFault> {
    let language = project.candidate.language.map(|language| language.key);
    for overlay in &exercise.provided {
        if overlay.is_for(language) {
            lay_over(project, overlay.files().map_err(GraderFault)?);
        }
    }
    Ok(())
}

/// Puts the instructor's files in place of the student's copies, and returns those that differed.
pub fn protect(project: &mut BuildInputFiles, protected: &CmakeLab) -> Vec<PathBuf> {
    let is_changed = |file: &&File| {
        protected.contains(&file.path)
            && fs::read(&file.origin).is_ok_and(|copy| protected.is_changed(&file.path, copy))
    };
    let changed = project.files.iter().filter(is_changed).map(|file| file.path.clone()).collect();
    project.files.retain(|file| file.path.extension().is_none_or(|extension| extension != "a"));
    let own =
        protected.provided().map(|path| File::at(&protected.root().join(path), path.to_owned()));
    lay_over(project, own.collect());
    changed
}
