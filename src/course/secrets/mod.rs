//! Works out which course files are secret, and keeps open (not hidden) tests from reading them.
//!
//! A file is secret if a hidden test names it more precisely than any open test does, and no open
//! test or open file needs it. Reference solutions, input generators and known-wrong solutions
//! (mistakes) are secret by the same rule. Files are compared by canonical path, across all
//! exercises.

mod cases;
mod claims;
mod companions;
mod course_paths;
mod mentions;
mod needs;
mod offers;
mod refusals;
mod uses;
mod withhold;
mod words;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use self::uses::CourseFileReferences;
use super::json::JsonLocation;
use super::schema::CourseJson;
use super::{Course, Exercise, InstructorProgram, MISTAKES_FILE, TESTS_FILE};
use crate::input::InputError;

/// The course files that students, handouts and open tests must not get.
#[derive(Debug, Clone, Default)]
pub struct SecretCourseFiles {
    /// The secret files that are stored among the files that students get.
    files: BTreeSet<PathBuf>,
    /// The paths of the reference solutions, input generators and known-wrong solutions, plus
    /// `TESTS.json` and `MISTAKES.json`. A path may be a folder.
    programs: Vec<PathBuf>,
    /// The files of the reference solutions, kept so that copies of them can be recognized.
    references: Vec<PathBuf>,
    /// The hidden test suites that are not really secret, because students get all their files.
    /// Each is written as `EXERCISE/TEST`.
    pub shared_suites: Vec<String>,
}

impl SecretCourseFiles {
    /// Returns the secret files found in `provided`, `starters`, `readable` or an open test's
    /// `files`.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter()
    }

    /// Whether a file or folder must be left out of the handout for students. `path` must be
    /// canonical.
    pub fn contains(&self, path: &Path) -> bool {
        self.files.contains(path) || self.is_a_program(path) || self.is_a_copy_of_a_reference(path)
    }

    /// Returns the first secret file that equals `path` or is inside the folder `path`.
    fn first_within(&self, path: &Path) -> Option<&PathBuf> {
        first_within(&self.files, path)
    }

    /// Whether `path` belongs to a reference solution, an input generator or a known-wrong
    /// solution. `TESTS.json` and `MISTAKES.json` count too.
    pub fn is_a_program(&self, path: &Path) -> bool {
        self.programs.iter().any(|program| path.starts_with(program))
    }

    fn is_a_copy_of_a_reference(&self, path: &Path) -> bool {
        let size = |path: &Path| fs::metadata(path).ok().map(|found| found.len());
        for reference in &self.references {
            if size(reference) == size(path) && fs::read(reference).ok() == fs::read(path).ok() {
                return true;
            }
        }
        false
    }

    fn of_programs(course: &Course) -> Self {
        let mut secrets = Self::default();
        secrets.programs.extend([TESTS_FILE, MISTAKES_FILE].map(|name| course.root.join(name)));
        for exercise in &course.exercises {
            for program in secret_programs(exercise) {
                secrets.programs.extend(real_paths(program));
            }
            secrets.references.extend(exercise.reference.iter().flat_map(real_paths));
        }
        secrets.references.retain(|path| path.is_file());
        secrets
    }
}

/// Finds the course's secret files, stores them in `course.secrets`, and hides them from open
/// tests. Returns an error if hiding a file could change a grade. `json` and `top` are used to give
/// errors a line number.
pub fn settle(
    course: &mut Course,
    json: &CourseJson,
    top: &JsonLocation,
) -> Result<(), InputError> {
    refusals::check_no_secrets_in_readable(course, top)?;
    let named_paths = course_paths::find(course);
    refusals::check_paths_are_readable(course, &named_paths, json, top)?;
    let mut secrets = SecretCourseFiles::of_programs(course);
    if may_have_secrets_on_offer(course, &secrets) {
        let uses = CourseFileReferences::find(course, &secrets, &named_paths, top)?;
        secrets.files = needs::secret_files(course, &secrets, &uses);
        secrets.shared_suites = refusals::shared_suites(course, &secrets, &uses);
        refusals::check_suites_in_provided(course, &secrets, &uses, top)?;
        refusals::check_open_folders_hold_no_secrets(course, &secrets, &named_paths, json, top)?;
        withhold::grant_hidden_reads(course, &secrets, &named_paths);
        withhold::apply(course, &secrets, &uses);
    }
    course.secrets = secrets;
    Ok(())
}

/// A quick check of whether any file that students get could be secret. Most courses have no hidden
/// tests and store their solutions separately, so their files need not be listed.
fn may_have_secrets_on_offer(course: &Course, secrets: &SecretCourseFiles) -> bool {
    let holds_a_program = |folder: &Path| secrets.programs.iter().any(|it| it.starts_with(folder));
    for exercise in &course.exercises {
        let mut overlays = exercise.starters.iter().chain(&exercise.provided);
        if overlays.any(|overlay| holds_a_program(&overlay.folder))
            || exercise.tests.iter().any(|test| test.hidden || !test.files.is_empty())
        {
            return true;
        }
    }
    false
}

fn secret_programs(exercise: &Exercise) -> impl Iterator<Item = &InstructorProgram> {
    let mistakes = exercise.mistakes.iter().map(|(mistake, _)| mistake);
    exercise.reference.iter().chain(&exercise.generator).chain(mistakes)
}

fn real_paths(program: &InstructorProgram) -> Vec<PathBuf> {
    program.paths().iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// Returns the first of `paths` that equals `folder` or is inside it.
fn first_within<'a>(paths: &'a BTreeSet<PathBuf>, folder: &Path) -> Option<&'a PathBuf> {
    paths.range(folder.to_owned()..).next().filter(|path| path.starts_with(folder))
}

/// Formats a path for an error message, relative to the course folder as in `TESTS.json`.
fn display_path(course: &Course, path: &Path) -> String {
    path.strip_prefix(&course.root).unwrap_or(path).display().to_string()
}
