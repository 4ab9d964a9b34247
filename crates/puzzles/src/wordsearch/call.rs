//! Represents and runs a call to one of the seven functions of the word-search exercise.

use std::fmt;

use serde::Serialize;

use super::json::as_object;
use super::{
    Error, PlacedWord, check_board_size, check_word, create_soup, detect_words, fill_soup_random,
    get_indexes, get_params, get_word_positions, is_valid_position,
};
use crate::grid::{Cell, Grid};
use crate::letter::{Letter, letters};
use crate::seeded::Random;

/// A call to a word-search function, with its arguments. `Display` writes it as a line of JSON.
///
/// ```
/// use gradekit_puzzles::{seeded::Random, wordsearch::Call};
///
/// let call = Call::GetIndexes("sol".into(), 3, true, true);
/// assert_eq!(call.to_string(), r#"{"call":"get_indexes","args":["sol",3,true,true]}"#);
/// assert_eq!(call.reply(&mut Random::new(7))?.to_string(), "[[0,1,2],[2]]");
/// # Ok::<(), gradekit_puzzles::wordsearch::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "call", content = "args", rename_all = "snake_case")]
pub enum Call {
    /// A call to [`fill_soup_random`], with the available letters and the board size.
    FillSoupRandom(Vec<String>, usize),
    /// A call to [`get_params`], which picks a random word orientation.
    GetParams(),
    /// A call to [`get_indexes`], with the word, board size, `horizontal` and `reverse`.
    GetIndexes(String, usize, bool, bool),
    /// A call to [`get_word_positions`]: start row and column, `horizontal`, `reverse` and word.
    GetWordPositions(usize, usize, bool, bool, String),
    /// A call to [`is_valid_position`], with a word's cells and the cells already in use.
    IsValidPosition(Vec<Cell>, Vec<Cell>),
    /// A call to [`create_soup`], with the words to hide and the board size.
    CreateSoup(Vec<String>, usize),
    /// A call to [`detect_words`], with the hidden words and the player's selected cells.
    DetectWords(#[serde(serialize_with = "as_object")] Vec<PlacedWord>, Vec<Cell>),
}

/// The return value of a word-search function. `Display` writes it as a line of JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Reply {
    /// The result of [`fill_soup_random`]: a board, as rows of letters.
    Board(Vec<Vec<String>>),
    /// The result of [`get_params`]: whether a word is horizontal, and whether it is reversed.
    Params(bool, bool),
    /// The result of [`get_indexes`]: the rows and the columns where a word may start.
    Indexes(Vec<usize>, Vec<usize>),
    /// The result of [`get_word_positions`]: the cells that a word occupies.
    Positions(Vec<Cell>),
    /// The result of [`is_valid_position`]: whether all of a word's cells are unused.
    IsValid(bool),
    /// The result of [`create_soup`]: the board's rows, and the cells of each hidden word.
    Soup(Vec<Vec<String>>, #[serde(serialize_with = "as_object")] Vec<PlacedWord>),
    /// The result of [`create_soup`] when the words cannot fit on the board. Its JSON is `null`.
    NoRoom,
    /// The result of [`detect_words`]: the words that the player has not found yet.
    Pending(Vec<String>),
}

impl Call {
    /// Runs the function that this call names, and returns its result.
    ///
    /// # Errors
    ///
    /// Fails if an argument is out of range, or if the search for a word placement gives up. Words
    /// that cannot fit are not an error, and give [`Reply::NoRoom`].
    pub fn reply(&self, random: &mut Random) -> Result<Reply, Error> {
        self.check_arguments()?;
        Ok(match self {
            Self::FillSoupRandom(available, size) => {
                Reply::Board(rows(&fill_soup_random(&single_letters(available)?, *size, random)?))
            }
            Self::GetParams() => {
                let (is_horizontal, is_reverse) = get_params(random);
                Reply::Params(is_horizontal, is_reverse)
            }
            Self::GetIndexes(word, size, horizontal, reverse) => {
                let (rows, columns) = get_indexes(word, *size, *horizontal, *reverse);
                Reply::Indexes(rows.collect(), columns.collect())
            }
            Self::GetWordPositions(row, column, horizontal, reverse, word) => {
                Reply::Positions(get_word_positions(*row, *column, *horizontal, *reverse, word)?)
            }
            Self::IsValidPosition(cells, used) => Reply::IsValid(is_valid_position(cells, used)),
            Self::CreateSoup(words, size) => match create_soup(words, *size, random) {
                Ok(puzzle) => Reply::Soup(rows(&puzzle.grid), puzzle.words),
                Err(Error::NoRoom(_)) => Reply::NoRoom,
                Err(error) => return Err(error),
            },
            Self::DetectWords(words, selected) => {
                Reply::Pending(detect_words(words, selected).into_iter().map(Into::into).collect())
            }
        })
    }

    /// Validates the call's arguments without generating a board. This detects every error of
    /// [`Self::reply`] except [`Error::GaveUp`].
    pub(super) fn check_arguments(&self) -> Result<(), Error> {
        match self {
            Self::FillSoupRandom(available, _) if available.is_empty() => Err(Error::NoLetters),
            Self::FillSoupRandom(available, size) => {
                single_letters(available).and(check_board_size(*size))
            }
            Self::GetIndexes(word, size, ..) => check_word(word).and(check_board_size(*size)),
            Self::GetWordPositions(row, column, horizontal, reverse, word) => {
                get_word_positions(*row, *column, *horizontal, *reverse, word).and(check_word(word))
            }
            Self::CreateSoup(words, size) => {
                words.iter().try_for_each(|word| check_word(word)).and(check_board_size(*size))
            }
            Self::GetParams() | Self::IsValidPosition(..) | Self::DetectWords(..) => Ok(()),
        }
    }
}

/// Converts each string to a letter. Fails if a string is not exactly one letter.
pub(super) fn single_letters(texts: &[String]) -> Result<Vec<Letter>, Error> {
    let single = |text: &String| match <[Letter; 1]>::try_from(letters(text)) {
        Ok([letter]) => Ok(letter),
        Err(_) => Err(Error::NotALetter(text.clone())),
    };
    texts.iter().map(single).collect()
}

pub(super) fn rows(grid: &Grid<Letter>) -> Vec<Vec<String>> {
    grid.rows().map(|row| row.iter().map(Letter::to_string).collect()).collect()
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_json(self, f)
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_json(self, f)
    }
}

fn write_json(value: &impl Serialize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_str(&serde_json::to_string(value).map_err(|_| fmt::Error)?)
}
