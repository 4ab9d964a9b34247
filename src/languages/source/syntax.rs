//! The rules for reading one language's source files. Each language defines its own in its file.

use regex::Regex;

use super::{CodeDefinition, FileReference, ParsedSourceFile, pattern};
use crate::languages::{File, FileKind};

/// How gradekit reads the source files of one language.
#[derive(Debug)]
pub struct SyntaxRules {
    pub name: &'static str,
    /// Returns a pattern that matches each comment and each quoted text.
    pub comments_and_literals: fn() -> Option<&'static Regex>,
    /// Returns the modules and headers that a source imports.
    pub imports: fn(&ParsedSourceFile) -> Vec<FileReference>,
    /// Returns the functions or classes that a source offers to other files.
    pub definitions: fn(&ParsedSourceFile) -> Vec<CodeDefinition>,
    /// Tells whether a source does something when it is run as a program, as one with a `main` does.
    pub can_start: fn(&ParsedSourceFile) -> bool,
    /// Pieces of code that show that a program reads its standard input or its arguments.
    pub input_signs: &'static [&'static str],
    /// The starts of the imports that show that a file is a unit-test suite.
    pub test_frameworks: &'static [&'static str],
    /// Tells whether this code may read standard input through more than one buffer. Such a program
    /// loses lines unless they arrive one at a time.
    pub may_lose_input: fn(&str) -> bool,
    /// Returns the source, changed so that it exits with 0 as soon as it starts. It should keep its
    /// functions, so that it still builds with the course's suite.
    pub exiting_at_once: fn(&ParsedSourceFile) -> String,
}

impl PartialEq for SyntaxRules {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl SyntaxRules {
    /// The rules for a language with C's comments and braces that gradekit knows no more about.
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
        // In a scripting language, an empty program just exits.
        exiting_at_once: |source| {
            source.text.lines().take(1).filter(|it| it.starts_with("#!")).collect()
        },
    };

    /// The rules for a script, a build file or a document. Any word in it may name a file.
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
