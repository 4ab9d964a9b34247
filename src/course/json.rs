//! Reads JSON files, and reports each error with the line that caused it.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::shapes::OrderedMap;
use crate::input::{InputError, TextFile};
use crate::text::{boundary, suggest};

#[derive(Debug)]
pub struct JsonFile(TextFile);

impl JsonFile {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        TextFile::read(path).map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Result<T, InputError> {
        serde_json::from_str(&self.0.text).map_err(|error| self.explain(&error))
    }

    /// Returns the location of the top-level object. Use [`JsonLocation::key`] to reach the values inside
    /// it.
    pub fn top(&self) -> JsonLocation<'_> {
        JsonLocation { file: self, steps: Vec::new() }
    }

    /// Turns a serde error into a plain message with a position in the file and a suggested fix.
    fn explain(&self, error: &serde_json::Error) -> InputError {
        let text = &self.0.text;
        let line = self.0.line_span(error.line());
        let at = boundary(text.as_bytes(), line.start + error.column().saturating_sub(1));
        let letter = text[at..].chars().next();
        let mut span = at..at + letter.map_or(0, char::len_utf8);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let quoted: Vec<&str> = cause.split('`').skip(1).step_by(2).collect();
        if let Some(word) = quoted.first().map(|word| format!("\"{word}\""))
            && let Some(start) = text[line.start..span.end.max(line.start)].rfind(&word)
        {
            span = line.start + start..line.start + start + word.len();
        }
        let cause_starts_with = |start: &str| cause.starts_with(start);
        let (cause, help) = match (error.classify(), letter, &quoted[..]) {
            (Category::Data, _, [key, known @ ..]) if cause_starts_with("unknown field") => {
                (format!("unknown key `{key}`"), suggest(key, known))
            }
            (Category::Data, _, [value, known @ ..]) if cause_starts_with("unknown variant") => {
                (format!("unknown value `{value}`"), suggest(value, known))
            }
            (Category::Data, _, [key, ..]) if cause_starts_with("duplicate field") => {
                (format!("the key `{key}` is repeated"), "remove or rename one of the two".into())
            }
            (Category::Data, _, [key, ..]) if cause_starts_with("missing field") => (
                format!("the key `{key}` is missing"),
                "add it to the object that ends here".into(),
            ),
            (Category::Data, ..) => match cause.split_once(", expected ") {
                Some((found, wanted)) => {
                    (in_json_terms(found), format!("write {} here", in_json_terms(wanted)))
                }
                None => (cause.into(), "correct this value".into()),
            },
            (category, letter, _) => (
                format!("this is not valid JSON: {cause}"),
                syntax_help(category, letter, cause).into(),
            ),
        };
        self.0.error(span, cause, help)
    }
}

fn syntax_help(category: Category, letter: Option<char>, cause: &str) -> &'static str {
    match letter {
        _ if category == Category::Eof => "the file ends too soon: close each {, [ and \"",
        Some('/' | '#') => "JSON has no comments: remove this one",
        Some('\'' | '“' | '”' | '‘' | '’') => "use straight double quotes, as in \"name\"",
        Some('\u{a0}') => "this is a no-break space: type an ordinary one",
        Some('}' | ']') if cause.starts_with("trailing comma") || cause.starts_with("key must") => {
            "remove the comma after the last item"
        }
        _ if cause.starts_with("expected `,`") => "is a comma missing before this?",
        _ if cause.starts_with("invalid escape") => "write paths with /, and a backslash as \\\\",
        _ => "check the quotes, commas and brackets just before this; decimals take a point",
    }
}

/// Replaces serde's type names in an error message with JSON terms, such as `f64` with "a number".
fn in_json_terms(message: &str) -> String {
    [
        ("invalid type:", "unexpected"),
        ("invalid value:", "unexpected"),
        ("f64", "a number"),
        ("u64", "a whole number, 0 or more,"),
        ("u32", "a whole number, 0 or more,"),
        ("u8", "a whole number from 0 to 255"),
        ("a boolean", "true or false"),
        ("a sequence", "an array, such as [\"python3\", \"main.py\"],"),
        ("sequence", "array"),
        ("unit variant", "bare name"),
        ("newtype variant", "an object, such as {\"absolute_tolerance\": 0.01},"),
        ("unexpected map", "unexpected object"),
    ]
    .iter()
    .fold(message.to_owned(), |message, (serde_term, json_term)| {
        message.replace(serde_term, json_term)
    })
}

/// The location of a value in a JSON file, given by the keys and array indexes that lead to it. It
/// is used to point an error at the right line.
#[derive(Clone)]
pub struct JsonLocation<'a> {
    file: &'a JsonFile,
    steps: Vec<JsonPathStep<'a>>,
}

#[derive(Clone, Copy)]
enum JsonPathStep<'a> {
    Key(&'a str),
    Index(usize),
}

impl<'a> JsonLocation<'a> {
    pub fn key(&self, key: &'a str) -> Self {
        Self { file: self.file, steps: [&self.steps[..], &[JsonPathStep::Key(key)]].concat() }
    }

    pub fn item(&self, index: usize) -> Self {
        Self { file: self.file, steps: [&self.steps[..], &[JsonPathStep::Index(index)]].concat() }
    }

    pub fn error(&self, cause: impl Display, help: impl Display) -> InputError {
        self.file.0.error(self.span(), cause, help)
    }

    /// Returns the byte range of the value's first line. If the value is absent from the file, uses
    /// the nearest enclosing value instead.
    fn span(&self) -> Range<usize> {
        let text = &self.file.0.text;
        let mut value = text.trim();
        for step in &self.steps {
            let inner = match *step {
                JsonPathStep::Key(key) => {
                    serde_json::from_str::<OrderedMap<&RawValue>>(value).ok().and_then(|object| {
                        object.0.into_iter().find(|(name, _)| name == key).map(|(_, inner)| inner)
                    })
                }
                JsonPathStep::Index(index) => serde_json::from_str::<Vec<&RawValue>>(value)
                    .ok()
                    .and_then(|array| array.get(index).copied()),
            };
            let Some(inner) = inner else { break };
            value = inner.get();
        }
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        start..start + value.lines().next().map_or(0, str::len)
    }
}
