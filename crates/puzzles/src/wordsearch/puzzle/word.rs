//! A word as it is listed, and as the grid spells it.

use std::fmt;

use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

use super::{MAX_WORD_LETTERS, MAX_WORDS, RecipeError};
use crate::input::{LineError, Reader};
use crate::letter::{Folding, letters};

/// Far more than any emoji has. The filler copies a letter into many cells.
const MAX_LETTER_CODE_POINTS: usize = 32;

/// They are shown in the list, but in the grid they would give the word away.
const FILL_NO_CELL: [char; 6] = [' ', '-', '‐', '‑', '\'', '’'];

/// A word or phrase to hide. `Display` writes it as it was listed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    listed: String,
    pub(super) spelling: String,
    pub(super) length: usize,
}

impl Word {
    /// Reads a word. Its accents stay; its spaces, hyphens and apostrophes fill no cell.
    ///
    /// # Errors
    ///
    /// When it has no letters or too many, holds something invisible, or looks like a list.
    pub fn new(text: &str) -> Result<Self, RecipeError> {
        let refuse = |fault: &str, next_step| Err(RecipeError::of_word(text, fault, next_step));
        let listed: String = Vec::from_iter(text.split_whitespace()).join(" ").nfc().collect();
        let cells = letters(&listed.replace(FILL_NO_CELL, ""));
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
            refuse("holds a character that cannot be seen", "type the word again")
        } else {
            let spelling = Folding::Case.word(&cells);
            Ok(Self { listed, length: letters(&spelling).len(), spelling })
        }
    }

    /// As it was listed, but with only what fills a cell.
    pub(super) fn joined(&self) -> String {
        self.listed.replace(FILL_NO_CELL, "")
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

/// Reads one word a line, and passes over blank lines.
///
/// # Errors
///
/// Those of [`Word::new`]; also when there is no word, or more than [`MAX_WORDS`].
pub fn read_words(text: &str) -> Result<Vec<Word>, LineError> {
    let mut reader = Reader::new(text);
    let first = reader.line("its first word", "write one word a line")?;
    let lines = std::iter::once(first).chain(reader).enumerate();
    lines
        .map(|(index, line)| {
            if index == MAX_WORDS {
                let cause = format!("there are more than {MAX_WORDS} words");
                return Err(line.error(cause, "draw some of them with --dictionary and --random"));
            }
            Word::new(line.text).map_err(|refusal| line.error(refusal.cause, refusal.next_step))
        })
        .collect()
}
