//! Reading an exercise's input a line at a time, with errors that say where and what to do.

use std::ops::RangeInclusive;

use super::grid::Grid;

/// Why an input cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}; {next_step}")]
pub struct LineError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
    /// What to do about it.
    pub next_step: String,
}

/// The most rows, and the most columns, that an input may announce.
pub const MAX_SIDE: usize = 10_000_000;

/// A line that is not blank, without the spaces around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn error(self, cause: impl Into<String>, next_step: impl Into<String>) -> LineError {
        LineError { line: self.number, cause: cause.into(), next_step: next_step.into() }
    }

    /// The error for a line that is not `wanted` at all.
    pub fn unexpected(self, wanted: &str, next_step: impl Into<String>) -> LineError {
        self.error(format!("expected {wanted}, found {}", quote(self.text)), next_step)
    }

    /// Reads `field`, a part of this line, as the number of `things`.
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

/// The lines of an input. It passes over a byte order mark and blank lines.
pub(super) struct Reader<'a> {
    lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    last_read: usize,
}

impl<'a> Iterator for Reader<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let (index, text) = self.lines.find(|(_, text)| !text.trim().is_empty())?;
        self.last_read = index + 1;
        Some(Line { number: self.last_read, text: text.trim() })
    }
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = text.trim_start_matches('\u{feff}').lines();
        // `lines` knows LF and CRLF; a CR alone ends a line too.
        let lines = Box::new(lines.flat_map(|line| line.split('\r')).enumerate());
        Self { lines, last_read: 0 }
    }

    /// The next line, which has to be there because it holds `wanted`.
    pub fn line(
        &mut self,
        wanted: impl std::fmt::Display,
        next_step: &str,
    ) -> Result<Line<'a>, LineError> {
        self.next().ok_or_else(|| LineError {
            line: self.last_read + 1,
            cause: format!("the input ends before {wanted}"),
            next_step: next_step.to_owned(),
        })
    }

    /// Reads the grid that ends the input. Its `rows` and `columns` are fields of `header`.
    pub fn final_grid<T>(
        mut self,
        header: Line<'_>,
        [rows, columns]: [&str; 2],
        mut read_row: impl FnMut(Line<'_>) -> Result<Vec<T>, LineError>,
    ) -> Result<Grid<T>, LineError> {
        let height = header.count(rows, "rows", 1..=MAX_SIDE)?;
        let width = header.count(columns, "columns", 1..=MAX_SIDE)?;
        let or_resize = |fix| format!("{fix}, or correct the size on line {}", header.number);
        let add_rows = or_resize("add the missing rows");

        // The header may be wrong, so memory grows with the rows read, not with those announced.
        let mut values = Vec::new();
        for row in 1..=height {
            let line = self.line(format_args!("row {row} of {height}"), &add_rows)?;
            let cells = read_row(line)?;
            if cells.len() != width {
                let cause = format!("row {row} has a width of {}, not {width}", cells.len());
                return Err(line.error(cause, or_resize("mend the row")));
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

/// The start of `text` for a message, with invisible characters spelt out.
pub(super) fn quote(text: &str) -> String {
    const MOST_SHOWN: usize = 40;
    match text.char_indices().nth(MOST_SHOWN) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}
