//! Finds the tests that no student passes. Such a test is often faulty, so reports list these
//! first.

use std::collections::HashSet;

use super::patterns::attempts;
use super::terminal::{ALERT, name, paint};
use crate::judge::Verdict;
use crate::results::{GradingResults, RedactedResults, TestResult};
use crate::text::list;

pub(super) const HEADING: &str = "Tests that nobody passes";
pub(super) const NEXT_STEP: &str =
    "The fault may be in the test. Check its expected output, then run: gradekit course verify";
/// The fewest students who must fail a test before it is reported as possibly faulty.
const MIN_ATTEMPTS: usize = 2;

/// Formats the terminal warning about tests that no student passes.
pub fn unpassed_report(results: &RedactedResults<GradingResults>) -> String {
    let tests = unpassed_tests(results);
    if tests.is_empty() {
        return String::new();
    }
    let mut text = paint(ALERT, HEADING) + "\n";
    for test in &tests {
        text += &format!("  {}\n", name(test));
    }
    text + &format!("  {NEXT_STEP}\n\n")
}

/// Returns a line for each test that nobody passes.
pub(super) fn unpassed_tests(results: &GradingResults) -> Vec<String> {
    let mut lines = Vec::new();
    for (exercise_index, exercise) in results.course.exercises.iter().enumerate() {
        for (test_index, test) in exercise.tests.iter().enumerate() {
            let tries: Vec<&TestResult> = attempts(results, exercise_index)
                .map(|(_, attempt)| &attempt.tests[test_index])
                .collect();
            let someone_passes = tries.iter().any(|tried| tried.is_passed());
            if tries.len() < MIN_ATTEMPTS || someone_passes {
                continue;
            }
            let cases = describe_unpassed_cases(&tries);
            let students = tries.len();
            lines.push(format!(
                "{}/{}: 0 of {students} students. {cases}",
                exercise.name, test.name
            ));
        }
    }
    lines
}

fn describe_unpassed_cases(tries: &[&TestResult]) -> String {
    if tries[0].hidden_summary.is_some() {
        return "The test is hidden, so only report.html names its cases.".into();
    }
    let every_case = tries.iter().flat_map(|tried| &tried.cases);
    let passed: HashSet<&String> =
        every_case.filter(|case| case.verdict == Verdict::Pass).map(|case| &case.name).collect();
    let names = tries[0].cases.iter().map(|case| &case.name);
    let unpassed: Vec<&String> = names.filter(|name| !passed.contains(name)).collect();
    match unpassed[..] {
        [] => "Someone passes each case, but nobody passes all of them.".into(),
        [only] => format!("Nobody passes the case {only}."),
        _ => format!("Nobody passes the cases {}.", list(unpassed)),
    }
}
