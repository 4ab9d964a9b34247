//! Detects stray words: listed words that the grid spells by accident, where they were not hidden.

use super::slots::WordSlot;
use crate::grid::{Cell, DIRECTIONS};
use crate::letter::{Letter, letters};
use crate::trie::Trie;

/// The grid cells of a word's first and last letters.
pub type WordStartAndEndCells = (Cell, Cell);

/// Returns whether the word with the given end cells lies entirely within the straight run `cells`.
pub fn lies_within(
    (first, last): WordStartAndEndCells,
    cells: impl Iterator<Item = Cell> + Clone,
) -> bool {
    [first, last].iter().all(|end| cells.clone().any(|cell| cell == *end))
}

/// Finds listed words on a partly filled board, so that accidental occurrences can be avoided.
pub struct AccidentalWordDetector {
    words: Trie,
    longest: usize,
}

impl AccidentalWordDetector {
    pub fn new(words: &[String]) -> Self {
        let longest = words.iter().map(|word| letters(word).len()).max().unwrap_or(0);
        Self { words: words.iter().collect(), longest }
    }

    /// Returns the end cells of each listed word that passes through `cell`. All eight directions
    /// are checked, because a player can spot a diagonal word even when the rules exclude
    /// diagonals. Each cell examined adds one to `steps`.
    pub fn words_through<'a>(
        &self,
        cell: Cell,
        letter_in: impl Fn(Cell) -> Option<&'a Letter>,
        steps: &mut usize,
    ) -> Vec<WordStartAndEndCells> {
        let run = |start, direction| WordSlot { start, direction, length: self.longest }.cells();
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
