//! Runs one test case and records the result. A failed case is retried if the failure may come from
//! how the input was delivered.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::exercise_run::GradingContext;
use super::{blame, snapshot};
use crate::build::{BuildFailure, FinishedBuild, SuspectedSandboxDenials};
use crate::course::{Test, TestCase, TestKind};
use crate::exact::Fraction;
use crate::judge::case_files::{self, CaseInputs};
use crate::judge::{
    CaseFailure, CaseVerdictWithDetails, OutputChecker, TestCaseRunContext, Verdict,
};
use crate::limits::{ResourceLimits, ResourceUsage};
use crate::sandbox::{
    GradingMachineError, RunnableProgram, Sandbox, SandboxedRunResult, SharedSandboxState,
};
use crate::sentences::FailureReason;

/// Extra wall-clock time for a program whose input is sent one line at a time, because the program
/// has to wait for each line.
const EXTRA_TIME_FOR_TYPED_INPUT: Duration = Duration::from_secs(4);

/// The result of running one program on one test case.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct UnscoredCaseResult {
    pub verdict: Verdict,
    /// The fraction of the case's points that the course's checker program awarded to a partly
    /// correct output.
    pub credit: Option<Fraction>,
    pub failure: Option<Box<CaseFailure>>,
    /// The program's stdout, formatted for the snapshot file (a plain-text record of all outputs).
    pub output: String,
    /// A hash of the wrong output. It is used to recognise other programs that have the same bug.
    pub fingerprint: Option<String>,
    /// The time and memory that the run used. These vary between runs, so they are not cached.
    #[serde(skip)]
    pub used: ResourceUsage,
    /// The operations that the sandbox blocked and that may have caused the failure.
    #[serde(skip)]
    pub refused: SuspectedSandboxDenials,
}

impl UnscoredCaseResult {
    fn new(judgement: CaseVerdictWithDetails) -> Self {
        Self {
            verdict: judgement.verdict,
            credit: judgement.credit.map(Fraction),
            failure: judgement.failure.map(Box::new),
            output: String::new(),
            fingerprint: judgement.fingerprint,
            used: ResourceUsage::default(),
            refused: SuspectedSandboxDenials::default(),
        }
    }

    fn of_run(
        judgement: CaseVerdictWithDetails,
        outcome: &SandboxedRunResult,
        test: &Test,
    ) -> Self {
        let is_repeatable = match test.kind {
            TestKind::Output | TestKind::Command => true,
            // The output of a failed interactive test is not repeatable: how much the program
            // prints after the judging program has exited depends on timing.
            TestKind::Interactive => judgement.is_a_pass(),
            TestKind::UnitTests { .. } => false,
        };
        let output = if is_repeatable { snapshot::output(outcome, test) } else { String::new() };
        Self { output, used: outcome.used(), ..Self::new(judgement) }
    }

    pub fn missing() -> Self {
        let verdict = Verdict::Missing;
        Self::new(CaseVerdictWithDetails {
            verdict,
            credit: None,
            failure: None,
            fingerprint: None,
        })
    }

    pub fn build_failed(build: &FinishedBuild, BuildFailure(log): &BuildFailure) -> Self {
        let failure = CaseFailure {
            explanation: blame::explanations(&build.suspected_denials),
            stderr: log.clone(),
            ..CaseFailure::new(FailureReason::DoesNotBuild)
        };
        let record = Self::new(CaseVerdictWithDetails::failed(Verdict::BuildFailed, failure));
        Self { refused: build.suspected_denials.clone(), ..record }
    }

    /// Whether the record may be cached, because the same program would get the same result again.
    pub fn is_cacheable(&self) -> bool {
        self.verdict.is_from_the_program() && self.refused.refusals.is_empty()
    }
}

impl From<GradingMachineError> for UnscoredCaseResult {
    fn from(GradingMachineError(cause): GradingMachineError) -> Self {
        let reason = FailureReason::Text(crate::text::printable(cause.as_bytes()));
        Self::new(CaseVerdictWithDetails::failed(Verdict::GraderError, CaseFailure::new(reason)))
    }
}

/// The verdicts for one run of a program, together with the run's complete input and output.
pub struct CaseResultsWithFullIo {
    /// The results of the run. There is usually one record, but a unit-test suite gives one record
    /// for each of its test cases.
    pub records: Vec<UnscoredCaseResult>,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub outcome: SandboxedRunResult,
}

/// The two sandboxes of one worker thread: one for the student's program and one for the
/// instructor's programs. Expected outputs and the instructor's programs never enter the student's
/// sandbox.
pub struct WorkerSandboxes<'a> {
    pub student: Sandbox<'a>,
    pub course: Sandbox<'a>,
    /// Whether a Python program may start as a fork of a running interpreter, which is faster.
    pub may_fork: bool,
}

impl<'a> WorkerSandboxes<'a> {
    pub fn new(host: &'a SharedSandboxState) -> Self {
        Self { student: host.sandbox(), course: host.sandbox(), may_fork: false }
    }

    /// Runs `program`, which belongs to `build`, on one test case. If the case fails, adds the
    /// likely causes to its record.
    pub fn try_case(
        &mut self,
        build: &FinishedBuild,
        program: &Arc<RunnableProgram>,
        test: &Test,
        case: &TestCase,
        context: &GradingContext,
    ) -> Result<CaseResultsWithFullIo, GradingMachineError> {
        let inputs = CaseInputs::read(test, case)?;
        let answer = case.answer.as_ref().map(|it| case_files::expected(test, it)).transpose()?;
        let run = TestCaseRunContext {
            program,
            test,
            case,
            inputs: &inputs,
            answer: answer.as_deref(),
            limits: test.limits,
            is_typed: !case.dialogue.is_empty(),
            may_fork: self.may_fork,
        };
        let (outcome, judgements) = self.run_with_retries(build, run, context)?;
        let mut records: Vec<UnscoredCaseResult> = judgements
            .into_iter()
            .map(|it| UnscoredCaseResult::of_run(it, &outcome, test))
            .collect();
        if let Some(record) = records.iter_mut().find(|record| record.failure.is_some())
            && let Some(failure) = &mut record.failure
        {
            let expected = answer.as_deref().unwrap_or_default();
            blame::check_answer_encoding(test, case, expected, &outcome.stdout, record.verdict)?;
            record.refused =
                blame::explain(&mut self.student, build, test, &inputs, &outcome, failure)?;
        }
        Ok(CaseResultsWithFullIo { records, input: inputs.input, answer, outcome })
    }

    /// Runs a test case, and retries it if the program may work only with keyboard input. A retry
    /// sends the input one line at a time, or adds a final Enter. Returns the best result.
    fn run_with_retries(
        &mut self,
        build: &FinishedBuild,
        mut run: TestCaseRunContext,
        context: &GradingContext,
    ) -> Result<(SandboxedRunResult, Vec<CaseVerdictWithDetails>), GradingMachineError> {
        let mut best = self.run_once(&run, context)?;
        if run.test.kind.has_one_run_for_all_cases() {
            return Ok(best);
        }
        if !run.is_typed && may_need_typing(build, &run, best.1[0].verdict) {
            let limits =
                ResourceLimits { wall: run.limits.wall + EXTRA_TIME_FOR_TYPED_INPUT, ..run.limits };
            let typed_run = TestCaseRunContext { is_typed: true, limits, ..run };
            let typed = self.run_once(&typed_run, context)?;
            if typed.1[0].verdict.is_better_than(best.1[0].verdict)
                || waits_for_final_enter(&typed.1[0])
            {
                (best, run) = (typed, typed_run);
            }
        }
        // Programs written on Windows often wait for Enter before they exit, to keep their console
        // window open.
        if waits_for_final_enter(&best.1[0]) {
            let inputs = run.inputs.with_enter();
            let with_enter =
                self.run_once(&TestCaseRunContext { inputs: &inputs, ..run }, context)?;
            if with_enter.1[0].is_a_pass() {
                best = with_enter;
            }
        }
        Ok(best)
    }

    fn run_once(
        &mut self,
        run: &TestCaseRunContext,
        context: &GradingContext,
    ) -> Result<(SandboxedRunResult, Vec<CaseVerdictWithDetails>), GradingMachineError> {
        let checker = context.prepared.checker(run.test, context.builder, &mut self.course)?;
        let checker = checker.map(|program| OutputChecker {
            program,
            args: &run.test.checker_args,
            sandbox: &mut self.course,
            limits: context.prepared.course.build_limits,
        });
        run.judge(&mut self.student, checker)
    }
}

fn waits_for_final_enter(judgement: &CaseVerdictWithDetails) -> bool {
    judgement.failure.as_ref().is_some_and(CaseFailure::is_only_waiting_for_enter)
}

/// Whether a program may have failed only because it got all its input lines at once.
fn may_need_typing(build: &FinishedBuild, run: &TestCaseRunContext, verdict: Verdict) -> bool {
    // For a test with random output, only a crash is retried. Retrying a wrong output would help a
    // program that is correct only by chance.
    let has_failed =
        if run.test.random { verdict == Verdict::Crash } else { verdict != Verdict::Pass };
    has_failed
        && run.inputs.stdin().trim_ascii_end().contains(&b'\n')
        && build.source_traits().may_lose_input
}
