//! Implements `gradekit start`. It copies an exercise's description and starter code into the
//! student's folder, and never overwrites a file.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::target::find;
use super::{StudentCommandContext, StudentCommandError};
use crate::course::{Exercise, InstructorFilesFolder};
use crate::input::write_new_file;
use crate::languages::{File, FileKind};
use crate::sandbox::GradingMachineError;
use crate::sentences::commands as say;
use crate::text::{file_name, list, normalize_name};

/// The files that `gradekit start` set up for an exercise. Paths are relative to the student's
/// folder.
#[derive(Debug, Default)]
pub struct CreatedStarterFiles {
    pub exercise: String,
    pub folder: PathBuf,
    pub statement: Option<PathBuf>,
    /// Each file's path, with `true` if the file was just created and `false` if it already
    /// existed.
    pub files: Vec<(PathBuf, bool)>,
}

pub fn start(
    session: &StudentCommandContext,
    name: &str,
    language: Option<&str>,
) -> Result<CreatedStarterFiles, StudentCommandError> {
    let exercises = &session.course.exercises;
    if exercises[0].protected.is_some() {
        return Err(StudentCommandError::Message(say::lab_is_the_starter()));
    }
    let index = find(
        name.trim_end_matches('/'),
        exercises.iter().map(|it| &*it.name),
        say::unknown_exercise,
    )?;
    let exercise = &exercises[index];
    let is_in_it = session.exercise_of(&session.folder) == Some(index);
    let folder = PathBuf::from(if is_in_it { String::new() } else { file_name(&exercise.name) });
    let existing = existing_source(session, index);
    let language = language.or(existing.as_ref().map(|(_, language)| *language));
    let starter = starter(exercise, language)?;
    let language = starter.and_then(|starter| starter.language.as_deref()).or(language);
    // Also copy the files that the instructor adds to each build, so that the student can run the
    // program by hand.
    let provided = exercise
        .provided
        .iter()
        .filter(|it| it.language.is_none() || it.language.as_deref() == language);
    let lists = starter
        .into_iter()
        .chain(provided)
        .map(|overlay| overlay.files().map_err(GradingMachineError));
    let mut files = lists.collect::<Result<Vec<_>, _>>()?.concat();
    if let Some((own, _)) =
        existing.filter(|(own, _)| !files.iter().any(|file| folder.join(&file.path) == *own))
    {
        return Err(StudentCommandError::Message(say::already_started(
            &exercise.name,
            &own.to_string_lossy(),
        )));
    }
    let statement = exercise
        .statement
        .as_deref()
        .map(|path| File::at(path, path.file_name().unwrap_or_default().into()));
    let mut started = CreatedStarterFiles {
        exercise: exercise.name.clone(),
        statement: statement.as_ref().map(|it| folder.join(&it.path)),
        folder,
        files: Vec::new(),
    };
    files.splice(0..0, statement);
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.path.clone()));
    let unwritable = |path: &Path, cause: io::Error| {
        StudentCommandError::Message(say::cannot_write(&path.to_string_lossy(), &cause.to_string()))
    };
    fs::create_dir_all(session.folder.join(&started.folder))
        .map_err(|cause| unwritable(&started.folder, cause))?;
    for file in files.iter().filter(|file| file.kind != FileKind::EmptyFolder) {
        let path = started.folder.join(&file.path);
        let is_new = fs::read(&file.origin)
            .and_then(|contents| write_new_file(&session.folder.join(&path), &contents))
            .map_err(|cause| unwritable(&path, cause))?;
        started.files.push((path, is_new));
    }
    Ok(started)
}

/// Returns the path and language of the main source file that the student already has for the
/// exercise, if any.
fn existing_source(
    session: &StudentCommandContext,
    index: usize,
) -> Option<(PathBuf, &'static str)> {
    let work = session.work().ok()?.submission.works.swap_remove(index);
    let sources = work.candidates().iter().find(|candidate| !candidate.matches_no_exercise)?;
    let name = normalize_name(&session.course.exercises[index].name);
    let own = sources.own_files.iter().filter_map(|file| match file.kind {
        FileKind::Source(language) => Some((file, language.key)),
        _ => None,
    });
    own.min_by_key(|(file, _)| normalize_name(&file.stem()) != name)
        .map(|(file, language)| (sources.folder.join(&file.path), language))
}

/// Returns the starter code for `language`. If no language is given, returns the first starter that
/// the course lists.
fn starter<'a>(
    exercise: &'a Exercise,
    language: Option<&str>,
) -> Result<Option<&'a InstructorFilesFolder>, StudentCommandError> {
    let starters = &exercise.starters;
    let fits = |starter: &&InstructorFilesFolder| {
        language.is_none() || starter.language.is_none() || starter.language.as_deref() == language
    };
    match (starters.iter().find(fits), language) {
        (None, Some(language)) if !starters.is_empty() => {
            let offered = list(starters.iter().filter_map(|starter| starter.language.as_deref()));
            Err(StudentCommandError::Message(say::no_such_starter(
                &exercise.name,
                language,
                &offered,
            )))
        }
        (found, _) => Ok(found),
    }
}
