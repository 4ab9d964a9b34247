//! Defines [`LanguageScanningRules`], which tells gradekit how to scan source files. Each language's module
//! supplies its own rules.

use regex::Regex;

use super::{FileReference, FunctionOrClassDefinition, ParsedSourceFile, pattern};
use crate::languages::{File, FileKind};

/// The patterns and functions with which gradekit scans the source files of one language.
#[derive(Debug)]
pub struct LanguageScanningRules {
    pub name: &'static str,
    /// Returns a regular expression that matches each comment and each string literal.
    pub comments_and_literals: fn() -> Option<&'static Regex>,
    /// Returns the modules and headers that a source imports.
    pub imports: fn(&ParsedSourceFile) -> Vec<FileReference>,
    /// Returns the functions or classes that a source offers to other files.
    pub definitions: fn(&ParsedSourceFile) -> Vec<FunctionOrClassDefinition>,
    /// Returns whether a source file does anything when it is run, for example because it has a
    /// `main`.
    pub can_start: fn(&ParsedSourceFile) -> bool,
    /// The code fragments, such as `scanf`, that show that a program reads stdin or its
    /// command-line arguments.
    pub input_signs: &'static [&'static str],
    /// The import prefixes, such as `org/junit`, that identify a file as a unit-test suite.
    pub test_frameworks: &'static [&'static str],
    /// Returns whether the code may read stdin through more than one buffer. Such a program loses
    /// input unless the lines arrive one at a time.
    pub may_lose_input: fn(&str) -> bool,
    /// Returns the source code, rewritten to exit with status 0 as soon as it starts. The code
    /// should keep its functions, so that it still builds with the course's test suite.
    pub exiting_at_once: fn(&ParsedSourceFile) -> String,
}

impl PartialEq for LanguageScanningRules {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl LanguageScanningRules {
    /// The default scanning rules, for any language with C-style comments and braces.
    pub const BRACES: &'static Self = &Self {
        name: "braces",
        comments_and_literals: || {
            Some(pattern!(
                r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#
            ))
        },
        imports: |_| Vec::new(),
        definitions: |_| Vec::new(),
        can_start: |source| pattern!(r"(?-u:\b)[mM]ain[ \t\n]*\(").is_match(&source.code),
        input_signs: &[],
        test_frameworks: &[],
        may_lose_input: |_| true,
        // Keep only the `#!` line, because an empty script exits at once with status 0.
        exiting_at_once: |source| {
            source.text.lines().take(1).filter(|it| it.starts_with("#!")).collect()
        },
    };

    /// The scanning rules for scripts, build files and documents, in which any word may be a file
    /// name.
    pub const WORDS: &'static Self = &Self {
        name: "words",
        comments_and_literals: || None,
        imports: |source| {
            let ends_a_word = |it: char| it.is_whitespace() || "\"'`()[]<>=:;,|&*".contains(it);
            let words = source.code.split(ends_a_word).map(|word| word.trim_end_matches('.'));
            words.filter_map(FileReference::to_path).collect()
        },
        can_start: |_| true,
        ..*Self::BRACES
    };

    pub fn of(file: &File) -> &'static Self {
        match file.kind {
            FileKind::Source(language) => language.syntax,
            FileKind::Header => Self::C,
            FileKind::Foreign => Self::BRACES,
            _ => Self::WORDS,
        }
    }
}
