//! A word to hide in a puzzle, in two forms: as the user listed it, and as the grid spells it.

use std::fmt;

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

use super::{MAX_WORD_LETTERS, MAX_WORDS, RecipeError};
use crate::input::{LineError, LineReader};
use crate::letter::{Folding, letters};

/// The maximum number of code points in one letter, far more than any emoji has. The limit bounds
/// memory use, because a word's letters are copied into many filler cells.
const MAX_LETTER_CODE_POINTS: usize = 32;

/// Characters that appear in the word list but not in the grid, where they would give a word away.
const OMITTED_FROM_GRID: [char; 6] = [' ', '-', '‐', '‑', '\'', '’'];

/// A word or phrase to hide in a puzzle. `Display` writes it as the user listed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    listed: String,
    pub(super) spelling: String,
    pub(super) length: usize,
}

impl Word {
    /// Validates a word or phrase. In the grid it keeps its accents, but loses its spaces, hyphens
    /// and apostrophes.
    ///
    /// # Errors
    ///
    /// Fails if the text has no letters or too many, contains an invisible character, or looks like
    /// a list of several words.
    pub fn new(text: &str) -> Result<Self, RecipeError> {
        let refuse = |fault: &str, next_step| Err(RecipeError::of_word(text, fault, next_step));
        let listed: String = Vec::from_iter(text.split_whitespace()).join(" ").nfc().collect();
        let cells = letters(&listed.replace(OMITTED_FROM_GRID, ""));
        let is_invisible = |text: String| text.width() == 0 || text.contains(char::is_control);
        if cells.is_empty() {
            refuse("has no letters", "remove it")
        } else if text.trim().contains([',', ';', '\t', '\n']) {
            refuse("looks like several words", "give each word as its own argument or line")
        } else if cells.len() > MAX_WORD_LETTERS {
            refuse(&format!("has over {MAX_WORD_LETTERS} letters"), "shorten it")
        } else if cells.iter().any(|letter| letter.chars().count() > MAX_LETTER_CODE_POINTS) {
            refuse("has a letter with dozens of marks on it", "type the word again")
        } else if cells.iter().any(|letter| is_invisible(letter.to_string())) {
            refuse("contains a character that cannot be seen", "type the word again")
        } else {
            let spelling = Folding::Case.word(&cells);
            Ok(Self { listed, length: letters(&spelling).len(), spelling })
        }
    }

    /// Returns the word as the user listed it, but without spaces, hyphens and apostrophes.
    pub(super) fn joined(&self) -> String {
        self.listed.replace(OMITTED_FROM_GRID, "")
    }

    pub(super) fn has_case(&self, is_of_case: fn(char) -> bool) -> bool {
        self.listed.contains(is_of_case)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.listed)
    }
}

/// Parses a list with one word per line, skipping blank lines.
///
/// # Errors
///
/// Fails if [`Word::new`] rejects a line, or the list is empty or has over [`MAX_WORDS`] words.
pub fn read_words(text: &str) -> Result<Vec<Word>, LineError> {
    let mut reader = LineReader::new(text);
    let first = reader.line("its first word", "write one word a line")?;
    let mut words = Vec::new();
    for line in std::iter::once(first).chain(reader) {
        if words.len() == MAX_WORDS {
            let cause = format!("there are more than {MAX_WORDS} words");
            return Err(line.error(cause, "draw some of them with --dictionary and --random"));
        }
        let word =
            Word::new(line.text).map_err(|error| line.error(error.cause, error.next_step))?;
        words.push(word);
    }
    Ok(words)
}
