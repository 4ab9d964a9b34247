//! Works out which files in a test's working folder its command refers to.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use super::claims::{FileNameMatchRank, FileReferenceKind};
use super::offers::FileGivenToStudents;
use crate::course::{FileOrInlineText, Test};
use crate::languages::FileKind;

/// Command words that show a test runner, which discovers test files itself unless it is given one.
const TEST_RUNNERS: [&str; 8] = [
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

/// A path pattern in which `*` matches any characters except `/`.
pub struct WildcardPattern(Regex);

impl WildcardPattern {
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

/// The words in a test's command and arguments, or in an exercise's `build` or `run` command.
#[derive(Default)]
pub struct CommandLineTokens<'a> {
    command: HashSet<&'a str>,
    arguments: HashSet<&'a str>,
}

/// A file that a command refers to, and how precisely it does so.
pub struct FileReferencedByCommand {
    /// The file's index in the list of offered files.
    pub offer: usize,
    pub precision: FileNameMatchRank,
    /// Whether a test runner or a wildcard finds the file without the command naming it.
    pub is_discovered: bool,
}

impl<'a> CommandLineTokens<'a> {
    pub fn of_command(command: &'a [String]) -> Self {
        Self { command: split(command.iter()), ..Self::default() }
    }

    pub fn of_test(test: &'a Test) -> Self {
        let of_cases = test.cases.iter().flat_map(|case| &case.args);
        // A unit test's name starts with its module or class, so the name identifies a file too.
        let unit_tests =
            test.cases.iter().filter(|_| test.kind.report().is_some()).map(|case| &case.name);
        Self {
            arguments: split(test.args.iter().chain(of_cases).chain(unit_tests)),
            ..Self::of_command(test.command().unwrap_or_default())
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a str> {
        self.command.union(&self.arguments).copied()
    }

    /// Returns the files that the command refers to. `files` lists the contents of the working
    /// folder, as indexes into `offers`.
    pub fn find(
        &self,
        offers: &[FileGivenToStudents],
        files: &[usize],
    ) -> Vec<FileReferencedByCommand> {
        if files.is_empty() || self.all().next().is_none() {
            return Vec::new();
        }
        let index = ProvidedFileIndex::new(offers, files);
        let folders: Vec<&str> = self.all().filter(|word| index.is_a_folder(word)).collect();
        let mut found = Vec::new();
        for word in self.all() {
            for offer in self.files_called(word, &folders, &index) {
                found.push(FileReferencedByCommand {
                    offer,
                    precision: FileNameMatchRank::EXACT,
                    is_discovered: false,
                });
            }
        }
        let names_a_program = found.iter().any(|it| offers[it.offer].file.kind.is_program());
        let discovers_tests =
            !names_a_program && self.all().any(|word| TEST_RUNNERS.contains(&word));
        let wildcards: Vec<WildcardPattern> =
            self.command.iter().copied().filter_map(WildcardPattern::new).collect();
        for &offer in files {
            let file = &offers[offer].file;
            let mut add = |steps, method, is_discovered| {
                found.push(FileReferencedByCommand {
                    offer,
                    precision: FileNameMatchRank { steps, method },
                    is_discovered,
                });
            };
            for inside in folders.iter().filter_map(|folder| file.path.strip_prefix(folder).ok()) {
                add(inside.iter().count(), FileReferenceKind::Name, discovers_tests);
            }
            if wildcards.iter().any(|wildcard| wildcard.matches(&file.path)) {
                add(1, FileReferenceKind::Search, true);
            }
            if discovers_tests && folders.is_empty() && file.is_a_test() && file.kind.is_program() {
                add(file.path.iter().count(), FileReferenceKind::Search, true);
            }
        }
        found
    }

    fn files_called(&self, word: &str, folders: &[&str], index: &ProvidedFileIndex) -> Vec<usize> {
        if let Some(files) = index.by_path.get(Path::new(word)) {
            return files.clone();
        }
        // The word may be relative to a folder in the command, as in `cd suite && python3 run.py`.
        for folder in folders {
            if let Some(files) = index.by_path.get(&*Path::new(folder).join(word)) {
                return files.clone();
            }
        }
        let mut files = index.modules_called(word);
        // An argument such as `stack` is more likely plain data than a module's name, so arguments
        // match only test suites.
        if !self.command.contains(word) {
            files.retain(|offer| index.offers[*offer].is_a_suite());
        }
        files
    }
}

/// Returns the words and lines of a test's inputs that could be file names. Some programs read the
/// name of a file from stdin.
pub fn in_inputs(test: &Test) -> HashSet<String> {
    const MAX_INPUT_BYTES: u64 = 64 << 10;
    let mut words = HashSet::new();
    for case in &test.cases {
        let input = case.input.as_ref().filter(|input| input.size() <= MAX_INPUT_BYTES);
        let bytes = input.map(FileOrInlineText::read).and_then(Result::ok).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        for word in text.split_whitespace().chain(text.lines()) {
            if word.contains(char::is_alphabetic) {
                words.insert(word.trim_start_matches("./").to_owned());
            }
        }
    }
    words
}

/// Splits command words into possible file names: each whole word, the value after its `=`, and its
/// pieces in case the word is a shell script.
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

struct ProvidedFileIndex<'a> {
    offers: &'a [FileGivenToStudents],
    by_path: HashMap<&'a Path, Vec<usize>>,
    /// Source files, keyed by their path without the extension.
    by_module: HashMap<PathBuf, Vec<usize>>,
    /// Java classes and test suites, keyed by file name without the extension. Commands name these
    /// files without their folders.
    by_stem: HashMap<String, Vec<usize>>,
    folders: HashSet<&'a Path>,
}

impl<'a> ProvidedFileIndex<'a> {
    fn new(offers: &'a [FileGivenToStudents], files: &[usize]) -> Self {
        let (by_path, by_module, by_stem, folders) = Default::default();
        let mut index = Self { offers, by_path, by_module, by_stem, folders };
        for &offer_index in files {
            let file = &offers[offer_index].file;
            index.by_path.entry(&file.path).or_default().push(offer_index);
            index.folders.extend(file.path.ancestors().skip(1));
            if let FileKind::Source(language) = file.kind {
                index.by_module.entry(file.path.with_extension("")).or_default().push(offer_index);
                if language.key == "java" || file.is_a_test() {
                    index.by_stem.entry(file.stem()).or_default().push(offer_index);
                }
            }
        }
        index
    }

    fn is_a_folder(&self, word: &str) -> bool {
        self.folders.contains(Path::new(word))
    }

    /// Returns the source files that a module or class name refers to, such as
    /// `tests.test_sort.Edges`, `SortTest` or `test_sort`.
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
