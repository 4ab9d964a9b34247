//! The kinds of test. Each kind has a module in `judge/kinds/` that runs and judges its cases.

use serde::Serialize;

use super::{OutputComparison, TestCase, TestEntryPoint};

/// How a test's cases are run and judged. It is decided once, when the course is read.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub enum TestKind {
    /// Each case runs the program on an input, and judges the output and the files that it writes.
    Output,
    /// Each case connects the program to the course's interactor, a program that talks with it.
    Interactive,
    /// The test's own command, such as `pytest`, passes or fails by its exit status.
    Command,
    /// One run of the test's command writes a JUnit XML report. Each unit test in it is a case.
    UnitTests {
        /// The report's path in the working folder.
        report: String,
    },
}

impl TestKind {
    /// Returns the kind that a test's keys in `TESTS.json` describe.
    pub(super) fn of(
        junit: Option<String>,
        compare: &OutputComparison,
        entry: &TestEntryPoint,
        cases: &[TestCase],
        has_generated_cases: bool,
    ) -> Self {
        let has_data = |case: &TestCase| {
            case.input.is_some() || case.answer.is_some() || !case.writes.is_empty()
        };
        let has_cases_to_compare = has_generated_cases || cases.iter().any(has_data);
        if let Some(report) = junit {
            Self::UnitTests { report }
        } else if matches!(compare, OutputComparison::Interactor(_)) {
            Self::Interactive
        } else if matches!(entry, TestEntryPoint::Command(_)) && !has_cases_to_compare {
            Self::Command
        } else {
            Self::Output
        }
    }

    /// Whether the test runs the instructor's test suite, such as `pytest`, which decides by itself
    /// what passes.
    pub fn is_a_suite(&self) -> bool {
        matches!(self, Self::Command | Self::UnitTests { .. })
    }

    /// Whether one run of the program judges all of the test's cases.
    pub fn has_one_run_for_all_cases(&self) -> bool {
        matches!(self, Self::UnitTests { .. })
    }

    /// Returns the path of the JUnit XML report that the test's command writes, if it writes one.
    pub fn report(&self) -> Option<&String> {
        if let Self::UnitTests { report } = self { Some(report) } else { None }
    }
}
