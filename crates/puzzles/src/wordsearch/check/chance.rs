//! Statistical checks that reject a program's replies if they are too regular to be random.
//!
//! Each check bounds the probability that fair, independent random choices would give the observed
//! pattern. It rejects the replies only if that bound is below [`TOO_UNLIKELY`]. So an input with
//! few calls or a small board, which proves nothing, passes.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::soup::{ALL_PARAMS, params_of, show};
use crate::grid::{Cell, Grid};
use crate::letter::Letter;
use crate::wordsearch::board::FILLER;
use crate::wordsearch::slots::WordSlotIter;
use crate::wordsearch::{MAX_CALLS, PlacedWord};

/// The probability below which a pattern is rejected as not random. There are at most four checks
/// per call and two more per input. So correct replies are rejected with a probability of at most
/// (4 × 100,000 + 2) × 10⁻¹³, which is below 10⁻⁷.
const TOO_UNLIKELY: f64 = 1e-8 / MAX_CALLS as f64;

/// Returns whether it is implausible that any of `ways` events, each with probability `chance`,
/// happens `times` times in a row.
fn is_too_unlikely(ways: f64, chance: f64, times: usize) -> bool {
    ways * chance.powf(times as f64) < TOO_UNLIKELY
}

/// The random results that the checked program has returned so far, kept for the randomness checks.
#[derive(Default)]
pub struct RandomnessCheckHistory {
    params: Vec<(bool, bool)>,
    /// The most recent random board for each combination of available letters and board size.
    boards: HashMap<(Vec<Letter>, usize), Grid<Letter>>,
    /// The word orientations in puzzles that have a single word. Only in such puzzles are all
    /// placements known to be equally likely.
    single_word_params: Vec<(bool, bool)>,
    /// The word's first two cells in each single-word puzzle, keyed by board size and word length.
    single_word_placements: BTreeMap<(usize, usize), Vec<(Cell, Cell)>>,
}

impl RandomnessCheckHistory {
    pub fn add_params(&mut self, params: (bool, bool)) {
        self.params.push(params);
    }

    pub fn add_board(&mut self, available: Vec<Letter>, board: Grid<Letter>) -> Result<(), String> {
        let size = board.height();
        let mut copies: HashMap<&Letter, usize> = HashMap::new();
        available.iter().for_each(|letter| *copies.entry(letter).or_default() += 1);
        let share = |copies: usize| copies as f64 / available.len() as f64;
        // `matching` is an upper bound on the probability that a cell equals any given letter.
        let matching = share(copies.values().copied().max().unwrap_or_default());

        if is_too_unlikely(1.0, matching, size * (size - 1)) {
            if all_equal(board.rows()) {
                return Err("all the rows of the board are the same".to_owned());
            }
            if board.rows().all(|row| all_equal(row.iter())) {
                return Err("each row of the board repeats one letter".to_owned());
            }
        }
        if is_too_unlikely(copies.len() as f64, 1.0 - share(1), size * size) {
            let drawn: HashSet<_> = board.rows().flatten().collect();
            if let Some(letter) = available.iter().find(|letter| !drawn.contains(letter)) {
                return Err(format!("{} was never drawn in {} cells", show(letter), size * size));
            }
        }
        let previous = self.boards.insert((available, size), board.clone());
        if previous == Some(board) && is_too_unlikely(1.0, matching, size * size) {
            return Err("the board is the same as the last time".to_owned());
        }
        Ok(())
    }

    pub fn add_soup(&mut self, board_size: usize, words: &[PlacedWord]) {
        // Record only single-word puzzles, and skip a one-letter word, which has no direction.
        if let [(word, cells)] = words
            && let [first, second, ..] = cells[..]
        {
            self.single_word_params.extend(params_of(word, cells));
            self.single_word_placements
                .entry((board_size, cells.len()))
                .or_default()
                .push((first, second));
        }
    }

    pub fn check_variety(&self) -> Result<(), String> {
        if let Some((is_horizontal, is_reverse)) = never_drawn(&self.params) {
            return Err(format!(
                "in {} calls, get_params never gave is_horizontal {is_horizontal} with \
                 is_reverse {is_reverse}",
                self.params.len()
            ));
        }
        if let Some(params) = never_drawn(&self.single_word_params) {
            let way = match params {
                (true, false) => "left to right",
                (true, true) => "right to left",
                (false, false) => "top to bottom",
                (false, true) => "bottom to top",
            };
            return Err(format!(
                "in {} soups, no word ran from {way}",
                self.single_word_params.len()
            ));
        }
        for (&(board_size, length), taken) in &self.single_word_placements {
            // A program that always uses the same start cell for each direction produces at most 4
            // placements. There are fewer than `places`⁴ ways to choose those 4.
            let places = 4.0 * WordSlotIter::in_order(length, board_size, &[(0, 1)]).count() as f64;
            if HashSet::<_>::from_iter(taken).len() <= 4
                && is_too_unlikely(places.powi(4), 4.0 / places, taken.len())
            {
                return Err(format!("in {} soups, the word's start hardly varied", taken.len()));
            }
        }
        Ok(())
    }
}

pub fn check_filler(filler: &[&Letter]) -> Result<(), String> {
    let choices = FILLER.len() as f64;
    if all_equal(filler.iter()) && is_too_unlikely(choices, 1.0 / choices, filler.len()) {
        return Err("all the cells outside the words have the same letter".to_owned());
    }
    Ok(())
}

/// Returns an `(is_horizontal, is_reverse)` pair that never occurs in `drawn`, if there are too
/// many samples for that to be chance.
fn never_drawn(drawn: &[(bool, bool)]) -> Option<(bool, bool)> {
    let missing = ALL_PARAMS.into_iter().find(|params| !drawn.contains(params));
    missing.filter(|_| is_too_unlikely(4.0, 0.75, drawn.len()))
}

fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_none_or(|first| items.all(|item| item == first))
}
