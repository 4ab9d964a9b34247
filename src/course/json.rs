//! JSON files whose every error points at a line.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::shapes::Ordered;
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

    /// The top-level object, from which [`Place::key`] leads to any value.
    pub fn top(&self) -> Place<'_> {
        Place { file: self, keys: Vec::new() }
    }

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
        let is = |start: &str| cause.starts_with(start);
        let (cause, help) = match (error.classify(), letter, &quoted[..]) {
            (Category::Data, _, [key, known @ ..]) if is("unknown field") => {
                (format!("unknown key `{key}`"), suggest(key, known))
            }
            (Category::Data, _, [value, known @ ..]) if is("unknown variant") => {
                (format!("unknown value `{value}`"), suggest(value, known))
            }
            (Category::Data, _, [key, ..]) if is("duplicate field") => {
                (format!("the key `{key}` is repeated"), "remove or rename one of the two".into())
            }
            (Category::Data, _, [key, ..]) if is("missing field") => (
                format!("the key `{key}` is missing"),
                "add it to the object that ends here".into(),
            ),
            (Category::Data, ..) => match cause.split_once(", expected ") {
                Some((found, wanted)) => (plain(found), format!("write {} here", plain(wanted))),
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

/// serde's names for types, in the words of someone who writes JSON.
fn plain(message: &str) -> String {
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
    .fold(message.to_owned(), |message, (theirs, ours)| message.replace(theirs, ours))
}

/// A value in a file, known by the keys that lead to it.
#[derive(Clone)]
pub struct Place<'a> {
    file: &'a JsonFile,
    /// Each is a key, or a place in an array.
    keys: Vec<Result<&'a str, usize>>,
}

impl<'a> Place<'a> {
    pub fn key(&self, key: &'a str) -> Self {
        Self { file: self.file, keys: [&self.keys[..], &[Ok(key)]].concat() }
    }

    pub fn item(&self, place: usize) -> Self {
        Self { file: self.file, keys: [&self.keys[..], &[Err(place)]].concat() }
    }

    pub fn error(&self, cause: impl Display, help: impl Display) -> InputError {
        self.file.0.error(self.span(), cause, help)
    }

    /// The first line of the value, or of the nearest object around it that is written.
    fn span(&self) -> Range<usize> {
        let text = &self.file.0.text;
        let mut value = text.trim();
        for key in &self.keys {
            let inner = match *key {
                Ok(key) => {
                    serde_json::from_str::<Ordered<&RawValue>>(value).ok().and_then(|object| {
                        object.0.into_iter().find(|(name, _)| name == key).map(|(_, inner)| inner)
                    })
                }
                Err(place) => serde_json::from_str::<Vec<&RawValue>>(value)
                    .ok()
                    .and_then(|array| array.get(place).copied()),
            };
            let Some(inner) = inner else { break };
            value = inner.get();
        }
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        start..start + value.lines().next().map_or(0, str::len)
    }
}
