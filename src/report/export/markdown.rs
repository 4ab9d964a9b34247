//! Exports a Markdown summary: a table of the class, or one student's tests and failures.

use std::fmt::Write;

use super::failure_text;
use crate::report::class::{remark, student_label};
use crate::report::submission::{program_choice_note, remarks, total};
use crate::report::summary::{accept_command_line, notes, score_statistics};
use crate::report::terminal::{indented, mark, plain, points};
use crate::report::unpassed;
use crate::results::{CourseOutline, GradingResults, RedactedResults, SubmissionResult};
use crate::sentences::report as say;
use crate::text::one_line;

pub fn markdown(results: &RedactedResults<GradingResults>) -> String {
    let course = &results.course;
    let mut page = format!("# {}\n\n", escape(&course.title));
    match &results.submissions[..] {
        [only] => page += &one_student(course, only),
        _ => page += &(unpassed_tests(results) + &whole_class(results)),
    }
    page + &notes(results).iter().map(|note| format!("\n{}\n", escape(note))).collect::<String>()
}

fn unpassed_tests(results: &GradingResults) -> String {
    let tests = unpassed::unpassed_tests(results);
    if tests.is_empty() {
        return String::new();
    }
    let mut page = format!("**{}**\n\n", unpassed::HEADING);
    for test in &tests {
        let _ = writeln!(page, "- {}", escape(test));
    }
    page + &format!("\n{}\n\n", unpassed::NEXT_STEP)
}

fn whole_class(results: &GradingResults) -> String {
    let course = &results.course;
    let mut page = format!("{}\n\n", escape(&score_statistics(results)));
    let _ = writeln!(
        page,
        "| Student | Of {} | Days late | |\n| --- | --: | --: | --- |",
        course.scale
    );
    for it in &results.submissions {
        let late = if it.late_days > 0 { it.late_days.to_string() } else { String::new() };
        let mut outcome = vec![plain(&remark(it, course))];
        outcome.extend(
            it.problems.iter().filter_map(|problem| problem.lines().next()).map(Into::into),
        );
        let mut remarks = vec![outcome.join(": ")];
        remarks.extend(accept_command_line(it, None));
        remarks.extend(it.exercises.iter().filter_map(program_choice_note));
        remarks.retain(|remark| !remark.is_empty());
        let cells =
            [escape(&student_label(it)), points(it.score), late, escape(&remarks.join("; "))];
        let _ = writeln!(page, "| {} |", cells.join(" | "));
    }
    page
}

fn one_student(course: &CourseOutline, submission: &SubmissionResult) -> String {
    let mut page = format!(
        "**{}: {}**\n",
        escape(student_label(submission).trim()),
        total(course, submission)
    );
    let problems = submission.problems.iter().map(|problem| say::could_not_judge(problem));
    page.extend(
        remarks(course, submission)
            .into_iter()
            .chain(problems)
            .map(|it| format!("\n{}\n", escape(&it))),
    );
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        let score = say::points_of(&points(exercise.score), outline.points);
        let _ = writeln!(page, "\n## {}: {score}\n", escape(&exercise.name));
        if exercise.is_missing() {
            let _ = writeln!(page, "{}", say::no_program());
            continue;
        }
        page += "| Test | Points |\n| --- | --: |\n";
        let mut failures: Vec<(&String, String)> = Vec::new();
        for (test, outline) in exercise.tests.iter().zip(&outline.tests) {
            let mark = plain(&mark(test));
            let score = say::points_of(&points(test.score), outline.points);
            let _ = writeln!(page, "| {mark} {} | {score} |", escape(&test.name));
            let failure = failure_text(test, outline);
            let is_new = |failure: &String| failures.iter().all(|(_, other)| other != failure);
            failures.extend(failure.filter(is_new).map(|failure| (&test.name, failure)));
        }
        page.extend(
            exercise
                .mistakes
                .iter()
                .map(|hint| format!("\n{}\n", escape(&say::known_mistake(hint)))),
        );
        // Use an indented code block, because a student's output could close a fenced one.
        for (test, failure) in failures {
            let _ = write!(page, "\n### {}\n\n{}", escape(test), indented("    ", &failure));
        }
    }
    page
}

/// Escapes text so that it is not treated as Markdown syntax, a link, an @mention or a CI command.
fn escape(raw: &str) -> String {
    let mut text = String::new();
    for letter in one_line(raw).trim().chars() {
        let is_markup =
            "\\`*_[]<>|#!~&$@:".contains(letter) || text.is_empty() && "+-=".contains(letter);
        text.extend(is_markup.then_some('\\'));
        text.push(letter);
    }
    text.replace("www.", "www\\.")
}
