//! Reads a command's input from a file or from stdin.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, anyhow};

use crate::input::{InputError, TextFile, read_text};
use crate::puzzles::input::LineError;

pub const STDIN: &str = "<stdin>";

#[derive(clap::Args)]
pub struct InputFileOption {
    /// The file to read the input from; leave it out or give `-` to read standard input
    file: Option<PathBuf>,
}

impl InputFileOption {
    /// Creates an input that reads from `path`. The path `-` means stdin.
    pub fn file(path: &Path) -> Self {
        Self { file: Some(path.to_owned()) }
    }

    /// Reads the whole input and parses it as a `T`.
    pub fn parse<T: FromStr<Err = LineError>>(&self) -> anyhow::Result<T> {
        self.text()?.parse().map_err(|error| self.locate(error))
    }

    /// Reads the whole input as text, without any leading byte order mark.
    pub fn text(&self) -> Result<String, InputError> {
        let mut text = match self.path() {
            Some(path) => TextFile::as_saved(path)?,
            None => {
                if io::stdin().is_terminal() {
                    anstream::eprintln!("Type the input, then press Ctrl-D. Or name a file.");
                }
                read_text(STDIN.as_ref(), io::stdin())?
            }
        };
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(text)
    }

    /// Fails if both inputs are stdin, which can be read only once.
    pub fn check_not_both_stdin(&self, other: &Self) -> anyhow::Result<()> {
        let cause = "two inputs cannot both be standard input\n  help: name a file for one";
        self.path().or(other.path()).map(drop).context(cause)
    }

    /// Prefixes a parse error with `FILE:LINE:`, so that an editor can jump to the line.
    pub fn locate(&self, LineError { line, cause, next_step }: LineError) -> anyhow::Error {
        anyhow!("{}:{line}: {cause}\n  help: {next_step}", self.name())
    }

    pub fn name(&self) -> std::path::Display<'_> {
        self.path().unwrap_or(Path::new(STDIN)).display()
    }

    /// Returns the input file's path, or `None` if the input is stdin.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != Path::new("-"))
    }
}
