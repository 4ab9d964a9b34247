//! Reads the JUnit XML that a unit-test suite writes. The student's code may have written it.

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
    /// `None` if it passed.
    pub failure: Option<(Verdict, CaseFailure)>,
}

/// The unit tests in their order, or `None` if this is not whole XML.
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
                    let parts = [attribute(&element, "classname"), attribute(&element, "name")];
                    let name = one_line(
                        &parts
                            .iter()
                            .filter(|it| !it.is_empty())
                            .cloned()
                            .collect::<Vec<_>>()
                            .join("."),
                    );
                    let seen =
                        times_seen.entry(name.clone()).and_modify(|seen| *seen += 1).or_insert(1);
                    let name = if *seen == 1 { name } else { format!("{name} ({seen})") };
                    // GoogleTest tells of a disabled test only so.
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
