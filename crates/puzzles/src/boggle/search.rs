//! Finds all the words on a Boggle board, or the path of one given word. The search algorithm
//! itself is in the [`walk`](super::walk) module.

use std::cmp::Reverse;

use super::board::Board;
use super::dictionary::Dictionary;
use super::walk::BoggleWordFinder;
use super::word::points;
use crate::grid::Cell;
use crate::input::LineError;

/// The maximum number of paths that one board search follows. A 4 × 4 board has only 12,029,640.
pub const MAX_PATHS: usize = 50_000_000;

/// The error for a Boggle search that gave up after [`MAX_PATHS`] paths. This happens only on a
/// board larger than 4 × 4, when repeated letters let very many paths spell the same prefixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("over {MAX_PATHS} paths on this board spell the start of a word")]
pub struct TooManyPaths;

impl TooManyPaths {
    /// Converts this error to a [`LineError`] that points to the given line of the input.
    #[doc(hidden)]
    pub fn on_line(self, line: usize) -> LineError {
        let next_step = "use a smaller board, or one with fewer repeated letters".to_owned();
        LineError { line, cause: self.to_string(), next_step }
    }
}

/// A word found on a Boggle board, with its points and its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Find {
    /// The word, normalized with [`fold`](super::fold).
    pub word: String,
    /// The number of points that the word scores.
    pub points: usize,
    /// The cells that spell the word, first letter first. If several paths spell the word, this is
    /// the one whose cells come first in row-by-row order.
    pub path: Vec<Cell>,
}

/// Returns every word that scores on `board`, without duplicates. The words are sorted by points,
/// highest first, and then alphabetically.
///
/// # Errors
///
/// Fails if the search needs more than [`MAX_PATHS`] paths.
pub fn solve(board: &Board, dictionary: &Dictionary) -> Result<Vec<Find>, TooManyPaths> {
    Solver::new(dictionary).solve(board)
}

/// Returns the total points of all words on `board`. It builds no strings, so it is faster than
/// [`solve`].
///
/// # Errors
///
/// Fails if the search needs more than [`MAX_PATHS`] paths.
pub fn total(board: &Board, dictionary: &Dictionary) -> Result<usize, TooManyPaths> {
    Solver::new(dictionary).total(board)
}

/// Returns a path of adjacent cells that spells `word` on `board`, or `None` if there is none. The
/// word does not have to be in a dictionary.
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
/// Fails if the search needs more than [`MAX_PATHS`] paths.
pub fn trace(board: &Board, word: &str) -> Result<Option<Vec<Cell>>, TooManyPaths> {
    let mut found = None;
    BoggleWordFinder::new(&Dictionary::from_iter([word]))
        .run(board, |word| found = Some(word.cells()))?;
    Ok(found)
}

/// A Boggle solver that reuses its buffers from one board to the next.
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
pub struct Solver<'a>(BoggleWordFinder<'a>);

impl<'a> Solver<'a> {
    /// Creates a solver that looks for the words of `dictionary`.
    pub fn new(dictionary: &'a Dictionary) -> Self {
        Self(BoggleWordFinder::new(dictionary))
    }

    /// Returns every word that scores on `board`, like the free function [`solve`].
    ///
    /// # Errors
    ///
    /// Fails if the search needs more than [`MAX_PATHS`] paths.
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

    /// Returns the total points of all words on `board`, like the free function [`total`].
    ///
    /// # Errors
    ///
    /// Fails if the search needs more than [`MAX_PATHS`] paths.
    pub fn total(&mut self, board: &Board) -> Result<usize, TooManyPaths> {
        let mut total = 0;
        self.0.run(board, |word| total += points(word.length()))?;
        Ok(total)
    }
}
