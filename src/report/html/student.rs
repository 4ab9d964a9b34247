//! Renders one student's results as HTML, for their feedback page and for the class report.

use maud::{Markup, html};

use super::failure::failure;
use crate::report::submission::{remarks, total};
use crate::report::terminal::{mark, plain, points};
use crate::results::{
    CourseOutline, ExerciseOutline, ExerciseResult, RedactedResults, SubmissionResult,
};
use crate::sentences::report as say;
use crate::text::one_line;

/// A callback that takes a test failure's HTML and returns the HTML to put on the page. The class
/// report returns a placeholder and stores each distinct failure once, to keep the page small.
pub type FailureRenderer<'a> = &'a mut dyn FnMut(Markup) -> Markup;

pub fn feedback_page(
    course: &CourseOutline,
    submission: RedactedResults<&SubmissionResult>,
) -> String {
    let title = say::feedback_for(submission.name.as_ref().unwrap_or(&submission.student));
    let body = html! {
        p.dim { (one_line(&course.title)) }
        h1 { (one_line(&title)) }
        (details(course, submission, &mut |failure| failure))
    };
    super::page(&title, &[], None, body)
}

pub fn details(
    course: &CourseOutline,
    submission: RedactedResults<&SubmissionResult>,
    render_failure: FailureRenderer,
) -> Markup {
    html! {
        p.total { (total(course, &submission)) }
        @for problem in &submission.problems { p.notice { (one_line(&say::could_not_judge(problem))) } }
        @for remark in remarks(course, &submission) { p { (remark) } }
        @for (result, outline) in submission.exercises.iter().zip(&course.exercises) {
            section { (exercise(result, outline, render_failure)) }
        }
    }
}

fn exercise(
    result: &ExerciseResult,
    outline: &ExerciseOutline,
    render_failure: FailureRenderer,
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
        let is_secret = test.hidden_summary.is_some();
        let style = match test.passed() {
            _ if is_secret || test.score.is_none() => "dim",
            passed if passed == test.cases.len() => "good",
            0 if test.score == Some(0.0) => "bad",
            _ => "mixed",
        };
        let summary = html! {
            span class=(style) { (plain(&mark(test))) } " "
            b { (one_line(&test.name)) } " "
            (say::points_of(&points(test.score), outline.points)) " "
            small.dim {
                @if !is_secret { (say::passed(test.passed(), test.cases.len())) " " }
                @if outline.hidden { (say::hidden()) " " }
                @if outline.bonus { (say::bonus()) }
            }
        };
        // Skip a repeated failure. If the program does not build, every test has the same errors.
        let shown = test.failure_to_show().filter(|case| last_shown != Some(case.failure));
        tests.push(html! {
            @if let Some(case) = shown {
                details open[last_shown.is_none()] {
                    summary { (summary) }
                    (render_failure(failure(case)))
                    @if let Some(hint) = outline.hint.as_ref().filter(|_| case.verdict.has_run()) {
                        p.hint { (say::hint(&one_line(hint))) }
                    }
                }
            } @else {
                p.test { (summary) }
            }
        });
        last_shown = shown.map(|case| case.failure).or(last_shown);
    }
    html! {
        (heading)
        @for hint in &result.mistakes { p.notice { (say::known_mistake(&one_line(hint))) } }
        @for test in tests { (test) }
    }
}
