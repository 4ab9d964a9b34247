//! One student's results: their page in `feedback/`, and their part of the class's report.

use maud::{Markup, html};

use super::failure::failure;
use crate::report::submission::{failure_to_show, remarks, total};
use crate::report::terminal::{mark, plain, points};
use crate::results::{CourseOutline, ExerciseOutline, ExerciseResult, SubmissionResult};
use crate::sentences::report as say;
use crate::text::one_line;

/// Stands between a failure and the page, so that one which many students share is there once.
pub type Placing<'a> = &'a mut dyn FnMut(Markup) -> Markup;

pub fn feedback_page(
    course: &CourseOutline,
    submission: &SubmissionResult,
    show_hidden: bool,
) -> String {
    let title = say::feedback_for(submission.name.as_ref().unwrap_or(&submission.student));
    let body = html! {
        p.dim { (one_line(&course.title)) }
        h1 { (one_line(&title)) }
        (details(course, submission, show_hidden, &mut |failure| failure))
    };
    super::page(&title, &[], None, body)
}

pub fn details(
    course: &CourseOutline,
    submission: &SubmissionResult,
    show_hidden: bool,
    place: Placing,
) -> Markup {
    html! {
        p.total { (total(course, submission)) }
        @for problem in &submission.problems { p.notice { (one_line(&say::could_not_judge(problem))) } }
        @for remark in remarks(course, submission) { p { (remark) } }
        @for (result, outline) in submission.exercises.iter().zip(&course.exercises) {
            section { (exercise(result, outline, show_hidden, place)) }
        }
    }
}

fn exercise(
    result: &ExerciseResult,
    outline: &ExerciseOutline,
    show_hidden: bool,
    place: Placing,
) -> Markup {
    let heading = html! {
        h2 {
            (one_line(&result.name)) " "
            span.dim { (say::points_of(&points(result.score), outline.points)) }
            @if let Some(language) = &result.language { " " small.dim { (language) } }
        }
    };
    if result.is_missing() {
        return html! { (heading) p.dim { (say::no_program()) } };
    }
    let mut tests = Vec::new();
    let mut last_shown = None;
    for (test, outline) in result.tests.iter().zip(&outline.tests) {
        let is_secret = outline.hidden && !show_hidden;
        let style = match test.passed() {
            _ if is_secret || test.score.is_none() => "dim",
            passed if passed == test.cases.len() => "good",
            0 => "bad",
            _ => "mixed",
        };
        let summary = html! {
            span class=(style) { @if is_secret { "-" } @else { (plain(&mark(test))) } } " "
            b { (one_line(&test.name)) } " "
            (say::points_of(&points(test.score), outline.points)) " "
            small.dim {
                @if !is_secret { (say::passed(test.passed(), test.cases.len())) " " }
                @if outline.hidden { (say::hidden()) " " }
                @if outline.bonus { (say::bonus()) }
            }
        };
        // Every test fails with the same errors where the program does not build.
        let shown =
            failure_to_show(test, outline, show_hidden).filter(|(_, it)| last_shown != Some(*it));
        tests.push(html! {
            @if let Some((case, shown)) = shown {
                details open[last_shown.is_none()] {
                    summary { (summary) }
                    (place(failure(case, shown, show_hidden)))
                    @if let Some(hint) = outline.hint.as_ref().filter(|_| case.verdict < crate::judge::Verdict::BuildFailed) {
                        p.hint { (say::hint(&one_line(hint))) }
                    }
                }
            } @else {
                p.test { (summary) }
            }
        });
        last_shown = shown.map(|(_, failure)| failure).or(last_shown);
    }
    html! {
        (heading)
        @for hint in &result.mistakes { p.notice { (say::known_mistake(&one_line(hint))) } }
        @for test in tests { (test) }
    }
}
