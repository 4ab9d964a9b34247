//! Reads an exercise's input line by line. Errors give the line number and suggest a fix.

use std::ops::RangeInclusive;

use super::grid::Grid;

/// An error in an exercise's input, with its line number and a suggested fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}; {next_step}")]
pub struct LineError {
    /// The number of the input line that has the error, counted from 1.
    pub line: usize,
    /// A description of what is wrong on the input line.
    pub cause: String,
    /// Advice that tells the user how to fix the error.
    pub next_step: String,
}

/// The maximum number of rows, and of columns, that an input may declare for its grid.
pub const MAX_SIDE: usize = 10_000_000;

/// A non-blank line of input, trimmed of surrounding whitespace, with its line number.
#[derive(Clone, Copy)]
pub(super) struct InputLine<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl InputLine<'_> {
    pub fn error(self, cause: impl Into<String>, next_step: impl Into<String>) -> LineError {
        LineError { line: self.number, cause: cause.into(), next_step: next_step.into() }
    }

    /// Returns an error of the form "expected `wanted`, found (this line's text)".
    pub fn unexpected(self, wanted: &str, next_step: impl Into<String>) -> LineError {
        self.error(format!("expected {wanted}, found {}", quote(self.text)), next_step)
    }

    /// Parses `field`, a part of this line, as a number in the `allowed` range. `things` names what
    /// is counted, such as "rows", for the error message.
    pub fn count(
        self,
        field: &str,
        things: &str,
        allowed: RangeInclusive<usize>,
    ) -> Result<usize, LineError> {
        field.parse().ok().filter(|count| allowed.contains(count)).ok_or_else(|| {
            self.error(
                format!("expected the number of {things}, found {}", quote(field)),
                format!("write a whole number from {} to {}", allowed.start(), allowed.end()),
            )
        })
    }
}

/// An iterator over the lines of an input. It skips blank lines and a leading byte order mark.
pub(super) struct LineReader<'a> {
    lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    last_read: usize,
}

impl<'a> Iterator for LineReader<'a> {
    type Item = InputLine<'a>;

    fn next(&mut self) -> Option<InputLine<'a>> {
        let (index, text) = self.lines.find(|(_, text)| !text.trim().is_empty())?;
        self.last_read = index + 1;
        Some(InputLine { number: self.last_read, text: text.trim() })
    }
}

impl<'a> LineReader<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = text.trim_start_matches('\u{feff}').lines();
        // `str::lines` splits at LF and CRLF only, but a lone CR must also end a line.
        let lines = Box::new(lines.flat_map(|line| line.split('\r')).enumerate());
        Self { lines, last_read: 0 }
    }

    /// Returns the next line. At the end of the input, returns an error that `wanted` is missing.
    pub fn line(
        &mut self,
        wanted: impl std::fmt::Display,
        next_step: &str,
    ) -> Result<InputLine<'a>, LineError> {
        self.next().ok_or_else(|| LineError {
            line: self.last_read + 1,
            cause: format!("the input ends before {wanted}"),
            next_step: next_step.to_owned(),
        })
    }

    /// Reads a grid that must be the last thing in the input. `rows` and `columns` are the unparsed
    /// size fields of the `header` line.
    pub fn final_grid<T>(
        mut self,
        header: InputLine<'_>,
        [rows, columns]: [&str; 2],
        mut read_row: impl FnMut(InputLine<'_>) -> Result<Vec<T>, LineError>,
    ) -> Result<Grid<T>, LineError> {
        let height = header.count(rows, "rows", 1..=MAX_SIDE)?;
        let width = header.count(columns, "columns", 1..=MAX_SIDE)?;
        let or_resize = |fix| format!("{fix}, or correct the size on line {}", header.number);
        let add_rows = or_resize("add the missing rows");

        // Do not preallocate from the size in the header, because that size may be wrong and huge.
        let mut values = Vec::new();
        for row in 1..=height {
            let line = self.line(format_args!("row {row} of {height}"), &add_rows)?;
            let cells = read_row(line)?;
            if cells.len() != width {
                let cause = format!("row {row} has a width of {}, not {width}", cells.len());
                return Err(line.error(cause, or_resize("fix the row")));
            }
            values.extend(cells);
        }
        match self.next() {
            Some(extra) => Err(extra.unexpected(
                &format!("the input to end after row {height}"),
                or_resize("remove what follows the grid"),
            )),
            None => Ok(Grid::from_values(height, width, values)),
        }
    }
}

/// Quotes `text` for an error message. Long text is truncated, and invisible characters are
/// escaped.
pub(super) fn quote(text: &str) -> String {
    const MOST_SHOWN: usize = 40;
    match text.char_indices().nth(MOST_SHOWN) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
