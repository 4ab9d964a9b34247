//! One run of a program: what it is given, and what counts as right.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TestCase {
    pub name: String,
    pub input: Option<FileOrInlineText>,
    /// `None` where standard output is not compared, or a checker decides alone.
    pub answer: Option<FileOrInlineText>,
    /// Other outputs that are right too.
    pub alternatives: Vec<String>,
    /// Arguments of this case alone.
    pub args: Vec<String>,
    /// The input is a file among the program's own, which `args` name.
    pub is_input_in_place: bool,
    /// What is put in the working folder, by path.
    pub files: Vec<(String, FileOrInlineText)>,
    /// What the program has to leave there, by path.
    pub writes: Vec<(String, FileOrInlineText)>,
    /// Its lines to send are also the `input`.
    pub dialogue: Vec<DialogueStep>,
}

/// A file of the course, or what `TESTS.json` has in place of one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum FileOrInlineText {
    File(PathBuf),
    Inline(String),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase", expecting = "{\"send\": LINE} or {\"expect\": TEXT}")]
pub enum DialogueStep {
    /// A line of input.
    Send(String),
    /// Text that the program has to print next.
    Expect(String),
}

impl FileOrInlineText {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Inline(_) => None,
        }
    }

    /// The error names the file.
    pub fn read(&self) -> io::Result<Vec<u8>> {
        match self {
            Self::Inline(text) => Ok(text.clone().into_bytes()),
            Self::File(path) => fs::read(path).map_err(|cause| {
                io::Error::new(cause.kind(), format!("{} cannot be read: {cause}", path.display()))
            }),
        }
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::File(path) => fs::metadata(path).map_or(0, |file| file.len()),
            Self::Inline(text) => text.len() as u64,
        }
    }
}

impl TestCase {
    pub fn texts(&self) -> impl Iterator<Item = &FileOrInlineText> {
        let files = self.files.iter().chain(&self.writes).map(|(_, text)| text);
        self.input.iter().chain(&self.answer).chain(files)
    }

    /// Whether something besides standard output says what is right.
    pub fn has_other_checks(&self) -> bool {
        !self.writes.is_empty() || !self.dialogue.is_empty()
    }
}
