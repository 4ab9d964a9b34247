//! A test case: the input for one run of a program, and the result that is expected.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TestCase {
    pub name: String,
    pub input: Option<FileOrInlineText>,
    /// The expected stdout. It is `None` if stdout is not compared, or if a checker program judges
    /// the output without it.
    pub answer: Option<FileOrInlineText>,
    /// Other outputs that are also accepted as correct.
    pub alternatives: Vec<String>,
    /// Command-line arguments for this case, which are added after the test's arguments.
    pub args: Vec<String>,
    /// Whether the input file is already among the program's files, and `args` gives its path. The
    /// input is then not sent to stdin.
    pub is_input_in_place: bool,
    /// The files to put in the working folder, each as a relative path and contents.
    pub files: Vec<(String, FileOrInlineText)>,
    /// The files that the program must write, each as a relative path and the expected contents.
    pub writes: Vec<(String, FileOrInlineText)>,
    /// The lines to send to the program and the texts to expect from it. The lines to send are also
    /// stored in `input`.
    pub dialogue: Vec<DialogueStep>,
}

/// Test data that is either stored in a file or written inline in `TESTS.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum FileOrInlineText {
    File(PathBuf),
    Inline(String),
}

/// One step of a scripted conversation with the student's program.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase", expecting = "{\"send\": LINE} or {\"expect\": TEXT}")]
pub enum DialogueStep {
    /// A line to send to the program's standard input.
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

    /// Returns the contents. If a file cannot be read, the error message includes its path.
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
    /// Returns the case's input, expected output and data files.
    pub fn texts(&self) -> impl Iterator<Item = &FileOrInlineText> {
        let files = self.files.iter().chain(&self.writes).map(|(_, text)| text);
        self.input.iter().chain(&self.answer).chain(files)
    }

    /// Whether the case checks files that the program writes, or a scripted dialogue with the
    /// program.
    pub fn has_other_checks(&self) -> bool {
        !self.writes.is_empty() || !self.dialogue.is_empty()
    }
}
