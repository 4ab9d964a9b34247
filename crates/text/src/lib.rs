//! Small helpers for handling names, messages and program output.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Normalizes a name for comparison: trims it, lowercases it and converts it to Unicode NFC.
pub fn normalize_name(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

/// Returns the parent folder of `path`, or an empty path if `path` is only a file name.
pub fn parent(path: &Path) -> PathBuf {
    path.parent().unwrap_or("".as_ref()).to_owned()
}

pub struct DecodedText<'a> {
    /// The decoded text, without a byte-order mark. Invalid bytes are replaced by U+FFFD.
    pub text: Cow<'a, str>,
    pub is_malformed: bool,
}

/// Decodes a file's bytes as UTF-8, or as UTF-16 if they start with a UTF-16 byte-order mark.
pub fn decode(bytes: &[u8]) -> DecodedText<'_> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    DecodedText { text, is_malformed }
}

/// Splits a person's name into lowercase words without accents.
pub fn plain_words(name: &str) -> Vec<String> {
    let plain: String =
        normalize_name(name).nfd().filter(|letter| !is_combining_mark(*letter)).collect();
    let words = plain.split(|letter: char| !letter.is_alphabetic());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Returns whether two spellings could be the same person's name, ignoring accents, word order and
/// missing words.
pub fn could_be_one_name(a: &str, b: &str) -> bool {
    let (a, b) = (plain_words(a), plain_words(b));
    let is_in = |words: &[String], other: &[String]| {
        words.is_empty()
            || words
                .iter()
                .any(|word| other.contains(word) || word.len() > 2 && other.concat().contains(word))
    };
    a.concat() == b.concat() || is_in(&a, &b) || is_in(&b, &a)
}

/// Returns the known word that `typed` is most likely a typo of, if any is similar enough.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = normalize_name(typed);
    known
        .into_iter()
        .map(|word| (strsim::jaro_winkler(&typed, &normalize_name(word)), word))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

/// Returns a hint for a mistyped word: "did you mean `x`?" if a known word is similar, and
/// otherwise a list of the known words.
pub fn suggest(typed: &str, known: &[&str]) -> String {
    match closest(typed, known.iter().copied()) {
        Some(word) => format!("did you mean `{word}`?"),
        None => format!("use one of {}", list(known.iter().map(|word| format!("`{word}`")))),
    }
}

/// Formats items as "a, b and c". A long list shows its first 12 items and then "and N more".
pub fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > SHOWN + 1 {
        let more = items.len() - SHOWN;
        items.truncate(SHOWN);
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// Formats a number with a singular or plural noun, such as "1 case" or "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Orders names so that `case2` comes before `case10`.
///
/// Stored snapshots list their cases in this order, so it must never change. That is why no crate
/// does this: they put punctuation in other places.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let runs = name.as_bytes().chunk_by(|x, y| x.is_ascii_digit() && y.is_ascii_digit());
        runs.map(|run| match run[0] {
            b'0'..=b'9' => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (digits.len(), digits)
            }
            _ => (usize::MAX, run),
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Converts any bytes to text that is safe to print. Control characters, characters that reorder
/// text and invalid UTF-8 are shown as escapes. Newlines and tabs are kept.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in <[u8]>::utf8_chunks(bytes) {
        for letter in chunk.valid().chars() {
            let _ = match letter {
                '\n' | '\t' | ' '..='~' => text.write_char(letter),
                '\r' => text.write_str("\\r"),
                '\0'..='\x7f' => write!(text, "\\x{:02x}", u32::from(letter)),
                '\u{80}'..='\u{9f}'
                | '\u{2028}'..='\u{202e}'
                | '\u{2066}'..='\u{2069}'
                | '\u{feff}' => write!(text, "{}", letter.escape_unicode()),
                _ => text.write_char(letter),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Escapes text as [`printable`] does, and also escapes newlines and tabs so that it fits one line.
pub fn one_line(text: &str) -> String {
    printable(text.as_bytes()).replace('\n', "\\n").replace('\t', "\\t")
}

/// Returns the nearest byte offset at or before `at` that does not split a UTF-8 character.
pub fn boundary(bytes: &[u8], at: usize) -> usize {
    let continues = |place: &usize| bytes.get(*place).is_some_and(|byte| byte & 0xc0 == 0x80);
    let at = at.min(bytes.len());
    (at.saturating_sub(3)..=at).rev().find(|place| !continues(place)).unwrap_or(at)
}

/// Returns the first `limit` bytes as [`printable`] text, followed by `…` if bytes were cut off.
pub fn start_of(bytes: &[u8], limit: usize) -> String {
    let end = boundary(bytes, limit);
    printable(&bytes[..end]) + if end < bytes.len() { "…" } else { "" }
}

/// Returns the last `limit` bytes as [`printable`] text, preceded by `…` if bytes were cut off.
pub fn end_of(bytes: &[u8], limit: usize) -> String {
    let start = boundary(bytes, bytes.len().saturating_sub(limit));
    format!("{}{}", if start > 0 { "…" } else { "" }, printable(&bytes[start..]))
}

/// Converts every CRLF line ending in `bytes` to LF.
pub fn unix_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    if bytes.contains(&b'\r') { bytes.replace("\r\n", "\n") } else { bytes }
}

/// Strips a leading UTF-8 byte-order mark from `bytes`.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Encodes any name as a safe file name, so that `../x` becomes `%2E.%2Fx`. Different names give
/// different results.
pub fn file_name(name: &str) -> String {
    let mut safe = String::new();
    for (place, letter) in name.char_indices() {
        if letter.is_alphanumeric() || letter == '_' || (place > 0 && "-.@+".contains(letter)) {
            safe.push(letter);
        } else {
            for byte in letter.to_string().bytes() {
                let _ = write!(safe, "%{byte:02X}");
            }
        }
    }
    if safe.len() > 120 {
        let hash = blake3::hash(name.as_bytes()).to_hex();
        safe = format!("{}~{}", &safe[..boundary(safe.as_bytes(), 100)], &hash[..16]);
    }
    safe
}

/// Returns the relative path from `folder` to `path`. Both must be relative to the same base.
pub fn path_from(folder: &Path, path: &Path) -> PathBuf {
    let shared = folder.iter().zip(path).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".as_ref());
    up.chain(path.iter().skip(shared)).collect()
}

/// Quotes a word for a POSIX shell, if the word needs quoting.
pub fn shell_word(word: &str) -> String {
    let is_plain = !word.is_empty()
        && word.chars().all(|letter| letter.is_alphanumeric() || "_-+=./:,@%".contains(letter));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_names_sort_by_value() {
        let mut names = ["b", "a10", "a2", "10", "02", "1"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["1", "02", "10", "a2", "a10", "b"]);
    }

    #[test]
    fn control_bytes_are_spelt_out() {
        assert_eq!(printable(b"\xff\x00\x1b[2J\xc3\xb1\n"), "\\xff\\x00\\x1b[2Jñ\n");
    }

    #[test]
    fn cutting_keeps_characters_whole() {
        assert_eq!(start_of("añb".as_bytes(), 2), "a…");
        assert_eq!(end_of("añb".as_bytes(), 2), "…ñb");
    }

    #[test]
    fn file_names_cannot_leave_their_folder() {
        assert_eq!(file_name("../x"), "%2E.%2Fx");
        assert_eq!(file_name("muñoz.ana"), "muñoz.ana");
    }
}
