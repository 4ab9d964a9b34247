//! A backtracking search that assigns each word a slot: a straight run of cells on the board.

use super::Error;
use super::slots::{WordSlot, WordSlotIter};
use super::strays::{AccidentalWordDetector, lies_within};
use crate::grid::{Cell, Grid};
use crate::letter::Letter;

/// The number of candidate positions to try when looking for one that crosses another word.
const CROSSING_TRIES: usize = 400;

pub struct UnplacedWord<'a> {
    pub text: &'a str,
    pub letters: Vec<Letter>,
    pub list_index: usize,
}

/// The position chosen for a word, and the positions that remain to try after backtracking.
pub type ChosenAndUntriedWordSlots<'a> = (WordSlot, WordSlotIter<'a>);

pub struct BacktrackingWordPlacer<'a> {
    words: &'a [UnplacedWord<'a>],
    overlap: bool,
    /// Each occupied cell's letter, with the index of the first word that was placed on the cell.
    board: Grid<Option<(&'a Letter, usize)>>,
    steps_left: usize,
    stray_detector: Option<&'a AccidentalWordDetector>,
}

impl<'a> BacktrackingWordPlacer<'a> {
    pub fn new(
        words: &'a [UnplacedWord<'a>],
        board_size: usize,
        overlap: bool,
        steps: usize,
    ) -> Self {
        let board = Grid::from_fn(board_size, board_size, |_| None);
        Self { words, overlap, board, steps_left: steps, stray_detector: None }
    }

    /// Makes the search reject positions that spell a listed word by accident. If overlap is
    /// allowed, the search also prefers positions that cross another word.
    pub fn avoiding_strays(self, stray_detector: &'a AccidentalWordDetector) -> Self {
        Self { stray_detector: Some(stray_detector), ..self }
    }

    /// Finds a slot for every word. `slots_for` supplies a word's candidate slots, given the
    /// previous word's choice. An explicit stack keeps long lists from overflowing the call stack.
    pub fn run(
        mut self,
        mut slots_for: impl FnMut(
            &UnplacedWord,
            Option<&ChosenAndUntriedWordSlots<'a>>,
        ) -> WordSlotIter<'a>,
    ) -> Result<Vec<WordSlot>, Error> {
        let mut choices: Vec<ChosenAndUntriedWordSlots> = Vec::new();
        let mut resumed = None;
        let mut most_placed = 0;
        while let Some(word) = self.words.get(choices.len()) {
            let seeks_crossing = self.overlap && self.stray_detector.is_some() && resumed.is_none();
            let mut slots = resumed.take().unwrap_or_else(|| slots_for(word, choices.last()));
            let tries = if seeks_crossing { CROSSING_TRIES } else { 0 };
            let free = (slots.clone().take(tries))
                .find(|&slot| self.crosses(slot) && self.may_take(slot, &choices))
                .or_else(|| {
                    slots.find(|&slot| self.steps_left == 0 || self.may_take(slot, &choices))
                });
            if self.steps_left == 0 {
                return Err(Error::GaveUp(self.words_from(most_placed)));
            } else if let Some(slot) = free {
                self.write(choices.len(), slot);
                choices.push((slot, slots));
                most_placed = most_placed.max(choices.len());
            } else if let Some((slot, untried)) = choices.pop() {
                self.erase(choices.len(), slot);
                resumed = Some(untried);
            } else {
                return Err(Error::NoRoom(self.words_from(most_placed)));
            }
        }
        Ok(choices.into_iter().map(|(slot, _)| slot).collect())
    }

    fn crosses(&mut self, slot: WordSlot) -> bool {
        self.steps_left = self.steps_left.saturating_sub(slot.length);
        let shared = slot.cells().filter(|&cell| self.letter(cell).is_some()).count();
        (1..slot.length).contains(&shared)
    }

    /// Returns whether the next word to place, after those in `choices`, can go in `slot`.
    fn may_take(&mut self, slot: WordSlot, choices: &[ChosenAndUntriedWordSlots]) -> bool {
        self.fits(&self.words[choices.len()], slot) && !self.makes_a_stray(slot, choices)
    }

    fn makes_a_stray(&mut self, slot: WordSlot, choices: &[ChosenAndUntriedWordSlots]) -> bool {
        let Some(stray_detector) = self.stray_detector else { return false };
        let new_cells: Vec<_> = slot.cells().filter(|&cell| self.letter(cell).is_none()).collect();
        self.write(choices.len(), slot);
        let mut steps = 0;
        // A match through a newly filled cell cannot lie inside an earlier word. So the match is
        // accidental unless it lies inside the word being placed.
        let is_stray = |ends| !lies_within(ends, slot.cells());
        let has_stray = new_cells.into_iter().any(|cell| {
            stray_detector
                .words_through(cell, |cell| self.letter(cell), &mut steps)
                .into_iter()
                .any(is_stray)
        });
        self.erase(choices.len(), slot);
        self.steps_left = self.steps_left.saturating_sub(steps);
        has_stray
    }

    fn letter(&self, cell: Cell) -> Option<&'a Letter> {
        self.board.get(cell).copied().flatten().map(|(letter, _)| letter)
    }

    fn fits(&mut self, word: &UnplacedWord, slot: WordSlot) -> bool {
        slot.cells().zip(&word.letters).all(|(cell, letter)| {
            self.steps_left = self.steps_left.saturating_sub(1);
            self.letter(cell).is_none_or(|there| self.overlap && there == letter)
        })
    }

    fn write(&mut self, index: usize, slot: WordSlot) {
        for (cell, letter) in slot.cells().zip(&self.words[index].letters) {
            if let Some(used) = self.board.get_mut(cell) {
                used.get_or_insert((letter, index));
            }
        }
    }

    fn erase(&mut self, index: usize, slot: WordSlot) {
        for cell in slot.cells() {
            if let Some(used) = self.board.get_mut(cell) {
                used.take_if(|(_, first_user)| *first_user == index);
            }
        }
    }

    fn words_from(&self, index: usize) -> Vec<String> {
        self.words[index..].iter().map(|word| word.text.to_owned()).collect()
    }
}
