//! Helpers for colours, columns and wrapping in the terminal. Reports never rely on colour alone.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::judge::Verdict;
use crate::results::TestResult;

/// The width in terminal columns that a student's report is wrapped to.
pub const WIDTH: usize = 80;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const MIXED: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const ALERT: Style = AnsiColor::Magenta.on_default().bold();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn points(score: Option<f64>) -> String {
    score.map_or_else(|| "-".into(), |score| format!("{score:.2}"))
}

/// Returns a coloured symbol for a test's outcome, such as `●` for passed or `○` for failed.
pub fn mark(test: &TestResult) -> String {
    let earned_something = test.passed() > 0 || test.cases.iter().any(|case| case.credit.is_some());
    match test.score {
        _ if test.hidden_summary.is_some() => "-".into(),
        None => paint(ALERT, '?'),
        Some(_) if test.is_passed() => paint(GOOD, '●'),
        Some(_) if test.is_missing() => paint(DIM, '·'),
        Some(_) if test.cases.iter().all(|case| case.verdict == Verdict::GraderError) => {
            paint(ALERT, '?')
        }
        Some(_) if earned_something => paint(MIXED, '◐'),
        Some(_) => paint(BAD, '○'),
    }
}

/// Makes untrusted text safe to print as one line. A line that starts with `::` is quoted, because
/// GitHub Actions would run it as a command.
pub fn name(text: &str) -> String {
    let line = crate::text::one_line(text);
    if line.trim_start().starts_with("::") { format!("\"{line}\"") } else { line }
}

/// Removes the ANSI colour and style codes from text.
pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

fn width(styled: &str) -> usize {
    anstream::adapter::strip_str(styled).map(UnicodeWidthStr::width).sum()
}

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnAlignment {
    Left,
    Right,
}

/// Aligns rows of cells into columns, and returns the lines. A column that is always empty is left
/// out.
pub fn columns(rows: &[Vec<String>], aligns: &[ColumnAlignment]) -> Vec<String> {
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| width(cell)).max();
    let widths: Vec<usize> = (0..aligns.len()).map(|column| widest(column).unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let cells =
            row.iter().zip(&widths).zip(aligns).filter(|((_, column_width), _)| **column_width > 0);
        let padded = cells.map(|((cell, column_width), align)| {
            let padding = " ".repeat(column_width - width(cell));
            if *align == ColumnAlignment::Left {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// Prefixes each line of `text` with `margin`.
pub fn indented(margin: &str, text: &str) -> String {
    text.lines().map(|line| format!("{margin}{line}").trim_end().to_owned() + "\n").collect()
}

/// Wraps text to the report's width, with `margin` before each line. Each line is escaped so that a
/// CI system cannot run it as a command.
pub fn wrapped(margin: &str, text: &str) -> String {
    let lines = textwrap::wrap(text, WIDTH - margin.len());
    lines.iter().map(|line| format!("{margin}{}\n", name(line))).collect()
}

/// Turns a clause into a sentence by adding a capital letter and a full stop. A leading identifier,
/// such as `get_cell`, is not capitalized.
pub fn sentence(clause: &str) -> String {
    let first_word = clause.split([' ', ',']).next().unwrap_or_default();
    let first = clause.chars().next().filter(|_| first_word.chars().all(char::is_lowercase));
    let (first, rest) = clause.split_at(first.map_or(0, char::len_utf8));
    let end = if clause.ends_with(['.', '!', '?', '…']) { "" } else { "." };
    format!("{}{rest}{end}", first.to_uppercase())
}
