//! The rules of solving a puzzle by selecting cells.

use super::{Answer, Puzzle};
use crate::grid::Cell;
use crate::wordsearch::slots::Slot;

/// A puzzle that is being solved.
///
/// A word is found when the selection is its cells and no others, so selecting everything finds
/// nothing. It counts wherever it can be read, such as `cream` within `icecream`.
#[derive(Clone, Debug)]
pub struct Hunt {
    puzzle: Puzzle,
    /// Each word's index with its cells, sorted as the selection is.
    occurrences: Vec<(usize, Vec<Cell>)>,
    selected: Vec<Cell>,
    found: Vec<Answer>,
}

impl Hunt {
    /// Starts with nothing selected.
    pub fn new(puzzle: Puzzle) -> Self {
        let mut occurrences = puzzle.occurrences();
        occurrences.iter_mut().for_each(|(_, cells)| cells.sort_unstable());
        Self { puzzle, occurrences, selected: Vec::new(), found: Vec::new() }
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The selected cells, row by row.
    pub fn selected(&self) -> &[Cell] {
        &self.selected
    }

    /// The words found and where, the earliest first.
    pub fn found(&self) -> &[Answer] {
        &self.found
    }

    /// The words still to find, in the order of the list.
    pub fn pending(&self) -> impl Iterator<Item = &Answer> {
        let is_found = |answer: &Answer| self.found.iter().any(|found| found.word == answer.word);
        self.puzzle.answers.iter().filter(move |answer| !is_found(answer))
    }

    /// Whether every word has been found.
    pub fn is_won(&self) -> bool {
        self.found.len() == self.puzzle.answers.len()
    }

    /// Selects a cell, or undoes that. Returns the word that this finds.
    pub fn toggle(&mut self, cell: Cell) -> Option<&Answer> {
        let mut cells = std::mem::take(&mut self.selected);
        match cells.binary_search(&cell) {
            Ok(index) => drop(cells.remove(index)),
            Err(index) => cells.insert(index, cell),
        }
        self.select(cells)
    }

    /// Replaces the selection. Returns the word that this finds, and then nothing stays selected.
    pub fn select(&mut self, mut cells: Vec<Cell>) -> Option<&Answer> {
        cells.sort_unstable();
        self.selected = cells;
        let here = self.occurrences.iter().filter(|(_, cells)| *cells == self.selected);
        // A word and its reverse are read in the same cells. The one that was hidden here is first.
        let is_hidden_here = |index: &usize| {
            self.puzzle.answers[*index].cells.iter().all(|cell| self.selected.contains(cell))
        };
        let index = here.map(|&(index, _)| index).max_by_key(is_hidden_here)?;
        self.occurrences.retain(|&(other, _)| other != index);
        let word = self.puzzle.answers[index].word.clone();
        self.found.push(Answer { word, cells: std::mem::take(&mut self.selected) });
        self.found.last()
    }
}

/// The cells from one to another, if they share a row, a column or a diagonal.
pub fn straight_line(start: Cell, end: Cell) -> Option<Vec<Cell>> {
    let direction = (end.0.cmp(&start.0) as isize, end.1.cmp(&start.1) as isize);
    let length = start.0.abs_diff(end.0).max(start.1.abs_diff(end.1)) + 1;
    let cells: Vec<_> = Slot { start, direction, length }.cells().collect();
    (cells.len() == length && cells.last() == Some(&end)).then_some(cells)
}
