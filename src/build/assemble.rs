//! Collects the files for a build. The student's files come first, and the course's files overwrite
//! those with the same path.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::project::BuildInputFiles;
use crate::course::{CmakeAssignment, Exercise};
use crate::languages::{File, FileKind, SubmittedFilePriority};
use crate::resolve::CandidateProgram;
use crate::sandbox::GradingMachineError;

pub const PYTEST_SETTINGS: [&str; 7] = [
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

/// Returns the student's files, without old build output and without files that could override the
/// course's test suite, such as `conftest.py`.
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
        files.retain(|file| !shadows_module(file, name.as_ref()));
    }
    if files
        .iter()
        .any(|file| file.is_in_program_folder() && file.rank() == SubmittedFilePriority::Source)
    {
        for file in &mut files {
            let is_old_build = matches!(file.kind, FileKind::Product | FileKind::Executable);
            if is_old_build && Some(&file.path) != candidate.entry.as_ref() {
                // Drop the old build output but keep its folder, because a Makefile may expect the
                // folder to exist.
                file.kind = FileKind::EmptyFolder;
                file.path.pop();
            }
        }
    }
    BuildInputFiles { candidate, files, provided: Vec::new() }
}

/// Returns whether Python would import `file` instead of `module`. A package or a compiled
/// extension takes priority over a `.py` file of the same name.
fn shadows_module(file: &File, module: &Path) -> bool {
    let stem = module.with_extension("");
    let is_extension = file.extension().as_deref() == Some("so")
        && file.path.to_string_lossy().starts_with(&format!("{}.", stem.display()));
    module.extension().is_some_and(|extension| extension == "py")
        && (is_extension || file.path == stem.join("__init__.py"))
}

/// Adds the course's files to a project, and removes the student's files that conflict with them.
fn overlay_files(project: &mut BuildInputFiles, files: Vec<File>) {
    let paths: HashSet<&Path> = files.iter().map(|file| &*file.path).collect();
    let paths_and_ancestors: HashSet<&Path> =
        paths.iter().flat_map(|path| path.ancestors()).collect();
    project.files.retain(|own| {
        !paths_and_ancestors.contains(&*own.path)
            && !own.path.ancestors().any(|it| paths.contains(it))
            && !paths.iter().any(|path| shadows_module(own, path))
    });
    project.provided.extend(files.iter().map(|file| file.path.clone()));
    project.files.extend(files);
}

/// Adds the files that the exercise provides for the program's language.
pub fn add_provided_files(
    project: &mut BuildInputFiles,
    exercise: &Exercise,
) -> Result<(), GradingMachineError> {
    let language = project.candidate.language.map(|language| language.key);
    for overlay in &exercise.provided {
        if overlay.is_for(language) {
            overlay_files(project, overlay.files().map_err(GradingMachineError)?);
        }
    }
    Ok(())
}

/// Replaces the student's copies of protected files with the instructor's originals. Returns the
/// paths of the files that the student had changed.
pub fn restore_protected_files(
    project: &mut BuildInputFiles,
    protected: &CmakeAssignment,
) -> Vec<PathBuf> {
    let is_changed = |file: &&File| {
        protected.contains(&file.path)
            && fs::read(&file.origin).is_ok_and(|copy| protected.is_changed(&file.path, copy))
    };
    let changed = project.files.iter().filter(is_changed).map(|file| file.path.clone()).collect();
    project.files.retain(|file| file.path.extension().is_none_or(|extension| extension != "a"));
    let own =
        protected.provided().map(|path| File::at(&protected.root().join(path), path.to_owned()));
    overlay_files(project, own.collect());
    changed
}
