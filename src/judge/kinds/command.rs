//! Judges tests that run a command chosen by the instructor, such as `pytest`. Such a test passes
//! if the command exits with status 0.

use super::{TestCaseRunContext, output};
use crate::build::has_suite_ended;
use crate::judge::{CaseFailure, CaseVerdictWithDetails, OutputChecker, Verdict};
use crate::sandbox::{GradingMachineError, Sandbox, SandboxedRunResult};
use crate::sentences::{FailureExplanation, FailureReason};

pub fn judge(
    run: &TestCaseRunContext,
    sandbox: &mut Sandbox,
    checker: Option<OutputChecker>,
) -> Result<(SandboxedRunResult, CaseVerdictWithDetails), GradingMachineError> {
    let (outcome, mut judgement) = output::judge(run, sandbox, checker)?;
    // Check that the test suite ran to its end. Student code that calls `exit(0)` also gives status
    // 0, even if no test has run.
    let earns_something = judgement.is_a_pass() || judgement.credit.is_some();
    if earns_something && !has_suite_ended(&run.program.command, sandbox) {
        let mut failure = ended_early();
        failure.add_context(&outcome, &[]);
        judgement = CaseVerdictWithDetails::failed(Verdict::Crash, failure);
    }
    Ok((outcome, judgement))
}

/// Returns the failure of a test suite that exited normally before all its tests had run.
pub fn ended_early() -> CaseFailure {
    CaseFailure {
        explanation: vec![FailureExplanation::ExitsOnImport],
        ..CaseFailure::new(FailureReason::SuiteDidNotEnd)
    }
}
