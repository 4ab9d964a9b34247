//! Generates a word search from its settings: picks the words, chooses a size and fills the grid.

use std::collections::HashSet;

use super::filler::fill;
use super::{Answer, MAX_SIZE, MAX_WORDS, Puzzle, RecipeError, Word};
use crate::input::LineReader;
use crate::letter::{Folding, Letter, letters};
use crate::seeded::Random;
use crate::wordsearch::place::place_without_strays;
use crate::wordsearch::{Error, PlacedWord, Rules, place_words};

/// The minimum grid size when the size is chosen automatically. A smaller grid is too easy.
const SMALLEST_CHOSEN_SIZE: usize = 6;

/// The number of grid sizes to try, each 20% larger than the last, when looking for a layout in
/// which no listed word also appears by accident.
const SIZES_TRIED: usize = 6;

/// The settings for generating a word-search puzzle: its words, grid size and placement rules.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The words that the puzzle must contain. Words spelt the same way in the grid count once.
    pub words: Vec<Word>,
    /// The number of extra words to pick at random from `dictionary`.
    pub draws: usize,
    /// The text to pick random words from, with one word per line. Entries that have one letter,
    /// are invalid or are too long for the grid are skipped.
    pub dictionary: String,
    /// The dictionary's name in error messages, such as its file name.
    pub dictionary_name: Option<String>,
    /// The number of rows and columns of the square grid, or `None` to choose it from the words.
    pub size: Option<usize>,
    /// Whether words may run diagonally, and whether they may overlap.
    pub rules: Rules,
}

impl Recipe {
    /// Generates a puzzle that hides every word. The grid is in upper case if all the words are,
    /// and in lower case otherwise.
    ///
    /// # Errors
    ///
    /// Fails if a limit is exceeded, the dictionary has too few words, or some words do not fit.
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
            self.place(&words, random).map_err(|error| with_listed_spellings(error, &words))?;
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
        let entries = LineReader::new(&self.dictionary).map(|line| line.text).collect();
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
        // Run the plain search first, because it fails faster when the words cannot fit. Its layout
        // is also the fallback, since an accidental extra word is better than no puzzle.
        let plain = place_words(&spellings, size, self.rules, random)?;
        let clean = place_without_strays(&spellings, size, self.rules, true, random);
        Ok((size, clean.unwrap_or(plain)))
    }
}

/// Returns a grid size at which the words cover about half of the cells.
fn roomy_size(words: &[Word]) -> usize {
    let lengths = || words.iter().map(|word| word.length);
    let half_covered = (2 * lengths().sum::<usize>()).isqrt() + 1;
    lengths().fold(half_covered, usize::max).clamp(SMALLEST_CHOSEN_SIZE, MAX_SIZE)
}

/// Rewrites the words named in a placement error from their grid spelling to the user's spelling.
fn with_listed_spellings(mut error: Error, words: &[Word]) -> Error {
    if let Error::NoRoom(left_out) | Error::GaveUp(left_out) = &mut error {
        for name in left_out {
            if let Some(word) = words.iter().find(|word| word.spelling == *name) {
                *name = word.to_string();
            }
        }
    }
    error
}

/// Converts a letter to upper case. A letter with no capital of its own, such as `ß`, is unchanged.
fn capital(letter: &Letter) -> Letter {
    match letters(&letter.to_string().to_uppercase()).as_slice() {
        [capital] if Folding::Case.letter(capital) == *letter => capital.clone(),
        _ => letter.clone(),
    }
}
