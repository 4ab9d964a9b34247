//! Runs one case and records how it went.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::piece::Context;
use super::snapshot;
use crate::build::{BuildFailure, host_fault, missing_library};
use crate::course::{Case, Compare, Entry, INPUT, Test};
use crate::judge::{self, Checker, Expectation, Failure, Verdict};
use crate::limits::{Limits, Used};
use crate::sandbox::{Ending, Fault, Host, INPUTS, Job, Outcome, Program, Sandbox};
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
pub struct Bench<'a> {
    pub student: Sandbox<'a>,
    pub course: Sandbox<'a>,
}

impl<'a> Bench<'a> {
    pub fn new(host: &'a Host) -> Self {
        Self { student: host.sandbox(), course: host.sandbox() }
    }

    pub fn judge(
        &mut self,
        program: &Arc<Program>,
        test: &Test,
        case: &Case,
        context: &Context,
    ) -> Result<CaseRecord, Fault> {
        Ok(self.try_case(program, test, case, context)?.record)
    }

    pub fn try_case(
        &mut self,
        program: &Arc<Program>,
        test: &Test,
        case: &Case,
        context: &Context,
    ) -> Result<Tried, Fault> {
        let (input, answer) = read(test, case)?;
        let outcome = run(&mut self.student, program, test, case, &input, test.limits)?;
        if matches!(outcome.ending, Ending::Exited(status) if status != test.exit) {
            let said = String::from_utf8_lossy(&outcome.stderr);
            missing_library(&said)?;
            // A shell ends with 127 for it. A program that goes on after `system("cls")` does not.
            if outcome.ending == Ending::Exited(127)
                || matches!(test.entry, Entry::Command(_)) && answer.is_none()
            {
                host_fault(&said)?;
            }
        }
        let limits = context.suite.course.build_limits;
        let checker = context
            .suite
            .checker(test, context.builder, &mut self.course)?
            .map(|program| Checker { program, sandbox: &mut self.course, limits });
        let expectation = Expectation { input: &input, answer: answer.as_deref() };
        let (verdict, failure) = judge::judge(&outcome, test, expectation, checker)?;
        let record = CaseRecord {
            verdict,
            fingerprint: failure
                .as_ref()
                .filter(|_| verdict == Verdict::WrongOutput)
                .map(|failure| judge::fingerprint(test, &outcome.stdout, failure)),
            failure: failure.map(Box::new),
            output: snapshot::output(&outcome, test),
            used: Used {
                cpu: outcome.cpu,
                memory_bytes: outcome.peak_memory,
                output_bytes: outcome.stdout.len() as u64,
            },
        };
        Ok(Tried { record, input, answer, outcome })
    }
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
    let by_path = test.passes_a_path();
    let args = test.args.iter().map(|arg| arg.replace(INPUT, &format!("{INPUTS}/input")));
    let args: Vec<String> = args.chain(case.args.iter().cloned()).collect();
    let stdin = if by_path || !case.args.is_empty() { &[] } else { input };
    let files: &[_] = if by_path { &[("input", input)] } else { &[] };
    sandbox.run(program, Job { args: &args, stdin, files, limits })
}

/// A case's input and answer. An input that was saved on Windows reaches the program as plain lines.
pub fn read(test: &Test, case: &Case) -> Result<(Vec<u8>, Option<Vec<u8>>), Fault> {
    let read = |path: &PathBuf| {
        std::fs::read(path)
            .map_err(|cause| Fault(format!("{} cannot be read: {cause}", path.display())))
    };
    let mut input = case.input.as_ref().map(read).transpose()?.unwrap_or_default();
    let answer = case.answer.as_ref().map(read).transpose()?;
    if test.compare != Compare::Bytes && str::from_utf8(&input).is_ok() {
        input.drain(..input.len() - without_bom(&input).len());
        input = unix_line_ends(input);
    }
    Ok((input, answer))
}
