//! Exports results as JUnit XML, with a `<testsuite>` per student and a `<testcase>` per test.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::failure_text;
use crate::report::submission::{program_choice_note, total};
use crate::report::terminal::points;
use crate::results::{CourseOutline, GradingResults, RedactedResults, SubmissionResult};
use crate::sentences::report as say;
use crate::text::{one_line, start_of};

/// The total size limit for failure details in the JUnit file. GitLab rejects a file over 30 MB.
const MAX_TOTAL_DETAIL_BYTES: usize = 6 << 20;

struct JunitTestCase {
    name: String,
    /// The XML element name (`failure`, `error` or `skipped`), message and text of a test that did
    /// not pass. It is `None` for a test that passed.
    outcome: Option<(&'static str, String, String)>,
}

pub fn junit(results: &RedactedResults<GradingResults>) -> io::Result<Vec<u8>> {
    let suites: Vec<Vec<JunitTestCase>> =
        results.submissions.iter().map(|it| cases(&results.course, it)).collect();
    let max_detail_bytes = MAX_TOTAL_DETAIL_BYTES
        / suites.iter().flatten().filter(|it| it.outcome.is_some()).count().max(1);
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let title = valid_xml_text(&one_line(&results.course.title));
    xml.create_element("testsuites").with_attribute(("name", &*title)).write_inner_content(
        |xml| {
            let mut suites = results.submissions.iter().zip(&suites);
            suites
                .try_for_each(|(submission, cases)| suite(xml, submission, cases, max_detail_bytes))
        },
    )?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn suite(
    xml: &mut Writer<Vec<u8>>,
    submission: &SubmissionResult,
    cases: &[JunitTestCase],
    max_detail_bytes: usize,
) -> io::Result<()> {
    let student = &*valid_xml_text(&one_line(&submission.student));
    let remarks: Vec<String> =
        submission.exercises.iter().filter_map(program_choice_note).collect();
    let number =
        |kind| cases.iter().filter(|it| it.outcome.as_ref().is_some_and(|it| it.0 == kind)).count();
    let counts = [
        ("tests", cases.len()),
        ("failures", number("failure")),
        ("errors", number("error")),
        ("skipped", number("skipped")),
    ]
    .map(|(name, number)| (name, number.to_string()));
    let counts = counts.iter().map(|(name, number)| (*name, &**number));
    let suite =
        xml.create_element("testsuite").with_attribute(("name", student)).with_attributes(counts);
    suite.write_inner_content(|xml| {
        for JunitTestCase { name, outcome } in cases {
            let case = xml
                .create_element("testcase")
                .with_attributes([("classname", student), ("name", &*valid_xml_text(name))]);
            let Some((kind, message, text)) = outcome else {
                case.write_empty()?;
                continue;
            };
            case.write_inner_content(|xml| {
                let element = xml
                    .create_element(*kind)
                    .with_attribute(("message", &*valid_xml_text(message)));
                let text = valid_xml_text(&start_of(text.as_bytes(), max_detail_bytes));
                element.write_text_content(BytesText::new(&text)).map(drop)
            })?;
        }
        if !remarks.is_empty() {
            let text = valid_xml_text(&remarks.join("\n"));
            xml.create_element("system-out").write_text_content(BytesText::new(&text))?;
        }
        Ok(())
    })?;
    Ok(())
}

/// Replaces U+FFFE and U+FFFF, which XML forbids. Control characters have already been escaped.
fn valid_xml_text(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn cases(course: &CourseOutline, submission: &SubmissionResult) -> Vec<JunitTestCase> {
    if submission.score.is_none() || submission.exercises.is_empty() {
        let kind = if submission.problems.is_empty() { "skipped" } else { "error" };
        let outcome = (kind, total(course, submission), submission.problems.join("\n"));
        return vec![JunitTestCase { name: "submission".into(), outcome: Some(outcome) }];
    }
    let mut cases = Vec::new();
    for (exercise, outline) in submission.exercises.iter().zip(&course.exercises) {
        for (test, outline) in exercise.tests.iter().zip(&outline.tests) {
            let outcome = (!test.is_passed()).then(|| {
                let kind = if outline.bonus { "skipped" } else { "failure" };
                let score = say::points_of(&points(test.score), outline.points);
                let missing = exercise.is_missing().then(say::no_program);
                let text = failure_text(test, outline).or(missing);
                (kind, score.clone(), text.unwrap_or(score))
            });
            let name = one_line(&format!("{}/{}", exercise.name, test.name));
            cases.push(JunitTestCase { name, outcome });
        }
    }
    cases
}
