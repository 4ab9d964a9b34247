//! Implements `gradekit solve boggle`. It runs a script of the Boggle exercise's commands or, with
//! `--dictionary`, finds all the words on each board.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::cli::output::print;
use crate::cli::seed;
use crate::cli::source::InputFileOption;
use crate::puzzles::boggle::{Board, Dictionary, Find, Script, Solver, read_boards};
use crate::puzzles::grid::format_path;
use crate::puzzles::input::LineError;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: InputFileOption,
    /// Solve boards with this word list, which has one word on each line; the input then has one
    /// board on each line
    #[arg(long, value_name = "WORDS", requires = "report")]
    dictionary: Option<PathBuf>,
    /// Print the total score of each board
    #[arg(long, group = "report", requires = "dictionary")]
    scores: bool,
    /// Print each board's total score and its words, highest-scoring first, with their points and
    /// paths
    #[arg(long, group = "report", requires = "dictionary")]
    words: bool,
    /// Treat a Q on the board as QU, as on English Boggle dice
    #[arg(long, requires = "dictionary")]
    qu: bool,
    /// The seed for the random generator, to get the same dice rolls on every run
    #[arg(long, conflicts_with = "dictionary")]
    seed: Option<u32>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    match &args.dictionary {
        Some(list) => solve_boards(args, &InputFileOption::file(list)),
        None => run_script(args),
    }
}

fn run_script(args: &Args) -> anyhow::Result<()> {
    let script: Script = args.source.parse()?;
    let seed = args.seed.map_or_else(seed::random, Ok)?;
    print(|out| script.write_output(seed, out))
}

fn solve_boards(args: &Args, list: &InputFileOption) -> anyhow::Result<()> {
    list.check_not_both_stdin(&args.source)?;
    let dictionary: Dictionary = list.parse()?;
    let text = args.source.text()?;

    // Each board is printed as it is solved, so that memory does not grow with the output.
    let (mut solver, mut fault) = (Solver::new(&dictionary), None);
    print(|out| {
        read_boards(&text)
            .map(|board| report(args, board?, &mut solver))
            .map_while(|report| report.map_err(|error| fault = Some(error)).ok())
            .try_for_each(|report| report.write(out))
    })?;
    fault.map_or(Ok(()), |error| Err(args.source.locate(error)))
}

enum BoggleSolveOutput {
    Total(usize),
    Words(Board, Vec<Find>),
}

fn report(
    args: &Args,
    (line, board): (usize, Board),
    solver: &mut Solver,
) -> Result<BoggleSolveOutput, LineError> {
    let board = if args.qu { board.with_qu() } else { board };
    let report = if args.scores {
        solver.total(&board).map(BoggleSolveOutput::Total)
    } else {
        solver.solve(&board).map(|finds| BoggleSolveOutput::Words(board, finds))
    };
    report.map_err(|fault| fault.on_line(line))
}

impl BoggleSolveOutput {
    fn write(self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Total(total) => writeln!(out, "{total}"),
            Self::Words(board, finds) => {
                let total: usize = finds.iter().map(|find| find.points).sum();
                writeln!(out, "{board}: total {total}, words {}", finds.len())?;
                finds.into_iter().try_for_each(|Find { word, points, path }| {
                    writeln!(out, "{points:4} {}", format_path(&word, &path))
                })
            }
        }
    }
}
