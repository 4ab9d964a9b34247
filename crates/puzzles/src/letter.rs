//! What counts as one letter, and which letters count as the same.

use std::fmt::{self, Write};

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// What a reader sees as one letter: a grapheme cluster, in Unicode normal form C.
///
/// Letters are ordered by their code points, so `z` comes before `ñ`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter {
    first: char,
    /// The rest of the cluster. Most letters have none, and so need no allocation.
    rest: Option<Box<str>>,
}

impl Letter {
    fn from_cluster(cluster: &str) -> Option<Self> {
        let mut chars = cluster.chars();
        let first = chars.next()?;
        let rest = Some(chars.as_str()).filter(|rest| !rest.is_empty());
        Some(Self { first, rest: rest.map(Box::from) })
    }

    pub(super) fn from_ascii(byte: u8) -> Self {
        Self { first: byte.into(), rest: None }
    }

    /// The letter's byte, if it is one character of ASCII.
    #[inline]
    pub(super) fn as_ascii(&self) -> Option<u8> {
        (self.first.is_ascii() && self.rest.is_none()).then_some(self.first as u8)
    }

    /// The letter's code points.
    pub fn chars(&self) -> impl Iterator<Item = char> {
        std::iter::once(self.first).chain(self.rest.as_deref().unwrap_or_default().chars())
    }
}

impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().try_for_each(|c| f.write_char(c))
    }
}

/// Joins letters into a word.
impl<'a> FromIterator<&'a Letter> for String {
    fn from_iter<I: IntoIterator<Item = &'a Letter>>(letters: I) -> Self {
        letters.into_iter().flat_map(Letter::chars).collect()
    }
}

/// Splits a text into its letters.
///
/// ```
/// use gradekit_puzzles::letter::letters;
///
/// assert_eq!(letters("año").len(), 3);
/// assert_eq!(letters("e\u{301}"), letters("é"));
/// ```
pub fn letters(text: &str) -> Vec<Letter> {
    // No Unicode tables are needed: in ASCII, only CR and LF join into one cluster.
    if text.is_ascii() && !text.contains('\r') {
        return text.bytes().map(Letter::from_ascii).collect();
    }
    let composed: String = text.nfc().collect();
    composed.graphemes(true).filter_map(Letter::from_cluster).collect()
}

/// Splits a text into its UTF-8 characters, each a slice of one to four bytes.
///
/// ```
/// use gradekit_puzzles::letter::utf8_characters;
///
/// let sizes: Vec<_> = utf8_characters("añ€🌎").map(|c| (c, c.len())).collect();
/// assert_eq!(sizes, [("a", 1), ("ñ", 2), ("€", 3), ("🌎", 4)]);
/// ```
pub fn utf8_characters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        // A lead byte starts with 0, 110, 1110 or 11110: its ones count the character's bytes.
        let length = text.bytes().next()?.leading_ones().max(1);
        let (character, rest) = text.split_at_checked(length as usize)?;
        text = rest;
        Some(character)
    })
}

/// The differences between letters that a search overlooks.
///
/// ```
/// use gradekit_puzzles::letter::{Folding, letters};
///
/// let fold = |folding: Folding| folding.word(&letters("Ñandú"));
/// assert_eq!(fold(Folding::Case), "ñandú");
/// assert_eq!(fold(Folding::CaseAndAccents), "ñandu");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Folding {
    /// `A` is `a`.
    #[default]
    Case,
    /// `Á` is `a` and `ç` is `c`. `ñ` and `й` stay, as letters of their own alphabets.
    CaseAndAccents,
}

impl Folding {
    /// The form that `letter` shares with all those that count as the same.
    pub fn letter(self, letter: &Letter) -> Letter {
        if let Some(byte) = letter.as_ascii() {
            return Letter::from_ascii(byte.to_ascii_lowercase());
        }
        // Greek has two small sigmas for one capital.
        let one_sigma = |c| if c == 'ς' { 'σ' } else { c };
        let lower = letter.chars().flat_map(char::to_lowercase).map(one_sigma);
        let mut folded: String = lower.nfc().collect();
        if self == Self::CaseAndAccents && !matches!(folded.as_str(), "ñ" | "й") {
            folded = folded.nfd().filter(|&c| !is_accent(c)).nfc().collect();
        }
        Letter::from_cluster(&folded).unwrap_or_else(|| letter.clone())
    }

    /// Folds each letter, and joins them.
    pub fn word(self, word: &[Letter]) -> String {
        let folded: Vec<_> = word.iter().map(|letter| self.letter(letter)).collect();
        folded.iter().collect()
    }
}

/// Only this block: other combining marks, such as Hindi vowels, are part of the spelling.
fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}
