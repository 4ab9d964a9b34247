//! A summary in Markdown: the class's table, or one student's tests and failures.

use std::fmt::Write;

use super::failure_text;
use crate::grade::{CourseOutline, Results, SubmissionResult};
use crate::report::class::{known_as, remark};
use crate::report::submission::{remarks, total};
use crate::report::summary::{figures, notes};
use crate::report::terminal::{indented, mark, plain, points};
use crate::sentences::report as say;
use crate::text::one_line;

pub fn markdown(results: &Results, show_hidden: bool) -> String {
    let course = &results.course;
    let mut page = format!("# {}\n\n", text(&course.title));
    match &results.submissions[..] {
        [only] => page += &one_student(course, only, show_hidden),
        all => {
            let _ = writeln!(page, "{}\n", text(&figures(results)));
            let _ = writeln!(
                page,
                "| Student | Of {} | Days late | |\n| --- | --: | --: | --- |",
                course.scale
            );
            for it in all {
                let late = if it.late_days > 0 { it.late_days.to_string() } else { String::new() };
                let problems = it.problems.iter().filter_map(|problem| problem.lines().next());
                let remarks: Vec<String> = [plain(&remark(it, course))]
                    .into_iter()
                    .chain(problems.map(Into::into))
                    .collect();
                let cells =
                    [text(&known_as(it)), points(it.score), late, text(&remarks.join(": "))];
                let _ = writeln!(page, "| {} |", cells.join(" | "));
            }
        }
    }
    page + &notes(results).iter().map(|note| format!("\n{}\n", text(note))).collect::<String>()
}

fn one_student(course: &CourseOutline, submission: &SubmissionResult, show_hidden: bool) -> String {
    let mut page =
        format!("**{}: {}**\n", text(known_as(submission).trim()), total(course, submission));
    let problems = submission.problems.iter().map(|problem| say::could_not_judge(problem));
    page.extend(
        remarks(course, submission)
            .into_iter()
            .chain(problems)
            .map(|it| format!("\n{}\n", text(&it))),
    );
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        let score = say::points_of(&points(exercise.score), outline.points);
        let _ = writeln!(page, "\n## {}: {score}\n", text(&exercise.name));
        if exercise.is_missing() {
            let _ = writeln!(page, "{}", say::no_program());
            continue;
        }
        page += "| Test | Points |\n| --- | --: |\n";
        let mut failures: Vec<(&String, String)> = Vec::new();
        for (test, outline) in exercise.tests.iter().zip(&outline.tests) {
            let mark = if outline.hidden && !show_hidden { "-".into() } else { plain(&mark(test)) };
            let score = say::points_of(&points(test.score), outline.points);
            let _ = writeln!(page, "| {mark} {} | {score} |", text(&test.name));
            let failure = failure_text(test, outline, show_hidden);
            let is_new = |failure: &String| failures.iter().all(|(_, other)| other != failure);
            failures.extend(failure.filter(is_new).map(|failure| (&test.name, failure)));
        }
        page.extend(
            exercise.mistakes.iter().map(|hint| format!("\n{}\n", text(&say::known_mistake(hint)))),
        );
        // Nothing in an indented block can end it, as a fence can be ended.
        for (test, failure) in failures {
            let _ = write!(page, "\n### {}\n\n{}", text(test), indented("    ", &failure));
        }
    }
    page
}

/// Text that is no markup, link, mention or log command.
fn text(raw: &str) -> String {
    let mut text = String::new();
    for letter in one_line(raw).trim().chars() {
        let is_markup =
            "\\`*_[]<>|#!~&$@:".contains(letter) || text.is_empty() && "+-=".contains(letter);
        text.extend(is_markup.then_some('\\'));
        text.push(letter);
    }
    text.replace("www.", "www\\.")
}
