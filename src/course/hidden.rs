//! What only hidden tests' commands name, which students must not see.

use std::collections::HashSet;
use std::path::Path;

use super::{Course, Test};
use crate::intake::File;

/// Names of files and folders, without their extensions.
pub struct Named(HashSet<String>);

impl Named {
    /// The words of one test's own command.
    pub fn by(test: &Test) -> Self {
        let words = test.command().into_iter().flatten().flat_map(|word| words_in(word));
        Self(words.map(String::from).collect())
    }

    /// The words that hidden tests' commands have, and no open one's.
    pub fn only_by_hidden_tests(course: &Course) -> Self {
        let tests = || course.exercises.iter().flat_map(|it| &it.tests);
        let words = |hidden| -> HashSet<String> {
            tests().filter(|it| it.hidden == hidden).flat_map(|it| Self::by(it).0).collect()
        };
        let mut names = &words(true) - &words(false);
        // A command may name the student's own file too.
        let starters = course.exercises.iter().flat_map(|it| &it.starters);
        for file in starters
            .filter(|_| !names.is_empty())
            .flat_map(|it| File::list(&it.folder))
            .flatten()
            .collect::<Vec<_>>()
        {
            names.remove(&file.stem());
        }
        Self(names)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one of these commands runs this very file, or a whole folder that it is in.
    pub fn runs(&self, file: &Path, tests: &[Test]) -> bool {
        let commands = tests.iter().filter(|test| test.hidden).filter_map(Test::command);
        let mut words = commands.flatten().flat_map(|word| word.split_whitespace());
        self.has(file.file_name().unwrap_or_default().as_ref())
            || self.has(file)
                && words.any(|word| file.starts_with(word.trim_start_matches("./")) && word != "./")
    }

    /// Whether this file is named, or a folder above it, or what it is a backup of.
    pub fn has(&self, file: &Path) -> bool {
        let is_named = |name: &str| words_in(name).next().is_some_and(|stem| self.0.contains(stem));
        file.iter().any(|name| is_named(&name.to_string_lossy()))
    }
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && !"_-".contains(it)).filter(|it| !it.is_empty())
}
