//! From a wish to a puzzle: the words are drawn, a size is chosen, and the grid is filled.

use std::collections::HashSet;

use super::filler::fill;
use super::{Answer, MAX_SIZE, MAX_WORDS, Puzzle, RecipeError, Word};
use crate::input::Reader;
use crate::letter::{Folding, Letter, letters};
use crate::seeded::Random;
use crate::wordsearch::place::place_without_strays;
use crate::wordsearch::{Error, PlacedWord, Rules, place_words};

/// A smaller grid is solved at a glance.
const SMALLEST_CHOSEN_SIZE: usize = 6;

/// How many sizes are tried, each a fifth larger than the last, for a grid with no strays.
const SIZES_TRIED: usize = 6;

/// What a puzzle is to be made of.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The words that must be in it. Those that the grid would spell alike count once.
    pub words: Vec<Word>,
    /// How many more to draw from `dictionary`.
    pub draws: usize,
    /// One word a line. Entries of one letter, or that could not be hidden, are passed over.
    pub dictionary: String,
    /// What errors call the dictionary, such as its file.
    pub dictionary_name: Option<String>,
    /// The number of rows and of columns, or `None` for one that suits the words.
    pub size: Option<usize>,
    /// How the words may lie.
    pub rules: Rules,
}

impl Recipe {
    /// Hides every word. The grid is in capitals if all the words are, and else in lower case.
    ///
    /// # Errors
    ///
    /// When a limit is passed, the dictionary has too few words, or some words find no room.
    pub fn make(&self, random: &mut Random) -> Result<Puzzle, RecipeError> {
        if let Some(size) = self.size.filter(|size| !(1..=MAX_SIZE).contains(size)) {
            let next_step = format!("give a size from 1 to {MAX_SIZE}");
            return Err(RecipeError::new(Error::BoardSize(size).to_string(), next_step));
        }
        let words = self.choose_words(random)?;
        let longest = words.iter().max_by_key(|word| word.length);
        if let Some(word) = longest.filter(|word| self.size.is_some_and(|size| word.length > size))
        {
            let next_step = format!("give a size of at least {}", word.length);
            return Err(RecipeError::of_word(
                &word.to_string(),
                "is longer than the grid",
                &next_step,
            ));
        }
        let (size, placed) =
            self.place(&words, random).map_err(|error| as_listed(error, &words))?;
        let mut grid = fill(size, &placed, random)?;
        let any_has = |case| words.iter().any(|word| word.has_case(case));
        if any_has(char::is_uppercase) && !any_has(char::is_lowercase) {
            grid = grid.map(capital);
        }
        let answers = words.into_iter().zip(placed);
        let answers = answers.map(|(word, (_, cells))| Answer { word, cells }).collect();
        Ok(Puzzle { grid, answers })
    }

    fn choose_words(&self, random: &mut Random) -> Result<Vec<Word>, RecipeError> {
        let mut seen = HashSet::new();
        let mut is_new = |word: &Word| seen.insert(word.spelling.clone());
        let mut words: Vec<_> = self.words.iter().filter(|word| is_new(word)).cloned().collect();
        let wanted = words.len().saturating_add(self.draws);
        if !(1..=MAX_WORDS).contains(&wanted) {
            let cause = format!("a puzzle cannot have {wanted} words");
            return Err(RecipeError::new(cause, format!("give it 1 to {MAX_WORDS}")));
        }
        let lengths = 2..=self.size.unwrap_or(MAX_SIZE);
        let entries = Reader::new(&self.dictionary).map(|line| line.text).collect();
        let usable = random.shuffled(entries).filter_map(|entry| Word::new(entry).ok());
        let usable = usable.filter(|word| lengths.contains(&word.length) && is_new(word));
        let mut drawn: Vec<_> = usable.take(self.draws).collect();
        if drawn.len() < self.draws {
            let name = self.dictionary_name.as_deref().unwrap_or("the word list");
            return Err(RecipeError::new(
                format!("{name} has too few words that fit: {} of {}", drawn.len(), self.draws),
                "draw fewer, or use a longer list or a larger size",
            ));
        }
        drawn.sort_by_cached_key(|word| Folding::CaseAndAccents.word(&letters(&word.spelling)));
        words.extend(drawn);
        Ok(words)
    }

    fn place(
        &self,
        words: &[Word],
        random: &mut Random,
    ) -> Result<(usize, Vec<PlacedWord>), Error> {
        let spellings: Vec<_> = words.iter().map(|word| word.spelling.clone()).collect();
        let mut size = self.size.unwrap_or_else(|| roomy_size(words));
        if self.size.is_none() {
            for _ in 0..SIZES_TRIED {
                match place_without_strays(&spellings, size, self.rules, false, random) {
                    Ok(placed) => return Ok((size, placed)),
                    Err(_) => size = MAX_SIZE.min(size + size / 5),
                }
            }
        }
        // The plain search is the quicker to refuse, and a stray is better than no puzzle.
        let plain = place_words(&spellings, size, self.rules, random)?;
        let clean = place_without_strays(&spellings, size, self.rules, true, random);
        Ok((size, clean.unwrap_or(plain)))
    }
}

/// A size at which the words cover about half of the cells.
fn roomy_size(words: &[Word]) -> usize {
    let lengths = || words.iter().map(|word| word.length);
    let half_covered = (2 * lengths().sum::<usize>()).isqrt() + 1;
    lengths().fold(half_covered, usize::max).clamp(SMALLEST_CHOSEN_SIZE, MAX_SIZE)
}

/// The search knows words by their spelling in the grid, and a person as they were listed.
fn as_listed(mut error: Error, words: &[Word]) -> Error {
    if let Error::NoRoom(left_out) | Error::GaveUp(left_out) = &mut error {
        for name in left_out {
            if let Some(word) = words.iter().find(|word| word.spelling == *name) {
                *name = word.to_string();
            }
        }
    }
    error
}

/// A letter with no capital of its own, such as `ß`, stays as it is.
fn capital(letter: &Letter) -> Letter {
    match letters(&letter.to_string().to_uppercase()).as_slice() {
        [capital] if Folding::Case.letter(capital) == *letter => capital.clone(),
        _ => letter.clone(),
    }
}
