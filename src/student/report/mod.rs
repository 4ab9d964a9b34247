//! Formats the output of the student commands `list`, `check` and `pack` for an 80-column terminal.

mod check;
mod list;
mod pack;

use std::path::PathBuf;

pub use self::check::{case_report, check_report};
pub use self::list::list_report;
pub use self::pack::pack_report;
use crate::report::terminal::{ALERT, paint, wrapped};
use crate::results::ExerciseOutline;
use crate::sentences::{commands, report as say};
use crate::text::list;

/// Tells the student how the real grading differs from their check: it may add hidden tests or use
/// other inputs.
fn grading_differences(margin: &str, exercises: &[ExerciseOutline]) -> String {
    let hidden: f64 = exercises.iter().map(|it| it.hidden_points).sum();
    let remarks = [
        (hidden > 0.0).then(|| say::points_are_hidden(hidden)),
        exercises.iter().any(|it| it.is_graded_on_other_inputs).then(say::graded_on_other_inputs),
    ];
    remarks.iter().flatten().map(|remark| wrapped(margin, remark)).collect()
}

fn painted_lines(style: anstyle::Style, text: &str) -> String {
    text.lines().map(|line| paint(style, line) + "\n").collect()
}

fn changed_protected(files: &[PathBuf]) -> String {
    let sentence = commands::changed_protected(&list(files.iter().map(|file| file.display())));
    if files.is_empty() {
        String::new()
    } else {
        format!("\n{}", painted_lines(ALERT, &wrapped("", &sentence)))
    }
}
