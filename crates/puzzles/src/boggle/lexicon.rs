//! The source of valid words for a Boggle round: a user's dictionary or a built-in word list.

use std::borrow::Cow;
use std::fmt::Debug;

use super::board::Board;
use super::dictionary::Dictionary;
use super::word::fold;
use crate::word_lists::Language;

/// A source of the words that are valid in a Boggle [`Round`](super::Round).
pub trait Lexicon: Debug + Sync {
    /// Returns whether `word` is a valid word, ignoring case and accents.
    fn contains(&self, word: &str) -> bool;

    /// Returns a dictionary for solving `board`. It may omit words that are not on that board.
    fn for_board(&self, board: &Board) -> Cow<'_, Dictionary>;

    /// Returns whether `word` is offensive. Such a word is shown only to a player who entered it.
    fn is_offensive(&self, word: &str) -> bool;
}

impl Lexicon for Dictionary {
    fn contains(&self, word: &str) -> bool {
        self.contains(word)
    }

    fn for_board(&self, _: &Board) -> Cow<'_, Dictionary> {
        Cow::Borrowed(self)
    }

    /// Checks `word` against every built-in word list, because a dictionary's language is unknown.
    fn is_offensive(&self, word: &str) -> bool {
        Language::ALL.iter().any(|language| language.is_offensive(word))
    }
}

/// The last code point of Latin Extended-A. The built-in word lists have no letter above it.
const LAST_LETTER: char = '\u{17f}';

impl Lexicon for Language {
    fn contains(&self, word: &str) -> bool {
        self.has_word(word)
    }

    /// Builds a dictionary of only the words whose letters are all on `board`, because normalizing
    /// the whole word list would delay the start of the game.
    fn for_board(&self, board: &Board) -> Cow<'_, Dictionary> {
        let shown = board.spell(&Vec::from_iter(board.grid().cells()));
        let spellings = Vec::from_iter(('\0'..=LAST_LETTER).map(|c| {
            let folded = fold(&c.to_string()).into_owned();
            folded.chars().all(|c| shown.contains(c)).then_some(folded)
        }));
        let spelling = |c: char| spellings.get(c as usize)?.as_deref();
        let words = self.words_where(|word| word.chars().all(|c| spelling(c).is_some()));
        let folded = words.iter().map(|word| String::from_iter(word.chars().filter_map(spelling)));
        Cow::Owned(Vec::from_iter(folded).iter().map(String::as_str).collect())
    }

    fn is_offensive(&self, word: &str) -> bool {
        Language::is_offensive(*self, word)
    }
}
