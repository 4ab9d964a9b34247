//! Formats a failed test case for an 80-column terminal: its input, and the expected output beside
//! the actual output.

use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::excerpt::{ExcerptLine, lines};
use super::terminal::{BAD, DIM, PLAIN, WIDTH, paint, wrapped};
use crate::judge::{CaseFailure, TextExcerpt};
use crate::sentences::report as say;

/// The width in columns of the left margin that shows a line's number and its `>` pointer.
const GUTTER_WIDTH: usize = 8;

/// The layout of a failed test case in the terminal: its indentation, and how many lines of each
/// input or output to show.
#[derive(Clone, Copy)]
pub struct FailedCaseTextLayout {
    pub margin: &'static str,
    pub lines: usize,
}

/// Formats the details of a failed test case: the explanation, input, outputs and error messages.
pub fn details(failure: &CaseFailure, options: FailedCaseTextLayout) -> String {
    let width = WIDTH - options.margin.len() - GUTTER_WIDTH;
    let mut rows: Vec<String> = Vec::new();
    if let Some(input) = &failure.input {
        rows.extend(labelled_excerpt(&say::input(), input, options.lines, width));
    }
    match (&failure.expected, &failure.printed) {
        (Some(expected), Some(printed)) => {
            rows.extend(compared_outputs(expected, printed, options.lines, width))
        }
        (Some(expected), None) => {
            rows.extend(labelled_excerpt(&say::expected(), expected, options.lines, width))
        }
        (None, Some(printed)) => {
            rows.extend(labelled_excerpt(&say::printed(), printed, options.lines, width))
        }
        (None, None) => {}
    }
    for (label, message) in [
        (say::dialogue(), &*failure.dialogue),
        (say::standard_error(), &*failure.stderr),
        (say::compiler_warns(), &*failure.warnings),
        (say::checker(), &*failure.judge_message),
    ] {
        let lines = last_lines(message, options.lines + 2, width);
        rows.extend((!lines.is_empty()).then(|| paint(DIM, label)));
        rows.extend(lines.iter().map(|line| format!("{} {line}", gutter(None, false))));
    }
    let mut text: String = failure
        .explanation
        .iter()
        .map(|cause| wrapped(options.margin, &cause.to_string()))
        .collect();
    for row in rows {
        let _ = writeln!(text, "{}{}", options.margin, row.trim_end());
    }
    text
}

/// Returns the last lines of a message, wrapped into at most `max_rows` rows. An earlier line is
/// included only if all of it fits.
fn last_lines(message: &str, max_rows: usize, width: usize) -> Vec<String> {
    let message = message.replace('\t', "    ");
    let mut lines: Vec<Vec<String>> = Vec::new();
    for line in message.lines() {
        // Drop a traceback's `^^^` line if the line above was wrapped, because it would not line
        // up.
        let is_carets = line.contains('^') && line.trim_matches([' ', '^', '~']).is_empty();
        if !(is_carets && lines.last().is_some_and(|above| above.len() > 1)) {
            lines.push(textwrap::wrap(line, width).into_iter().map(String::from).collect());
        }
    }
    let mut rows = lines.pop().unwrap_or_default();
    rows.truncate(max_rows);
    while let Some(line) = lines.pop_if(|line| line.len() + rows.len() <= max_rows) {
        rows.splice(0..0, line);
    }
    rows
}

fn gutter(number: Option<usize>, is_marked: bool) -> String {
    let pointer = if is_marked { paint(BAD, '>') } else { " ".into() };
    format!(
        "{pointer}{}",
        paint(DIM, format!("{:>4} │", number.map(|number| number.to_string()).unwrap_or_default()))
    )
}

/// Formats lines as rows of exactly `width` columns, scrolled sideways to show the first difference
/// from the other output. A row with a `^` points at that difference.
fn rows(lines: &[ExcerptLine], width: usize) -> Vec<String> {
    let mark = lines.iter().find_map(ExcerptLine::before_mark).map_or(0, UnicodeWidthStr::width);
    let skipped = if mark + 4 > width { mark - width / 2 } else { 0 };
    let mut rows = Vec::new();
    for line in lines {
        let skipped = if line.is_remark { 0 } else { skipped };
        let text = cut(&line.text, skipped, width);
        let padding = " ".repeat(width.saturating_sub(text.width()));
        rows.push(format!(
            "{} {}{padding}",
            gutter(line.number, line.mark.is_some()),
            paint(if line.is_remark { DIM } else { PLAIN }, text)
        ));
        if let Some(column) = line.before_mark().map(|before| before.width() - skipped) {
            let caret = if line.is_remark { " ".into() } else { paint(BAD, '^') };
            rows.push(format!(
                "{} {}{}{}",
                gutter(None, false),
                " ".repeat(column),
                caret,
                " ".repeat(width.saturating_sub(column + 1))
            ));
        }
    }
    rows
}

/// Returns up to `width` columns of `text`, starting at column `skipped`. A `…` marks each end
/// where text was cut off.
fn cut(text: &str, skipped: usize, width: usize) -> String {
    let is_too_long = text.width() > skipped + width;
    let (first, last) =
        (skipped + usize::from(skipped > 0), skipped + width - usize::from(is_too_long));
    let (mut shown, mut column) = (String::from(if skipped > 0 { "…" } else { "" }), 0);
    for letter in text.chars() {
        let end = column + letter.width().unwrap_or(0);
        match (column >= first, end > first && end <= last) {
            (true, true) => shown.push(letter),
            // The cut splits a double-width character, so a space replaces its visible half.
            (false, true) => shown.push(' '),
            _ => {}
        }
        column = end;
    }
    shown + if is_too_long { "…" } else { "" }
}

fn labelled_excerpt(
    label: &str,
    excerpt: &TextExcerpt,
    max_lines: usize,
    width: usize,
) -> Vec<String> {
    [vec![paint(DIM, label)], rows(&lines(excerpt, max_lines), width)].concat()
}

/// Formats the expected and actual outputs side by side. If the lines that differ are too wide for
/// that, one output goes above the other.
fn compared_outputs(
    expected: &TextExcerpt,
    printed: &TextExcerpt,
    max_lines: usize,
    width: usize,
) -> Vec<String> {
    let half = (width - GUTTER_WIDTH - 1) / 2;
    let sides = [expected, printed].map(|excerpt| lines(excerpt, max_lines));
    let is_marked = sides.iter().flatten().any(|line| line.mark.is_some());
    if sides
        .iter()
        .flatten()
        .any(|line| (line.mark.is_some() || !is_marked) && line.text.width() >= half)
    {
        let fewer = max_lines.div_ceil(2).max(3);
        return [
            labelled_excerpt(&say::expected(), expected, fewer, width),
            labelled_excerpt(&say::printed(), printed, fewer, width),
        ]
        .concat();
    }
    let [left, right] = sides.map(|lines| rows(&lines, half));
    let heading =
        paint(DIM, format!("{:1$} {2}", say::expected(), GUTTER_WIDTH + half, say::printed()));
    let blank = " ".repeat(GUTTER_WIDTH + half);
    let row = |index: usize| {
        format!("{} {}", left.get(index).unwrap_or(&blank), right.get(index).map_or("", |row| row))
    };
    [heading].into_iter().chain((0..left.len().max(right.len())).map(row)).collect()
}
