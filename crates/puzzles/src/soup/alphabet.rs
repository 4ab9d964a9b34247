//! Maps a grid's letters to small integers, called labels, which are faster to compare.

use std::collections::HashMap;

use super::letters_without_spaces;
use crate::letter::{Folding, Letter, letters};
use crate::packed_trie::Label;

/// The label of the padding cells around the grid. No letter has it, so every word stops there.
pub(super) const BORDER: Label = 0;

/// Assigns each distinct letter an integer label, in order of first appearance. Common letters
/// therefore tend to get the small labels that the trie looks up fastest.
pub(super) struct Alphabet {
    folding: Folding,
    folded: HashMap<Letter, Label>,
    /// Caches the label of each letter as written, so that each letter is normalized only once.
    written: HashMap<Letter, Label>,
    /// Caches the label of each ASCII letter, without hashing. [`BORDER`] means not yet seen.
    ascii: [Label; 128],
}

impl Alphabet {
    pub fn new(folding: Folding) -> Self {
        Self { folding, folded: HashMap::new(), written: HashMap::new(), ascii: [BORDER; 128] }
    }

    /// Returns the label for `letter`. Letters that are equal after normalization share a label.
    #[inline]
    pub fn label(&mut self, letter: &Letter) -> Label {
        match letter.as_ascii() {
            Some(byte) => self.ascii_label(byte),
            None => self.hashed_label(letter),
        }
    }

    /// Converts one grid row of the input to a label per letter, skipping whitespace.
    pub fn row(&mut self, text: &str) -> Vec<Label> {
        if is_a_letter_a_byte(text) {
            return text.bytes().map(|byte| self.ascii_label(byte)).collect();
        }
        letters_without_spaces(text).iter().map(|letter| self.label(letter)).collect()
    }

    /// Replaces the contents of `labels` with the labels of the letters in `word`. Leaves `labels`
    /// empty if no sequence of grid cells could spell the word.
    pub fn spell(&mut self, word: &str, labels: &mut Vec<Label>) {
        labels.clear();
        if is_a_letter_a_byte(word) {
            return labels.extend(word.bytes().map(|byte| self.ascii_label(byte)));
        }
        // Split the word into letters again, because removing a space can merge two letters.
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
