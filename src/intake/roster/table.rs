//! A CSV file as spreadsheets save it: any usual separator, and perhaps a title above the header.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::input::{InputError, TextFile};

pub const MAX_ROWS: usize = 200_000;
pub const MAX_CELLS: usize = 4_000_000;
const SEPARATORS: [u8; 4] = *b",;\t|";

pub struct Table {
    pub header: Row,
    pub rows: Vec<Row>,
    pub separator: u8,
}

pub struct Row {
    pub cells: Vec<String>,
    /// Its first line, as bytes of the file.
    pub span: Range<usize>,
    /// Its place among all the records of the file.
    record: usize,
}

impl Table {
    /// Reads the rows below the first one that `is_header`. `None` if there is no such row.
    pub fn read(
        file: &TextFile,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Option<Self>, InputError> {
        let separators = file.text.bytes().filter(|byte| SEPARATORS.contains(byte));
        if file.text.lines().nth(MAX_ROWS).is_some() || separators.count() > MAX_CELLS {
            let cause = format!("is past the limit of {MAX_ROWS} rows or {MAX_CELLS} cells");
            return Err(InputError::new(&file.path, cause, "keep only the roster in it"));
        }
        let readings = SEPARATORS.map(|separator| {
            let mut rows = rows(&file.text, separator);
            let header = rows.iter().position(|row| is_header(&row.cells))?;
            let mut rows = rows.drain(header..);
            Some(Self { header: rows.next()?, rows: rows.collect(), separator })
        });
        // `max_by_key` keeps the last of equals, and a one-column file is best read with commas.
        let widest =
            readings.into_iter().flatten().rev().max_by_key(|table| table.header.cells.len());
        let Some(mut table) = widest else { return Ok(None) };
        table.rows.retain(|row| row.cells != table.header.cells);
        for row in &table.rows {
            if row.cells.iter().skip(table.header.cells.len()).any(|cell| !cell.is_empty()) {
                let help = "put double quotes around a cell that holds the separator";
                return Err(file.error(
                    row.span.clone(),
                    "this row has more cells than the header",
                    help,
                ));
            }
        }
        // An LMS closes its quotes, and earlier feedback in its sheet may look like anything.
        if super::Layout::of(&table.header.cells) == Some(super::Layout::Moodle)
            && file.text.matches('"').count().is_multiple_of(2)
        {
            return Ok(Some(table));
        }
        // A note may run over lines, but not over lines that look like rows.
        let separators = table.header.cells.len() - 1;
        let swallows_rows = |cell: &String| {
            cell.lines()
                .skip(1)
                .any(|line| line.matches(char::from(table.separator)).count() >= separators)
        };
        let is_unclosed = |row: &Row| {
            row.cells.iter().any(|cell| cell.contains('\n'))
                && file.text[row.span.start..].matches('"').count() == 1
        };
        if let Some(row) =
            table.rows.iter().find(|row| row.cells.iter().any(swallows_rows) || is_unclosed(row))
        {
            let help = "close it, or the rows below are lost";
            return Err(file.error(row.span.clone(), "a double quote is left open", help));
        }
        Ok(Some(table))
    }

    /// `text`, which this table was read from, with some cells replaced and every other byte kept.
    pub fn filled<'a>(
        &self,
        text: &str,
        cells: impl IntoIterator<Item = (&'a Row, usize, String)>,
    ) -> String {
        let body = text.trim_start_matches('\u{feff}');
        let starts: Vec<usize> = records(body, self.separator)
            .map(|it| it.position().map_or(0, |at| at.byte() as usize))
            .collect();
        let cells: BTreeMap<_, _> =
            cells.into_iter().map(|(row, column, new)| ((row.record, column), new)).collect();
        let separator = char::from(self.separator);
        let (mut filled, mut copied) = (text[..text.len() - body.len()].to_owned(), 0);
        // The record and cell that `copied` has come to the end of.
        let mut reached = None;
        for ((record, column), new) in cells {
            let (span, last) = self.cell_span(body, starts[record], column);
            filled += &body[copied.min(span.start)..span.start];
            // A spreadsheet may drop the empty cells at a row's end.
            let last = reached
                .filter(|(same, _)| *same == record)
                .map_or(last, |(_, done)| last.max(done));
            filled.extend(std::iter::repeat_n(separator, column - last));
            filled += &match new.contains([separator, '"', '\n']) {
                true => format!("\"{}\"", new.replace('"', "\"\"")),
                false => new,
            };
            (copied, reached) = (span.end, Some((record, column)));
        }
        filled + &body[copied..]
    }

    /// The bytes of a cell of the record at `start`, and its column. In a row that is too short,
    /// the row's end and its last column.
    fn cell_span(&self, text: &str, start: usize, column: usize) -> (Range<usize>, usize) {
        let mut cell_start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        let (mut place, mut is_quoted) = (0, false);
        for (byte, at) in text[cell_start..].bytes().chain([b'\n']).zip(cell_start..) {
            is_quoted ^= byte == b'"' && text[cell_start..].starts_with('"');
            let ends_row = at == text.len() || !is_quoted && matches!(byte, b'\r' | b'\n');
            if ends_row || !is_quoted && byte == self.separator {
                match (place == column, ends_row) {
                    (true, _) => return (cell_start..at, place),
                    (false, true) => return (at..at, place),
                    (false, false) => (place, cell_start) = (place + 1, at + 1),
                }
            }
        }
        (text.len()..text.len(), place)
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    let rows = records(text, separator).enumerate().map(|(place, record)| {
        let rest =
            text[record.position().map_or(0, |at| at.byte() as usize)..].trim_start_matches('\n');
        let start = text.len() - rest.len();
        Row {
            cells: record.iter().map(unpadded).collect(),
            span: start..start + rest.find('\n').unwrap_or(rest.len()),
            record: place,
        }
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).collect()
}

/// The reader takes `, "a"` for a cell with quotes in it, because of the space.
fn unpadded(cell: &str) -> String {
    let quoted = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
    quoted.unwrap_or(cell).trim().to_owned()
}
