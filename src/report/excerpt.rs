//! Prepares an excerpt of a test's input or output for display, in a terminal or on an HTML page.

use unicode_width::UnicodeWidthChar;

use crate::judge::TextExcerpt;
use crate::sentences::name_of_invisible;
use crate::sentences::report as say;

/// One line of a test's input or output, ready for display.
pub struct ExcerptLine {
    pub number: Option<usize>,
    pub text: String,
    /// The byte offset in `text` at which the expected and actual outputs first differ.
    pub mark: Option<usize>,
    /// Whether the line is a note from gradekit, such as `…`, and not part of the original text.
    pub is_remark: bool,
}

/// Splits an excerpt into lines for display, and truncates it to about `max_lines`. Tabs, trailing
/// spaces and invisible characters are replaced with visible symbols.
pub fn lines(excerpt: &TextExcerpt, max_lines: usize) -> Vec<ExcerptLine> {
    let remark = |number, text, is_marked: bool| ExcerptLine {
        number,
        text,
        mark: is_marked.then_some(0),
        is_remark: true,
    };
    let (mut lines, mut start) = (Vec::new(), 0);
    for (whole, number) in excerpt.text.split_inclusive('\n').zip(excerpt.first_line..) {
        let line = whole.trim_end_matches('\n');
        let marked =
            excerpt.marked.and_then(|at| at.checked_sub(start)).filter(|at| *at <= line.len());
        start += whole.len();
        if line.is_empty() {
            lines.push(remark(Some(number), say::empty_line(), marked.is_some()));
            continue;
        }
        let trailing_spaces_start = line.trim_end_matches(' ').len();
        let glyph = |(at, letter): (usize, char)| match letter {
            '\t' => "→".to_owned(),
            ' ' if at >= trailing_spaces_start => "·".to_owned(),
            _ if letter == ' '
                || name_of_invisible(letter).is_none()
                || !(letter.is_whitespace() || letter.width().unwrap_or(0) == 0) =>
            {
                letter.into()
            }
            _ => format!("<U+{:04X}>", u32::from(letter)),
        };
        let shown = |end: usize| {
            line.char_indices().take_while(|(at, _)| *at < end).map(glyph).collect::<String>()
        };
        lines.push(ExcerptLine {
            number: Some(number),
            text: shown(line.len()),
            mark: marked.map(|at| shown(at).len()),
            is_remark: false,
        });
    }
    if excerpt.marked.is_some() && lines.iter().all(|line| line.mark.is_none()) || lines.is_empty()
    {
        lines.push(remark(None, say::the_end(), true));
    }
    if lines.len() > max_lines + 1 {
        lines.truncate(max_lines);
        lines.push(remark(None, "…".into(), false));
    }
    lines
}

impl ExcerptLine {
    /// Returns the part of this line before the first difference between the expected and actual
    /// outputs. Returns `None` if that difference is on another line.
    pub fn before_mark(&self) -> Option<&str> {
        self.text.get(..self.mark?)
    }
}
