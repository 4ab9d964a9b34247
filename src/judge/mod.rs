//! Runs a student's program on a test case, and decides whether it passed. The result is a
//! [`Verdict`], with a reason if the case failed.

pub mod case_files;
mod checker;
mod compare;
mod dialogue;
mod ending;
mod failure;
mod fingerprint;
mod insight;
mod json;
mod junit;
mod kinds;

use serde::{Deserialize, Serialize};

pub use self::checker::OutputChecker;
pub use self::compare::{check_answer, difference};
#[cfg(test)]
pub use self::failure::FailureJson;
pub use self::failure::{
    CaseFailure, TextExcerpt, missing_module, serialize_with_sentences, stderr_excerpt,
    without_jvm_notice,
};
pub use self::fingerprint::NO_OUTPUT;
#[cfg(any(test, fuzzing))]
pub use self::junit::unit_tests;
pub use self::kinds::TestCaseRunContext;
pub use self::kinds::unit_tests::run_suite;
use crate::course::{DialogueStep, Test};
use crate::exact::RationalNumber;

/// The outcome of one test case: a pass, or the kind of failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    WrongOutput,
    Crash,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    BuildFailed,
    /// No program was handed in.
    Missing,
    /// The test case could not be judged, for a reason that is not the student's fault. No score is
    /// given.
    GraderError,
}

impl Verdict {
    /// Returns whether the program was run on the test case, regardless of whether it passed.
    pub fn has_run(self) -> bool {
        !matches!(self, Self::BuildFailed | Self::Missing | Self::GraderError)
    }

    /// Returns whether the verdict depends only on the student's program, so that a rerun would
    /// give the same verdict.
    pub fn is_from_the_program(self) -> bool {
        self.has_run() || self == Self::BuildFailed
    }

    /// Returns whether this verdict is closer to a pass than `other`. For example, a wrong output
    /// is better than a crash.
    pub fn is_better_than(self, other: Self) -> bool {
        self < other
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// The input of a test case, and the output that the program is expected to print.
#[derive(Debug, Clone, Copy, Default)]
pub struct CaseExpectation<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    pub alternatives: &'a [String],
    pub dialogue: &'a [DialogueStep],
}

/// The result of judging one test case.
#[derive(Debug, Clone)]
pub struct CaseVerdictWithDetails {
    pub verdict: Verdict,
    /// The fraction of the case's points, between 0 and 1, that the course's checker program
    /// awarded to a partly correct output.
    pub credit: Option<RationalNumber>,
    pub failure: Option<CaseFailure>,
    /// A hash of the wrong output. It is used to recognise other programs that have the same bug.
    pub fingerprint: Option<String>,
}

impl CaseVerdictWithDetails {
    const PASS: Self =
        Self { verdict: Verdict::Pass, credit: None, failure: None, fingerprint: None };

    pub fn failed(verdict: Verdict, failure: CaseFailure) -> Self {
        Self { verdict, credit: None, failure: Some(failure), fingerprint: None }
    }

    fn wrong_output(failure: CaseFailure) -> Self {
        Self::failed(Verdict::WrongOutput, failure)
    }

    pub fn is_a_pass(&self) -> bool {
        self.verdict == Verdict::Pass
    }

    fn with_fingerprint(mut self, test: &Test, output: &[u8]) -> Self {
        if let (Verdict::WrongOutput, Some(failure)) = (self.verdict, &self.failure) {
            self.fingerprint = Some(fingerprint::fingerprint(test, output, failure));
        }
        self
    }
}
