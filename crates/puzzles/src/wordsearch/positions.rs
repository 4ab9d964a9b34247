//! The four deterministic functions of the word-search exercise.

use std::collections::HashSet;
use std::ops::Range;

use super::slots::{WordSlot, starts};
use super::{Error, PlacedWord};
use crate::grid::{Cell, Direction};
use crate::letter::letters;

/// Returns the ranges of rows and of columns where `word` can start and still fit on the board. One
/// of the ranges is empty if the word is too long.
///
/// ```
/// use gradekit_puzzles::wordsearch::get_indexes;
///
/// assert_eq!(get_indexes("custom", 10, true, false), (0..10, 0..5));
/// assert_eq!(get_indexes("custom", 10, false, true), (5..10, 0..10));
/// ```
pub fn get_indexes(
    word: &str,
    board_size: usize,
    horizontal: bool,
    reverse: bool,
) -> (Range<usize>, Range<usize>) {
    starts(letters(word).len(), board_size, direction(horizontal, reverse))
}

/// Returns the cells that `word` occupies, first letter first, from the given start row and column.
///
/// ```
/// use gradekit_puzzles::wordsearch::{Error, get_word_positions};
///
/// assert_eq!(get_word_positions(7, 10, true, true, "sol"), Ok(vec![(7, 10), (7, 9), (7, 8)]));
/// assert_eq!(get_word_positions(7, 1, true, true, "sol"), Err(Error::OffTheBoard));
/// ```
///
/// # Errors
///
/// Fails if the word would run past row 0 or column 0.
pub fn get_word_positions(
    start_row: usize,
    start_column: usize,
    is_horizontal: bool,
    is_reverse: bool,
    word: &str,
) -> Result<Vec<Cell>, Error> {
    let slot = WordSlot {
        start: (start_row, start_column),
        direction: direction(is_horizontal, is_reverse),
        length: letters(word).len(),
    };
    let cells: Vec<_> = slot.cells().collect();
    (cells.len() == slot.length).then_some(cells).ok_or(Error::OffTheBoard)
}

/// Returns whether a word can go in `word_positions`, meaning that none of those cells is used.
///
/// ```
/// use gradekit_puzzles::wordsearch::is_valid_position;
///
/// assert!(is_valid_position(&[(0, 0), (0, 1)], &[(1, 0)]));
/// assert!(!is_valid_position(&[(0, 0), (0, 1)], &[(1, 0), (0, 1)]));
/// ```
pub fn is_valid_position(word_positions: &[Cell], used_positions: &[Cell]) -> bool {
    let used: HashSet<_> = used_positions.iter().collect();
    !word_positions.iter().any(|cell| used.contains(cell))
}

/// Returns the words that the player has not found yet, in their original order. A word is found
/// when all its cells are in `coordinates`.
///
/// ```
/// use gradekit_puzzles::wordsearch::detect_words;
///
/// let words = [("yo".into(), vec![(0, 0), (0, 1)]), ("tu".into(), vec![(1, 0), (1, 1)])];
/// assert_eq!(detect_words(&words, &[(0, 1), (1, 1), (0, 0)]), ["tu"]);
/// ```
pub fn detect_words<'a>(words: &'a [PlacedWord], coordinates: &[Cell]) -> Vec<&'a str> {
    let selected: HashSet<_> = coordinates.iter().collect();
    let is_pending = |cells: &[Cell]| cells.iter().any(|cell| !selected.contains(cell));
    words.iter().filter(|(_, cells)| is_pending(cells)).map(|(word, _)| word.as_str()).collect()
}

fn direction(is_horizontal: bool, is_reverse: bool) -> Direction {
    let step = if is_reverse { -1 } else { 1 };
    if is_horizontal { (0, step) } else { (step, 0) }
}
