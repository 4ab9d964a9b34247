//! Formats the output of `gradekit check`: each test's points and one failure to work on, or a
//! single test case in full.

use std::fmt::Write;

use super::{changed_protected, grading_differences, painted_lines};
use crate::judge::{CaseFailure, Verdict};
use crate::report::failure::FailedCaseTextLayout;
use crate::report::submission::{
    exercise_heading, failure_report, program_choice_note, test_lines,
};
use crate::report::terminal::{BAD, BOLD, DIM, GOOD, MIXED, paint, points, wrapped};
use crate::results::{ExerciseOutline, ExerciseResult, TestResult};
use crate::sentences::report as say;
use crate::student::{
    CaseWithFullOutput, CheckCommandResult, ExerciseFeedback, FailedCaseToDisplay,
};
use crate::text::{list, one_line};

const FAILURE_LAYOUT: FailedCaseTextLayout = FailedCaseTextLayout { margin: "  ", lines: 8 };
/// If an exercise has more tests than this, passing tests are not listed, so that the report fits
/// on one screen.
const MAX_LISTED_TESTS: usize = 12;

/// Formats the results of `gradekit check`. The total score is shown if several exercises were
/// checked, or if `has_total` is true and all tests were run.
pub fn check_report(checked: &CheckCommandResult, has_total: bool) -> String {
    let mut text = String::new();
    let exercises =
        checked.result.exercises.iter().zip(&checked.course.exercises).zip(&checked.exercises);
    for (index, ((exercise, outline), check)) in exercises.enumerate() {
        text += if index > 0 { "\n" } else { "" };
        let mut lines: Vec<_> = test_lines(exercise, outline)
            .into_iter()
            .zip(exercise.tests.iter().zip(&outline.tests))
            .collect();
        match checked.only_test {
            Some(only) => lines = vec![lines.swap_remove(only)],
            None => text += &exercise_heading(exercise, outline),
        }
        let was_run =
            |test: &TestResult| test.cases.iter().any(|it| it.verdict != Verdict::Missing);
        lines.retain(|(_, (test, _))| check.skipped_cases == 0 || was_run(test));
        let all = lines.len();
        lines.retain(|(_, (test, outline))| {
            all <= MAX_LISTED_TESTS || test.score < Some(outline.points)
        });
        text.extend(lines.iter().map(|(line, _)| format!("  {line}\n")));
        text.extend(
            (lines.len() < all).then(|| format!("  {}\n", say::others_pass(all - lines.len()))),
        );
        if checked.only_test.is_none() {
            text += &grading_differences("  ", std::slice::from_ref(outline));
        }
        let remarks = [
            program_choice_note(exercise),
            (check.skipped_cases > 0).then(|| say::gave_up(check.skipped_cases)),
        ];
        text.extend(remarks.iter().flatten().map(|it| painted_lines(MIXED, &wrapped("  ", it))));
        text += &advice(exercise, outline, check, checked);
    }
    for problem in &checked.result.problems {
        let _ = write!(text, "\n{}", wrapped("", &say::could_not_judge(problem)));
    }
    if checked.exercises.len() > 1 || has_total && checked.only_test.is_none() {
        let _ = writeln!(
            text,
            "\n{}",
            paint(BOLD, say::total(&points(checked.result.raw_score), checked.course.scale))
        );
    }
    text + &changed_protected(&checked.changed_protected)
}

/// Formats the feedback below an exercise's list of tests: hints, one failure in detail, and what
/// changed since the last check.
fn advice(
    exercise: &ExerciseResult,
    outline: &ExerciseOutline,
    check: &ExerciseFeedback,
    checked: &CheckCommandResult,
) -> String {
    let mut sections: Vec<String> = Vec::new();
    for hint in &exercise.mistakes {
        sections.push(painted_lines(MIXED, &wrapped("  ", &say::known_mistake(&one_line(hint)))));
    }
    let ran_all_tests = checked.only_test.is_none();
    let shown = check.advice.shown.as_ref();
    let is_only_bonus = ran_all_tests && shown.is_some_and(|shown| outline.tests[shown.test].bonus);
    match shown {
        _ if exercise.score.is_none() => {}
        Some(shown) if is_only_bonus && !check.fails_hidden => {
            let bonus = format!("{}/{}", exercise.name, outline.tests[shown.test].name);
            sections.push(format!(
                "  {}\n{}",
                paint(GOOD, say::all_but_bonus_pass()),
                wrapped("  ", &say::see_why(&one_line(&list([bonus]))))
            ));
        }
        Some(shown) if !is_only_bonus => {
            let command = check.advice.repro_command.as_deref();
            sections.push(failure_in_detail(exercise, outline, shown, command));
        }
        _ if check.fails_hidden => sections.push(wrapped("  ", &say::only_hidden_fail())),
        _ if exercise.tests.is_empty() => {}
        _ if ran_all_tests && exercise.tests.iter().all(|test| test.first_failure().is_none()) => {
            sections.push(format!("  {}\n", paint(GOOD, success_message(exercise, outline))));
        }
        _ => {}
    }
    sections.push(changes_since_last_check(check));
    sections.iter().filter(|text| !text.is_empty()).map(|text| format!("\n{text}")).collect()
}

/// Formats one failed case, with the test's hint and the command that reproduces the failure.
fn failure_in_detail(
    exercise: &ExerciseResult,
    outline: &ExerciseOutline,
    shown: &FailedCaseToDisplay,
    command: Option<&str>,
) -> String {
    let test = &outline.tests[shown.test];
    let case = shown.case.as_ref().map(|case| format!("{}/{}/{case}", exercise.name, test.name));
    let heading = case.clone().unwrap_or_else(say::smallest_input);
    let mut report = failure_report(&heading, shown.verdict, &shown.failure, FAILURE_LAYOUT);
    if shown.verdict == Verdict::BuildFailed {
        return report;
    }
    if let Some(hint) = relevant_hint(exercise, outline, shown) {
        report += &wrapped("  ", &say::hint(&one_line(hint)));
    }
    report += &repro_command(command);
    if let Some(case) = case
        && report.contains('…')
    {
        let _ = writeln!(report, "  {}", say::see_in_full(&one_line(&case)));
    }
    report
}

/// Returns the instructor's hint for a failed test. A hint is about the test's topic, so it is left
/// out when the failure seems to have another cause.
fn relevant_hint<'a>(
    exercise: &ExerciseResult,
    outline: &'a ExerciseOutline,
    shown: &FailedCaseToDisplay,
) -> Option<&'a str> {
    let is_on_topic = match shown.verdict {
        Verdict::WrongOutput => shown.failure.explanation.is_empty(),
        _ => exercise.cases().any(|case| case.verdict == Verdict::Pass),
    };
    if !is_on_topic || !exercise.mistakes.is_empty() {
        return None;
    }
    let mut test = &outline.tests[shown.test];
    if shown.case.is_none() {
        // A small generated input has no test of its own, so use the first failing test's hint.
        let mut tests = exercise.tests.iter().zip(&outline.tests);
        if let Some((_, first_failed)) = tests.find(|(result, _)| result.first_failure().is_some())
        {
            test = first_failed;
        }
    }
    test.hint.as_deref()
}

/// Returns the message for an exercise that has no failed test case to show.
fn success_message(exercise: &ExerciseResult, outline: &ExerciseOutline) -> String {
    let mut tests = exercise.tests.iter().zip(&outline.tests);
    let has_full_marks = tests.all(|(test, outline)| test.score >= Some(outline.points));
    if !has_full_marks {
        say::all_but_bonus_pass()
    } else if outline.hidden_points > 0.0 {
        say::all_open_pass()
    } else {
        say::all_pass()
    }
}

/// Lists the test cases that the student fixed or broke since their last check.
fn changes_since_last_check(check: &ExerciseFeedback) -> String {
    let changes = [
        (&check.since_last.fixed, say::fixed as fn(&str) -> String, GOOD),
        (&check.since_last.broke, say::broke, BAD),
    ];
    let mut text = String::new();
    for (tests, sentence, style) in changes {
        if tests.is_empty() {
            continue;
        }
        let names = tests.iter().map(|(test, cases)| match &cases[..] {
            [only] => format!("{test}/{only}"),
            _ => say::some_of(test, cases.len()),
        });
        text += &painted_lines(style, &wrapped("  ", &one_line(&sentence(&list(names)))));
    }
    text
}

/// Formats the command that reproduces a failure. Long lines are split with backslashes, outside
/// quotes, so that the command can still be pasted into a shell.
fn repro_command(command: Option<&str>) -> String {
    let Some(command) = command.map(one_line) else { return String::new() };
    let mut lines = vec![String::new()];
    let mut is_quoted = false;
    for word in command.split_inclusive(' ') {
        match lines
            .last_mut()
            .filter(|line| is_quoted || line.is_empty() || line.len() + word.len() < 72)
        {
            Some(line) => line.push_str(word),
            None => lines.push(word.to_owned()),
        }
        is_quoted ^= word.replace("\\'", "").matches('\'').count() % 2 == 1;
    }
    format!("  {}\n    {}\n", paint(DIM, say::run_by_hand()), lines.join("\\\n      "))
}

/// Formats one test case with its input, expected output and actual output.
pub fn case_report(case: &CaseWithFullOutput) -> String {
    let mut text = String::new();
    let parts = [
        (say::input(), Some(&case.input)),
        (say::expected(), case.expected.as_ref()),
        (say::printed(), Some(&case.printed)),
        (say::standard_error(), Some(&case.stderr)),
    ];
    for (label, part) in parts
        .iter()
        .filter_map(|(label, part)| Some((label, part.filter(|part| !part.is_empty())?)))
    {
        let _ = writeln!(text, "  {}", paint(DIM, label));
        text.extend(part.lines().zip(1..).map(|(line, number): (_, u32)| {
            format!("  {} {line}\n", paint(DIM, format!("{number:>5} │")))
        }));
    }
    text += if text.is_empty() { "" } else { "\n" };
    match &case.failure {
        None => text += &format!("  {}\n", paint(GOOD, say::case_passes(&one_line(&case.name)))),
        Some(failure) if case.verdict == Verdict::BuildFailed => {
            text += &failure_report(&case.name, case.verdict, failure, FAILURE_LAYOUT)
        }
        Some(failure) => {
            let is_marked = |excerpt: &crate::judge::TextExcerpt| excerpt.marked.is_some();
            let (expected, printed) = (
                failure.expected.clone().filter(is_marked),
                failure.printed.clone().filter(is_marked),
            );
            let rest = CaseFailure {
                input: None,
                stderr: if case.stderr.is_empty() { failure.stderr.clone() } else { String::new() },
                expected,
                printed,
                ..(**failure).clone()
            };
            text += &failure_report(
                &case.name,
                case.verdict,
                &rest,
                FailedCaseTextLayout { lines: 3, ..FAILURE_LAYOUT },
            );
        }
    }
    text + &repro_command(case.repro_command.as_deref())
}
