//! Implements `gradekit solve`, which runs the reference solution of a built-in exercise.

mod boggle;
mod soup;
mod wordsearch;

use std::io::Write;

use super::output::print;
use super::source::InputFileOption;
use crate::puzzles::{life, trie};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gradekit generate input life 7 5 | gradekit solve life")]
pub struct Args {
    #[command(subcommand)]
    exercise: SolveSubcommand,
}

#[derive(clap::Subcommand)]
enum SolveSubcommand {
    /// Run a script of commands, such as `insert`, on a trie (a prefix tree of words)
    #[command(after_help = "\
Example:
  printf 'insert sol\\nnext s\\n' | gradekit solve trie")]
    Trie(InputFileOption),
    /// Find listed words in a grid of letters
    #[command(after_help = "\
Example:
  gradekit generate input soup 7 12 | gradekit solve soup --show")]
    Soup(soup::Args),
    /// Read JSON calls to the seven functions of the word search exercise, and print each result
    #[command(after_help = "\
Example:
  echo '{\"call\": \"create_soup\", \"args\": [[\"sol\"], 4]}' | gradekit solve wordsearch")]
    Wordsearch(wordsearch::Args),
    /// Run a script of Boggle commands, or find every word on some boards
    #[command(after_help = "\
Examples:
  printf '0\\nroll 5\\n' | gradekit solve boggle --seed 7
  echo pers/latg/sine/ters | gradekit solve boggle --dictionary words.txt --words")]
    Boggle(boggle::Args),
    /// Run the Game of Life, or count each cell's live neighbours
    #[command(after_help = "\
Example:
  printf 'step 3 3 1\\n000\\n111\\n000\\n' | gradekit solve life")]
    Life(InputFileOption),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.exercise {
        SolveSubcommand::Trie(source) => {
            let script: trie::Script = source.parse()?;
            print(|out| script.answers().try_for_each(|line| writeln!(out, "{line}")))
        }
        SolveSubcommand::Soup(args) => soup::run(&args),
        SolveSubcommand::Wordsearch(args) => wordsearch::run(&args),
        SolveSubcommand::Boggle(args) => boggle::run(&args),
        SolveSubcommand::Life(source) => {
            let task: life::Task = source.parse()?;
            print(|out| life::write_answer(&task.answer(), out))
        }
    }
}
