//! Implements `gradekit play life`, which shows Conway's Game of Life in the terminal.

use std::path::PathBuf;

use anyhow::Context;

use crate::cli::seed::RandomSeedOption;
use crate::cli::source::InputFileOption;
use crate::play::life::LifeGame;
use crate::puzzles::life::{MAX_PATTERN_SIDE, Pattern};

/// The default rows and columns of the Game of Life grid, which fit in an 80×24 terminal. The size
/// is fixed so that a seed gives the same starting grid in any terminal.
const DEFAULT_SIZE: (usize, usize) = (38, 76);
/// The number of dead cells added on each side of a large pattern, so that the grid's edge does not
/// disturb it.
const MARGIN: usize = 16;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit play life
  gradekit play life gun.rle --size 60x120")]
pub struct Args {
    /// A file with the starting pattern, in RLE or .cells format [default: a random start]
    file: Option<PathBuf>,
    /// The number of rows and columns in the grid [default: 38x76, or what the pattern needs]
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = size)]
    size: Option<(usize, usize)>,
    #[command(flatten)]
    seed: RandomSeedOption,
}

fn size(text: &str) -> Result<(usize, usize), String> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_PATTERN_SIDE).contains(side));
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    side(rows).zip(side(columns)).ok_or_else(|| {
        format!("write rows and columns from 1 to {MAX_PATTERN_SIDE}, as in 100x200")
    })
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let seed = args.seed.or_random()?;
    let Some(file) = &args.file else {
        let (height, width) = args.size.unwrap_or(DEFAULT_SIZE);
        return super::play_in_terminal(&mut LifeGame::random(height, width, seed));
    };
    let pattern: Pattern = InputFileOption::file(file).parse()?;
    let (rows, columns) = pattern.size();
    let size_with_margin =
        (DEFAULT_SIZE.0.max(rows + 2 * MARGIN), DEFAULT_SIZE.1.max(columns + 2 * MARGIN));
    let (height, width) = args.size.unwrap_or(size_with_margin);
    let grid = pattern.centred(height, width).with_context(|| {
        format!("{} does not fit in {height}x{width}\n  help: give a --size of at least {rows}x{columns}", file.display())
    })?;
    let name = pattern
        .name
        .unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    super::play_in_terminal(&mut LifeGame::of(&grid, crate::text::one_line(&name), seed))
}
