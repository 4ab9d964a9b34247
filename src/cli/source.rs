//! Where an input comes from: a file or standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{anyhow, ensure};

use crate::puzzles::input::InputError;

/// Enough for a grid of 4000 × 4000, and it bounds the memory that an input can ask for.
const MAX_MEBIBYTES: u64 = 16;
const MAX_BYTES: u64 = MAX_MEBIBYTES << 20;

#[derive(clap::Args)]
pub struct Source {
    /// The input; standard input when left out or `-`
    file: Option<PathBuf>,
}

impl Source {
    /// The file that an option names.
    pub fn file(path: &Path) -> Self {
        Self { file: Some(path.to_owned()) }
    }

    /// Reads the whole input as a `T`.
    pub fn parse<T: FromStr<Err = InputError>>(&self) -> anyhow::Result<T> {
        self.text()?.parse().map_err(|error| self.locate(error))
    }

    /// Reads the whole input.
    pub fn text(&self) -> anyhow::Result<String> {
        let name = self.name();
        let bytes = self.read().map_err(|error| {
            anyhow!("cannot read {name}: {error}\n  help: give the path of an input file")
        })?;
        ensure!(
            bytes.len() as u64 <= MAX_BYTES,
            "{name} is larger than {MAX_MEBIBYTES} MiB\n  help: give a smaller input"
        );
        decode(&bytes).map_err(|error| self.locate(error))
    }

    /// Starts an error with `FILE:LINE:`, which editors can follow.
    pub fn locate(&self, InputError { line, cause, next_step }: InputError) -> anyhow::Error {
        anyhow!("{}:{line}: {cause}\n  help: {next_step}", self.name())
    }

    pub fn name(&self) -> std::path::Display<'_> {
        self.path().unwrap_or(Path::new("<stdin>")).display()
    }

    /// The file, or `None` for standard input.
    pub fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != Path::new("-"))
    }

    /// Stops one byte past the limit, which is enough to tell that it was passed.
    fn read(&self) -> io::Result<Vec<u8>> {
        let input: Box<dyn Read> = match self.path() {
            Some(path) => Box::new(File::open(path)?),
            None => {
                if io::stdin().is_terminal() {
                    anstream::eprintln!("Type the input, then press Ctrl-D. Or name a file.");
                }
                Box::new(io::stdin())
            }
        };
        let mut bytes = Vec::new();
        input.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn decode(bytes: &[u8]) -> Result<String, InputError> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let is_sound = |line: &&str| !line.contains(char::REPLACEMENT_CHARACTER);
        return Err(InputError {
            line: text.lines().take_while(is_sound).count() + 1,
            cause: format!("this line is not {} text", encoding.name()),
            next_step: "save the file as UTF-8".to_owned(),
        });
    }
    Ok(text.into_owned())
}
