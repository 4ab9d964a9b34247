//! Tracks a player's progress through a word search: the selected cells and the found words.

use super::{Answer, Puzzle};
use crate::grid::Cell;
use crate::wordsearch::slots::WordSlot;

/// A word-search puzzle in play, with the player's current selection and the words found so far.
///
/// A word is found when exactly its cells are selected, so selecting the whole grid finds nothing.
/// A word counts wherever it can be read, such as `cream` inside `icecream`.
#[derive(Clone, Debug)]
pub struct Hunt {
    puzzle: Puzzle,
    /// Every place where an unfound word can be read, as its answer index and its cells. The cells
    /// are sorted, so that they can be compared with `selected`.
    occurrences: Vec<(usize, Vec<Cell>)>,
    selected: Vec<Cell>,
    found: Vec<Answer>,
}

impl Hunt {
    /// Starts solving `puzzle`, with no cells selected.
    pub fn new(puzzle: Puzzle) -> Self {
        let mut occurrences = puzzle.occurrences();
        occurrences.iter_mut().for_each(|(_, cells)| cells.sort_unstable());
        Self { puzzle, occurrences, selected: Vec::new(), found: Vec::new() }
    }

    /// Returns the puzzle that is being solved.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Returns the cells that the player has selected, row by row.
    pub fn selected(&self) -> &[Cell] {
        &self.selected
    }

    /// Returns the words that the player has found, with their cells, earliest first.
    pub fn found(&self) -> &[Answer] {
        &self.found
    }

    /// Iterates over the words that the player has not found yet, in the order of the word list.
    pub fn pending(&self) -> impl Iterator<Item = &Answer> {
        let is_found = |answer: &Answer| self.found.iter().any(|found| found.word == answer.word);
        self.puzzle.answers.iter().filter(move |answer| !is_found(answer))
    }

    /// Returns whether the player has found every word.
    pub fn is_won(&self) -> bool {
        self.found.len() == self.puzzle.answers.len()
    }

    /// Selects or deselects `cell`. Returns the word that the new selection spells, if any.
    pub fn toggle(&mut self, cell: Cell) -> Option<&Answer> {
        let mut cells = std::mem::take(&mut self.selected);
        match cells.binary_search(&cell) {
            Ok(index) => drop(cells.remove(index)),
            Err(index) => cells.insert(index, cell),
        }
        self.select(cells)
    }

    /// Replaces the selection with `cells`. If they spell a word not yet found, marks that word as
    /// found, clears the selection and returns the word.
    pub fn select(&mut self, mut cells: Vec<Cell>) -> Option<&Answer> {
        cells.sort_unstable();
        self.selected = cells;
        let here = self.occurrences.iter().filter(|(_, cells)| *cells == self.selected);
        // A word and its reverse match the same cells. Prefer the word that was hidden there.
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

/// Returns the cells from `start` to `end`, or `None` if they share no row, column or diagonal.
pub fn straight_line(start: Cell, end: Cell) -> Option<Vec<Cell>> {
    let direction = (end.0.cmp(&start.0) as isize, end.1.cmp(&start.1) as isize);
    let length = start.0.abs_diff(end.0).max(start.1.abs_diff(end.1)) + 1;
    let cells: Vec<_> = WordSlot { start, direction, length }.cells().collect();
    (cells.len() == length && cells.last() == Some(&end)).then_some(cells)
}
