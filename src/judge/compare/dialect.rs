//! Translates JavaScript and POSIX regular expressions, which other graders use, into the syntax of
//! the `regex` crate.
//!
//! A backtracking engine could run JavaScript patterns unchanged. But these patterns run on
//! students' output with no time limit, so they need an engine that always takes linear time.

use std::iter::Peekable;
use std::str::Chars;

use regex::bytes::{Regex, RegexBuilder};

#[derive(Clone, Copy, PartialEq)]
pub enum RegexDialect {
    JavaScript,
    /// POSIX extended regular expressions as glibc implements them. They match bytes, not Unicode
    /// characters.
    Posix {
        ignores_case: bool,
        is_multiline: bool,
    },
}

pub fn compile(pattern: &str, dialect: RegexDialect) -> Result<Regex, String> {
    let (mut chars, mut translated) = (pattern.chars().peekable(), String::new());
    while let Some(character) = chars.next() {
        match character {
            '\\' => translated += &translate_escape(chars.next().unwrap_or('\\'), dialect, false),
            '[' => translated += &translate_class(&mut chars, dialect),
            '{' if !is_count(chars.clone(), dialect) => translated += "\\{",
            '{' if chars.peek() == Some(&',') => translated += "{0",
            _ => translated.push(character),
        }
    }
    let mut builder = RegexBuilder::new(&translated);
    if let RegexDialect::Posix { ignores_case, is_multiline } = dialect {
        builder.unicode(false).case_insensitive(ignores_case);
        builder.multi_line(is_multiline).dot_matches_new_line(!is_multiline);
    }
    builder.build().map_err(|cause| {
        let cause = cause.to_string();
        format!(
            "the pattern cannot be used: {}",
            cause.lines().last().unwrap_or_default().trim_start_matches("error: ")
        )
    })
}

/// Returns whether a `{` in a pattern starts a repetition count such as `{2,3}`, rather than being
/// a literal brace. `rest` is the pattern after the brace.
fn is_count(rest: Peekable<Chars>, dialect: RegexDialect) -> bool {
    let rest: String = rest.take(24).collect();
    rest.split_once('}').is_some_and(|(count, _)| {
        (count.starts_with(|first: char| first.is_ascii_digit())
            || dialect != RegexDialect::JavaScript)
            && count.chars().all(|character| character.is_ascii_digit() || character == ',')
    })
}

fn translate_escape(character: char, dialect: RegexDialect, is_in_class: bool) -> String {
    match (character, dialect) {
        ('d', RegexDialect::JavaScript) => "[0-9]".into(),
        ('D', RegexDialect::JavaScript) => "[^0-9]".into(),
        ('w', _) => "[0-9A-Za-z_]".into(),
        ('W', _) => "[^0-9A-Za-z_]".into(),
        ('b' | 'B', _) if !is_in_class => format!("(?-u:\\{character})"),
        // Back-references such as `\1` are left unchanged, so that the `regex` crate rejects them
        // with an error.
        ('s' | 'S' | '1'..='9', _)
        | ('n' | 'r' | 't' | 'f' | 'v' | 'x' | 'u' | 'k' | 'c', RegexDialect::JavaScript)
        | ('<' | '>', RegexDialect::Posix { .. }) => format!("\\{character}"),
        _ => regex::escape(&character.to_string()),
    }
}

/// Translates a character class such as `[a-z]`. The caller has already consumed the opening `[`.
fn translate_class(chars: &mut Peekable<Chars>, dialect: RegexDialect) -> String {
    let is_posix = dialect != RegexDialect::JavaScript;
    let is_negated = chars.next_if_eq(&'^').is_some();
    let mut inside = String::new();
    loop {
        match chars.next() {
            None => return format!("[{inside}"),
            Some(']') if !(is_posix && inside.is_empty()) => break,
            Some('\\') if !is_posix => {
                inside += &translate_escape(chars.next().unwrap_or('\\'), dialect, true)
            }
            Some('[') if is_posix && chars.peek() == Some(&':') => {
                inside += &format!(
                    "[{}]",
                    chars.by_ref().take_while(|it| *it != ']').collect::<String>()
                );
            }
            Some('-')
                if !inside.is_empty() && !inside.ends_with(']') && chars.peek() != Some(&']') =>
            {
                inside.push('-')
            }
            Some(character) if is_posix && !character.is_ascii() => {
                inside.extend(character.to_string().bytes().map(|byte| format!("\\x{byte:02x}")));
            }
            Some(character) => inside += &regex::escape(&character.to_string()),
        }
    }
    match (is_negated, dialect) {
        (true, RegexDialect::JavaScript) if inside.is_empty() => "(?s:.)".into(),
        (true, RegexDialect::Posix { is_multiline: true, .. }) => format!("[^{inside}\\n]"),
        (true, _) => format!("[^{inside}]"),
        (false, _) => format!("[{inside}]"),
    }
}
