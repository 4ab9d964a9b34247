//! Letter soup: finds listed words in a grid of letters, along straight lines in eight directions.
//!
//! ```
//! use gradekit_puzzles::letter::Folding;
//! use gradekit_puzzles::soup::{Solver, Soup, format_hit};
//!
//! let soup: Soup = "2\nsol\naño\n3 4\nsolx\nxxxx\nxaño\n".parse()?;
//! let solver = Solver::new(&soup, Folding::Case);
//! let lines: Vec<String> = solver.hits().map(|hit| format_hit(&hit)).collect();
//! assert_eq!(lines, ["sol: [1,1] [1,2] [1,3]", "año: [3,2] [3,3] [3,4]"]);
//! # Ok::<(), gradekit_puzzles::input::LineError>(())
//! ```
//!
//! Memory use is proportional to the input. From each cell, the search takes at most eight steps
//! per letter of the longest word, regardless of the number of words.

mod alphabet;
mod format;
mod generate;
mod lines;
mod scan;
mod solver;

use std::collections::HashSet;

pub use format::{MAX_WORD_LETTERS, MAX_WORDS, format_hit};
pub use generate::generate;
#[doc(hidden)]
pub use lines::HitWriter;
pub use solver::{Hit, Occurrence, Solver, Stack};

use super::grid::Grid;
use super::letter::{Letter, letters};

/// A letter soup puzzle: a grid of letters and the words to find in it. [`str::parse`] reads the
/// exercise's input format, and `Display` writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Soup {
    /// The words to look for. Spaces inside a word are ignored when it is matched against the grid.
    pub words: Vec<String>,
    /// The grid of letters to search.
    pub grid: Grid<Letter>,
}

impl Soup {
    /// Iterates over the listed words in order, skipping duplicates.
    pub fn distinct_words(&self) -> impl Iterator<Item = &str> {
        distinct(self.words.iter().map(String::as_str))
    }
}

fn distinct<'a>(words: impl ExactSizeIterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let mut seen = HashSet::with_capacity(words.len());
    words.filter(move |&word| seen.insert(word))
}

fn letters_without_spaces(text: &str) -> Vec<Letter> {
    text.split_whitespace().flat_map(letters).collect()
}
