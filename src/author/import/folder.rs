//! Imports a plain folder of input and output files. Common naming schemes are recognized, such as
//! `1.in` with `1.out`, or `input1.txt` with `output1.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{ImportedCourse, files_in};
use crate::course::schema::TestJson;
use crate::course::shapes::StringOrCollection;
use crate::input::InputError;
use crate::languages::LANGUAGES;
use crate::text::{list, normalize_name};

const INPUT_WORDS: &str = "in input inputs stdin entrada entradas entree";
const OUTPUT_WORDS: &str =
    "out output outputs stdout ans answer answers expected sol salida salidas sortie";

/// A test is imported as hidden if its folder's name contains one of these strings.
const HIDDEN_WORDS: &str = "hidden secret privat ocult";

/// Returns `Some(true)` if `word` marks an input file, or `Some(false)` for an output file.
fn marks_an_input(word: &str) -> Option<bool> {
    let word = normalize_name(word);
    let is_in = |words: &str| words.split(' ').any(|known| known == word);
    if is_in(INPUT_WORDS) {
        Some(true)
    } else if is_in(OUTPUT_WORDS) {
        Some(false)
    } else {
        None
    }
}

/// Classifies a file by the words in its path, such as `in` or `output`. Returns whether the file
/// is an input, and the case's name: the path without those words. If they conflict, the last wins.
fn classify(path: &Path, has_pair: bool) -> Option<(bool, String)> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if LANGUAGES.iter().any(|it| it.extensions.contains(&&*extension)) {
        return None;
    }
    // If the extension already marks an input or output, the rest of the path is the case's name,
    // even if it contains a word such as `input`.
    if let Some(is_input) = marks_an_input(&extension).filter(|_| has_pair) {
        return Some((is_input, path.with_extension("").display().to_string()));
    }
    let path = path.to_string_lossy();
    let path = path.strip_suffix(".txt").unwrap_or(&path);
    let letters: Vec<char> = path.chars().collect();
    let (mut is_input, mut rest) = (None, String::new());
    for run in
        letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(String::from_iter)
    {
        match marks_an_input(&run) {
            None => rest += &run,
            marker => is_input = marker,
        }
    }
    let parts = rest
        .split('/')
        .map(|part| part.trim_matches(['.', '_', '-', ' ']))
        .filter(|part| !part.is_empty());
    Some((is_input?, parts.collect::<Vec<_>>().join("/")))
}

/// Imports a folder of input and output files. Each subfolder becomes one test.
pub fn read(folder: &Path) -> Result<ImportedCourse, InputError> {
    let mut import =
        ImportedCourse { kind: "a folder of inputs and outputs", ..ImportedCourse::default() };
    let mut cases: BTreeMap<String, [Vec<PathBuf>; 2]> = BTreeMap::new();
    let mut unused = Vec::new();
    let files = files_in(folder);
    let mut files_per_stem: BTreeMap<PathBuf, usize> = BTreeMap::new();
    for (inside, _) in &files {
        *files_per_stem.entry(inside.with_extension("")).or_default() += 1;
    }
    for broken in WalkDir::new(folder).follow_links(true).into_iter().filter_map(Result::err) {
        let path = broken.path().unwrap_or(folder);
        import.leave_out(&path.display().to_string(), "it cannot be read");
    }
    let mut taken = BTreeSet::new();
    for (inside, _) in files {
        // The answer to an input file `NAME` may be in `NAME.a`.
        let classified = if folder.join(format!("{}.a", inside.display())).is_file() {
            Some((true, inside.display().to_string()))
        } else if inside.extension().is_some_and(|extension| extension == "a") {
            Some((false, inside.with_extension("").display().to_string()))
        } else {
            classify(&inside, files_per_stem[&inside.with_extension("")] > 1)
        };
        match classified {
            Some((is_input, name)) => {
                cases.entry(name).or_default()[usize::from(!is_input)].push(inside)
            }
            None => unused.push(inside),
        }
    }
    for (name, [inputs, outputs]) in cases {
        let ([input], [output]) = (&inputs[..], &outputs[..]) else {
            let files = list(inputs.iter().chain(&outputs).map(|path| path.display()));
            import.leave_out(&files, "a case is one input with one output");
            continue;
        };
        let (test, case) =
            name.split_once('/').unwrap_or(("cases", if name.is_empty() { "1" } else { &name }));
        let mut case = case.to_owned();
        while !taken.insert(normalize_name(&format!("{test}/{case}"))) {
            case += "-again";
        }
        import.copy(&folder.join(input), &format!("tests/{test}/{case}.in"));
        import.copy(&folder.join(output), &format!("tests/{test}/{case}.out"));
        let cases = Some(StringOrCollection::Text(format!("tests/{test}")));
        if import.exercise.tests.0.iter().all(|(_, known)| known.cases != cases) {
            let hidden = HIDDEN_WORDS.split(' ').any(|word| normalize_name(test).contains(word));
            if hidden {
                import.remark(format!(
                    "The test `{test}` is hidden from students, as its name suggests."
                ));
            }
            import.add_test(test, TestJson { cases, hidden, ..TestJson::default() });
        }
    }
    if import.copies.is_empty() {
        let help =
            "name them as in 1.in and 1.out, input1.txt and output1.txt, or in/1.txt and out/1.txt";
        return Err(InputError::new(
            folder,
            "contains no pair of input and output files, and no files from another grader",
            help,
        ));
    }
    if !unused.is_empty() {
        import.remark(format!(
            "These files are not test cases, and were not copied: {}.",
            list(unused.iter().map(|it| it.display()))
        ));
    }
    Ok(import)
}
