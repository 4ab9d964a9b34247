//! Judges tests that give a program an input, and check its stdout and the files that it writes.

use super::TestCaseRunContext;
use crate::course::{OutputComparison, Test, TestEntryPoint};
use crate::judge::failure::EXCERPT_BYTES;
use crate::judge::{
    CaseExpectation, CaseFailure, CaseVerdictWithDetails, OutputChecker, TextExcerpt, Verdict,
    case_files, dialogue, difference, ending,
};
use crate::sandbox::{
    GradingMachineError, LimitedResource, ProgramInvocation, ProgramTermination, Sandbox,
    SandboxedRunResult,
};
use crate::sentences::{FailureExplanation, FailureReason};

pub fn judge(
    run: &TestCaseRunContext,
    sandbox: &mut Sandbox,
    checker: Option<OutputChecker>,
) -> Result<(SandboxedRunResult, CaseVerdictWithDetails), GradingMachineError> {
    let TestCaseRunContext { test, case, is_typed, .. } = *run;
    // Do not fork an interpreter for a hidden test that has arguments. The interpreter keeps
    // running, so a later visible test could read those arguments in the process list.
    let has_secret_args = test.hidden
        && sandbox.shows_processes()
        && !(test.args.is_empty() && test.entry == TestEntryPoint::Main);
    let may_fork = run.may_fork && case.args.is_empty() && !has_secret_args;
    let outcome = run.inputs.with_invocation(run.limits, |invocation| {
        sandbox.run(run.program, ProgramInvocation { is_typed, may_fork, ..invocation })
    })?;
    let judgement = judge_outcome(&outcome, test, run.expectation(), checker)?;
    let judgement = with_files_checked(judgement, run, sandbox, &outcome)?;
    Ok((outcome, judgement))
}

/// Judges a finished run by the program's exit status and stdout.
pub fn judge_outcome(
    outcome: &SandboxedRunResult,
    test: &Test,
    case: CaseExpectation,
    checker: Option<OutputChecker>,
) -> Result<CaseVerdictWithDetails, GradingMachineError> {
    let mut judgement = if test.accepts_exit(outcome.ending) {
        judge_printed(outcome, test, case, checker)?
    } else {
        judge_bad_ending(outcome, test, case, checker)?
    };
    if let Some(failure) = &mut judgement.failure {
        // Leave out the input if the failure has a transcript, because the transcript already shows
        // it.
        let input = if failure.dialogue.is_empty() { case.input } else { &[] };
        failure.add_context(outcome, input);
    }
    Ok(judgement.with_fingerprint(test, &outcome.stdout))
}

fn judge_printed(
    outcome: &SandboxedRunResult,
    test: &Test,
    case: CaseExpectation,
    checker: Option<OutputChecker>,
) -> Result<CaseVerdictWithDetails, GradingMachineError> {
    let failure = match (checker, case.answer) {
        (Some(checker), _) => return checker.check(case, &outcome.stdout),
        (None, Some(answer)) => {
            let mut failure = difference(&test.compare, answer, &outcome.stdout)?;
            for other in case.alternatives {
                if difference(&test.compare, other.as_bytes(), &outcome.stdout)?.is_none() {
                    failure = None;
                }
            }
            failure
        }
        (None, None) if case.dialogue.is_empty() => None,
        (None, None) => dialogue::difference(case.dialogue, &test.compare, outcome),
    };
    Ok(failure.map_or(CaseVerdictWithDetails::PASS, CaseVerdictWithDetails::wrong_output))
}

/// Judges a program that crashed, exceeded a resource limit or exited with the wrong status.
fn judge_bad_ending(
    outcome: &SandboxedRunResult,
    test: &Test,
    case: CaseExpectation,
    checker: Option<OutputChecker>,
) -> Result<CaseVerdictWithDetails, GradingMachineError> {
    let (verdict, reason, cause) = ending::explain(outcome, test, case)?;
    let printed = match outcome.ending {
        _ if outcome.stdout.is_empty() => None,
        // Do not show the output of a program that was killed at a limit, because its length
        // depends on the machine's speed.
        ProgramTermination::Exceeded(resource) if resource != LimitedResource::Output => None,
        // Show the end of a long output, because a test suite prints its summary last.
        ProgramTermination::Exited(_)
            if case.answer.is_none() && outcome.stdout.len() > EXCERPT_BYTES =>
        {
            let at = outcome.stdout.len() - EXCERPT_BYTES * 2 / 3;
            Some(TextExcerpt { marked: None, ..TextExcerpt::around(&outcome.stdout, at) })
        }
        _ => Some(TextExcerpt::start(&outcome.stdout)),
    };
    // Find out whether the output was correct and only the exit status was wrong. If the course's
    // checker program fails on the output of a crashed run, that output counts as wrong.
    let is_only_the_status = verdict == Verdict::Crash
        && matches!(outcome.ending, ProgramTermination::Exited(_))
        && (case.answer.is_some() || checker.is_some() || !case.dialogue.is_empty())
        && judge_printed(outcome, test, case, checker).is_ok_and(|output| output.is_a_pass());
    let remark = is_only_the_status.then_some(FailureExplanation::OnlyTheStatusDiffers);
    let explanation = remark.into_iter().chain(cause).collect();
    let failure =
        CaseFailure { explanation, printed, is_only_the_status, ..CaseFailure::new(reason) };
    Ok(CaseVerdictWithDetails::failed(verdict, failure))
}

/// Checks the files that the program had to write. A wrong or missing file fails the test case,
/// even if stdout was correct.
pub fn with_files_checked(
    mut judgement: CaseVerdictWithDetails,
    run: &TestCaseRunContext,
    sandbox: &Sandbox,
    outcome: &SandboxedRunResult,
) -> Result<CaseVerdictWithDetails, GradingMachineError> {
    let is_only_the_status = judgement.failure.as_ref().is_some_and(|it| it.is_only_the_status);
    if !(judgement.is_a_pass() || judgement.credit.is_some() || is_only_the_status) {
        return Ok(judgement);
    }
    for (name, text) in &run.case.writes {
        let expected = case_files::expected(run.test, text)?;
        let found = sandbox.read_output_file(name);
        let Some(mut failure) = file_difference(run.test, name, &expected, found.as_deref())?
        else {
            continue;
        };
        if let Some(crash) = judgement.failure.as_mut().filter(|_| is_only_the_status) {
            crash.clear_only_the_status();
            break;
        }
        failure.add_context(outcome, &run.inputs.input);
        let wrong_file = found.unwrap_or_default();
        return Ok(
            CaseVerdictWithDetails::wrong_output(failure).with_fingerprint(run.test, &wrong_file)
        );
    }
    Ok(judgement)
}

/// Compares a file that the program had to write with its expected contents. `found` is `None` if
/// the program did not write the file.
fn file_difference(
    test: &Test,
    name: &str,
    expected: &[u8],
    found: Option<&[u8]>,
) -> Result<Option<CaseFailure>, GradingMachineError> {
    let name = name.to_owned();
    let Some(found) = found else {
        let failure = CaseFailure::new(FailureReason::FileNotWritten { name });
        return Ok(Some(CaseFailure { expected: Some(TextExcerpt::start(expected)), ..failure }));
    };
    let compare = if test.checker().is_some() { &OutputComparison::Lines } else { &test.compare };
    let Some(failure) = difference(compare, expected, found)? else { return Ok(None) };
    let reason = if found.is_empty() {
        FailureReason::FileIsEmpty { name }
    } else {
        FailureReason::InFile { name, reason: Box::new(failure.reason.clone()) }
    };
    Ok(Some(CaseFailure { reason, ..failure }))
}
