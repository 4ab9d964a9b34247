//! Parses the JUnit XML report of a unit-test suite. The report is untrusted, because the student's
//! code could have written it.

use std::collections::HashMap;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{CaseFailure, Verdict, stderr_excerpt};
use crate::sentences::FailureReason;
use crate::text::{one_line, start_of};

#[derive(Debug, Default)]
pub struct UnitTest {
    pub name: String,
    pub is_skipped: bool,
    /// The verdict and details of the failure, or `None` if the unit test passed.
    pub failure: Option<(Verdict, CaseFailure)>,
}

/// Parses a JUnit XML report, and returns its unit tests in order. Returns `None` if the XML is
/// malformed or truncated, or lists no test.
pub fn unit_tests(xml: &[u8]) -> Option<Vec<UnitTest>> {
    let text = String::from_utf8_lossy(xml);
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    let (mut tests, mut times_seen) = (Vec::<UnitTest>::new(), HashMap::new());
    let (mut depth, mut is_in_case) = (0usize, false);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) => match (element.name().into_inner(), tests.last_mut()) {
                ("testcase", _) => {
                    let name = qualified_name(&element);
                    let seen =
                        times_seen.entry(name.clone()).and_modify(|seen| *seen += 1).or_insert(1);
                    let name = if *seen == 1 { name } else { format!("{name} ({seen})") };
                    // GoogleTest marks a disabled test only with the attribute `status="notrun"`.
                    let is_skipped = attribute(&element, "status") == "notrun";
                    tests.push(UnitTest { name, is_skipped, failure: is_skipped.then(skipped) });
                    (depth, is_in_case) = (depth + 1, true);
                }
                (kind @ ("failure" | "error" | "skipped"), Some(test)) if is_in_case => {
                    let body = reader.read_text(element.name()).ok()?;
                    test.is_skipped |= kind == "skipped";
                    test.failure.get_or_insert_with(|| match kind {
                        "skipped" => skipped(),
                        _ => failed(kind, &attribute(&element, "message"), &body),
                    });
                }
                _ => depth += 1,
            },
            Event::End(element) => {
                depth = depth.checked_sub(1)?;
                is_in_case &= element.name().into_inner() != "testcase";
            }
            Event::Eof => return (depth == 0 && !tests.is_empty()).then_some(tests),
            _ => {}
        }
    }
}

/// Returns the name of a `<testcase>` element as `classname.name`, leaving out an empty part.
fn qualified_name(element: &BytesStart) -> String {
    let mut parts = vec![attribute(element, "classname"), attribute(element, "name")];
    parts.retain(|part| !part.is_empty());
    one_line(&parts.join("."))
}

fn attribute(element: &BytesStart, name: &str) -> String {
    let found = element.try_get_attribute(name).ok().flatten();
    found
        .and_then(|it| Some(it.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned()))
        .unwrap_or_default()
}

fn skipped() -> (Verdict, CaseFailure) {
    (Verdict::WrongOutput, CaseFailure::new(FailureReason::UnitTestSkipped))
}

fn failed(kind: &str, message: &str, body: &str) -> (Verdict, CaseFailure) {
    let body = match body.trim().strip_prefix("<![CDATA[") {
        Some(raw) => raw.trim_end_matches("]]>").into(),
        None => quick_xml::escape::unescape(body).unwrap_or(body.into()),
    };
    let message = start_of(message.lines().next().unwrap_or_default().as_bytes(), 200);
    let reason =
        FailureReason::UnitTestFailed { message: message.trim_end_matches([':', ' ']).into() };
    let failure =
        CaseFailure { stderr: stderr_excerpt(body.as_bytes()), ..CaseFailure::new(reason) };
    (if kind == "error" { Verdict::Crash } else { Verdict::WrongOutput }, failure)
}
