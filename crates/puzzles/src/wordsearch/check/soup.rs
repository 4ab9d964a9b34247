//! Checks the rules that every generated word-search puzzle must follow, whatever its randomness.

use std::collections::{HashMap, HashSet};

use crate::grid::{Cell, Grid};
use crate::input::quote;
use crate::letter::{Letter, letters};
use crate::wordsearch::board::FILLER;
use crate::wordsearch::{PlacedWord, get_word_positions};

/// The four word orientations, as `(is_horizontal, is_reverse)` pairs.
pub const ALL_PARAMS: [(bool, bool); 4] =
    [(true, false), (true, true), (false, false), (false, true)];

/// Checks that `board` holds every `listed` word in the cells that `words` gives for it. Returns
/// the letters of the remaining cells.
pub fn check_soup<'a>(
    listed: &[String],
    board: &'a Grid<Letter>,
    words: &[PlacedWord],
) -> Result<Vec<&'a Letter>, String> {
    let mut unplaced: HashSet<_> = listed.iter().collect();
    let mut users = HashMap::new();
    for (word, cells) in words {
        let name = quote(word);
        if !unplaced.remove(word) {
            return Err(format!("the map has {name} more often than the list of words does"));
        }
        if params_of(word, cells).is_none() {
            return Err(format!(
                "{name} needs one cell for each letter, one after another along a row or a column"
            ));
        }
        for &cell in cells {
            if let Some(other) = users.insert(cell, word) {
                return Err(format!("{} and {name} share the cell {cell:?}", quote(other)));
            }
        }
    }
    if let Some(word) = listed.iter().find(|word| unplaced.contains(word)) {
        return Err(format!("{} is missing from the map", quote(word)));
    }
    words.iter().try_for_each(|word| check_spelling(board, word))?;

    let unused = board.cells().filter(|cell| !users.contains_key(cell));
    let filler: Vec<_> = unused.filter_map(|cell| board.get(cell)).collect();
    check_drawn_from(filler.iter().copied(), &letters(FILLER), "in a word or from a to z")?;
    Ok(filler)
}

/// Returns the orientation `(is_horizontal, is_reverse)` in which `word` occupies exactly `cells`,
/// or `None` if there is no such orientation.
pub fn params_of(word: &str, cells: &[Cell]) -> Option<(bool, bool)> {
    let &(row, column) = cells.first()?;
    ALL_PARAMS.into_iter().find(|&(horizontal, reverse)| {
        get_word_positions(row, column, horizontal, reverse, word).is_ok_and(|line| line == cells)
    })
}

pub fn check_drawn_from<'a>(
    mut drawn: impl Iterator<Item = &'a Letter>,
    available: &[Letter],
    wanted: &str,
) -> Result<(), String> {
    let available: HashSet<_> = available.iter().collect();
    match drawn.find(|letter| !available.contains(letter)) {
        Some(letter) => Err(format!("the board has {}, which is not {wanted}", show(letter))),
        None => Ok(()),
    }
}

fn check_spelling(board: &Grid<Letter>, (word, cells): &PlacedWord) -> Result<(), String> {
    cells.iter().zip(letters(word)).try_for_each(|(&cell, letter)| match board.get(cell) {
        Some(there) if *there == letter => Ok(()),
        Some(there) => Err(format!(
            "{} needs {} in the cell {cell:?}, but the board has {} there",
            quote(word),
            show(&letter),
            show(there),
        )),
        None => Err(format!("{} has the cell {cell:?}, which is off the board", quote(word))),
    })
}

pub fn show(letter: &Letter) -> String {
    quote(&letter.to_string())
}
