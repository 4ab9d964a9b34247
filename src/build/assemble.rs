//! Which files go into a build: the student's, with the course's laid over them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::choose::source_language;
use super::project::{Project, has_main, language_of, work_together};
use super::recipes;
use crate::course::{Entry, Exercise, Overlay, Protected};
use crate::intake::{File, Kind, Sources};
use crate::sandbox::Fault;
use crate::text::fold;

pub const PYTEST_SETTINGS: [&str; 7] = [
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

/// The student's files, less stale build products, under the names that the build needs.
pub fn student_project(sources: &Sources, exercise: &Exercise) -> Project {
    let Sources { mut files, folder, mut named, is_lone_file } = sources.clone();
    let unwanted =
        [abandoned_starters(&files, exercise), pytest_settings(&files, exercise)].concat();
    files.retain(|file| !unwanted.contains(&file.path));
    named = named.filter(|path| !unwanted.contains(path));
    let has_sources = files.iter().any(|file| file.is_inside() && file.rank() == 0);
    let is_stale = |file: &&mut File| {
        matches!(file.kind, Kind::Product | Kind::Executable) && Some(&file.path) != named.as_ref()
    };
    for file in files.iter_mut().filter(|_| has_sources).filter(is_stale) {
        // A Makefile may count on the folder that it was in.
        file.kind = Kind::EmptyFolder;
        file.path.pop();
    }
    let mut taken: HashSet<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
    for place in 0..files.len() {
        let wanted = wanted_name(&files[place], &files, exercise, is_lone_file);
        if let Some(path) = wanted.filter(|path| taken.insert(path.clone())) {
            named =
                named.map(|named| if named == files[place].path { path.clone() } else { named });
            files[place].path = path;
        }
    }
    Project { exercise: exercise.name.clone(), folder, files, provided: Vec::new(), named }
}

/// The programs of a starter that is wholly untouched, beside a program of the student's own.
fn abandoned_starters(files: &[File], exercise: &Exercise) -> Vec<PathBuf> {
    let sources: Vec<&File> =
        files.iter().filter(|it| it.is_inside() && language_of(it).is_some()).collect();
    let given = |starter: &Overlay, file: &File| fs::read(starter.folder.join(&file.path)).ok();
    let is_untouched = |starter: &&Overlay| {
        let is_as_given = |it: &&File| {
            given(starter, it).is_none_or(|text| fs::read(&it.origin).ok() == Some(text))
        };
        sources.len() > 1 && sources.iter().all(is_as_given)
    };
    let untouched: Vec<&Overlay> = exercise.starters.iter().filter(is_untouched).collect();
    let (starters, own): (Vec<&File>, Vec<&File>) =
        sources.iter().partition(|file| untouched.iter().any(|it| given(it, file).is_some()));
    let can_start =
        |file: &File| language_of(file).is_some_and(|it| it.is_interpreted) || has_main(file);
    let is_abandoned = !starters.is_empty()
        && own.iter().any(|file| !file.is_helper() && can_start(file))
        && !starters
            .iter()
            .any(|starter| own.iter().any(|own| !own.is_helper() && work_together(starter, own)));
    let abandoned = starters.into_iter().filter(|file| is_abandoned && can_start(file));
    abandoned.map(|file| file.path.clone()).collect()
}

/// The student's own files through which pytest would run the course's suite in another way.
fn pytest_settings(files: &[File], exercise: &Exercise) -> Vec<PathBuf> {
    let is_used = (!exercise.provided.is_empty()
        || exercise.tests.iter().any(|it| it.junit.is_some()))
        && exercise.command_words().any(|word| word.contains("pytest"));
    let settings = files.iter().filter(|file| is_used && PYTEST_SETTINGS.contains(&&*file.name()));
    settings.map(|file| file.path.clone()).collect()
}

/// What the compiler, the course's commands or a provided driver expects a file to be called.
fn wanted_name(
    file: &File,
    all: &[File],
    exercise: &Exercise,
    is_lone_file: bool,
) -> Option<PathBuf> {
    let is_entered = file.path.ancestors().skip(1).any(|folder| exercise.enters(folder));
    if !file.is_inside() || file.kind == Kind::EmptyFolder || is_entered {
        return None;
    }
    let extension =
        |path: &Path| path.extension().map(|extension| fold(&extension.to_string_lossy()));
    let is_only_one = || {
        all.iter()
            .filter(|other| other.is_inside() && extension(&other.path) == extension(&file.path))
            .count()
            == 1
    };
    let with_stem = |stem: &str| {
        let extension = match file.kind {
            Kind::Source(language) => extension(&file.path)
                .filter(|own| language.extensions.contains(&&**own))
                .or(Some(language.extensions[0].into())),
            _ => extension(&file.path).filter(|_| file.kind != Kind::Executable),
        };
        Some(file.path.with_file_name(
            extension.map_or(stem.into(), |extension| format!("{stem}.{extension}")),
        ))
    };
    if matches!(file.kind, Kind::Source(language) if language.key == "java") {
        return with_stem(&recipes::public_class(file)?);
    }
    let is_provided = |path: &&Path| {
        exercise.provided.iter().any(|overlay| overlay.folder.join(path).exists())
            || exercise
                .tests
                .iter()
                .flat_map(|test| &test.files)
                .any(|(name, _)| Path::new(name) == *path)
    };
    let asked_for = exercise.named_files().filter(|path| !is_provided(path));
    let alike: HashSet<&Path> =
        asked_for.filter(|path| extension(path) == extension(&file.path)).collect();
    let is_it = |path: &&&Path| fold(&path.to_string_lossy()) == fold(&file.path.to_string_lossy());
    // Run in place of a suite that is missing, any program would pass it.
    let is_meant = |path: &&&Path| {
        alike.len() == 1
            && (file.kind.is_program() || is_lone_file)
            && is_only_one()
            && exercise.is_named_as_the_program(path)
    };
    if let Some(path) = alike.iter().filter(is_it).min().or(alike.iter().find(is_meant)) {
        return Some(path.into());
    }
    let is_imported = !exercise.provided.is_empty()
        || exercise.tests.iter().any(|test| test.entry != Entry::Main);
    match (is_imported, file.kind) {
        (true, Kind::Source(_)) if is_lone_file || fold(&file.stem()) == fold(&exercise.name) => {
            with_stem(&exercise.name)
        }
        // The student's id could shadow a library, or be no name that a compiler takes.
        (_, Kind::Source(_) | Kind::Script | Kind::Executable) if is_lone_file => with_stem("main"),
        _ => None,
    }
}

fn lay_over(project: &mut Project, files: Vec<File>) {
    let paths: HashSet<&Path> = files.iter().map(|file| &*file.path).collect();
    let holders: HashSet<&Path> = paths.iter().flat_map(|path| path.ancestors()).collect();
    project.files.retain(|own| {
        !holders.contains(&*own.path) && !own.path.ancestors().any(|it| paths.contains(it))
    });
    project.provided.extend(files.iter().map(|file| file.path.clone()));
    project.files.extend(files);
}

pub fn provide(project: &mut Project, exercise: &Exercise) -> Result<(), Fault> {
    let language = source_language(project).ok().flatten().map(|language| language.key);
    for overlay in &exercise.provided {
        if overlay.language.is_none() || overlay.language.as_deref() == language {
            lay_over(project, overlay.files().map_err(Fault)?);
        }
    }
    Ok(())
}

/// Puts the instructor's files in place of the student's copies, and returns those that differed.
pub fn protect(project: &mut Project, protected: &Protected) -> Vec<PathBuf> {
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
