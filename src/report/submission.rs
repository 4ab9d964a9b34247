//! One submission in full: each test's points and its first failure.

use std::fmt::Write;

use super::failure::{Room, details};
use super::terminal::{
    Align, BAD, BOLD, DIM, columns, indented, mark, name, paint, points, wrapped,
};
use crate::grade::{CourseOutline, ExerciseOutline, ExerciseResult, Status, SubmissionResult};
use crate::judge::{Failure, Verdict};
use crate::sentences::report as say;
use crate::text::one_line;

/// Of a hidden test it gives only the name and score, unless `show_hidden`.
pub fn submission_report(
    course: &CourseOutline,
    submission: &SubmissionResult,
    show_hidden: bool,
) -> String {
    let mut text = String::new();
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        let _ = writeln!(
            text,
            "{}{}",
            exercise_heading(exercise, outline),
            with_failures(exercise, outline, show_hidden)
        );
    }
    let total = match submission.status {
        Status::Graded => say::points_of(&points(submission.score), course.scale),
        Status::Missing => say::nothing_handed_in(),
        Status::NotGraded => say::not_graded(),
    };
    let _ = writeln!(text, "{}", paint(BOLD, format!("{}: {total}", name(&submission.student))));
    let is_changed = submission.score != submission.raw_score
        && submission.score.and(submission.raw_score).is_some();
    let mut remarks =
        Vec::from_iter(is_changed.then(|| say::tests_earned(&points(submission.raw_score))));
    for exercise in submission.exercises.iter().filter(|exercise| exercise.late_days > 0) {
        let due = exercise.due.as_deref().map(say::due).unwrap_or_default();
        remarks.push(format!(
            "{} {due}",
            say::late(&exercise.name, exercise.late_days, exercise.late_percent)
        ));
    }
    remarks.extend(submission.adjust.as_deref().map(say::adjusted));
    remarks.extend(submission.note.as_deref().map(|note| say::note(&one_line(note))));
    text + &indented("  ", &remarks.join("\n"))
}

pub(super) fn exercise_heading(exercise: &ExerciseResult, outline: &ExerciseOutline) -> String {
    let language = exercise.language.as_ref().map(|language| paint(DIM, format!("  {language}")));
    let heading = format!(
        "{}  {}",
        one_line(&exercise.name),
        say::points_of(&points(exercise.score), outline.points)
    );
    format!("{}{}\n", paint(BOLD, heading), language.unwrap_or_default())
}

/// A line for each test.
pub(super) fn test_lines(
    exercise: &ExerciseResult,
    outline: &ExerciseOutline,
    show_hidden: bool,
) -> Vec<String> {
    let rows = exercise.tests.iter().zip(&outline.tests).map(|(test, outline)| {
        let is_secret = outline.hidden && !show_hidden;
        let kinds = [outline.hidden.then(say::hidden), outline.bonus.then(say::bonus)];
        vec![
            format!("{} {}", if is_secret { "-".into() } else { mark(test) }, one_line(&test.name)),
            points(test.score),
            say::of(outline.points),
            if is_secret { String::new() } else { say::passed(test.passed(), test.cases.len()) },
            kinds.into_iter().flatten().collect::<Vec<_>>().join(", "),
        ]
    });
    columns(
        &rows.collect::<Vec<_>>(),
        &[Align::Left, Align::Right, Align::Left, Align::Right, Align::Left],
    )
}

/// A failed case under its title; or, for a failed build, the compiler's errors.
pub(super) fn failure_report(
    title: &str,
    verdict: Verdict,
    failure: &Failure,
    room: Room,
) -> String {
    let margin = room.margin;
    if verdict == Verdict::BuildFailed {
        return format!(
            "{margin}{}: {}\n{}",
            paint(BAD, verdict),
            failure.reason,
            indented(&format!("{margin}│ "), &failure.stderr)
        );
    }
    let opening = format!("{margin}{}: {}\n", paint(BOLD, name(title)), paint(BAD, verdict));
    opening
        + &wrapped(margin, &super::terminal::sentence(&failure.reason))
        + &details(failure, room)
}

fn with_failures(
    exercise: &ExerciseResult,
    outline: &ExerciseOutline,
    show_hidden: bool,
) -> String {
    if exercise
        .tests
        .iter()
        .flat_map(|test| &test.cases)
        .all(|case| case.verdict == Verdict::Missing)
    {
        return format!("  {}\n", say::no_program());
    }
    let room = Room { margin: "    ", lines: 6, is_instructors: show_hidden };
    let (mut text, mut build_logs) = (String::new(), Vec::new());
    for (line, (test, outline)) in test_lines(exercise, outline, show_hidden)
        .iter()
        .zip(exercise.tests.iter().zip(&outline.tests))
    {
        let _ = writeln!(text, "  {line}");
        let Some((case, failure)) =
            test.first_failure().and_then(|case| Some((case, case.failure.as_deref()?)))
        else {
            continue;
        };
        let is_shown = match case.verdict {
            Verdict::BuildFailed => !build_logs.contains(&&failure.stderr),
            Verdict::GraderError => false,
            _ => show_hidden || !outline.hidden,
        };
        if is_shown {
            build_logs.push(&failure.stderr);
            text += &failure_report(&case.name, case.verdict, failure, room);
            let hint = outline.hint.as_ref().filter(|_| case.verdict != Verdict::BuildFailed);
            text.extend(hint.map(|hint| wrapped(room.margin, &say::hint(&one_line(hint)))));
        }
    }
    text
}
