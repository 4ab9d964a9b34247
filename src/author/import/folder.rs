//! A plain folder of inputs and outputs, named as people name them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{Import, files_in};
use crate::course::schema::TestJson;
use crate::course::shapes::TextOr;
use crate::input::InputError;
use crate::languages::LANGUAGES;
use crate::text::{list, normalize_name};

const INPUT: &str = "in input inputs stdin entrada entradas entree";
const OUTPUT: &str =
    "out output outputs stdout ans answer answers expected sol salida salidas sortie";

const HIDDEN: &str = "hidden secret privat ocult";

/// Whether a file is an input, and its path without the words that say so. The last word decides.
fn role(path: &Path, has_pair: bool) -> Option<(bool, String)> {
    let meaning = |word: &str| match [INPUT, OUTPUT]
        .map(|it| it.split(' ').any(|it| it == normalize_name(word)))
    {
        [false, false] => None,
        [is_input, _] => Some(is_input),
    };
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if LANGUAGES.iter().any(|it| it.extensions.contains(&&*extension)) {
        return None;
    }
    // Where the extension says it, the rest is the case's name, whatever words it has.
    if let Some(is_input) = meaning(&extension).filter(|_| has_pair) {
        return Some((is_input, path.with_extension("").display().to_string()));
    }
    let path = path.to_string_lossy();
    let path = path.strip_suffix(".txt").unwrap_or(&path);
    let letters: Vec<char> = path.chars().collect();
    let (mut is_input, mut rest) = (None, String::new());
    for run in
        letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(String::from_iter)
    {
        match meaning(&run) {
            None => rest += &run,
            said => is_input = said,
        }
    }
    let parts = rest
        .split('/')
        .map(|part| part.trim_matches(['.', '_', '-', ' ']))
        .filter(|part| !part.is_empty());
    Some((is_input?, parts.collect::<Vec<_>>().join("/")))
}

/// Each subfolder is a test.
pub fn read(folder: &Path) -> Result<Import, InputError> {
    let mut import = Import { kind: "a folder of inputs and outputs", ..Import::default() };
    let mut cases: BTreeMap<String, [Vec<PathBuf>; 2]> = BTreeMap::new();
    let mut unused = Vec::new();
    let files = files_in(folder);
    let mut stems: BTreeMap<PathBuf, usize> = BTreeMap::new();
    files.iter().for_each(|(inside, _)| *stems.entry(inside.with_extension("")).or_default() += 1);
    for broken in WalkDir::new(folder).follow_links(true).into_iter().filter_map(Result::err) {
        let path = broken.path().unwrap_or(folder);
        import.leave_out(&path.display().to_string(), "it cannot be read");
    }
    let mut taken = BTreeSet::new();
    for (inside, _) in files {
        let with_answer = folder
            .join(format!("{}.a", inside.display()))
            .is_file()
            .then_some((true, inside.clone()));
        let is_answer = inside
            .extension()
            .is_some_and(|it| it == "a")
            .then(|| (false, inside.with_extension("")));
        match with_answer
            .or(is_answer)
            .map(|(is, name)| (is, name.display().to_string()))
            .or_else(|| role(&inside, stems[&inside.with_extension("")] > 1))
        {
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
        let cases = Some(TextOr::Text(format!("tests/{test}")));
        if import.exercise.tests.0.iter().all(|(_, known)| known.cases != cases) {
            let hidden = HIDDEN.split(' ').any(|word| normalize_name(test).contains(word));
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
            "holds no input with its output, nor another grader's files",
            help,
        ));
    }
    if !unused.is_empty() {
        import.remark(format!(
            "These are no cases, and were not copied: {}.",
            list(unused.iter().map(|it| it.display()))
        ));
    }
    Ok(import)
}
