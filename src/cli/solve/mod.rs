//! `gradekit solve`: the reference implementations as programs.

mod boggle;
mod soup;
mod wordsearch;

use std::io::Write;

use super::output::print;
use super::source::Source;
use crate::puzzles::{life, trie};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    exercise: Exercise,
}

#[derive(clap::Subcommand)]
enum Exercise {
    /// Run a script of commands on a trie
    Trie(Source),
    /// Find listed words in a grid of letters
    Soup(soup::Args),
    /// Reply to calls of the seven word-search functions
    Wordsearch(wordsearch::Args),
    /// Run a script of Boggle commands, or find every word on some boards
    Boggle(boggle::Args),
    /// Run the Game of Life, or count each cell's live neighbours
    Life(Source),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.exercise {
        Exercise::Trie(source) => {
            let script: trie::Script = source.parse()?;
            print(|out| script.answers().try_for_each(|line| writeln!(out, "{line}")))
        }
        Exercise::Soup(args) => soup::run(&args),
        Exercise::Wordsearch(args) => wordsearch::run(&args),
        Exercise::Boggle(args) => boggle::run(&args),
        Exercise::Life(source) => {
            let task: life::Task = source.parse()?;
            print(|out| life::write_answer(&task.answer(), out))
        }
    }
}
