//! The word-search exercise: seven functions that build a puzzle and track a player's progress.
//!
//! ```
//! use gradekit_puzzles::seeded::Random;
//! use gradekit_puzzles::wordsearch::{create_soup, detect_words};
//!
//! let puzzle = create_soup(&["sol", "año"], 5, &mut Random::new(7))?;
//! let (_, cells_of_sol) = &puzzle.words[0];
//! assert_eq!(detect_words(&puzzle.words, cells_of_sol), ["año"]);
//! # Ok::<(), gradekit_puzzles::wordsearch::Error>(())
//! ```
//!
//! [`place_words`] is the placement search that [`create_soup`] uses. [`Script`] parses calls to
//! the functions from lines of JSON, and [`check`] checks a program's replies to those calls.
//! [`puzzle`] makes word searches for people to solve.
//!
//! Each function uses time and memory in proportion to its arguments and result. Only the placement
//! search may need more, and it stops after [`MAX_STEPS`].

mod board;
mod call;
mod check;
mod format;
mod generate;
mod json;
mod place;
mod positions;
pub mod puzzle;
mod search;
mod slots;
mod strays;

pub use board::{WordSearch, create_soup, fill_soup_random, get_params};
pub use call::{Call, Reply};
pub use check::check;
pub use format::{MAX_CALLS, Script};
pub use generate::generate;
pub use place::{MAX_STEPS, Rules, place_words};
pub use positions::{detect_words, get_indexes, get_word_positions, is_valid_position};

use super::grid::Cell;
use super::input::quote;

/// A word hidden in the grid, with the cells that it occupies, first letter first.
pub type PlacedWord = (String, Vec<Cell>);

/// The maximum number of rows, and of columns, of a word-search board.
pub const MAX_BOARD_SIZE: usize = 1000;

/// The reason why a word-search function failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The board size is 0 or above [`MAX_BOARD_SIZE`].
    #[error("a board cannot have a size of {0}")]
    BoardSize(usize),
    /// No letters are available to fill the board with.
    #[error("there are no letters to draw from")]
    NoLetters,
    /// A string that should be a single letter is empty or has several letters.
    #[error("{} is not one letter", quote(.0))]
    NotALetter(String),
    /// One of the given words is the empty string.
    #[error("a word is empty")]
    EmptyWord,
    /// The word would run past row 0 or column 0, or a coordinate would overflow `usize`.
    #[error("the word runs off the board")]
    OffTheBoard,
    /// The words cannot all fit on the board. The value lists the words left over, longest first.
    #[error("there is no room for {}", quote_first_few(.0))]
    NoRoom(Vec<String>),
    /// The search used up [`MAX_STEPS`] without placing all the words or proving that they cannot
    /// fit. The value lists the words that it did not place.
    #[error("the search gave up on finding room for {}", quote_first_few(.0))]
    GaveUp(Vec<String>),
}

impl Error {
    /// Returns advice that tells the user how to fix this error.
    pub fn next_step(&self) -> String {
        match self {
            Self::BoardSize(_) => format!("give a size from 1 to {MAX_BOARD_SIZE}"),
            Self::NoLetters | Self::NotALetter(_) => r#"list letters such as ["a", "ñ"]"#.into(),
            Self::EmptyWord => "give each word at least one letter".into(),
            Self::OffTheBoard => "start it further from the border".into(),
            Self::NoRoom(_) | Self::GaveUp(_) => "use a larger board, or fewer words".into(),
        }
    }
}

fn quote_first_few(words: &[String]) -> String {
    const MOST_NAMED: usize = 5;
    let named = Vec::from_iter(words.iter().take(MOST_NAMED).map(|word| quote(word))).join(", ");
    match words.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

fn check_board_size(board_size: usize) -> Result<(), Error> {
    (1..=MAX_BOARD_SIZE).contains(&board_size).then_some(()).ok_or(Error::BoardSize(board_size))
}

fn check_word(word: &str) -> Result<(), Error> {
    if word.is_empty() { Err(Error::EmptyWord) } else { Ok(()) }
}
