//! Generates random grids and word lists as test inputs for the letter soup exercise.

use std::collections::HashSet;

use super::{Solver, Soup};
use crate::grid::{DIRECTIONS, Grid};
use crate::letter::{Folding, Letter};
use crate::seeded::{Random, Size};

const LONGEST_WORD: usize = 8;
const BENT_PERCENT: usize = 20;

/// Generates a letter soup puzzle with at most `size` rows, columns and words.
///
/// At least one listed word is in the grid, and at most one match starts in any cell. Some words
/// are decoys, which lie along a path that turns a corner. The same seed and size give the same
/// puzzle on every platform and in every release.
///
/// ```
/// use gradekit_puzzles::{seeded::Size, soup::generate};
///
/// let soup = generate(7, Size::new(12)?);
/// assert!(soup.grid.height() <= 12 && soup.words.len() <= 12);
/// # Ok::<(), gradekit_puzzles::seeded::BadSize>(())
/// ```
pub fn generate(seed: u32, size: Size) -> Soup {
    let mut random = Random::new(seed);
    // Retry with a new grid if every matching word had to be dropped, as can happen on a tiny grid.
    loop {
        let mut soup = random_soup(size, &mut random);
        if keep_one_hit_for_each_start(&mut soup) {
            return soup;
        }
    }
}

fn random_soup(size: Size, random: &mut Random) -> Soup {
    let alphabet = random.alphabet();
    let (height, width) = (random.side(size), random.side(size));
    let grid = Grid::from_fn(height, width, |_| random.pick(&alphabet).clone());

    // Words are copied from paths in the grid, rather than placed in it, so they always fit.
    let mut words = Vec::new();
    for _ in 0..size.get() {
        let bent = random.chance(BENT_PERCENT);
        let word = read_off_word(&grid, bent, random);
        if !words.contains(&word) {
            words.push(word);
        }
    }
    Soup { words, grid }
}

/// Returns the letters along a random straight path in the grid. If `bent` is set, the path picks a
/// new random direction halfway.
fn read_off_word(grid: &Grid<Letter>, bent: bool, random: &mut Random) -> String {
    let longest = LONGEST_WORD.min(grid.height().max(grid.width()));
    let length = random.within(longest.min(3)..=longest);
    // Retry until a path stays inside the grid. This ends quickly, because a straight path fits
    // along the longer side, and a bent path may also go straight.
    loop {
        let mut cell =
            Some((random.within(0..=grid.height() - 1), random.within(0..=grid.width() - 1)));
        let mut direction = *random.pick(&DIRECTIONS);
        let mut word = Vec::new();
        while let Some(here) = cell {
            word.extend(grid.get(here));
            if word.len() == length {
                return word.into_iter().collect();
            }
            if bent && word.len() == length / 2 + 1 {
                direction = *random.pick(&DIRECTIONS);
            }
            cell = grid.step(here, direction);
        }
    }
}

/// Removes words from the list until at most one match starts in each cell, and returns whether any
/// match remains. One pass is enough, because removing a word never adds a match.
fn keep_one_hit_for_each_start(soup: &mut Soup) -> bool {
    let solver = Solver::new(soup, Folding::Case);
    let (mut found, mut dropped) = (HashSet::new(), HashSet::new());
    for start in soup.grid.cells() {
        let mut hits = solver.scan_cell(start);
        hits.retain(|(word, _)| !dropped.contains(word));
        let mut starting_here = hits.into_iter().map(|(word, _)| word);
        found.extend(starting_here.next());
        dropped.extend(starting_here);
    }
    soup.words.retain(|word| !dropped.contains(word));
    !found.is_subset(&dropped)
}
