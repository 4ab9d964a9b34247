//! Small numbers for the letters of a grid, which are quicker to compare than the letters.

use std::collections::HashMap;

use super::letters_without_spaces;
use crate::letter::{Folding, Letter, letters};
use crate::packed_trie::Label;

/// The label of no letter, so that every word stops at a cell that has it.
pub(super) const BORDER: Label = 0;

/// Letters are numbered as they turn up, so the common ones tend to get the trie's quick labels.
pub(super) struct Alphabet {
    folding: Folding,
    folded: HashMap<Letter, Label>,
    /// The letters as they were written, so that each is folded only once.
    written: HashMap<Letter, Label>,
    /// The same for ASCII, which needs no hashing. [`BORDER`] stands for one not met yet.
    ascii: [Label; 128],
}

impl Alphabet {
    pub fn new(folding: Folding) -> Self {
        Self { folding, folded: HashMap::new(), written: HashMap::new(), ascii: [BORDER; 128] }
    }

    /// The label that `letter` shares with all those that count as the same.
    #[inline]
    pub fn label(&mut self, letter: &Letter) -> Label {
        match letter.as_ascii() {
            Some(byte) => self.ascii_label(byte),
            None => self.hashed_label(letter),
        }
    }

    /// The labels of a row of the input.
    pub fn row(&mut self, text: &str) -> Vec<Label> {
        if is_a_letter_a_byte(text) {
            return text.bytes().map(|byte| self.ascii_label(byte)).collect();
        }
        letters_without_spaces(text).iter().map(|letter| self.label(letter)).collect()
    }

    /// Replaces `labels` with those of `word`, or with none if no cells can spell it.
    pub fn spell(&mut self, word: &str, labels: &mut Vec<Label>) {
        labels.clear();
        if is_a_letter_a_byte(word) {
            return labels.extend(word.bytes().map(|byte| self.ascii_label(byte)));
        }
        // Letters that a space kept apart may join once it is gone.
        let key = self.folding.word(&letters_without_spaces(word));
        let joined = letters(&key);
        if String::from_iter(&joined) == key {
            labels.extend(joined.into_iter().map(|letter| self.folded_label(letter)));
        }
    }

    #[inline]
    fn ascii_label(&mut self, byte: u8) -> Label {
        if self.ascii[usize::from(byte)] == BORDER {
            self.ascii[usize::from(byte)] = self.hashed_label(&Letter::from_ascii(byte));
        }
        self.ascii[usize::from(byte)]
    }

    fn hashed_label(&mut self, letter: &Letter) -> Label {
        self.written.get(letter).copied().unwrap_or_else(|| {
            let label = self.folded_label(self.folding.letter(letter));
            self.written.insert(letter.clone(), label);
            label
        })
    }

    fn folded_label(&mut self, folded: Letter) -> Label {
        let unused = self.folded.len() as Label + 1;
        *self.folded.entry(folded).or_insert(unused)
    }
}

fn is_a_letter_a_byte(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic())
}
