//! Strays: listed words that letters spell by chance, where nobody hid them.

use super::slots::Slot;
use crate::grid::{Cell, DIRECTIONS};
use crate::letter::{Letter, letters};
use crate::trie::Trie;

/// The cells of a word's first and last letters.
pub type Ends = (Cell, Cell);

/// Whether a straight run of `cells` holds all that lies between two ends.
pub fn lies_within((first, last): Ends, cells: impl Iterator<Item = Cell> + Clone) -> bool {
    [first, last].iter().all(|end| cells.clone().any(|cell| cell == *end))
}

/// Looks for the listed words on a board that is still being written.
pub struct Watch {
    words: Trie,
    longest: usize,
}

impl Watch {
    pub fn new(words: &[String]) -> Self {
        let longest = words.iter().map(|word| letters(word).len()).max().unwrap_or(0);
        Self { words: words.iter().collect(), longest }
    }

    /// The listed words that use `cell`, in any of the eight directions, since a reader who spots
    /// one does not ask whether diagonals are allowed. Each cell looked at adds one to `steps`.
    pub fn words_through<'a>(
        &self,
        cell: Cell,
        letter_in: impl Fn(Cell) -> Option<&'a Letter>,
        steps: &mut usize,
    ) -> Vec<Ends> {
        let run = |start, direction| Slot { start, direction, length: self.longest }.cells();
        let mut found = Vec::new();
        for (down, right) in DIRECTIONS {
            let starts = run(cell, (-down, -right)).take_while(|&cell| letter_in(cell).is_some());
            for (cells_before, start) in starts.enumerate() {
                let mut sub_trie = self.words.root();
                for (index, end) in run(start, (down, right)).enumerate() {
                    *steps += 1;
                    let next = letter_in(end).and_then(|letter| sub_trie.child(letter));
                    let Some(next) = next else { break };
                    sub_trie = next;
                    if index >= cells_before && sub_trie.is_key() {
                        found.push((start, end));
                    }
                }
            }
        }
        found
    }
}
