//! Formats one student's results for the terminal, with each test's points and its first failure.

use std::fmt::Write;

use super::failure::{FailedCaseTextLayout, details};
use super::terminal::{
    BAD, BOLD, ColumnAlignment, DIM, columns, indented, mark, name, paint, points, wrapped,
};
use crate::judge::{CaseFailure, Verdict};
use crate::results::{
    CourseOutline, ExerciseOutline, ExerciseResult, GradingStatus, RedactedResults,
    SubmissionResult, TestOutline, TestResult,
};
use crate::sentences::report as say;
use crate::text::{list, one_line};

pub fn submission_report(
    course: &CourseOutline,
    submission: RedactedResults<&SubmissionResult>,
) -> String {
    let mut text = String::new();
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        let _ = writeln!(
            text,
            "{}{}",
            exercise_heading(exercise, outline),
            with_failures(exercise, outline)
        );
    }
    let total = total(course, &submission);
    let _ = writeln!(text, "{}", paint(BOLD, format!("{}: {total}", name(&submission.student))));
    text + &remarks(course, &submission)
        .iter()
        .map(|remark| wrapped("  ", remark))
        .collect::<String>()
}

pub fn total(course: &CourseOutline, submission: &SubmissionResult) -> String {
    match submission.status {
        GradingStatus::Graded => say::points_of(&points(submission.score), course.scale),
        GradingStatus::Missing => say::nothing_handed_in(),
        GradingStatus::NotGraded => say::not_graded(),
    }
}

/// Returns one-line notes that explain a student's score, such as the graded commit, the late
/// penalty and any manual adjustment.
pub fn remarks(course: &CourseOutline, submission: &SubmissionResult) -> Vec<String> {
    let is_changed = submission.score != submission.raw_score
        && submission.score.and(submission.raw_score).is_some();
    let mut remarks =
        Vec::from_iter(is_changed.then(|| say::tests_earned(&points(submission.raw_score))));
    let exercises = &submission.exercises;
    let is_one_commit = exercises.iter().all(|exercise| exercise.commit == exercises[0].commit);
    for exercise in exercises.iter().take(if is_one_commit { 1 } else { usize::MAX }) {
        let Some(commit) = exercise.commit.as_deref().map(short) else { continue };
        remarks.push(if is_one_commit {
            say::commit(commit)
        } else {
            say::commit_of(commit, &exercise.name)
        });
    }
    let later = exercises.iter().filter_map(|exercise| exercise.later_commits).max();
    remarks.extend(later.map(say::later_commits));
    remarks.extend(exercises.iter().filter_map(program_choice_note));
    remarks.extend(submission.team.as_deref().filter(|_| !exercises.is_empty()).map(say::team));
    remarks.extend(super::lateness::remarks(course, submission));
    remarks.extend(super::lateness::free_days(course, submission));
    for problem in &submission.accepted {
        // Drop the advice after the message's last colon, because the instructor has already acted.
        let first_line = problem.lines().next().unwrap_or_default();
        remarks.push(say::accepted(
            first_line.rsplit_once(": ").map_or(first_line, |(cause, _)| cause),
        ));
    }
    if let Some(adjust) = submission.score.and(submission.adjust.as_deref()) {
        remarks.push(match (adjust.strip_prefix('='), submission.adjust_applied) {
            (Some(score), _) => say::set_to(score),
            (None, Some(applied)) => say::adjusted_within(&format!("{applied:+}"), adjust),
            (None, None) => say::adjusted(adjust),
        });
    }
    remarks.extend(submission.note.as_deref().map(say::note));
    remarks.iter().map(|remark| one_line(remark.trim_end())).collect()
}

/// Returns a sentence that says which program was graded for an exercise, if that was not obvious.
pub fn program_choice_note(exercise: &ExerciseResult) -> Option<String> {
    let (graded, unused) = exercise.versions.split_first()?;
    if unused.is_empty() {
        return Some(one_line(&say::graded_as(graded, &exercise.name)));
    }
    Some(one_line(&say::graded_and_not(graded, &list(unused))))
}

pub fn short(commit: &str) -> &str {
    commit.get(..10).unwrap_or(commit)
}

/// Formats a test's first failure and the test's hint, if the report's reader is allowed to see
/// them.
pub fn test_failure(
    test: &TestResult,
    outline: &TestOutline,
    options: FailedCaseTextLayout,
) -> Option<String> {
    let case = test.failure_to_show()?;
    let hint = outline.hint.as_ref().filter(|_| case.verdict != Verdict::BuildFailed);
    let hint = hint.map(|hint| wrapped(options.margin, &say::hint(&one_line(hint))));
    Some(failure_report(case.name, case.verdict, case.failure, options) + &hint.unwrap_or_default())
}

pub fn exercise_heading(exercise: &ExerciseResult, outline: &ExerciseOutline) -> String {
    let language = exercise.language.as_ref().map(|language| paint(DIM, format!("  {language}")));
    let heading = format!(
        "{}  {}",
        one_line(&exercise.name),
        say::points_of(&points(exercise.score), outline.points)
    );
    format!("{}{}\n", paint(BOLD, heading), language.unwrap_or_default())
}

/// Returns one aligned line for each test of an exercise, with its points and number of passed
/// cases.
pub fn test_lines(exercise: &ExerciseResult, outline: &ExerciseOutline) -> Vec<String> {
    let rows = exercise.tests.iter().zip(&outline.tests).map(|(test, outline)| {
        let is_secret = test.hidden_summary.is_some();
        let kinds = [outline.hidden.then(say::hidden), outline.bonus.then(say::bonus)];
        vec![
            format!("{} {}", mark(test), one_line(&test.name)),
            points(test.score),
            say::of(outline.points),
            if is_secret { String::new() } else { say::passed(test.passed(), test.cases.len()) },
            kinds.into_iter().flatten().collect::<Vec<_>>().join(", "),
        ]
    });
    columns(
        &rows.collect::<Vec<_>>(),
        &[
            ColumnAlignment::Left,
            ColumnAlignment::Right,
            ColumnAlignment::Left,
            ColumnAlignment::Right,
            ColumnAlignment::Left,
        ],
    )
}

/// Formats a failed test case under `title`. For a failed build, shows the compiler's errors
/// instead.
pub fn failure_report(
    title: &str,
    verdict: Verdict,
    failure: &CaseFailure,
    options: FailedCaseTextLayout,
) -> String {
    let margin = options.margin;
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
        + &wrapped(margin, &super::terminal::sentence(&failure.reason.to_string()))
        + &details(failure, options)
}

fn with_failures(exercise: &ExerciseResult, outline: &ExerciseOutline) -> String {
    if exercise.is_missing() {
        return format!("  {}\n", say::no_program());
    }
    let options = FailedCaseTextLayout { margin: "    ", lines: 6 };
    let (mut text, mut shown) = (String::new(), Vec::new());
    let tests = exercise.tests.iter().zip(&outline.tests);
    for (line, (test, outline)) in test_lines(exercise, outline).iter().zip(tests) {
        let _ = writeln!(text, "  {line}");
        // Skip a repeated failure. If the program does not build, every test has the same errors.
        if let Some(failure) = test_failure(test, outline, options).filter(|it| !shown.contains(it))
        {
            text += &failure;
            shown
                .extend(test.failure_to_show().filter(|it| !it.verdict.has_run()).map(|_| failure));
        }
    }
    text.extend(
        exercise.mistakes.iter().map(|hint| wrapped("  ", &say::known_mistake(&one_line(hint)))),
    );
    text
}
