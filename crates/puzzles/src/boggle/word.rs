//! How a word is spelt, and what it is worth.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;

use crate::letter::{Folding, letters};

/// The fewest letters in a word that scores.
pub const SHORTEST_WORD: usize = 3;

/// What a word of `length` letters is worth.
///
/// ```
/// use gradekit_puzzles::boggle::points;
///
/// assert_eq!([2, 3, 4, 5, 6, 7, 8, 16].map(points), [0, 1, 1, 2, 3, 5, 11, 11]);
/// ```
pub fn points(length: usize) -> usize {
    match length {
        ..SHORTEST_WORD => 0,
        SHORTEST_WORD..=4 => 1,
        5 => 2,
        6 => 3,
        7 => 5,
        8.. => 11,
    }
}

/// Spells a text as dice do: in lower case, with no accents, cedillas or ligatures. `ñ` stays.
///
/// ```
/// use gradekit_puzzles::boggle::fold;
///
/// assert_eq!(["Leçon", "CŒUR", "Ñandú"].map(fold), ["lecon", "coeur", "ñandu"]);
/// ```
pub fn fold(text: &str) -> Cow<'_, str> {
    // Most of a word list needs no Unicode tables, and no copy.
    if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return text.into();
    }
    if text.is_ascii() {
        return text.to_ascii_lowercase().into();
    }
    Folding::CaseAndAccents.word(&letters(text)).replace('œ', "oe").replace('æ', "ae").into()
}

/// Whether a die could show `c`, as it cannot show a hyphen, an apostrophe, a digit or a space.
pub(super) fn is_part_of_a_letter(c: char) -> bool {
    c.is_alphabetic() || is_combining_mark(c)
}
