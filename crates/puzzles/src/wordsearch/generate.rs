//! Generates random function calls as test inputs for the word-search exercise.

use super::{Call, PlacedWord, Script, get_indexes, get_params, get_word_positions};
use crate::grid::Cell;
use crate::seeded::{Random, Size};

/// The largest board size that the exercise's statement allows.
const LARGEST_BOARD: usize = 20;
const MOST_WORDS: usize = 5;

/// Generates a script of `size` function calls. Boards have at most `size` rows, and never over 20.
///
/// Only the four deterministic functions are called, so the input has exactly one correct output.
/// The same seed and size give the same input on every platform and in every release.
///
/// ```
/// use gradekit_puzzles::{seeded::Size, wordsearch::generate};
///
/// assert_eq!(generate(7, Size::new(12)?).calls.len(), 12);
/// # Ok::<(), gradekit_puzzles::seeded::BadSize>(())
/// ```
pub fn generate(seed: u32, size: Size) -> Script {
    let mut random = Random::new(seed);
    let calls = (1..=size.get()).map(|line| {
        let board_size = random.within(1..=size.get().min(LARGEST_BOARD));
        (line, random_call(board_size, &mut random))
    });
    Script { calls: calls.collect() }
}

fn random_call(board_size: usize, random: &mut Random) -> Call {
    let RandomWordPlacement { word, start: (row, column), horizontal, reverse } =
        random_placement(board_size, random);
    match random.within(1..=4) {
        1 => Call::GetIndexes(word, board_size, horizontal, reverse),
        2 => Call::GetWordPositions(row, column, horizontal, reverse, word),
        3 => {
            let mut words = random_words(board_size, random).into_iter().map(|(_, cells)| cells);
            let cells = words.next().unwrap_or_default();
            Call::IsValidPosition(cells, distinct(words.flatten().collect()))
        }
        _ => {
            let words = random_words(board_size, random);
            let mut selected = Vec::new();
            for (_, cells) in &words {
                let percent = *random.pick(&[0, 70, 100, 100]);
                selected.extend(cells.iter().filter(|_| random.chance(percent)));
            }
            Call::DetectWords(words, distinct(selected))
        }
    }
}

/// A random word, with a start cell and an orientation in which it fits on the board.
struct RandomWordPlacement {
    word: String,
    start: Cell,
    horizontal: bool,
    reverse: bool,
}

fn random_placement(board_size: usize, random: &mut Random) -> RandomWordPlacement {
    let alphabet = random.alphabet();
    let word: String = (0..random.within(1..=board_size)).map(|_| random.pick(&alphabet)).collect();
    let (horizontal, reverse) = get_params(random);
    let (rows, columns) = get_indexes(&word, board_size, horizontal, reverse);
    let [row, column] = [rows, columns].map(|range| random.within(range.start..=range.end - 1));
    RandomWordPlacement { word, start: (row, column), horizontal, reverse }
}

/// Returns a few distinct random words with their cells. The words may overlap on the board.
fn random_words(board_size: usize, random: &mut Random) -> Vec<PlacedWord> {
    let mut words: Vec<PlacedWord> = Vec::new();
    for _ in 0..random.within(1..=board_size.min(MOST_WORDS)) {
        let RandomWordPlacement { word, start: (row, column), horizontal, reverse } =
            random_placement(board_size, random);
        if words.iter().all(|(other, _)| *other != word) {
            let cells = get_word_positions(row, column, horizontal, reverse, &word);
            words.extend(cells.map(|cells| (word, cells)));
        }
    }
    words
}

fn distinct(mut cells: Vec<Cell>) -> Vec<Cell> {
    cells.sort_unstable();
    cells.dedup();
    cells
}
