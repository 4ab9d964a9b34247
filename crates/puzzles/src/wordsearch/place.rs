//! Chooses a position and direction on the board for every word of a word-search puzzle.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::search::{BacktrackingWordPlacer, UnplacedWord};
use super::slots::{WordSlot, WordSlotIter};
use super::strays::AccidentalWordDetector;
use super::{Error, PlacedWord, check_board_size, check_word};
use crate::grid::{DIRECTIONS, Direction};
use crate::letter::letters;
use crate::seeded::Random;

/// The maximum number of cells that each of the two passes of the placement search may examine.
/// Packing words is a hard problem: without a limit, a crowded board could take years.
pub const MAX_STEPS: usize = 20_000_000;

/// The step budget per board cell for the first pass, which places words at random. The budget is
/// small, because random placement either succeeds quickly or the board is too crowded for it.
const SCATTER_STEPS_PER_CELL: usize = 200;

/// The larger step budget per board cell for a random pass that also checks for accidental words.
const STRAY_CHECK_STEPS_PER_CELL: usize = 10 * SCATTER_STEPS_PER_CELL;

/// The rules for placing words in the grid. By default, words are horizontal or vertical and never
/// share a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// Whether a word may also run along a diagonal.
    pub diagonals: bool,
    /// Whether words may share a cell in which they have the same letter.
    pub overlap: bool,
}

impl Rules {
    /// Returns the directions that the search must try. Without overlap, a word fits backwards
    /// wherever it fits forwards, so half the directions suffice and words are reversed afterwards.
    fn directions(self) -> Vec<Direction> {
        let is_allowed = |&(down, right): &Direction| self.diagonals || down == 0 || right == 0;
        let is_needed = |&direction: &Direction| self.overlap || direction > (0, 0);
        DIRECTIONS.into_iter().filter(is_allowed).filter(is_needed).collect()
    }
}

/// Finds cells on the board for all the words, each forwards or backwards. Returns the words in
/// their original order, without duplicates.
///
/// The search backtracks, and places the longest word first. Its first pass tries random positions.
/// If that takes too long, a second pass packs the words from the top left.
///
/// ```
/// use gradekit_puzzles::seeded::Random;
/// use gradekit_puzzles::wordsearch::{Error, Rules, place_words};
///
/// let (words, random) = (["to", "at", "so"], &mut Random::new(7));
/// let apart = place_words(&words, 2, Rules::default(), random);
/// assert_eq!(apart, Err(Error::NoRoom(vec!["so".into()])));
/// assert!(place_words(&words, 2, Rules { overlap: true, ..Rules::default() }, random).is_ok());
/// ```
///
/// # Errors
///
/// Returns [`Error::NoRoom`] if no arrangement exists, and [`Error::GaveUp`] if [`MAX_STEPS`] were
/// not enough to tell. Also fails if the board size is out of range or a word is empty.
pub fn place_words(
    words: &[impl AsRef<str>],
    board_size: usize,
    rules: Rules,
    random: &mut Random,
) -> Result<Vec<PlacedWord>, Error> {
    check_board_size(board_size)?;
    let words = longest_first(words)?;
    check_lengths_fit(&words, board_size, rules)?;

    let directions = rules.directions();
    let slots =
        |word: &UnplacedWord| WordSlotIter::in_order(word.letters.len(), board_size, &directions);
    let search = |steps| BacktrackingWordPlacer::new(&words, board_size, rules.overlap, steps);
    let scatter_steps = MAX_STEPS.min(SCATTER_STEPS_PER_CELL * board_size * board_size);
    let found =
        search(scatter_steps).run(|word, _| slots(word).scattered(random)).or_else(|_| {
            search(MAX_STEPS).run(|word, previous| match previous {
                // Words of equal length are interchangeable, so try them in only one order.
                Some((slot, later)) if !rules.overlap && slot.length == word.letters.len() => {
                    later.clone()
                }
                _ => slots(word),
            })
        })?;

    let with_cells = |(word, slot): (&UnplacedWord, WordSlot)| {
        let mut cells: Vec<_> = slot.cells().collect();
        if !rules.overlap && random.chance(50) {
            cells.reverse();
        }
        (word.text.to_owned(), cells)
    };
    Ok(in_listed_order(&words, found).map(with_cells).collect())
}

/// Like [`place_words`], but letters of different words never spell a listed word by accident. If
/// overlap is allowed, crossing positions are preferred. The second pass, which packs the words
/// from the top left, runs only if `may_pack` is set.
pub(super) fn place_without_strays(
    words: &[String],
    board_size: usize,
    rules: Rules,
    may_pack: bool,
    random: &mut Random,
) -> Result<Vec<PlacedWord>, Error> {
    let stray_detector = AccidentalWordDetector::new(words);
    let words = longest_first(words)?;
    check_lengths_fit(&words, board_size, rules)?;

    // Try forwards and backwards, because a word's direction affects which accidental words form.
    let mut directions = Rules { overlap: true, ..rules }.directions();
    directions.sort_by_key(|&(down, right)| (down.abs(), right.abs()));
    let slots =
        |word: &UnplacedWord| WordSlotIter::in_order(word.letters.len(), board_size, &directions);
    let search = |steps| {
        BacktrackingWordPlacer::new(&words, board_size, rules.overlap, steps)
            .avoiding_strays(&stray_detector)
    };
    let scatter_steps = MAX_STEPS.min(STRAY_CHECK_STEPS_PER_CELL * board_size * board_size);
    let found = match search(scatter_steps).run(|word, _| slots(word).scattered(random)) {
        Err(Error::GaveUp(_)) if may_pack => search(MAX_STEPS).run(|word, _| slots(word)),
        found => found,
    };
    let placed = in_listed_order(&words, found?);
    Ok(placed.map(|(word, slot)| (word.text.to_owned(), slot.cells().collect())).collect())
}

fn in_listed_order<'a>(
    words: &'a [UnplacedWord<'a>],
    slots: Vec<WordSlot>,
) -> impl Iterator<Item = (&'a UnplacedWord<'a>, WordSlot)> {
    let mut placed: Vec<_> = words.iter().zip(slots).collect();
    placed.sort_by_key(|(word, _)| word.list_index);
    placed.into_iter()
}

fn longest_first(listed: &[impl AsRef<str>]) -> Result<Vec<UnplacedWord<'_>>, Error> {
    let (mut words, mut seen) = (Vec::new(), HashSet::new());
    for text in listed.iter().map(AsRef::as_ref).filter(|&text| seen.insert(text)) {
        check_word(text)?;
        words.push(UnplacedWord { text, letters: letters(text), list_index: words.len() });
    }
    words.sort_by_key(|word| Reverse(word.letters.len()));
    Ok(words)
}

/// Fails early if a word is longer than the board, or if words that may not overlap have more
/// letters than the board has cells.
fn check_lengths_fit(words: &[UnplacedWord], board_size: usize, rules: Rules) -> Result<(), Error> {
    let mut free_cells = board_size * board_size;
    let mut left_out = Vec::new();
    for word in words {
        if word.letters.len() > board_size.min(free_cells) {
            left_out.push(word.text.to_owned());
        } else if !rules.overlap {
            free_cells -= word.letters.len();
        }
    }
    if left_out.is_empty() { Ok(()) } else { Err(Error::NoRoom(left_out)) }
}
