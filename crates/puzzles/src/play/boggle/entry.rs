//! The word that the Boggle player is entering, by typing or by selecting dice with the mouse.

use unicode_segmentation::UnicodeSegmentation;

use crate::boggle::{Board, trace};
use crate::grid::{Cell, DIRECTIONS};

/// The maximum length of a typed word. It is well above a board's 16 letters, to leave room for
/// accents that are typed as separate characters.
const MAX_CHARACTERS: usize = 32;

#[derive(Default)]
pub(super) struct WordBeingEntered {
    text: String,
    /// The dice that spell the entered text. The list is empty when the text is not on the board.
    path: Vec<Cell>,
}

impl WordBeingEntered {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn path(&self) -> &[Cell] {
        &self.path
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn type_character(&mut self, c: char, board: &Board) {
        if !c.is_whitespace() && !c.is_control() && self.text.chars().count() < MAX_CHARACTERS {
            self.text.push(c);
            self.retrace(board);
        }
    }

    pub fn erase_letter(&mut self, board: &Board) {
        let last = self.text.grapheme_indices(true).next_back();
        self.text.truncate(last.map_or(0, |(start, _)| start));
        // Keep the dice that the player selected, even if another path spells the same text.
        self.path.pop();
        if board.spell(&self.path) != self.text {
            self.retrace(board);
        }
    }

    /// Handles a click on a die. A die already in the word cuts the word back to that die. A die
    /// next to the last one extends the word. Any other die starts a new word.
    pub fn click(&mut self, cell: Cell, board: &Board) {
        if let Some(place) = self.path.iter().position(|&picked| picked == cell) {
            self.path.truncate(place);
        } else if !self.ends_beside(cell, board) {
            self.path.clear();
        }
        self.path.push(cell);
        self.text = board.spell(&self.path);
    }

    /// Handles a drag onto a die. An unused adjacent die extends the word, and the previous die
    /// undoes a step. Returns whether the word changed.
    pub fn drag(&mut self, cell: Cell, board: &Board) -> bool {
        let is_step_back = self.path.iter().nth_back(1) == Some(&cell);
        let is_step = is_step_back || (self.ends_beside(cell, board) && !self.path.contains(&cell));
        if is_step {
            self.click(cell, board);
        }
        is_step
    }

    fn ends_beside(&self, cell: Cell, board: &Board) -> bool {
        let leads_there = |&last, step| board.grid().step(last, step) == Some(cell);
        self.path.last().is_some_and(|last| DIRECTIONS.iter().any(|&step| leads_there(last, step)))
    }

    fn retrace(&mut self, board: &Board) {
        self.path = trace(board, &self.text).ok().flatten().unwrap_or_default();
    }
}
