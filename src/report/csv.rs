//! Writes the table of grades as `grades.csv`.

use std::io::{self, Write};

use super::grades::{self, GradeTableCell};
use crate::results::GradingResults;
use crate::text::one_line;

pub fn grades_csv(results: &GradingResults, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    for row in grades::table(results) {
        table.write_record(row.into_iter().map(|it| match it {
            GradeTableCell::Text(text) => escape_formulas(&text),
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
fn escape_formulas(text: &str) -> String {
    let mut parts = Vec::new();
    for part in one_line(text).split(';') {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        parts.push(if is_formula { format!("'{part}") } else { part.to_owned() });
    }
    parts.join(";")
}
