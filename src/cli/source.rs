//! Where an input comes from: a file or standard input.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, anyhow};

use crate::input::{InputError, TextFile, read_text};
use crate::puzzles::input::LineError;

pub const STDIN: &str = "<stdin>";

#[derive(clap::Args)]
pub struct InputFileOption {
    /// The input; standard input when left out or `-`
    file: Option<PathBuf>,
}

impl InputFileOption {
    /// The file that an option names.
    pub fn file(path: &Path) -> Self {
        Self { file: Some(path.to_owned()) }
    }

    /// Reads the whole input as a `T`.
    pub fn parse<T: FromStr<Err = LineError>>(&self) -> anyhow::Result<T> {
        self.text()?.parse().map_err(|error| self.locate(error))
    }

    /// Reads the whole input.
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

    /// Refuses two inputs that are both standard input.
    pub fn check_apart_from(&self, other: &Self) -> anyhow::Result<()> {
        let cause = "two inputs cannot both be standard input\n  help: name a file for one";
        self.path().or(other.path()).map(drop).context(cause)
    }

    /// Starts an error with `FILE:LINE:`, which editors can follow.
    pub fn locate(&self, LineError { line, cause, next_step }: LineError) -> anyhow::Error {
        anyhow!("{}:{line}: {cause}\n  help: {next_step}", self.name())
    }

    pub fn name(&self) -> std::path::Display<'_> {
        self.path().unwrap_or(Path::new(STDIN)).display()
    }

    /// The file, or `None` for standard input.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != Path::new("-"))
    }
}
