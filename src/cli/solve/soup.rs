//! Implements `gradekit solve soup`, which searches a grid of letters for a list of words. It
//! prints the matches, the words that were not found and, with `--show`, the grid.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::cli::output::print;
use crate::cli::source::InputFileOption;
use crate::puzzles::grid::Grid;
use crate::puzzles::letter::{Folding, Letter};
use crate::puzzles::soup::{HitWriter, Solver, Soup};

const HIT_COLOURS: [AnsiColor; 6] = [
    AnsiColor::Green,
    AnsiColor::Yellow,
    AnsiColor::Cyan,
    AnsiColor::Magenta,
    AnsiColor::Red,
    AnsiColor::Blue,
];

/// The most terminal columns that a grid cell is padded to. Without this cap, one extremely wide
/// letter would widen every cell.
const MAX_CELL_WIDTH: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: InputFileOption,
    /// Ignore accents when matching letters, so that é matches e; ñ stays a separate letter
    #[arg(long)]
    fold_accents: bool,
    /// Also print the grid with the found words in colour; without colour, the other cells are dots
    #[arg(long)]
    show: bool,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (text, locate) = (args.source.text()?, |error| args.source.locate(error));
    let folding = if args.fold_accents { Folding::CaseAndAccents } else { Folding::Case };
    let solver = Solver::parse(&text, folding).map_err(locate)?;
    let shown = args.show.then(|| text.parse::<Soup>()).transpose().map_err(locate)?;
    print(|out| {
        let mut found = vec![false; solver.words().len()];
        let mut lines = HitWriter::new(&solver);
        solver.occurrences().try_for_each(|occurrence| {
            found[occurrence.word] = true;
            lines.write(occurrence, out)
        })?;
        lines.finish(out)?;
        if let Some(soup) = shown {
            writeln!(out)?;
            show_grid(out, &soup.grid, &colour_hits(&soup.grid, &solver))?;
        }
        // Flush stdout first, so that a terminal shows the matches before the messages on stderr.
        out.flush()?;
        list_not_found(solver.words(), &found)
    })
}

fn list_not_found(words: &[&str], found: &[bool]) -> io::Result<()> {
    let mut notes = BufWriter::new(io::stderr().lock());
    for (word, _) in words.iter().zip(found).filter(|(_, found)| !**found) {
        writeln!(notes, "not found: {word}")?;
    }
    notes.flush()
}

/// Gives each found word a colour in the grid. Where words cross, the cell gets the last one's
/// colour.
fn colour_hits(grid: &Grid<Letter>, solver: &Solver) -> Grid<Option<AnsiColor>> {
    let mut colours = grid.map(|_| None);
    for (occurrence, &colour) in solver.occurrences().zip(HIT_COLOURS.iter().cycle()) {
        for cell in occurrence.cells() {
            if let Some(paint) = colours.get_mut(cell) {
                *paint = Some(colour);
            }
        }
    }
    colours
}

fn show_grid(
    out: &mut impl Write,
    grid: &Grid<Letter>,
    colours: &Grid<Option<AnsiColor>>,
) -> io::Result<()> {
    let in_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    // Pad every cell to the width of the widest letter, because an emoji takes two columns.
    let widths = grid.rows().flatten().map(|letter| letter.to_string().width());
    let cell_width = widths.max().unwrap_or(1).min(MAX_CELL_WIDTH);

    for (letters, colours) in grid.rows().zip(colours.rows()) {
        let mut gap = 0;
        for (letter, colour) in letters.iter().zip(colours) {
            let (text, style) = match (in_colour, colour) {
                (true, Some(colour)) => (letter.to_string(), colour.on_default().bold()),
                (true, None) => (letter.to_string(), Style::new().dimmed()),
                (false, Some(_)) => (letter.to_string(), Style::new()),
                (false, None) => (".".to_owned(), Style::new()),
            };
            write!(out, "{}{style}{text}{style:#}", " ".repeat(gap))?;
            gap = 1 + cell_width.saturating_sub(text.width());
        }
        writeln!(out)?;
    }
    Ok(())
}
