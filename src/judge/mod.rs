//! Runs a student's program on a test case, and judges the run: a [`Verdict`] with its reason.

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
    without_jvm_remark,
};
pub use self::fingerprint::NO_OUTPUT;
#[cfg(any(test, fuzzing))]
pub use self::junit::unit_tests;
pub use self::kinds::CaseRun;
pub use self::kinds::unit_tests::run_suite;
use crate::course::{DialogueStep, Test};
use crate::exact::ExactNumber;

/// How one case ended.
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
    /// The fault is not the student's, so there is no score.
    GraderError,
}

impl Verdict {
    /// Whether the program ran on the case, whether it passed or failed.
    pub fn has_run(self) -> bool {
        !matches!(self, Self::BuildFailed | Self::Missing | Self::GraderError)
    }

    /// Whether the verdict comes from the student's program alone, and so would be the same again.
    pub fn is_from_the_program(self) -> bool {
        self.has_run() || self == Self::BuildFailed
    }

    /// Whether this verdict is nearer to a pass than `other`, as a wrong output is nearer than a crash.
    pub fn is_better_than(self, other: Self) -> bool {
        self < other
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// What a case gave the program, and what it should print.
#[derive(Debug, Clone, Copy, Default)]
pub struct CaseExpectation<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    pub alternatives: &'a [String],
    pub dialogue: &'a [DialogueStep],
}

/// The result of judging one test case.
#[derive(Debug, Clone)]
pub struct CaseJudgement {
    pub verdict: Verdict,
    /// The part of the case's credit, between 0 and 1, that a checker gave to a partly right output.
    pub credit: Option<ExactNumber>,
    pub failure: Option<CaseFailure>,
    /// A hash of the wrong output, by which the same mistake is recognised in other programs.
    pub fingerprint: Option<String>,
}

impl CaseJudgement {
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
