//! Which files of the working folder a command names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use super::claims::{Precision, Way};
use super::offers::Offer;
use crate::course::{Test, Text};
use crate::languages::Kind;

/// Words of commands that look for suites by themselves, unless they are given a file.
const RUNNERS: [&str; 8] = [
    "unittest",
    "pytest",
    "nose2",
    "jest",
    "mocha",
    "--test",
    "--scan-classpath",
    "--scan-class-path",
];

pub fn ends_a_word(letter: char) -> bool {
    letter.is_whitespace() || "\"'`();|&<>=,:".contains(letter)
}

/// A word with `*` in it.
pub struct Wildcard(Regex);

impl Wildcard {
    pub fn new(word: &str) -> Option<Self> {
        if !word.contains('*') {
            return None;
        }
        let pattern = regex::escape(word).replace(r"\*", "[^/]*");
        Regex::new(&format!("^{pattern}$")).ok().map(Self)
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.0.is_match(&path.to_string_lossy())
    }
}

/// The words of one test, or of an exercise's `build` or `run`.
#[derive(Default)]
pub struct Words<'a> {
    command: HashSet<&'a str>,
    arguments: HashSet<&'a str>,
}

/// A file that some words name.
pub struct Found {
    /// Its place among the offers.
    pub offer: usize,
    pub precision: Precision,
    /// Whether a test runner or a wildcard would run it without being told its name.
    pub is_discovered: bool,
}

impl<'a> Words<'a> {
    pub fn of_command(command: &'a [String]) -> Self {
        Self { command: split(command.iter()), ..Self::default() }
    }

    pub fn of_test(test: &'a Test) -> Self {
        let of_cases = test.cases.iter().flat_map(|case| &case.args);
        // The name of a unit test starts with its module or class.
        let unit_tests = test.cases.iter().filter(|_| test.kind.report().is_some()).map(|case| &case.name);
        Self {
            arguments: split(test.args.iter().chain(of_cases).chain(unit_tests)),
            ..Self::of_command(test.command().unwrap_or_default())
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a str> {
        self.command.union(&self.arguments).copied()
    }

    /// What these words name among the files of a working folder, which are places in `offers`.
    pub fn find(&self, offers: &[Offer], files: &[usize]) -> Vec<Found> {
        if files.is_empty() || self.all().next().is_none() {
            return Vec::new();
        }
        let index = Index::new(offers, files);
        let folders: Vec<&str> = self.all().filter(|word| index.is_a_folder(word)).collect();
        let mut found = Vec::new();
        for word in self.all() {
            for offer in self.files_called(word, &folders, &index) {
                found.push(Found { offer, precision: Precision::EXACT, is_discovered: false });
            }
        }
        let names_a_program = found.iter().any(|it| offers[it.offer].file.kind.is_program());
        let searches = !names_a_program && self.all().any(|word| RUNNERS.contains(&word));
        let wildcards: Vec<Wildcard> =
            self.command.iter().copied().filter_map(Wildcard::new).collect();
        for &offer in files {
            let file = &offers[offer].file;
            let mut add = |steps, way, is_discovered| {
                found.push(Found { offer, precision: Precision { steps, way }, is_discovered });
            };
            for inside in folders.iter().filter_map(|folder| file.path.strip_prefix(folder).ok()) {
                add(inside.iter().count(), Way::Name, searches);
            }
            if wildcards.iter().any(|wildcard| wildcard.matches(&file.path)) {
                add(1, Way::Search, true);
            }
            if searches && folders.is_empty() && file.is_a_test() && file.kind.is_program() {
                add(file.path.iter().count(), Way::Search, true);
            }
        }
        found
    }

    fn files_called(&self, word: &str, folders: &[&str], index: &Index) -> Vec<usize> {
        if let Some(files) = index.by_path.get(Path::new(word)) {
            return files.clone();
        }
        // As in `cd suite && python3 run.py`.
        for folder in folders {
            if let Some(files) = index.by_path.get(&*Path::new(folder).join(word)) {
                return files.clone();
            }
        }
        let mut files = index.modules_called(word);
        // An argument such as `stack` is more likely a word for the program than a module's name.
        if !self.command.contains(word) {
            files.retain(|offer| index.offers[*offer].is_a_suite());
        }
        files
    }
}

/// The words of a test's inputs that could be a file's name, for a program that asks for one.
pub fn in_inputs(test: &Test) -> HashSet<String> {
    const MAX_INPUT_BYTES: u64 = 64 << 10;
    let mut words = HashSet::new();
    for case in &test.cases {
        let input = case.input.as_ref().filter(|input| input.size() <= MAX_INPUT_BYTES);
        let bytes = input.map(Text::read).and_then(Result::ok).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        for word in text.split_whitespace().chain(text.lines()) {
            if word.contains(char::is_alphabetic) {
                words.insert(word.trim_start_matches("./").to_owned());
            }
        }
    }
    words
}

/// Each word as a whole, its value after `=`, and the words in it if it is a shell's script.
fn split<'a>(words: impl Iterator<Item = &'a String>) -> HashSet<&'a str> {
    let mut all = HashSet::new();
    for word in words {
        let value = word.split_once('=').map_or("", |(_, value)| value);
        for part in word.split(ends_a_word).chain([word, value]) {
            all.insert(part.trim_start_matches("{src}/").trim_start_matches("./"));
        }
    }
    all.remove("");
    all
}

struct Index<'a> {
    offers: &'a [Offer],
    by_path: HashMap<&'a Path, Vec<usize>>,
    /// Sources, by their paths without the extension.
    by_module: HashMap<PathBuf, Vec<usize>>,
    /// Java classes and suites, which commands name without their folders.
    by_stem: HashMap<String, Vec<usize>>,
    folders: HashSet<&'a Path>,
}

impl<'a> Index<'a> {
    fn new(offers: &'a [Offer], files: &[usize]) -> Self {
        let (by_path, by_module, by_stem, folders) = Default::default();
        let mut index = Self { offers, by_path, by_module, by_stem, folders };
        for &place in files {
            let file = &offers[place].file;
            index.by_path.entry(&file.path).or_default().push(place);
            index.folders.extend(file.path.ancestors().skip(1));
            if let Kind::Source(language) = file.kind {
                index.by_module.entry(file.path.with_extension("")).or_default().push(place);
                if language.key == "java" || file.is_a_test() {
                    index.by_stem.entry(file.stem()).or_default().push(place);
                }
            }
        }
        index
    }

    fn is_a_folder(&self, word: &str) -> bool {
        self.folders.contains(Path::new(word))
    }

    /// The sources behind a word such as `tests.test_sort.Edges`, `SortTest` or `test_sort`.
    fn modules_called(&self, word: &str) -> Vec<usize> {
        let is_an_extension = |part: &str| part.len() <= 4 && part.chars().all(char::is_lowercase);
        if word.rsplit_once('.').is_some_and(|(_, last)| is_an_extension(last)) {
            return Vec::new();
        }
        let mut module = PathBuf::new();
        for part in word.split(['.', '#']) {
            module.push(part);
            if let Some(files) = self.by_module.get(&module) {
                return files.clone();
            }
        }
        let mut parts = word.split(['.', '#', '/']);
        parts.find_map(|part| self.by_stem.get(part)).cloned().unwrap_or_default()
    }
}
