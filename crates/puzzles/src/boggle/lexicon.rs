//! Where a round gets its words: a dictionary, or a built-in list.

use std::borrow::Cow;
use std::fmt::Debug;

use super::board::Board;
use super::dictionary::Dictionary;
use super::word::fold;
use crate::word_lists::Language;

/// The words that count in a [`Round`](super::Round).
pub trait Lexicon: Debug + Sync {
    /// Whether `word`, once folded, is one of them.
    fn contains(&self, word: &str) -> bool;

    /// A dictionary of these words, which may leave out any that are not on `board`.
    fn for_board(&self, board: &Board) -> Cow<'_, Dictionary>;

    /// Whether `word` is not to be shown to a player who has not entered it.
    fn is_offensive(&self, word: &str) -> bool;
}

impl Lexicon for Dictionary {
    fn contains(&self, word: &str) -> bool {
        self.contains(word)
    }

    fn for_board(&self, _: &Board) -> Cow<'_, Dictionary> {
        Cow::Borrowed(self)
    }

    /// Its language is unknown, so every built-in list has a say.
    fn is_offensive(&self, word: &str) -> bool {
        Language::ALL.iter().any(|language| language.is_offensive(word))
    }
}

/// The built-in lists have no letter beyond Latin Extended-A.
const LAST_LETTER: char = '\u{17f}';

impl Lexicon for Language {
    fn contains(&self, word: &str) -> bool {
        self.has_word(word)
    }

    /// Folding a whole list would delay the start, so only words of the board's letters are kept.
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
