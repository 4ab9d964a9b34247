//! An [`Outcome`], judged into a [`Verdict`] with its reason.

mod checker;
mod compare;
mod ending;
mod failure;
mod fingerprint;
mod insight;
mod json;

use serde::{Deserialize, Serialize};

pub use self::checker::Checker;
pub use self::compare::check_answer;
pub use self::ending::describe;
use self::failure::EXCERPT_BYTES;
pub use self::failure::{Excerpt, Failure, stderr_excerpt};
pub use self::fingerprint::{NO_OUTPUT, fingerprint};
use crate::course::Test;
use crate::sandbox::{Ending, Fault, Outcome, Resource};

/// How one case ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// What a case gave the program, and what it should print.
#[derive(Debug, Clone, Copy)]
pub struct Expectation<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

/// Judges one run. `checker` is the test's own, if it has one.
pub fn judge(
    outcome: &Outcome,
    test: &Test,
    case: Expectation,
    checker: Option<Checker>,
) -> Result<(Verdict, Option<Failure>), Fault> {
    let (verdict, failure) = if outcome.ending != Ending::Exited(test.exit) {
        let (verdict, reason, cause) = ending::explain(outcome, test, case)?;
        // A test suite sums up at the end, and how far a stopped program got is down to the host.
        let printed = match outcome.ending {
            _ if outcome.stdout.is_empty() => None,
            Ending::Exceeded(resource) if resource != Resource::Output => None,
            Ending::Exited(_) if case.answer.is_none() && outcome.stdout.len() > EXCERPT_BYTES => {
                let at = outcome.stdout.len() - EXCERPT_BYTES * 2 / 3;
                Some(Excerpt { marked: None, ..Excerpt::around(&outcome.stdout, at) })
            }
            _ => Some(Excerpt::start(&outcome.stdout)),
        };
        (
            verdict,
            Failure { reason, explanation: Vec::from_iter(cause), printed, ..Failure::default() },
        )
    } else {
        let wrong = match (checker, case.answer) {
            (Some(checker), _) => checker.check(case, &outcome.stdout)?,
            (None, Some(answer)) => compare::difference(&test.compare, answer, &outcome.stdout)?,
            (None, None) => None,
        };
        let Some(failure) = wrong else { return Ok((Verdict::Pass, None)) };
        (Verdict::WrongOutput, failure)
    };
    let input = (!case.input.is_empty()).then(|| Excerpt::start(case.input));
    Ok((
        verdict,
        Some(Failure {
            input,
            explanation: [ending::refusals(outcome), failure.explanation].concat(),
            stderr: stderr_excerpt(&outcome.stderr),
            ..failure
        }),
    ))
}
