//! Regular expressions as other graders read them, put in the `regex` crate's terms.
//!
//! A backtracking engine would take JavaScript's patterns as they are. But these patterns run on
//! students' output with no time limit, so they need an engine that always takes linear time.

use std::iter::Peekable;
use std::str::Chars;

use regex::bytes::{Regex, RegexBuilder};

#[derive(Clone, Copy, PartialEq)]
pub enum RegexDialect {
    JavaScript,
    /// Extended expressions as glibc has them, on bytes.
    Posix {
        ignores_case: bool,
        is_by_line: bool,
    },
}

pub fn compile(pattern: &str, dialect: RegexDialect) -> Result<Regex, String> {
    let (mut letters, mut ours) = (pattern.chars().peekable(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => ours += &escape(letters.next().unwrap_or('\\'), dialect, false),
            '[' => ours += &class(&mut letters, dialect),
            '{' if !is_count(letters.clone(), dialect) => ours += "\\{",
            '{' if letters.peek() == Some(&',') => ours += "{0",
            _ => ours.push(letter),
        }
    }
    let mut builder = RegexBuilder::new(&ours);
    if let RegexDialect::Posix { ignores_case, is_by_line } = dialect {
        builder.unicode(false).case_insensitive(ignores_case);
        builder.multi_line(is_by_line).dot_matches_new_line(!is_by_line);
    }
    builder.build().map_err(|cause| {
        let cause = cause.to_string();
        format!(
            "the pattern cannot be used: {}",
            cause.lines().last().unwrap_or_default().trim_start_matches("error: ")
        )
    })
}

/// Whether a brace opens a count such as `{2,3}`, rather than standing for itself.
fn is_count(rest: Peekable<Chars>, dialect: RegexDialect) -> bool {
    let rest: String = rest.take(24).collect();
    rest.split_once('}').is_some_and(|(count, _)| {
        (count.starts_with(|first: char| first.is_ascii_digit())
            || dialect != RegexDialect::JavaScript)
            && count.chars().all(|letter| letter.is_ascii_digit() || letter == ',')
    })
}

fn escape(letter: char, dialect: RegexDialect, is_in_class: bool) -> String {
    match (letter, dialect) {
        ('d', RegexDialect::JavaScript) => "[0-9]".into(),
        ('D', RegexDialect::JavaScript) => "[^0-9]".into(),
        ('w', _) => "[0-9A-Za-z_]".into(),
        ('W', _) => "[^0-9A-Za-z_]".into(),
        ('b' | 'B', _) if !is_in_class => format!("(?-u:\\{letter})"),
        // Back-references are passed on, to be refused.
        ('s' | 'S' | '1'..='9', _)
        | ('n' | 'r' | 't' | 'f' | 'v' | 'x' | 'u' | 'k' | 'c', RegexDialect::JavaScript)
        | ('<' | '>', RegexDialect::Posix { .. }) => format!("\\{letter}"),
        _ => regex::escape(&letter.to_string()),
    }
}

/// A bracketed class, whose `[` has been read.
fn class(letters: &mut Peekable<Chars>, dialect: RegexDialect) -> String {
    let is_posix = dialect != RegexDialect::JavaScript;
    let is_negated = letters.next_if_eq(&'^').is_some();
    let mut inside = String::new();
    loop {
        match letters.next() {
            None => return format!("[{inside}"),
            Some(']') if !(is_posix && inside.is_empty()) => break,
            Some('\\') if !is_posix => {
                inside += &escape(letters.next().unwrap_or('\\'), dialect, true)
            }
            Some('[') if is_posix && letters.peek() == Some(&':') => {
                inside += &format!(
                    "[{}]",
                    letters.by_ref().take_while(|it| *it != ']').collect::<String>()
                );
            }
            Some('-')
                if !inside.is_empty() && !inside.ends_with(']') && letters.peek() != Some(&']') =>
            {
                inside.push('-')
            }
            Some(letter) if is_posix && !letter.is_ascii() => {
                inside.extend(letter.to_string().bytes().map(|byte| format!("\\x{byte:02x}")));
            }
            Some(letter) => inside += &regex::escape(&letter.to_string()),
        }
    }
    match (is_negated, dialect) {
        (true, RegexDialect::JavaScript) if inside.is_empty() => "(?s:.)".into(),
        (true, RegexDialect::Posix { is_by_line: true, .. }) => format!("[^{inside}\\n]"),
        (true, _) => format!("[^{inside}]"),
        (false, _) => format!("[{inside}]"),
    }
}
