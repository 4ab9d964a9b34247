//! Generates word searches for people to solve. Words may be in any writing system, the grid size
//! is chosen to suit them, and the filler letters never spell a listed word.
//!
//! ```
//! use gradekit_puzzles::seeded::Random;
//! use gradekit_puzzles::wordsearch::puzzle::{Recipe, Word};
//!
//! let words = vec![Word::new("año")?, Word::new("Buenos Aires")?];
//! let puzzle = Recipe { words, ..Recipe::default() }.make(&mut Random::new(7))?;
//! assert_eq!(puzzle.grid.width(), 11);
//! assert_eq!(puzzle.answers[0].cells.len(), 3);
//! # Ok::<(), gradekit_puzzles::wordsearch::puzzle::RecipeError>(())
//! ```

mod filler;
mod hunt;
mod page;
mod recipe;
mod text;
mod word;

use std::collections::{HashMap, HashSet};

#[doc(hidden)]
pub use hunt::Hunt;
pub(crate) use hunt::straight_line;
pub use recipe::Recipe;
#[doc(hidden)]
pub use text::Sheet;
pub use word::Word;
#[doc(hidden)]
pub use word::read_words;

use super::call::rows;
use super::json::as_object;
use super::strays::lies_within;
use super::{Error, PlacedWord};
use crate::grid::{Cell, Grid};
use crate::input::quote;
use crate::letter::{Folding, Letter};
use crate::soup::{Solver, Soup};

/// The maximum number of rows, and of columns, of a puzzle's grid.
pub const MAX_SIZE: usize = 300;

/// The maximum number of hidden words in a puzzle.
pub const MAX_WORDS: usize = 2000;

/// The maximum number of letters in a hidden word.
pub const MAX_WORD_LETTERS: usize = 100;

/// The reason why a word-search puzzle could not be generated, with a suggested fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}\n  help: {next_step}")]
pub struct RecipeError {
    /// A description of what prevented the puzzle from being generated.
    pub cause: String,
    /// Advice that tells the user how to fix the error.
    pub next_step: String,
}

impl RecipeError {
    fn new(cause: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { cause: cause.into(), next_step: next_step.into() }
    }

    fn of_word(word: &str, fault: &str, next_step: &str) -> Self {
        Self::new(format!("{} {fault}", quote(word)), next_step)
    }
}

impl From<Error> for RecipeError {
    fn from(error: Error) -> Self {
        Self::new(error.to_string(), error.next_step())
    }
}

/// A word-search grid with its answer key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    /// The square grid of letters, either all upper case or all lower case.
    pub grid: Grid<Letter>,
    /// The answer key: the location of each hidden word, in the order of the word list.
    pub answers: Vec<Answer>,
}

/// One entry of a word search's answer key: a hidden word and its location.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The word that is hidden in the grid.
    pub word: Word,
    /// The grid cells that spell the word, first letter first.
    pub cells: Vec<Cell>,
}

impl Puzzle {
    /// Returns the puzzle as one line of JSON, in this form:
    /// `{"grid":[["a",...],...],"words":{"sol":[[0,0],...]}}`.
    pub fn json(&self) -> String {
        #[derive(serde::Serialize)]
        struct PuzzleJson {
            grid: Vec<Vec<String>>,
            #[serde(serialize_with = "as_object")]
            words: Vec<PlacedWord>,
        }

        let entry = |answer: &Answer| (answer.word.to_string(), answer.cells.clone());
        let words = self.answers.iter().map(entry).collect();
        serde_json::to_string(&PuzzleJson { grid: rows(&self.grid), words })
            .expect("texts and numbers can always be written")
    }

    /// Returns the puzzle as text in the input format of the `soup` exercise.
    pub fn soup_input(&self) -> String {
        let soup = self.soup();
        let compact = soup.to_string();
        if compact.parse().as_ref() == Ok(&soup) {
            return compact;
        }
        // Separate the cells with spaces, because in some scripts adjacent letters merge into one.
        let head = compact.lines().take(soup.words.len() + 2).map(str::to_owned);
        let lines = head.chain(rows(&self.grid).into_iter().map(|row| row.join(" ")));
        lines.map(|line| line + "\n").collect()
    }

    /// Returns the words that also appear by accident, spelt by letters of several other words. The
    /// list is empty unless the grid was too crowded to avoid that.
    pub fn repeated_by_chance(&self) -> Vec<&Word> {
        let mut answers_at: HashMap<Cell, Vec<&Answer>> = HashMap::new();
        for answer in &self.answers {
            answer.cells.iter().for_each(|&cell| answers_at.entry(cell).or_default().push(answer));
        }

        let mut repeated = HashSet::new();
        for (index, cells) in self.occurrences() {
            let ends = (cells[0], cells[cells.len() - 1]);
            let mut candidates = answers_at.get(&ends.0).into_iter().flatten();
            let is_inside_an_answer =
                candidates.any(|answer| lies_within(ends, answer.cells.iter().copied()));
            if !is_inside_an_answer {
                repeated.insert(index);
            }
        }

        let indexes = (0..self.answers.len()).filter(|index| repeated.contains(index));
        indexes.map(|index| &self.answers[index].word).collect()
    }

    /// Returns every place in the grid where a listed word can be read, as `(answer index, cells)`.
    fn occurrences(&self) -> Vec<(usize, Vec<Cell>)> {
        let soup = self.soup();
        let indexes: HashMap<_, _> = soup.words.iter().zip(0..).collect();
        let solver = Solver::new(&soup, Folding::Case);
        solver.hits().filter_map(|(word, cells)| Some((*indexes.get(&word)?, cells))).collect()
    }

    fn soup(&self) -> Soup {
        let words = self.answers.iter().map(|answer| answer.word.joined()).collect();
        Soup { words, grid: self.grid.clone() }
    }
}
