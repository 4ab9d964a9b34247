//! The lines of an excerpt as a reader sees them, in a terminal or on a page.

use unicode_width::UnicodeWidthChar;

use crate::judge::TextExcerpt;
use crate::sentences::name_of_invisible;
use crate::sentences::report as say;

/// A line as it is shown, and the byte of it at which the difference starts.
pub struct ExcerptLine {
    pub number: Option<usize>,
    pub text: String,
    pub mark: Option<usize>,
    pub is_remark: bool,
}

/// An excerpt's lines, with what cannot be seen made visible in the marked one.
pub fn lines(excerpt: &TextExcerpt, most: usize) -> Vec<ExcerptLine> {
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
        let spaced_end = line.trim_end_matches(' ').len();
        let glyph = |(at, letter): (usize, char)| match letter {
            '\t' => "→".to_owned(),
            ' ' if at >= spaced_end => "·".to_owned(),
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
    if lines.len() > most + 1 {
        lines.truncate(most);
        lines.push(remark(None, "…".into(), false));
    }
    lines
}

impl ExcerptLine {
    /// The text before the difference, if that is in this line.
    pub fn before_mark(&self) -> Option<&str> {
        self.text.get(..self.mark?)
    }
}
