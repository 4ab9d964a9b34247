//! The word that the player is putting together, by typing or by picking dice.

use unicode_segmentation::UnicodeSegmentation;

use crate::boggle::{Board, trace};
use crate::grid::{Cell, DIRECTIONS};

/// Well above the 16 letters of a board, to leave room for accents that are typed apart.
const MAX_CHARACTERS: usize = 32;

#[derive(Default)]
pub(super) struct Entry {
    text: String,
    /// The dice that spell the text. There are none when it is not on the board.
    path: Vec<Cell>,
}

impl Entry {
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
        // Dice that the player picked stay picked, though others may spell the same.
        self.path.pop();
        if board.spell(&self.path) != self.text {
            self.retrace(board);
        }
    }

    /// Goes back to a die that is in the word, adds one that touches its end, or starts anew.
    pub fn click(&mut self, cell: Cell, board: &Board) {
        if let Some(place) = self.path.iter().position(|&picked| picked == cell) {
            self.path.truncate(place);
        } else if !self.ends_beside(cell, board) {
            self.path.clear();
        }
        self.path.push(cell);
        self.text = board.spell(&self.path);
    }

    /// Steps on to a free die or back to the one before, and tells whether it did either.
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
