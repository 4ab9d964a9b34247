//! Maps a grid's letters to small integers, called labels, which are faster to compare.

use std::collections::HashMap;

use super::letters_without_spaces;
use crate::letter::{Folding, Letter, letters};
use crate::packed_trie::EdgeLabel;

/// The label of the padding cells around the grid. No letter has it, so every word stops there.
pub(super) const BORDER: EdgeLabel = 0;

/// Assigns each distinct letter an integer label, in order of first appearance. Common letters
/// therefore tend to get the small labels that the trie looks up fastest.
pub(super) struct LetterToEdgeLabelMap {
    folding: Folding,
    folded: HashMap<Letter, EdgeLabel>,
    /// Caches the label of each letter as written, so that each letter is normalized only once.
    written: HashMap<Letter, EdgeLabel>,
    /// Caches the label of each ASCII letter, without hashing. [`BORDER`] means not yet seen.
    ascii: [EdgeLabel; 128],
}

impl LetterToEdgeLabelMap {
    pub fn new(folding: Folding) -> Self {
        Self { folding, folded: HashMap::new(), written: HashMap::new(), ascii: [BORDER; 128] }
    }

    /// Returns the label for `letter`. Letters that are equal after normalization share a label.
    #[inline]
    pub fn label(&mut self, letter: &Letter) -> EdgeLabel {
        match letter.as_ascii() {
            Some(byte) => self.ascii_label(byte),
            None => self.hashed_label(letter),
        }
    }

    /// Converts one grid row of the input to a label per letter, skipping whitespace.
    pub fn row(&mut self, text: &str) -> Vec<EdgeLabel> {
        if is_ascii_without_spaces(text) {
            return text.bytes().map(|byte| self.ascii_label(byte)).collect();
        }
        letters_without_spaces(text).iter().map(|letter| self.label(letter)).collect()
    }

    /// Replaces the contents of `labels` with the labels of the letters in `word`. Leaves `labels`
    /// empty if no sequence of grid cells could spell the word.
    pub fn spell(&mut self, word: &str, labels: &mut Vec<EdgeLabel>) {
        labels.clear();
        if is_ascii_without_spaces(word) {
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
    fn ascii_label(&mut self, byte: u8) -> EdgeLabel {
        if self.ascii[usize::from(byte)] == BORDER {
            self.ascii[usize::from(byte)] = self.hashed_label(&Letter::from_ascii(byte));
        }
        self.ascii[usize::from(byte)]
    }

    fn hashed_label(&mut self, letter: &Letter) -> EdgeLabel {
        self.written.get(letter).copied().unwrap_or_else(|| {
            let label = self.folded_label(self.folding.letter(letter));
            self.written.insert(letter.clone(), label);
            label
        })
    }

    fn folded_label(&mut self, folded: Letter) -> EdgeLabel {
        let unused = self.folded.len() as EdgeLabel + 1;
        *self.folded.entry(folded).or_insert(unused)
    }
}

fn is_ascii_without_spaces(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_graphic())
}
