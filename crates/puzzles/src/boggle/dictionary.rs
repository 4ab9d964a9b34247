//! The dictionary of words that are valid in a Boggle game.

use std::str::FromStr;

use super::word::{fold, is_part_of_a_letter};
use crate::input::{LineError, LineReader};
use crate::packed_trie::{EMPTY_PREFIX, EdgeLabel, PackedTrie, TrieKeysToInsert};

/// The set of valid Boggle words, each normalized with [`fold`]. An entry that contains anything
/// but letters, such as a hyphen, is dropped.
///
/// [`str::parse`] reads a word list with one entry per line.
///
/// ```
/// use gradekit_puzzles::boggle::Dictionary;
///
/// let dictionary: Dictionary = "été\nete\narc-en-ciel\naño\n".parse()?;
/// assert_eq!(dictionary.len(), 2);
/// assert!(dictionary.contains("ÉTÉ") && dictionary.contains("año"));
/// assert!(!dictionary.contains("ano") && !dictionary.contains("arc-en-ciel"));
/// # Ok::<(), gradekit_puzzles::input::LineError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dictionary {
    pub(super) trie: PackedTrie,
    len: usize,
}

/// Converts a character to a trie edge label. Labels count from `a` = 0, so that `a` to `z` get the
/// small labels that the trie looks up fastest.
#[inline]
pub(super) fn label(c: char) -> EdgeLabel {
    EdgeLabel::from(c).wrapping_sub('a'.into())
}

impl Dictionary {
    /// Returns the number of distinct words in the dictionary.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Returns whether the dictionary has no words.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns whether the dictionary contains `word`, ignoring case and accents.
    pub fn contains(&self, word: &str) -> bool {
        let prefix = self.trie.follow(EMPTY_PREFIX, fold(word).chars().map(label));
        prefix.is_some_and(|prefix| self.trie.node(prefix).is_key())
    }
}

impl<'a> FromIterator<&'a str> for Dictionary {
    fn from_iter<I: IntoIterator<Item = &'a str>>(entries: I) -> Self {
        let words = entries.into_iter().map(fold);
        let mut keys = TrieKeysToInsert::default();
        for word in words.filter(|word| !word.is_empty() && word.chars().all(is_part_of_a_letter)) {
            keys.push(word.chars().map(label));
        }
        let trie = PackedTrie::new(&keys, |_, _| {});
        Self { len: trie.key_count(), trie }
    }
}

/// Parses a word list with one word per line. A list with no valid word is an error, because it is
/// probably the wrong file or has extra text on each line.
impl FromStr for Dictionary {
    type Err = LineError;

    fn from_str(text: &str) -> Result<Self, LineError> {
        const NEXT_STEP: &str = "give a list with one word on each line, and nothing else";
        let mut reader = LineReader::new(text);
        let first = reader.line("the first word", NEXT_STEP)?;
        let lines = std::iter::successors(Some(first), |_| reader.next());
        let dictionary: Self = lines.map(|line| line.text).collect();
        if dictionary.is_empty() {
            return Err(first.unexpected("a word of letters alone", NEXT_STEP));
        }
        Ok(dictionary)
    }
}
