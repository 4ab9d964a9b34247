//! Implements `gradekit play wordsearch`, a word search game in the terminal.

use super::play_in_terminal;
use crate::cli::wordsearch::PuzzleOptions;
use crate::play::wordsearch::WordSearchGame;

pub fn run(options: &PuzzleOptions) -> anyhow::Result<()> {
    play_in_terminal(&mut WordSearchGame::new(options.recipe()?, options.seed.or_random()?)?)
}
