//! Exports the table of grades as an Excel workbook. Text is never written as a formula.

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::report::grades::{self, GradeTableCell};
use crate::results::GradingResults;
use crate::text::start_of;

/// The size limit for the text in one cell. It is safely below Excel's own limit.
const MAX_CELL_BYTES: usize = 8000;

pub fn xlsx(results: &GradingResults) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Grades")?;
    let (bold, decimals) = (Format::new().set_bold(), Format::new().set_num_format("0.00"));
    sheet.set_row_format(0, &bold)?.set_freeze_panes(1, 1)?;
    let mut last = (0, 0);
    for (cells, row) in grades::table(results).zip(0..) {
        for (cell, column) in cells.into_iter().zip(0..) {
            last = (row, column);
            match cell {
                GradeTableCell::Points(Some(points)) => {
                    sheet.write_number_with_format(row, column, points, &decimals)?
                }
                GradeTableCell::Points(None) => continue,
                GradeTableCell::Days(days) => sheet.write_number(row, column, days)?,
                GradeTableCell::Text(text) => {
                    sheet.write_string(row, column, start_of(text.as_bytes(), MAX_CELL_BYTES))?
                }
                GradeTableCell::Adjustment(text) => match text.parse::<f64>() {
                    Ok(points) => sheet.write_number(row, column, points)?,
                    Err(_) => sheet.write_string(row, column, text)?,
                },
            };
        }
    }
    sheet.autofilter(0, 0, last.0, last.1)?.autofit();
    workbook.save_to_buffer()
}
