//! Writes the table of grades as `grades.csv`.

use std::io::{self, Write};

use super::grades::{self, GradeTableCell};
use crate::results::GradingResults;
use crate::text::one_line;

pub fn grades_csv(results: &GradingResults, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    for row in grades::table(results) {
        table.write_record(row.into_iter().map(|it| match it {
            GradeTableCell::Text(text) => cell(&text),
            GradeTableCell::Points(points) => {
                points.map(|it| format!("{it:.2}")).unwrap_or_default()
            }
            GradeTableCell::Days(days) => days.to_string(),
            GradeTableCell::Adjustment(text) => text,
        }))?;
    }
    table.flush()
}

/// Escapes text so that a spreadsheet never runs it as a formula. Each part after a semicolon is
/// escaped too, because some spreadsheets split cells at semicolons.
fn cell(text: &str) -> String {
    let line = one_line(text);
    let guarded = line.split(';').map(|part| {
        match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            true => format!("'{part}"),
            false => part.to_owned(),
        }
    });
    guarded.collect::<Vec<_>>().join(";")
}
