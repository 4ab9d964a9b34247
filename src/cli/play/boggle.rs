//! Implements `gradekit play boggle`. The game is full screen if stdin is a terminal. Otherwise it
//! reads one word from each line of stdin.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;

use crate::cli::output::print;
use crate::cli::seed::RandomSeedOption;
use crate::cli::source::{InputFileOption, STDIN};
use crate::input::InputError;
use crate::play::boggle::{BoggleGame, play_lines};
use crate::puzzles::boggle::{Dictionary, Lexicon};
use crate::puzzles::word_lists::Language;

const MAX_LINE_BYTES: usize = 1024;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit play boggle --language english
  gradekit play boggle < words.txt          play the words in a file, one on each line")]
pub struct Args {
    /// The language of the built-in word list: french, spanish or english (fr, es, en)
    #[arg(long, default_value = "french")]
    language: Language,
    /// A file with your own word list to play with, one word on each line
    #[arg(long, value_name = "FILE", conflicts_with = "language")]
    dictionary: Option<PathBuf>,
    #[command(flatten)]
    seed: RandomSeedOption,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let seed = args.seed.or_random()?;
    let Some(path) = &args.dictionary else {
        return play(&args.language, &args.language.to_string(), seed);
    };
    let list = InputFileOption::file(path);
    ensure!(
        list.path().is_some(),
        "the dictionary cannot be standard input, where the words are played\n  help: name a file"
    );
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    play(&list.parse::<Dictionary>()?, &name, seed)
}

fn play(lexicon: &dyn Lexicon, list_name: &str, seed: u32) -> anyhow::Result<()> {
    if io::stdin().is_terminal() {
        return super::play_in_terminal(&mut BoggleGame::new(lexicon, list_name, seed));
    }
    // Start the game's timer when the first word is requested, which is after the board is printed.
    let (mut start, mut fault) = (None, None);
    let entries = (1..).map_while(|number| {
        let start = *start.get_or_insert_with(Instant::now);
        let line = read_line(number).map_err(|error| fault = Some(error)).ok()??;
        Some((line, start.elapsed()))
    });
    print(|out| play_lines(lexicon, seed, entries, out))?;
    fault.map_or(Ok(()), Err)
}

/// Reads one line from stdin, or returns `None` at the end. `number` is the line number for errors.
fn read_line(number: usize) -> anyhow::Result<Option<String>> {
    let mut bytes = Vec::new();
    let mut input = io::stdin().lock().take(MAX_LINE_BYTES as u64 + 1);
    input
        .read_until(b'\n', &mut bytes)
        .map_err(|cause| InputError::unreadable(STDIN.as_ref(), cause))?;
    ensure!(
        bytes.len() <= MAX_LINE_BYTES,
        "<stdin>:{number}: this line is longer than {MAX_LINE_BYTES} bytes\n  help: give one word \
         a line"
    );
    let (line, is_malformed) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
    ensure!(!is_malformed, "<stdin>:{number}: this line is not UTF-8 text\n  help: send UTF-8");
    Ok((!bytes.is_empty()).then(|| line.into_owned()))
}
