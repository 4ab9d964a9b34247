//! Runs one case and records how it went.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::piece::Context;
use super::snapshot;
use crate::build::{BuildFailure, host_fault, missing_library};
use crate::course::{Case, Compare, Entry, INPUT, Test, Text};
use crate::judge::{self, Checker, Expectation, Failure, Verdict};
use crate::limits::{Limits, Used};
use crate::sandbox::{Ending, Fault, Host, INPUTS, Invocation, Outcome, Party, Program, Sandbox};
use crate::text::{unix_line_ends, without_bom};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseRecord {
    pub verdict: Verdict,
    pub failure: Option<Box<Failure>>,
    /// The case's lines in the snapshot.
    pub output: String,
    /// A hash of a wrong output, less what the comparison ignores.
    pub fingerprint: Option<String>,
    /// It differs from run to run, so it is never stored.
    #[serde(skip)]
    pub used: Used,
}

impl CaseRecord {
    fn not_run(verdict: Verdict, failure: Option<Failure>) -> Self {
        Self {
            verdict,
            failure: failure.map(Box::new),
            output: String::new(),
            fingerprint: None,
            used: Used::default(),
        }
    }

    pub fn missing() -> Self {
        Self::not_run(Verdict::Missing, None)
    }
}

impl From<Fault> for CaseRecord {
    fn from(Fault(reason): Fault) -> Self {
        let reason = crate::text::printable(reason.as_bytes());
        Self::not_run(Verdict::GraderError, Some(Failure { reason, ..Failure::default() }))
    }
}

impl From<&BuildFailure> for CaseRecord {
    fn from(BuildFailure(log): &BuildFailure) -> Self {
        let failure = Failure {
            reason: crate::sentences::endings::does_not_build(),
            stderr: log.clone(),
            ..Failure::default()
        };
        Self::not_run(Verdict::BuildFailed, Some(failure))
    }
}

/// A judged case, with all that went in and came out.
pub struct Tried {
    pub record: CaseRecord,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

/// One job's sandboxes. Answers and the course's programs never enter the student's.
pub struct Sandboxes<'a> {
    pub student: Sandbox<'a>,
    pub course: Sandbox<'a>,
    /// Whether a student's Python case may start as a fork.
    pub may_fork: bool,
}

impl<'a> Sandboxes<'a> {
    pub fn new(host: &'a Host) -> Self {
        Self { student: host.sandbox(), course: host.sandbox(), may_fork: false }
    }

    pub fn try_case(
        &mut self,
        program: &Arc<Program>,
        test: &Test,
        case: &Case,
        context: &Context,
    ) -> Result<Tried, Fault> {
        let (input, answer) = read(test, case)?;
        let (alternatives, dialogue) = (&case.alternatives[..], &case.dialogue[..]);
        let expectation =
            Expectation { input: &input, answer: answer.as_deref(), alternatives, dialogue };
        let (args, limits) = (&test.checker_args[..], context.prepared.course.build_limits);
        let checker = context.prepared.checker(test, context.builder, &mut self.course)?;
        let checker =
            checker.map(|program| Checker { program, args, sandbox: &mut self.course, limits });
        let (outcome, mut verdict, mut failure) = match checker {
            Some(interactor) if test.is_interactive() => {
                with_invocation(test, case, &[], test.limits, |invocation| {
                    let party = Party { sandbox: &mut self.student, program, invocation };
                    judge::judge_interactive(party, interactor, test, expectation)
                })?
            }
            checker => {
                let outcome = with_invocation(test, case, &input, test.limits, |invocation| {
                    self.student.run(
                        program,
                        Invocation {
                            is_typed: !dialogue.is_empty(),
                            may_fork: self.may_fork && case.args.is_empty(),
                            ..invocation
                        },
                    )
                })?;
                if !test.ends_well(outcome.ending) {
                    blame_host(
                        &outcome,
                        matches!(test.entry, Entry::Command(_)) && answer.is_none(),
                    )?;
                }
                let (verdict, failure) = judge::judge(&outcome, test, expectation, checker)?;
                (outcome, verdict, failure)
            }
        };
        let mut wrong_file = None;
        for (name, expected) in
            case.writes.iter().take(if failure.is_none() { usize::MAX } else { 0 })
        {
            let found = self.student.left_behind(name);
            failure = judge::judge_file(
                name,
                &expected.read()?,
                found.as_deref(),
                &outcome,
                test,
                &input,
            )?;
            if failure.is_some() {
                (verdict, wrong_file) = (Verdict::WrongOutput, Some(found.unwrap_or_default()));
                break;
            }
        }
        // How far a program gets once its interactor has left is down to the host.
        let is_repeatable = !test.is_interactive() || failure.is_none();
        let record = CaseRecord {
            verdict,
            fingerprint: failure.as_ref().filter(|_| verdict == Verdict::WrongOutput).map(
                |failure| {
                    judge::fingerprint(
                        test,
                        wrong_file.as_ref().unwrap_or(&outcome.stdout),
                        failure,
                    )
                },
            ),
            failure: failure.map(Box::new),
            output: if is_repeatable { snapshot::output(&outcome, test) } else { String::new() },
            used: outcome.used(),
        };
        Ok(Tried { record, input, answer, outcome })
    }
}

/// Fails if what a program said shows that this machine lacks something.
pub fn blame_host(outcome: &Outcome, is_a_suite: bool) -> Result<(), Fault> {
    let Ending::Exited(status) = outcome.ending else { return Ok(()) };
    let said = String::from_utf8_lossy(&outcome.stderr);
    missing_library(&said)?;
    // A shell ends with 127 for it. A program that goes on after `system("cls")` does not.
    if status == 127 || is_a_suite { host_fault(&said) } else { Ok(()) }
}

/// Gives a program a case's input in the way that the test asks for.
pub fn run(
    sandbox: &mut Sandbox,
    program: &Arc<Program>,
    test: &Test,
    case: &Case,
    input: &[u8],
    limits: Limits,
) -> Result<Outcome, Fault> {
    with_invocation(test, case, input, limits, |invocation| sandbox.run(program, invocation))
}

fn with_invocation<T>(
    test: &Test,
    case: &Case,
    input: &[u8],
    limits: Limits,
    run: impl FnOnce(Invocation) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let by_path = test.passes_a_path();
    let args = test.args.iter().map(|arg| arg.replace(INPUT, &format!("{INPUTS}/input")));
    let args: Vec<String> = args.chain(case.args.iter().cloned()).collect();
    let stdin = if by_path || case.is_input_in_place { &[] } else { input };
    let files: &[_] = if by_path { &[("input", input)] } else { &[] };
    // What the program has to write must not be there from the submission.
    let to_write = case.writes.iter().map(|(name, _)| name).chain(&test.junit);
    let mut placed: Vec<_> = to_write.map(|name| (&**name, None)).collect();
    for (name, text) in test.files.iter().chain(&case.files) {
        placed.push((name, Some(as_given(test, text)?)));
    }
    run(Invocation {
        args: &args,
        stdin,
        files,
        placed: &placed,
        readable_secrets: &test.readable_secrets,
        ..Invocation::bare(limits)
    })
}

/// A case's input and answer.
pub fn read(test: &Test, case: &Case) -> Result<(Vec<u8>, Option<Vec<u8>>), Fault> {
    let input = case.input.as_ref().map(|input| as_given(test, input)).transpose()?;
    Ok((input.unwrap_or_default(), case.answer.as_ref().map(Text::read).transpose()?))
}

/// A text that was saved on Windows reaches the program as plain lines.
fn as_given(test: &Test, text: &Text) -> Result<Vec<u8>, Fault> {
    let mut bytes = text.read()?;
    let is_as_written = test.compare == Compare::Bytes || matches!(text, Text::Inline(_));
    if is_as_written || bytes.contains(&0) || str::from_utf8(&bytes).is_err() {
        return Ok(bytes);
    }
    bytes.drain(..bytes.len() - without_bom(&bytes).len());
    Ok(unix_line_ends(bytes))
}
