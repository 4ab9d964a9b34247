//! Formats the class's results as a terminal table, with a row per student and a symbol per test.

use std::collections::BTreeMap;

use super::terminal::{
    ALERT, BAD, BOLD, ColumnAlignment, DIM, GOOD, MIXED, PLAIN, columns, mark, name, paint, points,
};
use crate::judge::Verdict;
use crate::results::{CourseOutline, GradingResults, GradingStatus, SubmissionResult};

/// The most tests for which the class table shows a pass/fail symbol each. More would not fit on a
/// line.
const MAX_TEST_SYMBOLS: usize = 48;
/// The most tests for which the class table has room for both pass/fail symbols and exercise
/// points.
const MAX_TEST_SYMBOLS_WITH_POINTS: usize = 20;

pub fn class_table(results: &GradingResults) -> String {
    let course = &results.course;
    let tests: usize = course.exercises.iter().map(|exercise| exercise.tests.len()).sum();
    let shows_symbols = tests <= MAX_TEST_SYMBOLS;
    let shows_exercise_points = course.exercises.len() > 1
        && !(MAX_TEST_SYMBOLS_WITH_POINTS + 1..=MAX_TEST_SYMBOLS).contains(&tests);
    let anyone_late = results.submissions.iter().any(|submission| submission.late_days > 0);
    let mut header = vec![
        "student".into(),
        format!("of {}", course.scale),
        if anyone_late { "late" } else { "" }.into(),
    ];
    let mut aligns = vec![ColumnAlignment::Left, ColumnAlignment::Right, ColumnAlignment::Right];
    for exercise in &course.exercises {
        header.push(if shows_exercise_points { exercise.name.clone() } else { String::new() });
        header.push(if shows_symbols && !shows_exercise_points {
            exercise.name.clone()
        } else {
            String::new()
        });
        aligns.extend([ColumnAlignment::Right, ColumnAlignment::Left]);
    }
    aligns.push(ColumnAlignment::Left);
    let mut rows = vec![
        header
            .into_iter()
            .map(|cell| if cell.is_empty() { cell } else { paint(BOLD, cell) })
            .collect(),
    ];
    for submission in &results.submissions {
        let late = if submission.late_days > 0 {
            paint(MIXED, format!("{}d", submission.late_days))
        } else {
            String::new()
        };
        let mut row = vec![student_label(submission), score(submission, course), late];
        for index in 0..course.exercises.len() {
            let exercise = submission.exercises.get(index);
            let with_points = exercise.filter(|_| shows_exercise_points);
            row.push(with_points.map(|exercise| points(exercise.score)).unwrap_or_default());
            row.push(match exercise {
                Some(exercise) if shows_symbols => exercise.tests.iter().map(mark).collect(),
                _ => String::new(),
            });
        }
        row.push(remark(submission, course));
        rows.push(row);
    }
    let mut table = columns(&rows, &aligns).join("\n") + "\n";
    if shows_symbols {
        table += &paint(
            DIM,
            "A mark for each test: ● passed  ◐ in part  ○ failed  · missing  ? not judged",
        );
        table += "\n";
    }
    table
}

/// Returns the label for a student in reports: their id, plus their name if the id is only a
/// number.
pub(super) fn student_label(submission: &SubmissionResult) -> String {
    let is_number = submission.student.bytes().all(|byte| byte.is_ascii_digit());
    match submission.name.as_ref().filter(|_| is_number) {
        Some(own) => name(&format!("{} {own}", submission.student)),
        None => name(&submission.student),
    }
}

fn score(submission: &SubmissionResult, course: &CourseOutline) -> String {
    let style = match submission.score {
        Some(score) if score >= course.scale => GOOD,
        Some(score) if score < course.scale / 2.0 => BAD,
        _ => PLAIN,
    };
    paint(style.bold(), points(submission.score))
}

/// Returns the short remark on a student's row of the class table. It gives the two most common
/// kinds of failure outside bonus tests, any manual adjustment, and the graded commit.
pub(super) fn remark(submission: &SubmissionResult, course: &CourseOutline) -> String {
    let mut remarks = Vec::new();
    match submission.status {
        GradingStatus::Missing => remarks.push(paint(DIM, "nothing handed in")),
        GradingStatus::NotGraded => remarks.push(paint(ALERT, "not graded")),
        GradingStatus::Graded => {
            let mut failed: BTreeMap<Verdict, usize> = BTreeMap::new();
            for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
                let required =
                    exercise.tests.iter().zip(&outline.tests).filter(|(_, outline)| !outline.bonus);
                for case in required
                    .flat_map(|(test, _)| &test.cases)
                    .filter(|case| case.verdict != Verdict::Pass)
                {
                    *failed.entry(case.verdict).or_default() += 1;
                }
            }
            let mut failed: Vec<_> = failed.into_iter().collect();
            failed.sort_by_key(|(_, cases)| std::cmp::Reverse(*cases));
            remarks.extend(failed.iter().take(2).map(|(verdict, cases)| match verdict {
                Verdict::BuildFailed | Verdict::Missing => verdict.to_string(),
                _ => format!("{cases} {verdict}"),
            }));
            let tests = submission.exercises.iter().flat_map(|exercise| &exercise.tests);
            let mut hidden = tests.filter_map(|test| test.hidden_summary.as_ref());
            if hidden.any(|test| !test.is_passed) {
                remarks.push("fails a hidden test".into());
            }
            remarks.extend((!submission.accepted.is_empty()).then(|| "accepted".into()));
        }
    }
    if let Some(adjust) = submission.score.and(submission.adjust.as_ref()) {
        remarks.push(match (adjust.strip_prefix('='), submission.adjust_applied) {
            (Some(score), _) => format!("set to {score}"),
            (None, Some(applied)) => format!("adjusted {applied:+} of {adjust}"),
            (None, None) => format!("adjusted {adjust}"),
        });
    }
    let mut commits: Vec<&str> =
        submission.exercises.iter().filter_map(|it| it.commit.as_deref()).collect();
    commits.dedup();
    remarks.extend(
        commits.iter().map(|commit| format!("commit {}", super::submission::short(commit))),
    );
    remarks.join(", ")
}
