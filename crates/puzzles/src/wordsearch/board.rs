//! The three functions that draw at random.

use super::{Error, PlacedWord, Rules, check_board_size, place_words};
use crate::grid::Grid;
use crate::letter::{Letter, letters};
use crate::seeded::Random;

/// The letters for the cells that no word uses.
pub(super) const FILLER: &str = "abcdefghijklmnopqrstuvwxyz";

/// A puzzle with its answer key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordSearch {
    /// The board.
    pub grid: Grid<Letter>,
    /// Where the words are, in the order in which they were listed.
    pub words: Vec<PlacedWord>,
}

impl WordSearch {
    /// Writes the words over a grid of filler. A cell outside the grid is passed over.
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

/// A square board, with each cell drawn by itself from `available_letters`.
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
/// When there are no letters, or the size is out of range.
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

/// Two tosses of a coin: `(is_horizontal, is_reverse)`.
///
/// ```
/// use gradekit_puzzles::{seeded::Random, wordsearch::get_params};
///
/// assert_eq!(get_params(&mut Random::new(7)), get_params(&mut Random::new(7)));
/// ```
pub fn get_params(random: &mut Random) -> (bool, bool) {
    (random.chance(50), random.chance(50))
}

/// Hides the words among the letters `a` to `z`: horizontal or vertical, either way round, and with
/// no cell shared.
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
/// Those of [`place_words`].
pub fn create_soup(
    words: &[impl AsRef<str>],
    board_size: usize,
    random: &mut Random,
) -> Result<WordSearch, Error> {
    let words = place_words(words, board_size, Rules::default(), random)?;
    Ok(WordSearch::new(fill_soup_random(&letters(FILLER), board_size, random)?, words))
}
