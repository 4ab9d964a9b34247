//! Refuses a course whose secrets cannot be left out without changing a grade.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::course_paths::NamedPath;
use super::offers::{Key, Offer};
use super::uses::Uses;
use super::words::Words;
use super::{Secrets, first_within, mentions, shown};
use crate::course::json::Place;
use crate::course::schema::CourseJson;
use crate::course::{Course, Test};
use crate::input::InputError;
use crate::languages::source::Syntax;
use crate::languages::{File, Kind};

/// A command with one of these words compiles its own sources.
const COMPILERS: [&str; 12] = [
    "cc", "gcc", "clang", "c++", "g++", "clang++", "javac", "rustc", "cargo", "make", "cmake",
    "mvn",
];

pub fn cases_in_readable(course: &Course, top: &Place) -> Result<(), InputError> {
    if course.readable.is_empty() {
        return Ok(());
    }
    for secret in course.secret_paths() {
        if let Some(open) = course.readable.iter().find(|open| secret.starts_with(open)) {
            let cause =
                format!("`{}` would let programs read `{}`", open.display(), secret.display());
            let help = "name a folder that holds no case and none of the course's programs";
            return Err(top.key("readable").error(cause, help));
        }
    }
    Ok(())
}

/// Refuses a `{course}/` path that the sandbox would keep from the program.
pub fn unreadable_paths(
    course: &Course,
    named_paths: &[NamedPath],
    json: &CourseJson,
    top: &Place,
) -> Result<(), InputError> {
    let never_given = LazyCell::new(|| BTreeSet::from_iter(course.secret_paths()));
    for named in named_paths {
        let holds_readable = course.readable.iter().any(|path| path.starts_with(&named.path));
        if named.is_in_readable(course) || holds_readable {
            continue;
        }
        let path = shown(course, &named.path);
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

/// The sandbox hides a file by closing its folder and opening all else in it. A program can then
/// no longer list that folder, so an open test must not depend on the list.
pub fn split_folders(
    course: &Course,
    secrets: &Secrets,
    named_paths: &[NamedPath],
    json: &CourseJson,
    top: &Place,
) -> Result<(), InputError> {
    for named in named_paths.iter().filter(|it| !it.is_hidden && it.is_in_readable(course)) {
        let folder = match named.path.parent() {
            Some(folder) if imports_a_neighbour(&named.path) => folder,
            _ => &named.path,
        };
        if let Some(secret) = secrets.first_within(folder) {
            let (folder, secret) = (shown(course, folder), shown(course, secret));
            let cause =
                format!("open tests use the folder `{folder}`, which holds the secret `{secret}`");
            let help = format!("move `{secret}` out of `{folder}`");
            return Err(named.place(json, top).error(cause, help));
        }
    }
    Ok(())
}

/// Python lists a script's folder to find the modules beside it.
fn imports_a_neighbour(script: &Path) -> bool {
    if script.extension().is_none_or(|extension| extension != "py") {
        return false;
    }
    let source = mentions::read(&File::at(script, script.to_owned()));
    let Some(source) = source.filter(|source| source.syntax == Syntax::Python) else {
        return false;
    };
    let mut modules = source.references().into_iter().filter(|it| it.extension.is_some());
    modules.any(|module| script.with_file_name(module.file()).is_file())
}

/// Refuses a hidden suite in `provided` that cannot move to the hidden test's own files.
pub fn suites_in_provided(
    course: &Course,
    secrets: &Secrets,
    uses: &Uses,
    top: &Place,
) -> Result<(), InputError> {
    for (place, exercise) in course.exercises.iter().enumerate() {
        let mut discovered = HashSet::new();
        for (number, _) in exercise.tests.iter().enumerate().filter(|(_, test)| !test.hidden) {
            let found = uses.named_by(place, number).iter().filter(|found| found.is_discovered);
            discovered.extend(found.map(|found| found.offer));
        }
        if exercise.tests.iter().all(|test| test.hidden) {
            continue;
        }
        for (number, offer) in uses.offers.iter().enumerate() {
            let path = &offer.file.origin;
            let is_withheld = offer.is_provided() && secrets.files.contains(path);
            if offer.exercise != place || !is_withheld || secrets.is_a_program(path) {
                continue;
            }
            let help = if needs_the_build(course, uses, number) {
                "move it to a folder of its own, name that folder as the hidden test's `files`, and compile it in that test's `run`"
            } else if discovered.contains(&number) && offer.file.kind.is_program() {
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

/// Whether the one build that all tests share has to have this provided file.
pub fn needs_the_build(course: &Course, uses: &Uses, number: usize) -> bool {
    let offer = &uses.offers[number];
    if !offer.file.kind.is_program() {
        return false;
    }
    if uses.built.contains(&number) || is_in_a_build_file(uses, offer) {
        return true;
    }
    if !matches!(offer.file.kind, Kind::Source(language) if !language.is_interpreted) {
        return false;
    }
    for (place, test) in course.exercises[offer.exercise].tests.iter().enumerate() {
        let names_it = uses.named_by(offer.exercise, place).iter().any(|it| it.offer == number);
        if test.hidden && names_it && !compiles(test, &offer.file) {
            return true;
        }
    }
    false
}

fn is_in_a_build_file(uses: &Uses, offer: &Offer) -> bool {
    if !offer.is_a_suite() {
        return false;
    }
    let is_beside = |other: &&Offer| other.exercise == offer.exercise && other.key == offer.key;
    let mut build_files = uses
        .offers
        .iter()
        .filter(is_beside)
        .filter(|it| matches!(it.file.kind, Kind::BuildFile(_)));
    build_files.any(|it| mentions::read(&it.file).is_some_and(|it| it.mentions(&offer.file.path)))
}

/// Whether a test starts from the source, rather than from what the build made of it.
fn compiles(test: &Test, source: &File) -> bool {
    let (words, name) = (Words::of_test(test), source.name());
    words.all().any(|word| COMPILERS.contains(&word) || word.ends_with(&name))
}

/// The hidden suites that a handout would give away, since open tests have all their files.
pub fn shared_suites(course: &Course, secrets: &Secrets, uses: &Uses) -> Vec<String> {
    let mut suites = Vec::new();
    for (place, exercise) in course.exercises.iter().enumerate() {
        let mut run_by_open_tests = HashSet::new();
        for (number, _) in exercise.tests.iter().enumerate().filter(|(_, test)| !test.hidden) {
            for found in uses.named_by(place, number) {
                run_by_open_tests.insert(&uses.offers[found.offer].file.origin);
            }
        }
        for (number, test) in exercise.tests.iter().enumerate() {
            let has_files = !(test.files.is_empty() && exercise.provided.is_empty());
            if !test.hidden || !test.is_a_suite() || !has_files {
                continue;
            }
            let is_own = |it: &&Offer| it.exercise == place && it.key == Key::Files(number);
            let named = || uses.named_by(place, number).iter().map(|it| &uses.offers[it.offer]);
            let mut files = uses.offers.iter().filter(is_own).chain(named());
            let has_a_secret = files.any(|offer| {
                let path = &offer.file.origin;
                secrets.files.contains(path) || uses.open.on(path).is_none()
            });
            // A driver or a data file that students need is no suite.
            let is_a_tool =
                |it: &Offer| !it.is_a_suite() && !run_by_open_tests.contains(&it.file.origin);
            let runs_only_tools = named().next().is_some() && named().all(is_a_tool);
            let names_a_path =
                test.command().into_iter().flatten().any(|it| course_has(course, it));
            if !has_a_secret && !runs_only_tools && !names_a_path {
                suites.push(format!("{}/{}", exercise.name, test.name));
            }
        }
    }
    suites
}

fn course_has(course: &Course, word: &str) -> bool {
    word.contains(&*course.root.to_string_lossy())
}
