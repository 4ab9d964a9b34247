//! Finds the test cases in a folder by pairing input files with expected-output files.

use std::collections::BTreeSet;
use std::path::Path;

use walkdir::WalkDir;

use super::json::JsonLocation;
use super::{FileOrInlineText, TestCase};
use crate::input::InputError;
use crate::text::natural_order;

/// The suffix of the folder `NAME.files`, whose files are given to the program in the case `NAME`.
pub const GIVEN_FOLDER: &str = ".files";
/// The suffix of the folder `NAME.writes`, which has the files that the program must write in the
/// case `NAME`.
pub const WRITTEN_FOLDER: &str = ".writes";

/// Returns the test cases in `folder`. It pairs `NAME.in` with `NAME.out` or `NAME.ans`, and `NAME`
/// with `NAME.a`. An unpaired file is an error, because silently skipping a case would change every
/// student's grade.
pub fn find(
    folder: &Path,
    may_lack_answers: bool,
    at: &JsonLocation,
) -> Result<Vec<TestCase>, InputError> {
    let is_in_a_case = |file: &String| {
        [GIVEN_FOLDER, WRITTEN_FOLDER].iter().any(|it| file.contains(&format!("{it}/")))
    };
    let (inside, files): (BTreeSet<String>, BTreeSet<String>) =
        file_names(folder)?.into_iter().partition(is_in_a_case);
    let mut unclaimed = inside.clone();
    let mut files_of = |name: &str, kind: &str| -> Vec<(String, FileOrInlineText)> {
        let prefix = format!("{name}{kind}/");
        let own = inside.range(prefix.clone()..).take_while(|file| file.starts_with(&prefix));
        own.clone().for_each(|file| _ = unclaimed.remove(file));
        own.map(|file| (file[prefix.len()..].into(), FileOrInlineText::File(folder.join(file))))
            .collect()
    };
    let with_extension = |stem: &str, wanted: &[&str]| -> Vec<&String> {
        let prefix = format!("{stem}.");
        let siblings = files.range(prefix.clone()..).take_while(|file| file.starts_with(&prefix));
        siblings.filter(|file| wanted.contains(&&*file[prefix.len()..].to_lowercase())).collect()
    };
    let mut cases = Vec::new();
    for file in &files {
        let Some((name, extension)) = file.rsplit_once('.') else { continue };
        let no_input = |input: &str| {
            let help = format!("add `{input}` (it may be empty), or remove `{file}`");
            Err(at.error(format!("`{file}` has no input"), help))
        };
        let (given, writes) = (files_of(name, GIVEN_FOLDER), files_of(name, WRITTEN_FOLDER));
        let (input, answer) = match &*extension.to_lowercase() {
            "in" if files.contains(&format!("{file}.a")) => continue,
            "in" => match with_extension(name, &["out", "ans"])[..] {
                [answer] => (file.as_str(), Some(answer)),
                [] if may_lack_answers || !writes.is_empty() => (file.as_str(), None),
                [] => {
                    let cause = format!("`{file}` has no expected output");
                    return Err(at.error(cause, format!("add `{name}.out` beside it, or have the exercise's `reference` write it: gradekit course bless")));
                }
                [first, second, ..] => {
                    let cause = format!("both `{first}` and `{second}` answer `{file}`");
                    return Err(at.error(cause, "remove one of the two"));
                }
            },
            "out" | "ans" if with_extension(name, &["in"]).is_empty() && file != "a.out" => {
                return no_input(&format!("{name}.in"));
            }
            "a" if files.contains(name) => (name, Some(file)),
            "a" => return no_input(name),
            _ => continue,
        };
        cases.push(TestCase {
            name: name.to_owned(),
            input: Some(FileOrInlineText::File(folder.join(input))),
            answer: answer.map(|answer| FileOrInlineText::File(folder.join(answer))),
            files: given,
            writes,
            ..TestCase::default()
        });
    }
    if let Some(file) = unclaimed.first() {
        return Err(at.error(
            format!("`{file}` belongs to no case"),
            "add that case's NAME.in, which may be empty",
        ));
    }
    if cases.is_empty() {
        let help =
            "name a folder that contains NAME.in with NAME.out (or .ans), or NAME with NAME.a";
        return Err(at.error("this folder contains no case", help));
    }
    cases.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(cases)
}

/// Returns the files under `folder` with their relative paths, except dotfiles and `__pycache__`.
pub fn all_in(folder: &Path) -> Result<Vec<(String, FileOrInlineText)>, InputError> {
    let names = file_names(folder)?.into_iter().filter(|name| !name.contains("__pycache__"));
    Ok(names.map(|name| (name.clone(), FileOrInlineText::File(folder.join(name)))).collect())
}

/// Returns the relative path of every file under `folder`, skipping names that start with a dot.
fn file_names(folder: &Path) -> Result<BTreeSet<String>, InputError> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let mut names = BTreeSet::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let entry = entry.map_err(|cause| InputError::unreadable(folder, cause))?;
        if let (true, Ok(name)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            names.insert(name.to_string_lossy().into_owned());
        }
    }
    Ok(names)
}
