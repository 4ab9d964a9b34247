//! Looks at a failed run for causes that are not the student's fault.

use std::sync::Arc;
use std::time::Duration;

use crate::build::{FinishedBuild, SuspectedSandboxDenials, host_fault, is_error, missing_library};
use crate::course::{OutputComparison, Test, TestCase};
use crate::judge::case_files::CaseInputs;
use crate::judge::{self, CaseFailure, Verdict};
use crate::languages::File;
use crate::limits::ResourceLimits;
use crate::sandbox::{
    DeniedOperation, GraderFault, ProgramInvocation, ProgramTermination, RunOutcome,
    RunnableProgram, Sandbox,
};
use crate::sentences::FailureExplanation;
use crate::text::decode;

/// A program that was stopped runs for only this long again, to see what is refused to it.
const SHORT_AUDIT: Duration = Duration::from_millis(500);

/// Fails if this machine's disk or a missing tool may be why a run went wrong.
pub fn check_host(
    sandbox: &Sandbox,
    outcome: &RunOutcome,
    test: &Test,
    sources: &[File],
) -> Result<(), GraderFault> {
    sandbox.check_disk(outcome, &test.limits)?;
    let ProgramTermination::Exited(status) = outcome.ending else { return Ok(()) };
    if test.ends_well(outcome.ending) && test.kind.report().is_none() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&outcome.stderr);
    missing_library(&said)?;
    // A shell ends with 127 for it. A program that goes on after `system("cls")` does not.
    if status == 127 || test.is_a_suite() { host_fault(&said, sources) } else { Ok(()) }
}

/// Adds what else may have caused a failure to its explanation, and returns what the sandbox refused.
pub fn explain(
    sandbox: &mut Sandbox,
    build: &FinishedBuild,
    test: &Test,
    given: &CaseInputs,
    outcome: &RunOutcome,
    failure: &mut CaseFailure,
) -> Result<SuspectedSandboxDenials, GraderFault> {
    check_host(sandbox, outcome, test, &build.parts)?;
    let Ok(program) = build.program(&test.entry) else {
        return Ok(SuspectedSandboxDenials::default());
    };
    let limits = match outcome.ending {
        ProgramTermination::Exceeded(_) => {
            ResourceLimits { cpu: SHORT_AUDIT, wall: SHORT_AUDIT, ..test.limits }
        }
        _ => test.limits,
    };
    let audit = || given.with_invocation(limits, |invocation| sandbox.audit(program, invocation));
    let refused = build.habits().refusals_behind(outcome, &given.words(), audit)?;
    if !refused.refusals.is_empty() && !refused.is_a_guess {
        failure.explanation.clear();
    }
    failure.explanation.extend(explanations(&refused));
    if let Some(log) = build.failure.as_ref().filter(|_| !test.ends_well(outcome.ending)) {
        let first_error = log.0.lines().find(|line| is_error(line)).or(log.0.lines().next());
        failure.explanation.extend(
            first_error.map(|line| FailureExplanation::BuildFailedToo { error: line.into() }),
        );
    }
    Ok(refused)
}

/// What a case may not write. A program can hide that well, so this needs no sign of it.
pub fn refused_writes(
    sandbox: &mut Sandbox,
    program: &Arc<RunnableProgram>,
    test: &Test,
    case: &TestCase,
) -> Result<SuspectedSandboxDenials, GraderFault> {
    let limits = ResourceLimits { cpu: SHORT_AUDIT, wall: SHORT_AUDIT, ..test.limits };
    let audit = |invocation: ProgramInvocation| sandbox.audit(program, invocation);
    let mut refusals = CaseInputs::read(test, case)?.with_invocation(limits, audit)?;
    refusals.retain(|refusal| matches!(refusal, DeniedOperation::Write(_)));
    refusals.truncate(1);
    Ok(SuspectedSandboxDenials { refusals, is_a_guess: true })
}

pub fn explanations(blamed: &SuspectedSandboxDenials) -> Vec<FailureExplanation> {
    blamed
        .refusals
        .iter()
        .map(|refusal| FailureExplanation::StoppedBySandbox(refusal.into()))
        .collect()
}

/// Fails if the output differs from the answer only in letters that the answer's file has lost.
pub fn check_answer_encoding(
    test: &Test,
    case: &TestCase,
    answer: &[u8],
    printed: &[u8],
    verdict: Verdict,
) -> Result<(), GraderFault> {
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
        return Err(GraderFault(format!(
            "the course's {name}, in the test `{}`, is not UTF-8 text: save it as UTF-8",
            test.name
        )));
    }
    Ok(())
}
