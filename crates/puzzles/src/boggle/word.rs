//! Normalizes the spelling of Boggle words, and scores words by their length.

use std::borrow::Cow;

use unicode_normalization::char::is_combining_mark;

use crate::letter::{Folding, letters};

/// The minimum number of letters that a word needs to score.
pub const SHORTEST_WORD: usize = 3;

/// Returns the Boggle points for a word of `length` letters.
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

/// Normalizes text to the letters on Boggle dice: lower case, with no accents, cedillas or
/// ligatures. `ñ` is kept.
///
/// ```
/// use gradekit_puzzles::boggle::fold;
///
/// assert_eq!(["Leçon", "CŒUR", "Ñandú"].map(fold), ["lecon", "coeur", "ñandu"]);
/// ```
pub fn fold(text: &str) -> Cow<'_, str> {
    // Fast path: most words are ASCII, and need no Unicode tables. Lower-case ones need no copy.
    if text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return text.into();
    }
    if text.is_ascii() {
        return text.to_ascii_lowercase().into();
    }
    Folding::CaseAndAccents.word(&letters(text)).replace('œ', "oe").replace('æ', "ae").into()
}

/// Returns whether `c` is a letter or a combining mark, and not a hyphen, digit, space or the like.
pub(super) fn is_part_of_a_letter(c: char) -> bool {
    c.is_alphabetic() || is_combining_mark(c)
}
