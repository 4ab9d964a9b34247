//! Builds the table of grades for `grades.csv` and the Excel export. An unknown score is left
//! blank, never written as 0.

use crate::results::{GradingResults, SubmissionResult};

pub enum GradeTableCell {
    Text(String),
    Points(Option<f64>),
    Days(u32),
    /// A manual change to the score: a number of points such as `-1`, or text such as `set to 7.5`.
    Adjustment(String),
}

const FIXED_COLUMNS: [&str; 9] =
    ["student", "name", "email", "group", "status", "score", "raw_score", "late_days", "adjust"];

/// Returns the rows of the table of grades: the header, then one row for each student.
pub fn table(results: &GradingResults) -> impl Iterator<Item = Vec<GradeTableCell>> {
    let parts = results.course.exercises.iter().flat_map(|exercise| {
        let tests = exercise.tests.iter().map(|test| format!("{}/{}", exercise.name, test.name));
        [exercise.name.clone()].into_iter().chain(tests)
    });
    let header = FIXED_COLUMNS.map(String::from).into_iter().chain(parts).chain(["note".into()]);
    let mut header: Vec<GradeTableCell> = header.map(GradeTableCell::Text).collect();
    let width = header.len();
    // The optional columns come last, so that they never shift the position of the other columns.
    let has_teams = results.submissions.iter().any(|submission| submission.team.is_some());
    let has_free_days = results.course.late.free_days.is_some();
    header.extend(has_teams.then(|| GradeTableCell::Text("team".into())));
    header.extend(has_free_days.then(|| GradeTableCell::Text("free_days_used".into())));
    let rows = results.submissions.iter().map(move |submission| {
        let mut cells = row(submission, width);
        cells.extend(
            has_teams.then(|| GradeTableCell::Text(submission.team.clone().unwrap_or_default())),
        );
        let used = submission.free_days.and_then(|free_days| free_days.used);
        cells.extend(
            has_free_days.then(|| used.map_or(GradeTableCell::Points(None), GradeTableCell::Days)),
        );
        cells
    });
    [header].into_iter().chain(rows)
}

fn row(submission: &SubmissionResult, width: usize) -> Vec<GradeTableCell> {
    let text = |text: &Option<String>| GradeTableCell::Text(text.clone().unwrap_or_default());
    let adjust = submission.adjust.as_deref().unwrap_or_default();
    let mut row = vec![
        GradeTableCell::Text(submission.student.clone()),
        text(&submission.name),
        text(&submission.email),
        text(&submission.group),
        GradeTableCell::Text(submission.status.to_string()),
        GradeTableCell::Points(submission.score),
        GradeTableCell::Points(submission.raw_score),
        GradeTableCell::Days(submission.late_days),
        GradeTableCell::Adjustment(adjust.replace('=', "set to ").replace('+', "")),
    ];
    for exercise in &submission.exercises {
        row.push(GradeTableCell::Points(exercise.score));
        row.extend(exercise.tests.iter().map(|test| GradeTableCell::Points(test.score)));
    }
    row.resize_with(width - 1, || GradeTableCell::Points(None));
    let command = super::summary::accept_command_line(submission, None);
    let notes = submission
        .problems
        .iter()
        .chain(&command)
        .chain(&submission.warnings)
        .chain(&submission.note);
    row.push(GradeTableCell::Text(
        notes.filter_map(|note| note.lines().next()).collect::<Vec<_>>().join("; "),
    ));
    row
}
