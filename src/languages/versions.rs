//! Guesses from a file's name whether it is an earlier or a later version of a student's work, as
//! in `sort_old.py` and `sort_final.py`.

use std::path::Path;

use crate::text::normalize_name;

const LATER_WORDS: &str = "\
    final new fixed corrected latest last updated v version definitivo definitiva nuevo \
    corregido nouveau corrigé";
const EARLIER_WORDS: &str =
    "old backup bak copy orig original draft viejo antiguo copia ancien copie";

/// Whether a file's name suggests an earlier version (`sort_old.py`) or a later one
/// (`sort_final.py`).
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DraftOrFinalFileName {
    Earlier,
    Unknown,
    Later,
}

/// Splits a name into lower-case words. For example, `WordSearch_v2` gives `word`, `search`, `v`
/// and `2`.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in unicode_normalization::UnicodeNormalization::nfc(name) {
        if last.is_lowercase() && letter.is_uppercase() || last.is_numeric() != letter.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(normalize_name).collect()
}

pub fn version_hint(path: &Path) -> DraftOrFinalFileName {
    let words = words_of(&path.with_extension("").to_string_lossy());
    let has = |list: &str| list.split_whitespace().any(|known| words.iter().any(|it| it == known));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_first = stem.ends_with("v1") || stem.ends_with("v0");
    let is_numbered = stem.trim_end_matches(')').ends_with(|last: char| last.is_ascii_digit());
    if has(EARLIER_WORDS) || is_first {
        DraftOrFinalFileName::Earlier
    } else if has(LATER_WORDS) || is_numbered {
        DraftOrFinalFileName::Later
    } else {
        DraftOrFinalFileName::Unknown
    }
}
