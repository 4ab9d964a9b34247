//! Implements `gradekit play`, which starts one of the terminal games.

mod boggle;
mod life;
mod wordsearch;

use super::output::show;
use super::wordsearch::PuzzleOptions;
use crate::play::{self, TerminalGame};
use crate::text::one_line;

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gradekit play life")]
pub struct Args {
    #[command(subcommand)]
    game: GameCommand,
}

#[derive(clap::Subcommand)]
enum GameCommand {
    /// Find words hidden in a grid of letters, with the mouse or the keyboard
    #[command(after_help = "\
Examples:
  gradekit play wordsearch
  gradekit play wordsearch --random 8 --language spanish --diagonals")]
    Wordsearch(PuzzleOptions),
    /// Find as many words as you can on sixteen letter dice in three minutes
    Boggle(boggle::Args),
    /// Watch and edit Conway's Game of Life
    Life(life::Args),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    play::end_when_terminal_closes();
    match args.game {
        GameCommand::Wordsearch(options) => wordsearch::run(&options),
        GameCommand::Boggle(args) => boggle::run(&args),
        GameCommand::Life(args) => life::run(&args),
    }
}

/// Runs a game full screen, then prints its closing message so that it stays in the terminal.
fn play_in_terminal(game: &mut dyn TerminalGame) -> anyhow::Result<()> {
    show(&format!("{}\n", one_line(&play::play(game)?)))
}
