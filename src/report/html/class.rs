//! Renders `report.html`, the instructor's report on the class. A student's details are not parsed
//! by the browser until they are opened, so the page loads quickly even for a large class.

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};

use super::failure::failure;
use super::student::details;
use crate::report::class::{remark, student_label};
use crate::report::patterns::{self, BINS, StudentsWithSameResult};
use crate::report::summary::{notes, score_statistics};
use crate::report::terminal::{plain, points};
use crate::report::unpassed;
use crate::results::{GradingResults, RedactedResults, SubmissionResult};
use crate::text::{count, one_line};

/// The number of list entries that are visible before the reader expands the list. The "Needs
/// attention" list shows four times as many.
const VISIBLE_ENTRIES: usize = 6;

pub fn class_page(results: &GradingResults) -> String {
    let course = &results.course;
    let mut failures: HashMap<String, usize> = HashMap::new();
    let mut placeholder_for = |failure: Markup| {
        let next = failures.len();
        html! { div data-failure=(*failures.entry(failure.into_string()).or_insert(next)) {} }
    };
    let students: Vec<Markup> = (results.submissions.iter())
        .map(|it| {
            html! {
                h1 { (one_line(it.name.as_ref().unwrap_or(&it.student))) }
                p.dim { (identity(it)) }
                @for warning in &it.warnings { p.notice { (one_line(warning)) } }
                (details(course, RedactedResults::to_instructor(it), &mut placeholder_for))
            }
        })
        .collect();
    let mut failures: Vec<(String, usize)> = failures.into_iter().collect();
    failures.sort_unstable_by_key(|(_, number)| *number);
    let body = html! {
        h1 { (one_line(&course.title)) }
        (unpassed_tests(results))
        p { (score_statistics(results)) " " span.dim { "This page shows hidden tests, so it is not for students." } }
        @for note in notes(results) { p.dim { (one_line(&note)) } }
        (attention(results))
        div.cards {
            section #scores { h2 { "Scores" } (distribution(results)) }
            section #tests { h2 { "Students who pass each test" } (pass_rates(results)) }
        }
        (similar_work(results))
        section #students { h2 { "Students" } (table(results)) }
        dialog { form method="dialog" { button { "Close" } } div {} }
        @for (number, student) in students.iter().enumerate() {
            script type="text/html" id={ "student-" (number) } { (student) }
        }
        @for (failure, number) in &failures {
            script type="text/html" id={ "failure-" (number) } { (PreEscaped(failure)) }
        }
    };
    super::page(&course.title, &[include_str!("class.css")], Some(include_str!("class.js")), body)
}

fn identity(submission: &SubmissionResult) -> String {
    let others = submission
        .logins
        .iter()
        .chain(&submission.email)
        .chain(&submission.group)
        .chain(&submission.team);
    let all: Vec<&str> =
        [&submission.student].into_iter().chain(others).map(String::as_str).collect();
    one_line(&all.join(" · "))
}

fn link(results: &GradingResults, student: usize) -> Markup {
    html! { a href={ "#" (student) } { bdi { (student_label(&results.submissions[student])) } } }
}

/// Renders a list under a heading, with the later entries collapsed. An empty list renders nothing.
fn list(id: &str, heading: &str, entries: Vec<Markup>) -> Markup {
    let visible = if id == "attention" { 4 * VISIBLE_ENTRIES } else { VISIBLE_ENTRIES };
    let (first, rest) = entries.split_at(entries.len().min(visible));
    html! {
        @if !entries.is_empty() {
            section id=(id) {
                h2 { (heading) " " span.dim { (entries.len()) } }
                ul { @for entry in first { li { (entry) } } }
                @if !rest.is_empty() {
                    details { summary { (rest.len()) " more" } ul { @for entry in rest { li { (entry) } } } }
                }
            }
        }
    }
}

fn unpassed_tests(results: &GradingResults) -> Markup {
    let tests = unpassed::unpassed_tests(results);
    html! {
        @if !tests.is_empty() {
            section #unpassed {
                h2 { (unpassed::HEADING) }
                ul { @for test in &tests { li { (one_line(test)) } } }
                p.notice { (unpassed::NEXT_STEP) }
            }
        }
    }
}

fn attention(results: &GradingResults) -> Markup {
    let mut students: Vec<_> =
        results.submissions.iter().map(patterns::concerns).enumerate().collect();
    students.retain(|(_, concerns)| !concerns.is_empty());
    students.sort_by_key(|(student, _)| results.submissions[*student].problems.is_empty());
    let entry = |(student, concerns): &(usize, Vec<String>)| {
        html! { (link(results, *student)) @for concern in concerns { div.concern { (one_line(concern)) } } }
    };
    list("attention", "Needs attention", students.iter().map(entry).collect())
}

fn distribution(results: &GradingResults) -> Markup {
    let bins = patterns::distribution(results);
    let tallest = bins.into_iter().max().unwrap_or(0).max(1);
    let edge =
        |bin: usize| (results.course.scale * bin as f64 / BINS as f64 * 100.0).round() / 100.0;
    html! {
        div.histogram {
            @for (bin, students) in bins.into_iter().enumerate() {
                div title={ (count(students, "student")) " from " (edge(bin)) " to " (edge(bin + 1)) } {
                    span { (students) }
                    i style={ "height:" (students * 160 / tallest) "px" } {}
                    small { (edge(bin)) }
                }
            }
        }
    }
}

fn pass_rates(results: &GradingResults) -> Markup {
    html! {
        @for (exercise_index, exercise) in results.course.exercises.iter().enumerate() {
            @let attempts: Vec<_> = patterns::attempts(results, exercise_index).map(|it| it.1).collect();
            div.exercise {
                h3 { (one_line(&exercise.name)) " " small.dim { (attempts.len()) " judged" } }
                @for (test_index, test) in exercise.tests.iter().enumerate() {
                    @let passed = attempts.iter().filter(|it| it.tests[test_index].is_passed()).count();
                    @let percent = passed * 100 / attempts.len().max(1);
                    div.rate {
                        span { (one_line(&test.name)) }
                        span.bar { i style={ "width:" (percent) "%" } {} }
                        span { (percent) "%" }
                    }
                }
            }
        }
    }
}

fn group<Shared>(
    results: &GradingResults,
    group: &StudentsWithSameResult<Shared>,
    what: &str,
    more: Markup,
) -> Markup {
    html! {
        details {
            summary {
                b { (count(group.students.len(), "student")) } " in "
                b { (one_line(&results.course.exercises[group.exercise].name)) } " " (what)
            }
            p.names { @for student in &group.students { (link(results, *student)) " " } }
            (more)
        }
    }
}

fn similar_work(results: &GradingResults) -> Markup {
    let mistakes = patterns::mistakes(results);
    let mistakes = mistakes
        .iter()
        .map(|it| group(results, it, &format!("· {}", one_line(it.shared)), html! {}));
    let outputs = patterns::same_wrong_output(results);
    let outputs = outputs.iter().map(|it| {
        let (test, name, _) = it.shared[0];
        let test = &results.submissions[it.students[0]].exercises[it.exercise].tests[test];
        let example = test.cases.iter().find(|case| case.name == *name);
        let example = example.and_then(|case| Some(failure(case.as_failed()?)));
        let what = format!("· {}, first {}/{name}", count(it.shared.len(), "case"), test.name);
        group(results, it, &one_line(&what), example.unwrap_or_default())
    });
    let identical = patterns::identical(results);
    let identical = identical.iter().map(|it| {
        let names = crate::text::list(
            // Wrap each name in Unicode isolates, so that a right-to-left name does not reorder the
            // list.
            it.students
                .iter()
                .map(|it| format!("\u{2068}{}\u{2069}", student_label(&results.submissions[*it]))),
        );
        group(results, it, &format!("· {names}"), html! {})
    });
    html! {
        (list("mistakes", "Known mistakes", mistakes.collect()))
        (list("outputs", "The same wrong output", outputs.collect()))
        (list("identical", "Identical submissions", identical.collect()))
    }
}

fn table(results: &GradingResults) -> Markup {
    let (course, all) = (&results.course, &results.submissions);
    let has_groups = all.iter().any(|it| it.group.is_some());
    let parts = if course.exercises.len() > 1 { &course.exercises[..] } else { &[] };
    let heading = |text: &str| html! { button { (one_line(text)) } };
    html! {
        p { input type="search" placeholder="Search" aria-label="Search the students"; " " output.dim {} }
        div.scrolls {
            table {
                thead { tr {
                    th { (heading("Student")) }
                    th.number { (heading(&format!("Of {}", course.scale))) }
                    th.number { (heading("Days late")) }
                    @if has_groups { th { (heading("Group")) } }
                    @for exercise in parts { th.number { (heading(&exercise.name)) } }
                    th { (heading("Remarks")) }
                } }
                tbody {
                    @for (student, it) in all.iter().enumerate() {
                        tr data-names=(one_line(&it.names().join(" "))) {
                            td { (link(results, student)) }
                            td.number { b { (points(it.score)) } }
                            td.number { @if it.late_days > 0 { (it.late_days) } }
                            @if has_groups { td { (one_line(it.group.as_deref().unwrap_or_default())) } }
                            @for exercise_index in 0..parts.len() {
                                td.number { (points(it.exercises.get(exercise_index).and_then(|it| it.score))) }
                            }
                            td { (plain(&remark(it, course))) }
                        }
                    }
                }
            }
        }
    }
}
