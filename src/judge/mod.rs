//! An [`Outcome`], judged into a [`Verdict`] with its reason.

mod checker;
mod compare;
mod dialogue;
mod ending;
mod failure;
mod fingerprint;
mod insight;
mod interactor;
mod json;
mod junit;

use serde::{Deserialize, Serialize};

pub use self::checker::Checker;
pub use self::compare::check_answer;
pub use self::compare::difference;
use self::failure::EXCERPT_BYTES;
pub use self::failure::{Excerpt, Failure, missing_module, stderr_excerpt, without_jvm_remark};
pub use self::fingerprint::{NO_OUTPUT, fingerprint, fingerprint_of_text};
pub use self::interactor::judge as judge_interactive;
pub use self::junit::{UnitTest, unit_tests};
use crate::course::{Compare, Step, Test};
use crate::sandbox::{Ending, Fault, Outcome, Resource};
use crate::sentences::outputs as say;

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
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// What a case gave the program, and what it should print.
#[derive(Debug, Clone, Copy, Default)]
pub struct Expectation<'a> {
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
    pub alternatives: &'a [String],
    pub dialogue: &'a [Step],
}

/// Judges one run. `checker` is the test's own, if it has one.
pub fn judge(
    outcome: &Outcome,
    test: &Test,
    case: Expectation,
    checker: Option<Checker>,
) -> Result<(Verdict, Option<Failure>), Fault> {
    let (verdict, failure) = if !test.ends_well(outcome.ending) {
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
        // A checker may fail on the output of a crash, and then that output is not right.
        let is_only_the_status = verdict == Verdict::Crash
            && matches!(outcome.ending, Ending::Exited(_))
            && (case.answer.is_some() || checker.is_some() || !case.dialogue.is_empty())
            && matches!(wrong_output(outcome, test, case, checker), Ok(None));
        let remark = is_only_the_status.then(crate::sentences::endings::only_the_status_differs);
        let explanation = remark.into_iter().chain(cause).collect();
        (
            verdict,
            Failure { reason, explanation, printed, is_only_the_status, ..Failure::default() },
        )
    } else {
        let wrong = wrong_output(outcome, test, case, checker)?;
        let Some(failure) = wrong else { return Ok((Verdict::Pass, None)) };
        (Verdict::WrongOutput, failure)
    };
    // A dialogue shows its input itself.
    let input = if failure.dialogue.is_empty() { case.input } else { &[] };
    Ok((verdict, Some(with_context(failure, outcome, input))))
}

/// `None` if what the program printed is right.
fn wrong_output(
    outcome: &Outcome,
    test: &Test,
    case: Expectation,
    checker: Option<Checker>,
) -> Result<Option<Failure>, Fault> {
    Ok(match (checker, case.answer) {
        (Some(checker), _) => checker.check(case, &outcome.stdout)?,
        (None, Some(answer)) => {
            let differs = |answer: &[u8]| difference(&test.compare, answer, &outcome.stdout);
            let others = case.alternatives.iter().map(|other| differs(other.as_bytes()));
            let others: Vec<_> = others.collect::<Result<_, _>>()?;
            differs(answer)?.filter(|_| others.iter().all(Option::is_some))
        }
        (None, None) if case.dialogue.is_empty() => None,
        (None, None) => dialogue::difference(case.dialogue, &test.compare, outcome),
    })
}

/// `None` if a file that the program had to write is right. `found` is `None` if it is not there.
pub fn judge_file(
    name: &str,
    expected: &[u8],
    found: Option<&[u8]>,
    outcome: &Outcome,
    test: &Test,
    input: &[u8],
) -> Result<Option<Failure>, Fault> {
    let compare = if test.checker().is_some() { &Compare::Lines } else { &test.compare };
    let failure = match found {
        Some(found) => compare::difference(compare, expected, found)?.map(|failure| {
            let reason = if found.is_empty() {
                say::file_is_empty(name)
            } else {
                say::in_file(name, &failure.reason)
            };
            Failure { reason, ..failure }
        }),
        None => Some(Failure {
            reason: say::file_not_written(name),
            expected: Some(Excerpt::start(expected)),
            ..Failure::default()
        }),
    };
    Ok(failure.map(|failure| with_context(failure, outcome, input)))
}

/// Adds what the program was given, and what it said on standard error.
pub fn with_context(failure: Failure, outcome: &Outcome, input: &[u8]) -> Failure {
    Failure {
        input: (!input.is_empty()).then(|| Excerpt::start(input)),
        stderr: stderr_excerpt(&outcome.stderr),
        ..failure
    }
}
