//! Rejects a course whose secret files cannot be hidden without changing a grade.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::course_paths::PathInCommand;
use super::offers::{FileGivenToStudents, ProvidedFileConfigKey};
use super::uses::CourseFileReferences;
use super::words::CommandLineTokens;
use super::{SecretCourseFiles, display_path, first_within, mentions};
use crate::course::json::JsonLocation;
use crate::course::schema::CourseJson;
use crate::course::{Course, Test};
use crate::input::InputError;
use crate::languages::source::LanguageScanningRules;
use crate::languages::{File, FileKind};

/// A test command that contains one of these words is assumed to compile its own sources.
const COMPILERS: [&str; 12] = [
    "cc", "gcc", "clang", "c++", "g++", "clang++", "javac", "rustc", "cargo", "make", "cmake",
    "mvn",
];

/// Rejects a `readable` folder that contains a test's files or one of the instructor's programs.
pub fn check_no_secrets_in_readable(course: &Course, top: &JsonLocation) -> Result<(), InputError> {
    if course.readable.is_empty() {
        return Ok(());
    }
    for secret in course.secret_paths() {
        if let Some(open) = course.readable.iter().find(|open| secret.starts_with(open)) {
            let cause =
                format!("`{}` would let programs read `{}`", open.display(), secret.display());
            let help = "name a folder that contains no case and none of the course's programs";
            return Err(top.key("readable").error(cause, help));
        }
    }
    Ok(())
}

/// Rejects a command that names a `{course}/` path which the sandbox would not let it read.
pub fn check_paths_are_readable(
    course: &Course,
    named_paths: &[PathInCommand],
    json: &CourseJson,
    top: &JsonLocation,
) -> Result<(), InputError> {
    let never_given = LazyCell::new(|| BTreeSet::from_iter(course.secret_paths()));
    for named in named_paths {
        let holds_readable = course.readable.iter().any(|path| path.starts_with(&named.path));
        if named.is_in_readable(course) || holds_readable {
            continue;
        }
        let path = display_path(course, &named.path);
        let is_in_a_program = named.path.ancestors().any(|folder| never_given.contains(folder));
        let help = if is_in_a_program || first_within(&never_given, &named.path).is_some() {
            "tests' own files and the course's programs are never readable: copy what the program needs to another folder, and add that folder to `readable`".into()
        } else if named.is_hidden {
            continue;
        } else {
            format!(r#"add it at the top of this file: "readable": ["{path}"]"#)
        };
        return Err(named.place(json, top).error(format!("programs cannot read `{path}`"), help));
    }
    Ok(())
}

/// Rejects an open test that uses a folder with a secret file in it. To hide a file, the sandbox
/// denies access to its folder and allows each other entry, so programs cannot list the folder.
pub fn check_open_folders_hold_no_secrets(
    course: &Course,
    secrets: &SecretCourseFiles,
    named_paths: &[PathInCommand],
    json: &CourseJson,
    top: &JsonLocation,
) -> Result<(), InputError> {
    for named in named_paths.iter().filter(|it| !it.is_hidden && it.is_in_readable(course)) {
        let folder = match named.path.parent() {
            Some(folder) if imports_a_neighbour(&named.path) => folder,
            _ => &named.path,
        };
        if let Some(secret) = secrets.first_within(folder) {
            let (folder, secret) = (display_path(course, folder), display_path(course, secret));
            let cause = format!(
                "open tests use the folder `{folder}`, which contains the secret `{secret}`"
            );
            let help = format!("move `{secret}` out of `{folder}`");
            return Err(named.place(json, top).error(cause, help));
        }
    }
    Ok(())
}

/// Whether a Python script imports a module from its own folder. Python has to list the folder to
/// find such a module.
fn imports_a_neighbour(script: &Path) -> bool {
    if script.extension().is_none_or(|extension| extension != "py") {
        return false;
    }
    let source = mentions::read(&File::at(script, script.to_owned()));
    let Some(source) = source.filter(|source| source.syntax == LanguageScanningRules::PYTHON)
    else {
        return false;
    };
    let mut modules = source.references().into_iter().filter(|it| it.extension.is_some());
    modules.any(|module| script.with_file_name(module.file()).is_file())
}

/// Rejects a hidden test suite in `provided` that cannot be hidden automatically, because the
/// shared build needs it or an open test's runner would discover it.
pub fn check_suites_in_provided(
    course: &Course,
    secrets: &SecretCourseFiles,
    uses: &CourseFileReferences,
    top: &JsonLocation,
) -> Result<(), InputError> {
    for (exercise_index, exercise) in course.exercises.iter().enumerate() {
        let mut discovered = HashSet::new();
        for (test_index, _) in exercise.tests.iter().enumerate().filter(|(_, test)| !test.hidden) {
            let found = uses
                .named_by(exercise_index, test_index)
                .iter()
                .filter(|found| found.is_discovered);
            discovered.extend(found.map(|found| found.offer));
        }
        if exercise.tests.iter().all(|test| test.hidden) {
            continue;
        }
        for (offer_index, offer) in uses.offers.iter().enumerate() {
            let path = &offer.file.origin;
            let is_withheld = offer.is_provided() && secrets.files.contains(path);
            if offer.exercise != exercise_index || !is_withheld || secrets.is_a_program(path) {
                continue;
            }
            let help = if is_needed_by_the_build(course, uses, offer_index) {
                "move it to a folder of its own, name that folder as the hidden test's `files`, and compile it in that test's `run`"
            } else if discovered.contains(&offer_index) && offer.file.kind.is_program() {
                "move it to a folder of its own, and name that as the hidden test's `files`; or, if it is open, name it in an open test's `run`"
            } else {
                continue;
            };
            let name = offer.file.path.display();
            let cause = format!("open tests can read {name}, which a hidden test runs");
            return Err(top
                .key("exercises")
                .key(&exercise.name)
                .key("provided")
                .error(cause, help));
        }
    }
    Ok(())
}

/// Whether the exercise's build, which all its tests share, needs the provided file at
/// `offer_index`.
pub fn is_needed_by_the_build(
    course: &Course,
    uses: &CourseFileReferences,
    offer_index: usize,
) -> bool {
    let offer = &uses.offers[offer_index];
    if !offer.file.kind.is_program() {
        return false;
    }
    if uses.built.contains(&offer_index) || is_in_a_build_file(uses, offer) {
        return true;
    }
    if !matches!(offer.file.kind, FileKind::Source(language) if !language.is_interpreted) {
        return false;
    }
    for (test_index, test) in course.exercises[offer.exercise].tests.iter().enumerate() {
        let names_it =
            uses.named_by(offer.exercise, test_index).iter().any(|it| it.offer == offer_index);
        if test.hidden && names_it && !compiles(test, &offer.file) {
            return true;
        }
    }
    false
}

fn is_in_a_build_file(uses: &CourseFileReferences, offer: &FileGivenToStudents) -> bool {
    if !offer.is_a_suite() {
        return false;
    }
    for other in &uses.offers {
        let is_in_same_folder = other.exercise == offer.exercise && other.key == offer.key;
        if is_in_same_folder
            && matches!(other.file.kind, FileKind::BuildFile(_))
            && mentions::read(&other.file).is_some_and(|source| source.mentions(&offer.file.path))
        {
            return true;
        }
    }
    false
}

/// Whether a test compiles or runs the source file itself, instead of using the build's output.
fn compiles(test: &Test, source: &File) -> bool {
    let (words, name) = (CommandLineTokens::of_test(test), source.name());
    words.all().any(|word| COMPILERS.contains(&word) || word.ends_with(&name))
}

/// Returns the hidden test suites that the handout for students would reveal, because none of their
/// files is secret.
pub fn shared_suites(
    course: &Course,
    secrets: &SecretCourseFiles,
    uses: &CourseFileReferences,
) -> Vec<String> {
    let mut suites = Vec::new();
    for (exercise_index, exercise) in course.exercises.iter().enumerate() {
        let mut run_by_open_tests = HashSet::new();
        for (test_index, _) in exercise.tests.iter().enumerate().filter(|(_, test)| !test.hidden) {
            for found in uses.named_by(exercise_index, test_index) {
                run_by_open_tests.insert(&uses.offers[found.offer].file.origin);
            }
        }
        for (test_index, test) in exercise.tests.iter().enumerate() {
            let has_files = !(test.files.is_empty() && exercise.provided.is_empty());
            if !test.hidden || !test.is_a_suite() || !has_files {
                continue;
            }
            let is_own = |it: &&FileGivenToStudents| {
                it.exercise == exercise_index && it.key == ProvidedFileConfigKey::Files(test_index)
            };
            let named = || {
                uses.named_by(exercise_index, test_index).iter().map(|it| &uses.offers[it.offer])
            };
            let mut files = uses.offers.iter().filter(is_own).chain(named());
            let has_a_secret = files.any(|offer| {
                let path = &offer.file.origin;
                secrets.files.contains(path) || uses.open.on(path).is_none()
            });
            // A driver or a data file that students need does not count as a leaked test suite.
            let is_a_tool = |it: &FileGivenToStudents| {
                !it.is_a_suite() && !run_by_open_tests.contains(&it.file.origin)
            };
            let runs_only_tools = named().next().is_some() && named().all(is_a_tool);
            let names_a_path =
                test.command().into_iter().flatten().any(|it| names_a_course_path(course, it));
            if !has_a_secret && !runs_only_tools && !names_a_path {
                suites.push(format!("{}/{}", exercise.name, test.name));
            }
        }
    }
    suites
}

fn names_a_course_path(course: &Course, word: &str) -> bool {
    word.contains(&*course.root.to_string_lossy())
}
