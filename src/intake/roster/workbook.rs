//! Converts an xlsx roster to CSV text, with one line for each spreadsheet row.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use calamine::{DataRef, DataType, ExcelDateTime, Reader, Xlsx, XlsxError};
use jiff::civil::{DateTime, Time, date};
use jiff::{SignedDuration, Unit};

use super::table::{MAX_CELLS, MAX_ROWS};
use crate::input::InputError;
use crate::text::list;

const MAX_MB: u64 = 64;
const MAX_MERGED: usize = 2_000;

type SpreadsheetRows = Vec<Vec<String>>;

/// Returns, as CSV, the only worksheet that has a roster header.
/// Returns an empty string if no worksheet has one.
pub fn as_csv(path: &Path, is_header: impl Fn(&[String]) -> bool) -> Result<String, InputError> {
    let too_large = || {
        let cause = format!(
            "is past the limit of {MAX_MB} MB unpacked, {MAX_ROWS} rows, {MAX_CELLS} cells or {MAX_MERGED} merged ones"
        );
        InputError::new(path, cause, "keep only the roster in it")
    };
    let damaged = |cause: XlsxError| {
        InputError::new(
            path,
            format!("cannot be read as xlsx: {cause}"),
            "save it again as xlsx or CSV",
        )
    };
    let file = File::open(path).map_err(|cause| InputError::unreadable(path, cause))?;
    if !is_small_enough(&file).map_err(damaged)? {
        return Err(too_large());
    }
    let mut workbook = Xlsx::new(BufReader::new(file)).map_err(damaged)?;
    let mut rosters = Vec::new();
    for name in workbook.sheet_names() {
        match rows(&mut workbook, &name) {
            Ok(Some(rows)) if rows.iter().any(|row| is_header(row)) => rosters.push((name, rows)),
            Ok(None) => return Err(too_large()),
            Ok(_) | Err(XlsxError::NotAWorksheet(_)) => {}
            Err(cause) => return Err(damaged(cause)),
        }
    }
    if rosters.len() > 1 {
        let names = list(rosters.iter().map(|(name, _)| format!("`{name}`")));
        let help = "keep one, or save each as CSV and give --roster for each";
        return Err(InputError::new(
            path,
            format!("has a roster on each of the sheets {names}"),
            help,
        ));
    }
    let rows = rosters.pop().unwrap_or_default().1;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut csv = csv::Writer::from_writer(Vec::new());
    for mut row in rows {
        row.resize(width, String::new());
        csv.write_record(row).map_err(|cause| InputError::unreadable(path, cause))?;
    }
    Ok(String::from_utf8_lossy(&csv.into_inner().unwrap_or_default()).into_owned())
}

fn is_small_enough(file: &File) -> Result<bool, XlsxError> {
    let (mut zip, mut left) = (zip::ZipArchive::new(file).map_err(io::Error::from)?, MAX_MB << 20);
    for place in 0..zip.len() {
        let part = zip.by_index(place).map_err(io::Error::from)?;
        left -= io::copy(&mut part.take(left), &mut io::sink())?;
    }
    Ok(left > 0)
}

/// Returns a worksheet's cells as text, or `None` if the worksheet exceeds the size limits.
fn rows(
    workbook: &mut Xlsx<BufReader<File>>,
    name: &str,
) -> Result<Option<SpreadsheetRows>, XlsxError> {
    let percent_cells = percent_cells(workbook, name)?;
    let merged = workbook.merge_cells_by_sheet_name(name)?;
    if merged.len() > MAX_MERGED {
        return Ok(None);
    }
    let mut cells = workbook.worksheet_cells_reader(name)?;
    let (mut rows, mut width) = (SpreadsheetRows::new(), 0);
    while let Some(cell) = cells.next_cell_with_formula()? {
        let text = match cell.formula {
            // Keep the `=` of a formula such as `=7.5`.
            // In the `adjust` column `=7.5` sets the score, whereas `7.5` adds to it.
            Some(formula)
                if formula.parse::<f64>().is_ok_and(|it| it >= 0.0)
                    && !formula.starts_with('+') =>
            {
                format!("={formula}")
            }
            // A formula that a script wrote has no stored result, so use the formula's text.
            Some(formula) if cell.value == DataRef::Empty => format!("={formula}"),
            _ if percent_cells.contains(&cell.pos) && cell.value.is_float() => {
                format!("{}%", cell.value.as_f64().unwrap_or_default() * 100.0)
            }
            _ => text(cell.value),
        };
        if text.is_empty() {
            continue;
        }
        let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
        width = width.max(column + 1);
        if row >= MAX_ROWS || rows.len().max(row + 1) * width > MAX_CELLS {
            return Ok(None);
        }
        rows.resize(rows.len().max(row + 1), Vec::new());
        let row = &mut rows[row];
        row.resize(row.len().max(column + 1), String::new());
        row[column] = text;
    }
    // Copy the value of a vertically merged cell, such as a group's name, into every row that it
    // spans.
    let most = rows.len();
    for merged in &merged {
        let (first, column) = (merged.start.0 as usize, merged.start.1 as usize);
        let Some(text) = rows.get(first).and_then(|row| row.get(column)).cloned() else { continue };
        for row in rows[first..most.min(merged.end.0 as usize + 1).max(first)].iter_mut() {
            row.resize(row.len().max(column + 1), String::new());
            row[column].clone_from(&text);
        }
    }
    Ok(Some(rows))
}

/// Returns the positions of the cells that are formatted as percentages.
/// A cell that shows 50% stores 0.5, which must not be read as 0.5 points.
fn percent_cells(
    workbook: &mut Xlsx<BufReader<File>>,
    name: &str,
) -> Result<HashSet<(u32, u32)>, XlsxError> {
    let (mut cells, mut found) = (workbook.worksheet_cells_reader(name)?, HashSet::new());
    while let Some((row, column, style)) = cells.next_style_id()? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        found.extend(format.filter(|it| it.format_code.contains('%')).map(|_| (row, column)));
    }
    Ok(found)
}

fn text(value: DataRef) -> String {
    match value {
        DataRef::DateTime(time) => format_date(time).unwrap_or_else(|| time.as_f64().to_string()),
        value => calamine::Data::from(value).to_string(),
    }
}

/// Formats a spreadsheet's date cell as text. The cell does not record its precision, so midnight
/// is written as a date alone, and zero seconds are omitted.
fn format_date(time: ExcelDateTime) -> Option<String> {
    let is_a_date = time.is_datetime() && (1.0..400_000.0).contains(&time.as_f64());
    let (year, month, day, hour, minute, second, milli) =
        is_a_date.then(|| time.to_ymd_hms_milli())?;
    let clock = (i64::from(hour) * 60 + i64::from(minute)) * 60 + i64::from(second);
    let start = DateTime::from(date(year as i16, month as i8, 1));
    let since = SignedDuration::from_secs((i64::from(day) - 1) * 86_400 + clock);
    let time =
        (start + since + SignedDuration::from_millis(milli.into())).round(Unit::Second).ok()?;
    let layout = match time.second() {
        0 if time.time() == Time::midnight() => "%F",
        0 => "%F %R",
        _ => "%F %T",
    };
    Some(time.strftime(layout).to_string())
}
