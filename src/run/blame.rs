//! Checks whether a failed run was caused by something other than the student's code, such as the
//! sandbox or a full disk.

use std::sync::Arc;
use std::time::Duration;

use crate::build::{
    FinishedBuild, SuspectedSandboxDenials, check_for_host_fault, is_error, missing_library,
};
use crate::course::{OutputComparison, Test, TestCase};
use crate::judge::case_files::CaseInputs;
use crate::judge::{self, CaseFailure, Verdict};
use crate::languages::File;
use crate::limits::ResourceLimits;
use crate::sandbox::{
    DeniedOperation, GradingMachineError, ProgramInvocation, ProgramTermination, RunnableProgram,
    Sandbox, SandboxedRunResult,
};
use crate::sentences::FailureExplanation;
use crate::text::decode;

/// The time limit for rerunning a program only to log the operations that the sandbox blocks. It is
/// short, because the program may loop forever.
const AUDIT_TIME_LIMIT: Duration = Duration::from_millis(500);

/// Returns an error if a run may have failed because of the grading machine: a full disk, or a
/// missing library or command.
pub fn check_host(
    sandbox: &Sandbox,
    outcome: &SandboxedRunResult,
    test: &Test,
    sources: &[File],
) -> Result<(), GradingMachineError> {
    sandbox.check_disk(outcome, &test.limits)?;
    let ProgramTermination::Exited(status) = outcome.ending else { return Ok(()) };
    if test.accepts_exit(outcome.ending) && test.kind.report().is_none() {
        return Ok(());
    }
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    missing_library(&stderr)?;
    // A shell exits with status 127 when a command is not found. Checking the status avoids blaming
    // the machine when a program calls `system("cls")` and then continues.
    if status == 127 || test.is_a_suite() { check_for_host_fault(&stderr, sources) } else { Ok(()) }
}

/// Adds possible external causes to a failure's explanation, such as a failed build. Returns the
/// operations that the sandbox blocked.
pub fn explain(
    sandbox: &mut Sandbox,
    build: &FinishedBuild,
    test: &Test,
    inputs: &CaseInputs,
    outcome: &SandboxedRunResult,
    failure: &mut CaseFailure,
) -> Result<SuspectedSandboxDenials, GradingMachineError> {
    check_host(sandbox, outcome, test, &build.parts)?;
    let Ok(program) = build.program(&test.entry) else {
        return Ok(SuspectedSandboxDenials::default());
    };
    let limits = match outcome.ending {
        ProgramTermination::Exceeded(_) => {
            ResourceLimits { cpu: AUDIT_TIME_LIMIT, wall: AUDIT_TIME_LIMIT, ..test.limits }
        }
        _ => test.limits,
    };
    let audit = || inputs.with_invocation(limits, |invocation| sandbox.audit(program, invocation));
    let refused = build.source_traits().suspected_denials(outcome, &inputs.words(), audit)?;
    if !refused.refusals.is_empty() && !refused.is_a_guess {
        failure.explanation.clear();
    }
    failure.explanation.extend(explanations(&refused));
    if let Some(log) = build.failure.as_ref().filter(|_| !test.accepts_exit(outcome.ending)) {
        let first_error = log.0.lines().find(|line| is_error(line)).or(log.0.lines().next());
        failure.explanation.extend(
            first_error.map(|line| FailureExplanation::BuildFailedToo { error: line.into() }),
        );
    }
    Ok(refused)
}

/// Reruns a test case, and returns the first file write that the sandbox blocks. A program can
/// ignore a failed write silently, so this does not rely on any error message.
pub fn refused_writes(
    sandbox: &mut Sandbox,
    program: &Arc<RunnableProgram>,
    test: &Test,
    case: &TestCase,
) -> Result<SuspectedSandboxDenials, GradingMachineError> {
    let limits = ResourceLimits { cpu: AUDIT_TIME_LIMIT, wall: AUDIT_TIME_LIMIT, ..test.limits };
    let audit = |invocation: ProgramInvocation| sandbox.audit(program, invocation);
    let mut refusals = CaseInputs::read(test, case)?.with_invocation(limits, audit)?;
    refusals.retain(|refusal| matches!(refusal, DeniedOperation::Write(_)));
    refusals.truncate(1);
    Ok(SuspectedSandboxDenials { refusals, is_a_guess: true })
}

pub fn explanations(suspected_denials: &SuspectedSandboxDenials) -> Vec<FailureExplanation> {
    suspected_denials
        .refusals
        .iter()
        .map(|refusal| FailureExplanation::StoppedBySandbox(refusal.into()))
        .collect()
}

/// Returns an error if a test case failed only because the expected-output file is not UTF-8, so
/// that the outputs differ only in non-ASCII characters.
pub fn check_answer_encoding(
    test: &Test,
    case: &TestCase,
    answer: &[u8],
    printed: &[u8],
    verdict: Verdict,
) -> Result<(), GradingMachineError> {
    let is_compared_as_text = test.compare != OutputComparison::Bytes && test.checker().is_none();
    if verdict != Verdict::WrongOutput || !is_compared_as_text || printed.is_ascii() {
        return Ok(());
    }
    let Some(path) = case.answer.as_ref().and_then(|text| text.path()) else { return Ok(()) };
    let only_ascii = |text: &[u8]| Vec::from_iter(text.iter().copied().filter(u8::is_ascii));
    if decode(answer).is_malformed
        && !decode(printed).is_malformed
        && judge::difference(&test.compare, &only_ascii(answer), &only_ascii(printed))?.is_none()
    {
        let name = path.file_name().unwrap_or_default().display();
        return Err(GradingMachineError(format!(
            "the course's {name}, in the test `{}`, is not UTF-8 text: save it as UTF-8",
            test.name
        )));
    }
    Ok(())
}
