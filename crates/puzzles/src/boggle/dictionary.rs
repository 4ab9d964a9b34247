//! The words that count.

use std::str::FromStr;

use super::word::{fold, is_part_of_a_letter};
use crate::input::{LineError, Reader};
use crate::packed_trie::{EMPTY_PREFIX, Keys, Label, PackedTrie};

/// A set of [folded](fold) words. Entries with anything but letters, such as a hyphen, are dropped.
///
/// [`str::parse`] reads a list of one entry a line.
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

/// Counts from `a`, so that the letters of the dice have the trie's quick labels.
#[inline]
pub(super) fn label(c: char) -> Label {
    Label::from(c).wrapping_sub('a'.into())
}

impl Dictionary {
    /// The number of different words.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether `word`, once folded, is one of the words.
    pub fn contains(&self, word: &str) -> bool {
        let prefix = self.trie.follow(EMPTY_PREFIX, fold(word).chars().map(label));
        prefix.is_some_and(|prefix| self.trie.node(prefix).is_key())
    }
}

impl<'a> FromIterator<&'a str> for Dictionary {
    fn from_iter<I: IntoIterator<Item = &'a str>>(entries: I) -> Self {
        let words = entries.into_iter().map(fold);
        let mut keys = Keys::default();
        for word in words.filter(|word| !word.is_empty() && word.chars().all(is_part_of_a_letter)) {
            keys.push(word.chars().map(label));
        }
        let trie = PackedTrie::new(&keys, |_, _| {});
        Self { len: trie.key_count(), trie }
    }
}

/// A list with no word at all is refused: it is the wrong file, or has more than words on a line.
impl FromStr for Dictionary {
    type Err = LineError;

    fn from_str(text: &str) -> Result<Self, LineError> {
        const NEXT_STEP: &str = "give a list with one word on each line, and nothing else";
        let mut reader = Reader::new(text);
        let first = reader.line("the first word", NEXT_STEP)?;
        let lines = std::iter::successors(Some(first), |_| reader.next());
        let dictionary: Self = lines.map(|line| line.text).collect();
        if dictionary.is_empty() {
            return Err(first.unexpected("a word of letters alone", NEXT_STEP));
        }
        Ok(dictionary)
    }
}
