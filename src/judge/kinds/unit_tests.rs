//! Judges unit-test suites. A suite runs once and writes a JUnit XML report, and each unit test in
//! the report counts as one test case.

use std::collections::HashMap;
use std::sync::Arc;

use super::{TestCaseRunContext, command, output};
use crate::build::has_suite_ended;
use crate::course::{Test, TestCase};
use crate::judge::case_files::CaseInputs;
use crate::judge::fingerprint::fingerprint_of_reason;
use crate::judge::junit::{self, UnitTest};
use crate::judge::{CaseExpectation, CaseFailure, CaseVerdictWithDetails, Verdict};
use crate::limits::ResourceLimits;
use crate::sandbox::{
    GradingMachineError, ProgramTermination, RunnableProgram, Sandbox, SandboxedRunResult,
};
use crate::sentences::FailureReason;

/// Runs a unit-test suite. Returns the outcome of the run, and the unit tests from its JUnit report
/// if the suite wrote a complete report.
pub fn run_suite(
    sandbox: &mut Sandbox,
    program: &Arc<RunnableProgram>,
    test: &Test,
    limits: ResourceLimits,
) -> Result<(SandboxedRunResult, Option<Vec<UnitTest>>), GradingMachineError> {
    let case = TestCase::default();
    let inputs = CaseInputs::read(test, &case)?;
    let outcome = inputs.with_invocation(limits, |invocation| sandbox.run(program, invocation))?;
    let has_ended = matches!(outcome.ending, ProgramTermination::Exited(_))
        && has_suite_ended(&program.command, sandbox);
    let path = test.kind.report().filter(|_| has_ended);
    let xml = path.and_then(|path| sandbox.read_output_file(path));
    Ok((outcome, xml.and_then(|xml| junit::unit_tests(&xml))))
}

/// Runs a unit-test suite, and returns a judgement for each expected test case. A case that is
/// missing from the suite's report counts as failed.
pub fn judge(
    run: &TestCaseRunContext,
    report_path: &str,
    sandbox: &mut Sandbox,
) -> Result<(SandboxedRunResult, Vec<CaseVerdictWithDetails>), GradingMachineError> {
    let (outcome, report) = run_suite(sandbox, run.program, run.test, run.limits)?;
    let not_run = match &report {
        Some(report) => missing_from_report(run.test, report),
        None => without_report(run, report_path, sandbox, &outcome)?,
    };
    let by_name: HashMap<&str, &UnitTest> =
        report.iter().flatten().map(|unit_test| (&*unit_test.name, unit_test)).collect();
    let mut judgements = Vec::new();
    for case in &run.test.cases {
        let failure = by_name.get(&*case.name).map_or(Some(&not_run), |ran| ran.failure.as_ref());
        judgements.push(match failure {
            None => CaseVerdictWithDetails::PASS,
            Some((verdict, failure)) => CaseVerdictWithDetails {
                fingerprint: (*verdict == Verdict::WrongOutput)
                    .then(|| fingerprint_of_reason(&failure.reason)),
                ..CaseVerdictWithDetails::failed(*verdict, failure.clone())
            },
        });
    }
    Ok((outcome, judgements))
}

/// Returns the failure of a unit test that the report does not list.
fn missing_from_report(test: &Test, report: &[UnitTest]) -> (Verdict, CaseFailure) {
    // When a test suite cannot be imported, the test framework reports the error under an
    // unexpected test name. Look for such an entry, to show its error message.
    let is_unexpected = |unit_test: &&UnitTest| {
        !unit_test.is_skipped && test.cases.iter().all(|case| case.name != unit_test.name)
    };
    let mut unexpected = report.iter().take(test.cases.len() + 10).filter(is_unexpected);
    let cause = unexpected.find_map(|unit_test| unit_test.failure.as_ref());
    let stderr = cause.map(|(_, failure)| failure.stderr.clone()).unwrap_or_default();
    (Verdict::Crash, CaseFailure { stderr, ..CaseFailure::new(FailureReason::UnitTestNotRun) })
}

/// Returns the failure that every unit test gets when the suite wrote no report.
fn without_report(
    run: &TestCaseRunContext,
    report_path: &str,
    sandbox: &Sandbox,
    outcome: &SandboxedRunResult,
) -> Result<(Verdict, CaseFailure), GradingMachineError> {
    let ending = output::judge_outcome(outcome, run.test, CaseExpectation::default(), None)?;
    Ok(match ending.failure {
        Some(failure) => (ending.verdict, failure),
        None if has_suite_ended(&run.program.command, sandbox) => {
            (Verdict::Crash, CaseFailure::new(FailureReason::NoReport { name: report_path.into() }))
        }
        None => (Verdict::Crash, command::ended_early()),
    })
}
