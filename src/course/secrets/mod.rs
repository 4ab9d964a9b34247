//! Works out which files are secret, and takes them out of the reach of open tests.
//!
//! A file is secret if a hidden test names it more precisely than any open test does, and nothing
//! open needs it. References, generators and mistakes are secret in the same way. Files are known
//! by their real paths, across all exercises.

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

use self::uses::Uses;
use super::json::Place;
use super::schema::CourseJson;
use super::{Course, CourseProgram, Exercise, MISTAKES_FILE, TESTS_FILE};
use crate::input::InputError;

#[derive(Debug, Clone, Default)]
pub struct Secrets {
    /// The secret files that lie among those that students get.
    files: BTreeSet<PathBuf>,
    /// References, generators, mistakes and the course's own JSON files. Some are folders.
    programs: Vec<PathBuf>,
    references: Vec<PathBuf>,
    /// Each hidden suite, as `EXERCISE/TEST`, that has only files which students get.
    pub shared_suites: Vec<String>,
}

impl Secrets {
    /// The secret files that lie in `provided`, `starters`, `readable` or an open test's `files`.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter()
    }

    /// Whether a handout has to leave out this file or folder. `path` is a real path.
    pub fn contains(&self, path: &Path) -> bool {
        self.files.contains(path) || self.is_a_program(path) || self.is_a_copy_of_a_reference(path)
    }

    /// The first secret file that is `path` or lies in it.
    fn first_within(&self, path: &Path) -> Option<&PathBuf> {
        first_within(&self.files, path)
    }

    /// Whether it is part of a reference, generator or mistake.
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

/// Fills `course.secrets`, and leaves them out of all that open tests get. It refuses a course in
/// which that could change a grade. `json` and `top` tell errors their lines.
pub fn settle(course: &mut Course, json: &CourseJson, top: &Place) -> Result<(), InputError> {
    refusals::cases_in_readable(course, top)?;
    let named_paths = course_paths::find(course);
    refusals::unreadable_paths(course, &named_paths, json, top)?;
    let mut secrets = Secrets::of_programs(course);
    if may_have_secrets_on_offer(course, &secrets) {
        let uses = Uses::find(course, &secrets, &named_paths, top)?;
        secrets.files = needs::secret_files(course, &secrets, &uses);
        secrets.shared_suites = refusals::shared_suites(course, &secrets, &uses);
        refusals::suites_in_provided(course, &secrets, &uses, top)?;
        refusals::split_folders(course, &secrets, &named_paths, json, top)?;
        withhold::grant(course, &secrets, &named_paths);
        withhold::apply(course, &secrets, &uses);
    }
    course.secrets = secrets;
    Ok(())
}

/// Most courses have no hidden test and keep their programs apart. They need no file listed.
fn may_have_secrets_on_offer(course: &Course, secrets: &Secrets) -> bool {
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

fn secret_programs(exercise: &Exercise) -> impl Iterator<Item = &CourseProgram> {
    let mistakes = exercise.mistakes.iter().map(|(mistake, _)| mistake);
    exercise.reference.iter().chain(&exercise.generator).chain(mistakes)
}

fn real_paths(program: &CourseProgram) -> Vec<PathBuf> {
    program.paths().iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// The first of `paths` that is `folder` or lies in it.
fn first_within<'a>(paths: &'a BTreeSet<PathBuf>, folder: &Path) -> Option<&'a PathBuf> {
    paths.range(folder.to_owned()..).next().filter(|path| path.starts_with(folder))
}

/// A path as `TESTS.json` would have it.
fn shown(course: &Course, path: &Path) -> String {
    path.strip_prefix(&course.root).unwrap_or(path).display().to_string()
}
