//! Removes secret files from open tests, and gives each hidden test the secret files it may need.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::course_paths::PathInCommand;
use super::mentions::{self, FileMentionLookupTable, FileMentionPattern};
use super::offers::{FileGivenToStudents, ProvidedFileConfigKey};
use super::refusals::is_needed_by_the_build;
use super::uses::CourseFileReferences;
use super::{SecretCourseFiles, first_within};
use crate::course::{Course, FileOrInlineText, Test, TestEntryPoint};
use crate::languages::{File, FileKind};

/// Withholds secret files from `provided`, `starters` and open tests' `files`. Secret provided
/// files are added to the `files` of the hidden tests instead.
pub fn apply(course: &mut Course, secrets: &SecretCourseFiles, uses: &CourseFileReferences) {
    let mut withheld = vec![Vec::new(); course.exercises.len()];
    let mut dropped = HashSet::new();
    for (offer_index, offer) in uses.offers.iter().enumerate() {
        if offer.is_hidden || !secrets.files.contains(&offer.file.origin) {
            continue;
        }
        // A secret file that the build needs stays provided. This only happens in an exercise
        // without open tests (otherwise the course is rejected), so only a handout could leak it.
        let is_a_program = secrets.is_a_program(&offer.file.origin);
        if offer.is_provided() && !is_a_program && is_needed_by_the_build(course, uses, offer_index)
        {
            continue;
        }
        let (exercise, path) = (&mut course.exercises[offer.exercise], offer.file.path.clone());
        match offer.key {
            ProvidedFileConfigKey::Provided(overlay) => {
                exercise.provided[overlay].withheld.push(path);
                withheld[offer.exercise].push(offer_index);
            }
            ProvidedFileConfigKey::Starter(overlay) => {
                exercise.starters[overlay].withheld.push(path)
            }
            ProvidedFileConfigKey::Files(test) => _ = dropped.insert((offer.exercise, test, path)),
            ProvidedFileConfigKey::Checker | ProvidedFileConfigKey::Readable => {}
        }
    }
    for (exercise_index, exercise) in course.exercises.iter_mut().enumerate() {
        for (test_index, test) in exercise.tests.iter_mut().enumerate() {
            if !test.hidden {
                test.files.retain(|(name, _)| {
                    !dropped.contains(&(exercise_index, test_index, name.into()))
                });
                continue;
            }
            let given = files_for_hidden_test(
                (exercise_index, test_index),
                &withheld[exercise_index],
                secrets,
                uses,
            );
            add_test_files(test, &given);
        }
    }
}

/// Returns the secret provided files that one hidden test gets. The test gets all of them, except
/// that it gets answers and the instructor's programs only if its command or suite names them.
fn files_for_hidden_test<'a>(
    (exercise, test): (usize, usize),
    withheld: &[usize],
    secrets: &SecretCourseFiles,
    uses: &'a CourseFileReferences,
) -> Vec<&'a File> {
    if withheld.is_empty() {
        return Vec::new();
    }
    let is_an_answer = |offer_index: &usize| {
        let path = &uses.offers[*offer_index].file.origin;
        secrets.is_a_program(path) || uses.answers.on(path).is_some()
    };
    let mut lookup = FileMentionLookupTable::default();
    for &offer_index in withheld.iter().filter(|offer_index| is_an_answer(offer_index)) {
        let file = &uses.offers[offer_index].file;
        let folder = file.path.parent().and_then(Path::file_name).map(|it| it.to_string_lossy());
        let required = folder.map_or(FileMentionPattern::Name, |it| {
            FileMentionPattern::NameOrFolder(it.into_owned())
        });
        lookup.add(offer_index, file, required);
    }
    let mut asked_for = HashSet::new();
    for found in uses.named_by(exercise, test) {
        asked_for.insert(found.offer);
        let FileGivenToStudents { file, .. } = &uses.offers[found.offer];
        if let Some(source) = mentions::read(file).filter(|_| file.kind.is_program()) {
            asked_for.extend(lookup.mentioned_in(&source, &uses.offers));
        }
    }
    let given = withheld
        .iter()
        .filter(|offer_index| !is_an_answer(offer_index) || asked_for.contains(offer_index));
    given.map(|offer_index| &uses.offers[*offer_index].file).collect()
}

/// Adds `files` to the test's own `files`, skipping names that the test already has.
fn add_test_files(test: &mut Test, files: &[&File]) {
    let mut taken: HashSet<String> = test.files.iter().map(|(name, _)| name.clone()).collect();
    for file in files {
        let name = file.path.to_string_lossy().into_owned();
        if !taken.insert(name.clone()) {
            continue;
        }
        if matches!(file.kind, FileKind::Script | FileKind::Executable | FileKind::Source(_)) {
            make_executable_before_run(test, &name);
        }
        test.files.push((name, verbatim_text(&file.origin)));
    }
}

/// Prefixes the test's command with `chmod +x` if it runs the file `name`, as in `./check.sh`.
/// Provided files can be executable, but a test's own files are written without that permission.
fn make_executable_before_run(test: &mut Test, name: &str) {
    let TestEntryPoint::Command(words) = &mut test.entry else { return };
    let started = format!("./{name}");
    if words[0] == name || words.iter().any(|word| word.contains(&started)) {
        let script = r#"chmod +x "$0" && exec "$@""#;
        words.splice(0..0, ["sh", "-c", script, &started].map(String::from));
    }
}

/// Returns a file's content in a form that reaches the test unchanged. A test's files normally lose
/// their Windows line endings and byte order mark, but inline text keeps both.
fn verbatim_text(path: &Path) -> FileOrInlineText {
    match fs::read_to_string(path) {
        Ok(text) if text.contains('\r') || text.starts_with('\u{feff}') => {
            FileOrInlineText::Inline(text)
        }
        _ => FileOrInlineText::File(path.to_owned()),
    }
}

/// Lets each hidden test read the `{course}/` paths that it names. Open tests cannot read them.
pub fn grant_hidden_reads(
    course: &mut Course,
    secrets: &SecretCourseFiles,
    named_paths: &[PathInCommand],
) {
    let hidden: Vec<&PathInCommand> = named_paths.iter().filter(|named| named.is_hidden).collect();
    if hidden.is_empty() {
        return;
    }
    let never_given = course.secret_paths().into_iter().collect();
    for named in hidden {
        let granted = if named.is_in_readable(course) {
            let path = script_folder_or_path(course, &named.path);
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
            // If the test names a parent of `readable` folders, grant only those `readable`
            // folders.
            None => {
                let inside = course.readable.iter().filter(|it| it.starts_with(&named.path));
                test.readable_secrets.extend(inside.cloned());
            }
        }
    }
}

/// Returns the script's folder if `path` is a script in a `readable` folder, or else `path`. A
/// script can import the modules beside it only if it may list its folder.
fn script_folder_or_path(course: &Course, path: &Path) -> PathBuf {
    let is_a_script = matches!(File::at(path, path.to_owned()).kind, FileKind::Source(_));
    let folder = path.parent().filter(|folder| {
        is_a_script && course.readable.iter().any(|readable| folder.starts_with(readable))
    });
    folder.unwrap_or(path).to_owned()
}
