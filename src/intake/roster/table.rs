//! Parses a CSV file as spreadsheets save it: with any common separator, and perhaps a title above
//! the header.

use std::ops::Range;

use crate::input::{InputError, TextFile};
use crate::intake::Lms;

pub const MAX_ROWS: usize = 200_000;
pub const MAX_CELLS: usize = 4_000_000;
const SEPARATORS: [u8; 4] = *b",;\t|";

pub struct CsvTable {
    pub header: CsvRow,
    pub rows: Vec<CsvRow>,
    pub separator: u8,
}

pub struct CsvRow {
    pub cells: Vec<String>,
    /// The byte range of the row's first line in the file, which error messages quote.
    pub span: Range<usize>,
    /// The indexes of the cells that held three or more spaces and nothing else.
    only_spaces: Vec<usize>,
}

impl CsvRow {
    /// Returns the cell at an index, or `""` past the row's end.
    /// Spreadsheets may drop trailing empty cells.
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", String::as_str)
    }

    /// Returns whether a cell held only spaces.
    /// Moodle exports a paragraph without text, such as a picture, as three spaces.
    pub fn has_only_spaces_in(&self, place: usize) -> bool {
        self.only_spaces.contains(&place)
    }
}

impl CsvTable {
    /// Parses a CSV file. The header is the first row for which `is_header` is true, and rows above
    /// it are skipped. Returns `None` if there is no header.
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
        // Choose the separator that gives the most columns. The order is reversed so that the comma
        // wins a tie, because `max_by_key` returns the last maximum.
        let widest =
            readings.into_iter().flatten().rev().max_by_key(|table| table.header.cells.len());
        let Some(mut table) = widest else { return Ok(None) };
        table.rows.retain(|row| row.cells != table.header.cells);
        for row in &table.rows {
            if row.cells.iter().skip(table.header.cells.len()).any(|cell| !cell.is_empty()) {
                let help = "put double quotes around a cell that contains the separator";
                return Err(file.error(
                    row.span.clone(),
                    "this row has more cells than the header",
                    help,
                ));
            }
        }
        // Skip the search for unclosed quotes in an LMS's sheet whose quotes are balanced.
        // Its feedback cells can hold any text, including lines that look like rows.
        if Lms::of_header(&table.header.cells).is_some()
            && file.text.matches('"').count().is_multiple_of(2)
        {
            return Ok(Some(table));
        }
        // A quoted cell may span several lines.
        // But if one of those lines looks like a whole row, a closing quote is probably missing.
        let separators = table.header.cells.len() - 1;
        let swallows_rows = |cell: &String| {
            cell.lines()
                .skip(1)
                .any(|line| line.matches(char::from(table.separator)).count() >= separators)
        };
        let is_unclosed = |row: &CsvRow| {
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
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

fn rows(text: &str, separator: u8) -> Vec<CsvRow> {
    let rows = records(text, separator).map(|record| {
        let rest =
            text[record.position().map_or(0, |at| at.byte() as usize)..].trim_start_matches('\n');
        let start = text.len() - rest.len();
        let is_spaces =
            |place: &usize| record[*place].len() >= 3 && record[*place].trim().is_empty();
        CsvRow {
            cells: record.iter().map(unpadded).collect(),
            span: start..start + rest.find('\n').unwrap_or(rest.len()),
            only_spaces: (0..record.len()).filter(is_spaces).collect(),
        }
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).collect()
}

/// Trims a cell, and removes its quotes if a space precedes them.
/// The CSV parser keeps the quotes in `, "a"` because of the space.
fn unpadded(cell: &str) -> String {
    let quoted = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
    quoted.unwrap_or(cell).trim().to_owned()
}
