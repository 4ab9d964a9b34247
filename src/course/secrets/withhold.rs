//! Takes the secret files from open tests, and gives hidden tests those that they may need.

use std::collections::HashSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::course_paths::NamedPath;
use super::mentions::{self, Lookup, Spelling};
use super::offers::{Key, Offer};
use super::refusals::needs_the_build;
use super::uses::Uses;
use super::{Secrets, first_within};
use crate::course::{Course, Entry, Test, Text};
use crate::languages::{File, Kind};

pub fn apply(course: &mut Course, secrets: &Secrets, uses: &Uses) {
    let mut withheld = vec![Vec::new(); course.exercises.len()];
    let mut dropped = HashSet::new();
    for (number, offer) in uses.offers.iter().enumerate() {
        if offer.is_hidden || !secrets.files.contains(&offer.file.origin) {
            continue;
        }
        // Such a course is refused if it has an open test. Without one, only a handout could leak.
        let is_a_program = secrets.is_a_program(&offer.file.origin);
        if offer.is_provided() && !is_a_program && needs_the_build(course, uses, number) {
            continue;
        }
        let (exercise, path) = (&mut course.exercises[offer.exercise], offer.file.path.clone());
        match offer.key {
            Key::Provided(overlay) => {
                exercise.provided[overlay].withheld.push(path);
                withheld[offer.exercise].push(number);
            }
            Key::Starter(overlay) => exercise.starters[overlay].withheld.push(path),
            Key::Files(test) => _ = dropped.insert((offer.exercise, test, path)),
            Key::Checker | Key::Readable => {}
        }
    }
    for (place, exercise) in course.exercises.iter_mut().enumerate() {
        for (number, test) in exercise.tests.iter_mut().enumerate() {
            if !test.hidden {
                test.files.retain(|(name, _)| !dropped.contains(&(place, number, name.into())));
                continue;
            }
            let given = files_for((place, number), &withheld[place], secrets, uses);
            give(test, &given);
        }
    }
}

/// The withheld files that a hidden test may need. It had them all as provided files, so it keeps
/// them, but for answers and the course's programs: those it gets only if it asks for them.
fn files_for<'a>(
    (exercise, test): (usize, usize),
    withheld: &[usize],
    secrets: &Secrets,
    uses: &'a Uses,
) -> Vec<&'a File> {
    if withheld.is_empty() {
        return Vec::new();
    }
    let is_an_answer = |number: &usize| {
        let path = &uses.offers[*number].file.origin;
        secrets.is_a_program(path) || uses.answers.on(path).is_some()
    };
    let mut lookup = Lookup::default();
    for &number in withheld.iter().filter(|number| is_an_answer(number)) {
        let file = &uses.offers[number].file;
        let folder = file.path.parent().and_then(Path::file_name).map(|it| it.to_string_lossy());
        let spelling = folder.map_or(Spelling::Name, |it| Spelling::NameOrFolder(it.into_owned()));
        lookup.add(number, file, spelling);
    }
    let mut asked_for = HashSet::new();
    for found in uses.named_by(exercise, test) {
        asked_for.insert(found.offer);
        let Offer { file, .. } = &uses.offers[found.offer];
        if let Some(source) = mentions::read(file).filter(|_| file.kind.is_program()) {
            asked_for.extend(lookup.mentioned_in(&source, &uses.offers));
        }
    }
    let given =
        withheld.iter().filter(|number| !is_an_answer(number) || asked_for.contains(number));
    given.map(|number| &uses.offers[*number].file).collect()
}

fn give(test: &mut Test, files: &[&File]) {
    let mut taken: HashSet<String> = test.files.iter().map(|(name, _)| name.clone()).collect();
    for file in files {
        let name = file.path.to_string_lossy().into_owned();
        if !taken.insert(name.clone()) {
            continue;
        }
        if matches!(file.kind, Kind::Script | Kind::Executable | Kind::Source(_)) {
            let_it_run(test, &name);
        }
        test.files.push((name, unchanged(&file.origin)));
    }
}

/// A provided script may be started as `./check.sh`, but a test's files have no permission to run.
fn let_it_run(test: &mut Test, name: &str) {
    let Entry::Command(words) = &mut test.entry else { return };
    let started = format!("./{name}");
    if words[0] == name || words.iter().any(|word| word.contains(&started)) {
        let script = r#"chmod +x "$0" && exec "$@""#;
        words.splice(0..0, ["sh", "-c", script, &started].map(String::from));
    }
}

/// A test's file loses its Windows line ends, and a provided file does not. Inline text keeps them.
fn unchanged(path: &Path) -> Text {
    let mut start = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(64 << 10).read_to_end(&mut start));
    let would_change = start.contains(&b'\r') || start.starts_with("\u{feff}".as_bytes());
    if would_change && let Ok(text) = fs::read_to_string(path) {
        return Text::Inline(text);
    }
    Text::File(path.to_owned())
}

/// Lets each hidden test read the `{course}/` paths that it names, which open tests cannot.
pub fn grant(course: &mut Course, secrets: &Secrets, named_paths: &[NamedPath]) {
    let hidden: Vec<&NamedPath> = named_paths.iter().filter(|named| named.is_hidden).collect();
    if hidden.is_empty() {
        return;
    }
    let never_given = course.secret_paths().into_iter().collect();
    for named in hidden {
        let granted = if named.is_in_readable(course) {
            let path = with_its_modules(course, &named.path);
            secrets.first_within(&path).is_some().then_some(path)
        } else if first_within(&never_given, &named.path).is_none() {
            Some(named.path.clone())
        } else {
            None
        };
        let tests = &mut course.exercises[named.exercise].tests;
        let test = &mut tests[named.test.unwrap_or_default()];
        match granted {
            Some(path) => test.readable_secrets.push(path),
            // A folder above `readable` gives only what is readable in it.
            None => {
                let inside = course.readable.iter().filter(|it| it.starts_with(&named.path));
                test.readable_secrets.extend(inside.cloned());
            }
        }
    }
}

/// A script finds the modules beside it only if it may list its folder.
fn with_its_modules(course: &Course, path: &Path) -> PathBuf {
    let is_a_script = matches!(File::at(path, path.to_owned()).kind, Kind::Source(_));
    let folder = path.parent().filter(|folder| {
        is_a_script && course.readable.iter().any(|readable| folder.starts_with(readable))
    });
    folder.unwrap_or(path).to_owned()
}
