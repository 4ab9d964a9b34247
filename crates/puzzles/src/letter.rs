//! Splits Unicode text into letters, and normalizes their case and accents for comparison.

use std::fmt::{self, Write};

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// One letter as a reader sees it: a Unicode grapheme cluster, in normal form C (NFC).
///
/// Letters are ordered by their code points, so `z` comes before `ñ`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter {
    first: char,
    /// The letter's code points after the first. Most letters have none, and need no allocation.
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

    /// Returns the letter as a byte, or `None` if it is not a single ASCII character.
    #[inline]
    pub(super) fn as_ascii(&self) -> Option<u8> {
        (self.first.is_ascii() && self.rest.is_none()).then_some(self.first as u8)
    }

    /// Iterates over the letter's Unicode code points.
    pub fn chars(&self) -> impl Iterator<Item = char> {
        std::iter::once(self.first).chain(self.rest.as_deref().unwrap_or_default().chars())
    }
}

impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().try_for_each(|c| f.write_char(c))
    }
}

/// Concatenates letters into a string.
impl<'a> FromIterator<&'a Letter> for String {
    fn from_iter<I: IntoIterator<Item = &'a Letter>>(letters: I) -> Self {
        letters.into_iter().flat_map(Letter::chars).collect()
    }
}

/// Splits text into letters (grapheme clusters), after normalizing it to NFC.
///
/// ```
/// use gradekit_puzzles::letter::letters;
///
/// assert_eq!(letters("año").len(), 3);
/// assert_eq!(letters("e\u{301}"), letters("é"));
/// ```
pub fn letters(text: &str) -> Vec<Letter> {
    // Fast path: in ASCII text, every byte is its own grapheme cluster, except for CR LF.
    if text.is_ascii() && !text.contains('\r') {
        return text.bytes().map(Letter::from_ascii).collect();
    }
    let composed: String = text.nfc().collect();
    composed.graphemes(true).filter_map(Letter::from_cluster).collect()
}

/// Splits text into its UTF-8 characters, each a slice of one to four bytes.
///
/// ```
/// use gradekit_puzzles::letter::utf8_characters;
///
/// let sizes: Vec<_> = utf8_characters("añ€🌎").map(|c| (c, c.len())).collect();
/// assert_eq!(sizes, [("a", 1), ("ñ", 2), ("€", 3), ("🌎", 4)]);
/// ```
pub fn utf8_characters(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        // A UTF-8 lead byte starts with 0, 110, 1110 or 11110, for a length of 1, 2, 3 or 4 bytes.
        let length = text.bytes().next()?.leading_ones().max(1);
        let (character, rest) = text.split_at_checked(length as usize)?;
        text = rest;
        Some(character)
    })
}

/// Selects which differences between letters a search ignores: case alone, or case and accents.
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
    /// Ignores case, so `A` matches `a`.
    #[default]
    Case,
    /// Ignores case and accents, so `Á` matches `a` and `ç` matches `c`. `ñ` and `й` stay distinct,
    /// because they are separate letters in their alphabets.
    CaseAndAccents,
}

impl Folding {
    /// Returns the normalized form of `letter`. Letters that match have the same normalized form.
    pub fn letter(self, letter: &Letter) -> Letter {
        if let Some(byte) = letter.as_ascii() {
            return Letter::from_ascii(byte.to_ascii_lowercase());
        }
        // Greek has two lower-case sigmas, `ς` and `σ`, for one capital. Treat them as one letter.
        let one_sigma = |c| if c == 'ς' { 'σ' } else { c };
        let lower = letter.chars().flat_map(char::to_lowercase).map(one_sigma);
        let mut folded: String = lower.nfc().collect();
        if self == Self::CaseAndAccents && !matches!(folded.as_str(), "ñ" | "й") {
            folded = folded.nfd().filter(|&c| !is_accent(c)).nfc().collect();
        }
        Letter::from_cluster(&folded).unwrap_or_else(|| letter.clone())
    }

    /// Normalizes each letter of `word`, and joins the results into a string.
    pub fn word(self, word: &[Letter]) -> String {
        let folded: Vec<_> = word.iter().map(|letter| self.letter(letter)).collect();
        folded.iter().collect()
    }
}

/// Returns whether `c` is in Unicode's Combining Diacritical Marks block. Other combining marks,
/// such as Hindi vowels, are part of a word's spelling and do not count as accents.
fn is_accent(c: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&c)
}
