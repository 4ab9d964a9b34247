//! What a source file says: the files that it refers to, what it defines, and whether it can start.
//!
//! Sources are read with patterns and no parser, so that code which does not compile is read too.
//! The answers only suggest which programs to try.

mod definitions;
mod references;
mod syntax;

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

pub use self::definitions::CodeDefinition;
pub use self::references::FileReference;
pub use self::syntax::SyntaxRules;
pub use super::python::is_python_library;
use super::{File, LANGUAGES};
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

#[derive(Debug)]
pub struct ParsedSourceFile {
    pub syntax: &'static SyntaxRules,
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
    if SyntaxRules::of(file) != SyntaxRules::PYTHON || bytes.is_ascii() {
        return false;
    }
    let text = String::from_utf8_lossy(bytes);
    let declared =
        pattern!(r"\A(?:.*\n)?[ \t]*#.*coding[:=][ \t]*([-a-zA-Z0-9_.]+)").captures(&text);
    declared.is_some_and(|found| !normalize_name(&found[1]).starts_with("utf"))
}

impl ParsedSourceFile {
    /// A file that cannot be read counts as empty here. The build reports it.
    pub fn read(file: &File) -> Self {
        let bytes = fs::read(&file.origin).unwrap_or_default();
        let decoded = decode(&bytes);
        let mut source = Self::parse(SyntaxRules::of(file), decoded.text.replace("\r\n", "\n"));
        if !decoded.is_malformed || declares_its_encoding(file, &bytes) {
            source.unreadable_line = None;
        }
        source
    }

    pub fn parse(syntax: &'static SyntaxRules, text: String) -> Self {
        let (mut code, mut literals) = (String::with_capacity(text.len()), Vec::new());
        let mut bad_places = Vec::new();
        let mut note_bad_bytes = |start: usize, piece: &str| {
            bad_places.extend(piece.find(char::REPLACEMENT_CHARACTER).map(|at| start + at));
        };
        let mut copied = 0;
        for found in (syntax.comments_and_literals)().iter().flat_map(|it| it.find_iter(&text)) {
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
        (self.syntax.can_start)(self)
    }

    /// Whether the source seems to read standard input or its arguments. An editor's template for a
    /// new project does not.
    pub fn reads_input(&self) -> bool {
        // A text file may hold a program in any language.
        let mut signs = LANGUAGES.iter().flat_map(|language| language.syntax.input_signs);
        signs.any(|sign| self.text.contains(sign))
    }

    /// Whether the source is written for a unit-test framework.
    pub fn is_a_suite(&self) -> bool {
        let references = self.references();
        let mut frameworks = LANGUAGES.iter().flat_map(|language| language.syntax.test_frameworks);
        frameworks.any(|start| references.iter().any(|reference| reference.path.starts_with(start)))
    }
}

#[cfg(test)]
mod tests;
