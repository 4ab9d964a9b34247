//! What a source file says: the files that it refers to, what it defines, and whether it can start.
//!
//! This is the only place that reads the text of a program. It uses patterns and no parser, so it
//! also works on code that does not compile. Its answers only suggest what to try.

mod definitions;
mod references;

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use regex::Regex;

pub use self::definitions::Definition;
pub use self::references::{Reference, is_python_library};
use super::{File, Kind};
use crate::text::{decode, normalize_name, unix_line_ends};

/// Compiles a pattern once, at its first use.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// The group of languages whose rules a file follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Syntax {
    Python,
    /// C and C++, with their headers.
    C,
    Java,
    Rust,
    JavaScript,
    /// Another language with braces, such as Go.
    Braces,
    /// A script, a build file or a document. Any word in it may name a file.
    Words,
}

impl Syntax {
    pub fn of(file: &File) -> Self {
        match file.kind {
            Kind::Source(language) => match language.key {
                "python" => Self::Python,
                "java" => Self::Java,
                "rust" => Self::Rust,
                "javascript" => Self::JavaScript,
                _ => Self::C,
            },
            Kind::Header => Self::C,
            Kind::Foreign => Self::Braces,
            _ => Self::Words,
        }
    }

    fn comments_and_literals(self) -> Option<&'static Regex> {
        Some(match self {
            Self::Words => return None,
            Self::Python => pattern!(
                r#"(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#
            ),
            Self::JavaScript => {
                pattern!(r#"(?s)//[^\n]*|/\*.*?\*/|`.*?`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#)
            }
            _ => pattern!(
                r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#
            ),
        })
    }
}

#[derive(Debug)]
pub struct Source {
    pub syntax: Syntax,
    pub text: String,
    /// The text without its comments, and with each literal emptied.
    pub code: String,
    /// What stands between quotes, as it was typed.
    pub literals: Vec<String>,
    /// The first line that has bytes which are not UTF-8, outside any comment.
    pub unreadable_line: Option<usize>,
}

/// A source as compilers get it: UTF-8 with Unix line ends, however an editor saved it.
pub fn read_as_utf8(file: &File) -> io::Result<Vec<u8>> {
    let bytes = fs::read(&file.origin)?;
    if declares_its_encoding(file, &bytes) {
        return Ok(bytes);
    }
    // Some Windows editors end a file with Ctrl-Z.
    Ok(unix_line_ends(decode(&bytes).text.trim_end_matches('\u{1a}').into()))
}

/// Python decodes a file by itself if a comment at the top names the encoding.
fn declares_its_encoding(file: &File, bytes: &[u8]) -> bool {
    if Syntax::of(file) != Syntax::Python || bytes.is_ascii() {
        return false;
    }
    let text = String::from_utf8_lossy(bytes);
    let declared =
        pattern!(r"\A(?:.*\n)?[ \t]*#.*coding[:=][ \t]*([-a-zA-Z0-9_.]+)").captures(&text);
    declared.is_some_and(|found| !normalize_name(&found[1]).starts_with("utf"))
}

impl Source {
    /// A file that cannot be read counts as empty here. The build reports it.
    pub fn read(file: &File) -> Self {
        let bytes = fs::read(&file.origin).unwrap_or_default();
        let decoded = decode(&bytes);
        let mut source = Self::parse(Syntax::of(file), decoded.text.replace("\r\n", "\n"));
        if !decoded.is_malformed || declares_its_encoding(file, &bytes) {
            source.unreadable_line = None;
        }
        source
    }

    pub fn parse(syntax: Syntax, text: String) -> Self {
        let (mut code, mut literals) = (String::with_capacity(text.len()), Vec::new());
        let mut bad_places = Vec::new();
        let mut note_bad_bytes = |start: usize, piece: &str| {
            bad_places.extend(piece.find(char::REPLACEMENT_CHARACTER).map(|at| start + at));
        };
        let mut copied = 0;
        for found in syntax.comments_and_literals().iter().flat_map(|it| it.find_iter(&text)) {
            code.push_str(&text[copied..found.start()]);
            note_bad_bytes(copied, &text[copied..found.start()]);
            copied = found.end();
            let piece = found.as_str();
            if piece.starts_with(['#', '/']) {
                code.push(' ');
                continue;
            }
            code.push_str("\"\"");
            note_bad_bytes(found.start(), piece);
            literals.push(piece.trim_matches(['"', '\'', '`']).to_owned());
        }
        code.push_str(&text[copied..]);
        note_bad_bytes(copied, &text[copied..]);
        let unreadable_line = bad_places.first().map(|at| text[..*at].matches('\n').count() + 1);
        Self { syntax, text, code, literals, unreadable_line }
    }

    /// The names in its code.
    pub fn words(&self) -> HashSet<&str> {
        let words = self.code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.filter(|word| !word.is_empty()).collect()
    }

    /// Whether it refers to a file of this name in any way: as an import, an include, a quoted path
    /// or a Java class. Letter case, Unicode form and folders do not matter.
    pub fn mentions(&self, file: &Path) -> bool {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let is_java = file.extension().is_some_and(|extension| extension == "java");
        self.references().iter().any(|reference| reference.names(file))
            || is_java && self.words().contains(&*stem)
    }

    /// Whether something happens when this file is run as a program.
    pub fn can_start(&self) -> bool {
        match self.syntax {
            Syntax::Python => self.code.lines().any(is_python_action),
            Syntax::C | Syntax::Braces => {
                pattern!(r"(?-u:\b)[mM]ain[ \t\n]*\(").is_match(&self.code)
            }
            Syntax::Java => self.java_classes().iter().any(|class| class.has_main),
            Syntax::Rust => pattern!(r"fn[ \t\n]+main(?-u:\b)").is_match(&self.code),
            Syntax::JavaScript | Syntax::Words => true,
        }
    }

    /// Whether it seems to read standard input or its arguments. An editor's template does not.
    pub fn reads_input(&self) -> bool {
        const SIGNS: [&str; 11] = [
            "input(",
            "stdin",
            "argv",
            "scanf",
            "getchar",
            "gets(",
            "cin",
            "System.in",
            "args[",
            "args(",
            "readFileSync",
        ];
        SIGNS.iter().any(|sign| self.text.contains(sign))
    }

    /// Whether it is written for a unit-test framework.
    pub fn is_a_suite(&self) -> bool {
        const FRAMEWORKS: [&str; 6] =
            ["unittest", "pytest", "org/junit", "gtest/", "node:test", "catch2/"];
        let references = self.references();
        let mut paths = references.iter().map(|reference| &reference.path);
        paths.any(|path| FRAMEWORKS.iter().any(|framework| path.starts_with(framework)))
    }
}

/// Whether a line is a statement at the top of a module that does more than define something.
fn is_python_action(line: &str) -> bool {
    const DEFINING: [&str; 6] = ["def", "async", "class", "import", "from", "pass"];
    if !line.starts_with(|first: char| first.is_alphabetic() || "_[(".contains(first)) {
        return false;
    }
    let first_word = line.split(|it: char| !it.is_alphanumeric() && it != '_').next();
    if first_word.is_some_and(|word| DEFINING.contains(&word)) {
        return false;
    }
    let is_assignment = pattern!(r"\A[a-zA-Z0-9_, ]+(:[^=;]+)?=[^=;]*\z").is_match(line);
    !is_assignment || ["input(", "print(", "main("].iter().any(|call| line.contains(call))
}

#[cfg(test)]
mod tests;
