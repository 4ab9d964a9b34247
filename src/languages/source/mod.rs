//! Scans a source file for the files that it refers to, what it defines, and whether it can run as
//! a program.
//!
//! The scan uses regular expressions rather than a parser, so that it also works on code that does
//! not compile. The results only suggest which programs to try.

mod definitions;
mod references;
mod syntax;

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

pub use self::definitions::FunctionOrClassDefinition;
pub use self::references::FileReference;
pub use self::syntax::LanguageScanningRules;
pub use super::python::is_python_library;
use super::{File, LANGUAGES};
use crate::text::{decode, normalize_name, unix_line_ends};

/// Returns a static regular expression, which is compiled the first time that it is used.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// The text of a source file, split into code and string literals.
#[derive(Debug)]
pub struct ParsedSourceFile {
    pub syntax: &'static LanguageScanningRules,
    pub text: String,
    /// The source text with comments removed and each string literal replaced by `""`.
    pub code: String,
    /// The contents of the string literals, without quotes. Escape sequences are not decoded.
    pub literals: Vec<String>,
    /// The number of the first line that has invalid UTF-8 outside a comment.
    pub unreadable_line: Option<usize>,
}

/// Reads a source file and converts it to UTF-8 with Unix line endings, ready for the compiler. A
/// Python file that declares another encoding is returned unchanged.
pub fn read_as_utf8(file: &File) -> io::Result<Vec<u8>> {
    let bytes = fs::read(&file.origin)?;
    if declares_its_encoding(file, &bytes) {
        return Ok(bytes);
    }
    // Some Windows editors end a file with Ctrl-Z.
    Ok(unix_line_ends(decode(&bytes).text.trim_end_matches('\u{1a}').into()))
}

/// Returns whether a Python file declares a non-UTF encoding, as in `# coding: latin-1`. Python
/// decodes such a file itself.
fn declares_its_encoding(file: &File, bytes: &[u8]) -> bool {
    if LanguageScanningRules::of(file) != LanguageScanningRules::PYTHON || bytes.is_ascii() {
        return false;
    }
    let text = String::from_utf8_lossy(bytes);
    let declared =
        pattern!(r"\A(?:.*\n)?[ \t]*#.*coding[:=][ \t]*([-a-zA-Z0-9_.]+)").captures(&text);
    declared.is_some_and(|found| !normalize_name(&found[1]).starts_with("utf"))
}

impl ParsedSourceFile {
    /// Reads and scans a source file. An unreadable file is treated as empty, because the build
    /// reports that error later.
    pub fn read(file: &File) -> Self {
        let bytes = fs::read(&file.origin).unwrap_or_default();
        let decoded = decode(&bytes);
        let mut source =
            Self::parse(LanguageScanningRules::of(file), decoded.text.replace("\r\n", "\n"));
        if !decoded.is_malformed || declares_its_encoding(file, &bytes) {
            source.unreadable_line = None;
        }
        source
    }

    pub fn parse(syntax: &'static LanguageScanningRules, text: String) -> Self {
        let (mut code, mut literals) = (String::with_capacity(text.len()), Vec::new());
        let mut invalid_offsets = Vec::new();
        let mut note_invalid_bytes = |start: usize, piece: &str| {
            invalid_offsets.extend(piece.find(char::REPLACEMENT_CHARACTER).map(|at| start + at));
        };
        let mut copied = 0;
        for found in (syntax.comments_and_literals)().iter().flat_map(|it| it.find_iter(&text)) {
            code.push_str(&text[copied..found.start()]);
            note_invalid_bytes(copied, &text[copied..found.start()]);
            copied = found.end();
            let piece = found.as_str();
            if piece.starts_with(['#', '/']) {
                code.push(' ');
                continue;
            }
            code.push_str("\"\"");
            note_invalid_bytes(found.start(), piece);
            literals.push(piece.trim_matches(['"', '\'', '`']).to_owned());
        }
        code.push_str(&text[copied..]);
        note_invalid_bytes(copied, &text[copied..]);
        let unreadable_line =
            invalid_offsets.first().map(|at| text[..*at].matches('\n').count() + 1);
        Self { syntax, text, code, literals, unreadable_line }
    }

    /// Returns the identifiers, keywords and numbers in the code, ignoring comments and string
    /// literals.
    pub fn words(&self) -> HashSet<&str> {
        let words = self.code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.filter(|word| !word.is_empty()).collect()
    }

    /// Returns whether this source refers to a file with the given name, as an import, an include,
    /// a quoted path or a Java class. Paths match regardless of letter case, Unicode normalization
    /// and folder.
    pub fn mentions(&self, file: &Path) -> bool {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let is_java = file.extension().is_some_and(|extension| extension == "java");
        self.references().iter().any(|reference| reference.names(file))
            || is_java && self.words().contains(&*stem)
    }

    /// Returns whether this file does anything when it is run as a program, for example because it
    /// has a `main`.
    pub fn can_start(&self) -> bool {
        (self.syntax.can_start)(self)
    }

    /// Returns whether the source seems to read stdin or its command-line arguments. An IDE's
    /// untouched "Hello, world" template reads neither.
    pub fn reads_input(&self) -> bool {
        // Check the input functions of every language, because a `.txt` file may contain a program
        // in any of them.
        let mut signs = LANGUAGES.iter().flat_map(|language| language.syntax.input_signs);
        signs.any(|sign| self.text.contains(sign))
    }

    /// Returns whether the source file imports a unit-test framework.
    pub fn is_a_suite(&self) -> bool {
        let references = self.references();
        let mut frameworks = LANGUAGES.iter().flat_map(|language| language.syntax.test_frameworks);
        frameworks.any(|start| references.iter().any(|reference| reference.path.starts_with(start)))
    }
}

#[cfg(test)]
mod tests;
