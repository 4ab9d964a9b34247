//! The solver and the grid check: what is asked of a [walk](super::walk) over a board.

use std::cmp::Reverse;

use super::board::Board;
use super::dictionary::Dictionary;
use super::walk::Walk;
use super::word::points;
use crate::grid::Cell;
use crate::input::LineError;

/// The most paths that one search follows. A board of 4 × 4 has only 12,029,640 in all.
pub const MAX_PATHS: usize = 50_000_000;

/// A search gave up. That takes a board larger than 4 × 4, with words that repeat its letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("over {MAX_PATHS} paths on this board spell the start of a word")]
pub struct TooManyPaths;

impl TooManyPaths {
    /// The same fault, as one of an input's line.
    #[doc(hidden)]
    pub fn on_line(self, line: usize) -> LineError {
        let next_step = "use a smaller board, or one with fewer repeated letters".to_owned();
        LineError { line, cause: self.to_string(), next_step }
    }
}

/// A word on a board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Find {
    /// The word, [folded](super::fold).
    pub word: String,
    /// What it is worth.
    pub points: usize,
    /// Its cells, first letter first. Of several paths, this is the first in the order of cells.
    pub path: Vec<Cell>,
}

/// Every word that scores on `board`, once: the best first, and equals in alphabetical order.
///
/// # Errors
///
/// When the search would pass [`MAX_PATHS`].
pub fn solve(board: &Board, dictionary: &Dictionary) -> Result<Vec<Find>, TooManyPaths> {
    Solver::new(dictionary).solve(board)
}

/// The points of all the words on `board`. It is quicker than [`solve`], as it spells none out.
///
/// # Errors
///
/// When the search would pass [`MAX_PATHS`].
pub fn total(board: &Board, dictionary: &Dictionary) -> Result<usize, TooManyPaths> {
    Solver::new(dictionary).total(board)
}

/// The grid check: the cells that spell `word`, if any do. It need not be in a dictionary.
///
/// ```
/// use gradekit_puzzles::boggle::trace;
///
/// let board = "no/xt".parse()?;
/// assert_eq!(trace(&board, "ton")?, Some(vec![(1, 1), (0, 1), (0, 0)]));
/// assert_eq!(trace(&board, "toot")?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// When the search would pass [`MAX_PATHS`].
pub fn trace(board: &Board, word: &str) -> Result<Option<Vec<Cell>>, TooManyPaths> {
    let mut found = None;
    Walk::new(&Dictionary::from_iter([word])).run(board, |word| found = Some(word.cells()))?;
    Ok(found)
}

/// Searches one board after another in the same working memory.
///
/// ```
/// use gradekit_puzzles::boggle::{Dictionary, Solver};
///
/// let dictionary = Dictionary::from_iter(["not", "ton", "tone"]);
/// let mut solver = Solver::new(&dictionary);
/// assert_eq!(solver.total(&"no/xt".parse()?)?, 2);
/// assert_eq!(solver.total(&"no/et".parse()?)?, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver<'a>(Walk<'a>);

impl<'a> Solver<'a> {
    /// Prepares to look for the words of `dictionary`.
    pub fn new(dictionary: &'a Dictionary) -> Self {
        Self(Walk::new(dictionary))
    }

    /// What [`solve`] gives.
    ///
    /// # Errors
    ///
    /// When the search would pass [`MAX_PATHS`].
    pub fn solve(&mut self, board: &Board) -> Result<Vec<Find>, TooManyPaths> {
        let mut finds = Vec::new();
        self.0.run(board, |word| match points(word.length()) {
            0 => {}
            points => {
                let path = word.cells();
                finds.push(Find { word: board.spell(&path), points, path });
            }
        })?;
        finds.sort_by(|a, b| (Reverse(a.points), &a.word).cmp(&(Reverse(b.points), &b.word)));
        Ok(finds)
    }

    /// What [`total`] gives.
    ///
    /// # Errors
    ///
    /// When the search would pass [`MAX_PATHS`].
    pub fn total(&mut self, board: &Board) -> Result<usize, TooManyPaths> {
        let mut total = 0;
        self.0.run(board, |word| total += points(word.length()))?;
        Ok(total)
    }
}
