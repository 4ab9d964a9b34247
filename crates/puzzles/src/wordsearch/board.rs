//! The three functions of the word-search exercise whose results are random.

use super::{Error, PlacedWord, Rules, check_board_size, place_words};
use crate::grid::Grid;
use crate::letter::{Letter, letters};
use crate::seeded::Random;

/// The letters that fill the grid cells that no hidden word uses.
pub(super) const FILLER: &str = "abcdefghijklmnopqrstuvwxyz";

/// A word-search puzzle with its answer key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordSearch {
    /// The puzzle's grid of letters.
    pub grid: Grid<Letter>,
    /// Each hidden word with its cells, in the order of the word list.
    pub words: Vec<PlacedWord>,
}

impl WordSearch {
    /// Creates a puzzle by writing `words` over a grid of filler letters. Cells outside the grid
    /// are skipped.
    pub fn new(mut grid: Grid<Letter>, words: Vec<PlacedWord>) -> Self {
        for (word, cells) in &words {
            for (&cell, letter) in cells.iter().zip(letters(word)) {
                if let Some(filler) = grid.get_mut(cell) {
                    *filler = letter;
                }
            }
        }
        Self { grid, words }
    }
}

/// Returns a square board in which each cell is an independent random pick of `available_letters`.
///
/// ```
/// use gradekit_puzzles::{letter::letters, seeded::Random, wordsearch::fill_soup_random};
///
/// let grid = fill_soup_random(&letters("ñ"), 2, &mut Random::new(7))?;
/// assert_eq!(grid.to_string(), "ññ\nññ\n");
/// # Ok::<(), gradekit_puzzles::wordsearch::Error>(())
/// ```
///
/// # Errors
///
/// Fails if `available_letters` is empty or the board size is out of range.
pub fn fill_soup_random(
    available_letters: &[Letter],
    board_size: usize,
    random: &mut Random,
) -> Result<Grid<Letter>, Error> {
    check_board_size(board_size)?;
    if available_letters.is_empty() {
        return Err(Error::NoLetters);
    }
    Ok(Grid::from_fn(board_size, board_size, |_| random.pick(available_letters).clone()))
}

/// Returns a random word orientation, as two independent coin flips `(is_horizontal, is_reverse)`.
///
/// ```
/// use gradekit_puzzles::{seeded::Random, wordsearch::get_params};
///
/// assert_eq!(get_params(&mut Random::new(7)), get_params(&mut Random::new(7)));
/// ```
pub fn get_params(random: &mut Random) -> (bool, bool) {
    (random.chance(50), random.chance(50))
}

/// Creates a word-search puzzle, with the unused cells filled from `a` to `z`. Words run
/// horizontally or vertically, forwards or backwards, and never share a cell.
///
/// ```
/// use gradekit_puzzles::seeded::Random;
/// use gradekit_puzzles::wordsearch::{Error, create_soup};
///
/// let random = &mut Random::new(7);
/// assert!(create_soup(&["a", "b", "cd"], 2, random).is_ok());
/// assert_eq!(create_soup(&["a", "bcd"], 2, random), Err(Error::NoRoom(vec!["bcd".into()])));
/// ```
///
/// # Errors
///
/// Fails in the same cases as [`place_words`].
pub fn create_soup(
    words: &[impl AsRef<str>],
    board_size: usize,
    random: &mut Random,
) -> Result<WordSearch, Error> {
    let words = place_words(words, board_size, Rules::default(), random)?;
    Ok(WordSearch::new(fill_soup_random(&letters(FILLER), board_size, random)?, words))
}
