//! Runs one test case, a second time where that is fairer, and records how it went.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::exercise_run::GradingContext;
use super::{blame, snapshot};
use crate::build::{BuildFailure, FinishedBuild, SuspectedSandboxDenials};
use crate::course::{Test, TestCase, TestKind};
use crate::exact::Fraction;
use crate::judge::case_files::{self, CaseInputs};
use crate::judge::{CaseFailure, CaseJudgement, CaseRun, OutputChecker, Verdict};
use crate::limits::{ResourceLimits, ResourceUsage};
use crate::sandbox::{GraderFault, RunOutcome, RunnableProgram, Sandbox, SandboxHost};
use crate::sentences::FailureReason;

/// Extra time for a program that gets its input one line at a time, since it waits for each line.
const TIME_TO_TYPE: Duration = Duration::from_secs(4);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseRecord {
    pub verdict: Verdict,
    /// The part of the case's credit that a checker gave to a partly right output.
    pub credit: Option<Fraction>,
    pub failure: Option<Box<CaseFailure>>,
    /// What the program printed, in the form that the snapshot file has it.
    pub output: String,
    /// A hash of a wrong output, by which the same mistake is recognised in other programs.
    pub fingerprint: Option<String>,
    /// The time and memory that the run took. They differ from run to run, so they are not cached.
    #[serde(skip)]
    pub used: ResourceUsage,
    /// Actions that the sandbox blocked, and that may have caused the failure.
    #[serde(skip)]
    pub refused: SuspectedSandboxDenials,
}

impl CaseRecord {
    fn new(judgement: CaseJudgement) -> Self {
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

    fn of_run(judgement: CaseJudgement, outcome: &RunOutcome, test: &Test) -> Self {
        let is_repeatable = match test.kind {
            TestKind::Output | TestKind::Command => true,
            // How much a program prints after its interactor has left depends on timing.
            TestKind::Interactive => judgement.is_a_pass(),
            TestKind::UnitTests { .. } => false,
        };
        let output = if is_repeatable { snapshot::output(outcome, test) } else { String::new() };
        Self { output, used: outcome.used(), ..Self::new(judgement) }
    }

    pub fn missing() -> Self {
        let verdict = Verdict::Missing;
        Self::new(CaseJudgement { verdict, credit: None, failure: None, fingerprint: None })
    }

    pub fn unbuilt(build: &FinishedBuild, BuildFailure(log): &BuildFailure) -> Self {
        let failure = CaseFailure {
            explanation: blame::explanations(&build.blamed),
            stderr: log.clone(),
            ..CaseFailure::new(FailureReason::DoesNotBuild)
        };
        let record = Self::new(CaseJudgement::failed(Verdict::BuildFailed, failure));
        Self { refused: build.blamed.clone(), ..record }
    }

    /// Whether the record may be cached, because the same program would get the same result again.
    pub fn may_be_stored(&self) -> bool {
        self.verdict.is_from_the_program() && self.refused.refusals.is_empty()
    }
}

impl From<GraderFault> for CaseRecord {
    fn from(GraderFault(cause): GraderFault) -> Self {
        let reason = FailureReason::Text(crate::text::printable(cause.as_bytes()));
        Self::new(CaseJudgement::failed(Verdict::GraderError, CaseFailure::new(reason)))
    }
}

/// A judged run of a program, with its whole input and output.
pub struct JudgedRun {
    /// One record, or one for each case of a test that has one run for all its cases.
    pub records: Vec<CaseRecord>,
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub outcome: RunOutcome,
}

/// The two sandboxes of one worker thread. Expected answers and the course's own programs never
/// enter the student's sandbox.
pub struct WorkerSandboxes<'a> {
    pub student: Sandbox<'a>,
    pub course: Sandbox<'a>,
    /// Whether a Python program may start as a fork of a running interpreter, which is faster.
    pub may_fork: bool,
}

impl<'a> WorkerSandboxes<'a> {
    pub fn new(host: &'a SandboxHost) -> Self {
        Self { student: host.sandbox(), course: host.sandbox(), may_fork: false }
    }

    /// Runs `program`, which is part of `build`, on one test case, and explains a failure.
    pub fn try_case(
        &mut self,
        build: &FinishedBuild,
        program: &Arc<RunnableProgram>,
        test: &Test,
        case: &TestCase,
        context: &GradingContext,
    ) -> Result<JudgedRun, GraderFault> {
        let inputs = CaseInputs::read(test, case)?;
        let answer = case.answer.as_ref().map(|it| case_files::expected(test, it)).transpose()?;
        let run = CaseRun {
            program,
            test,
            case,
            inputs: &inputs,
            answer: answer.as_deref(),
            limits: test.limits,
            is_typed: !case.dialogue.is_empty(),
            may_fork: self.may_fork,
        };
        let (outcome, judgements) = self.try_as_a_person_would(build, run, context)?;
        let mut records: Vec<CaseRecord> =
            judgements.into_iter().map(|it| CaseRecord::of_run(it, &outcome, test)).collect();
        if let Some(record) = records.iter_mut().find(|record| record.failure.is_some())
            && let Some(failure) = &mut record.failure
        {
            let expected = answer.as_deref().unwrap_or_default();
            blame::check_answer_encoding(test, case, expected, &outcome.stdout, record.verdict)?;
            record.refused =
                blame::explain(&mut self.student, build, test, &inputs, &outcome, failure)?;
        }
        Ok(JudgedRun { records, input: inputs.input, answer, outcome })
    }

    /// Runs a case. If the program may have failed only because nobody typed its input, runs it again.
    fn try_as_a_person_would(
        &mut self,
        build: &FinishedBuild,
        mut run: CaseRun,
        context: &GradingContext,
    ) -> Result<(RunOutcome, Vec<CaseJudgement>), GraderFault> {
        let mut best = self.try_once(&run, context)?;
        if run.test.kind.has_one_run_for_all_cases() {
            return Ok(best);
        }
        if !run.is_typed && may_need_typing(build, &run, best.1[0].verdict) {
            let limits = ResourceLimits { wall: run.limits.wall + TIME_TO_TYPE, ..run.limits };
            let typed_run = CaseRun { is_typed: true, limits, ..run };
            let typed = self.try_once(&typed_run, context)?;
            if typed.1[0].verdict.is_better_than(best.1[0].verdict) || pauses(&typed.1[0]) {
                (best, run) = (typed, typed_run);
            }
        }
        // Programs from Windows often wait for Enter at their end, to keep their window open.
        if pauses(&best.1[0]) {
            let inputs = run.inputs.with_enter();
            let with_enter = self.try_once(&CaseRun { inputs: &inputs, ..run }, context)?;
            if with_enter.1[0].is_a_pass() {
                best = with_enter;
            }
        }
        Ok(best)
    }

    fn try_once(
        &mut self,
        run: &CaseRun,
        context: &GradingContext,
    ) -> Result<(RunOutcome, Vec<CaseJudgement>), GraderFault> {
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

fn pauses(judgement: &CaseJudgement) -> bool {
    judgement.failure.as_ref().is_some_and(CaseFailure::is_only_a_pause)
}

/// Whether a program may have failed only because it got all its input lines at once.
fn may_need_typing(build: &FinishedBuild, run: &CaseRun, verdict: Verdict) -> bool {
    // In a random test, a second try would help a program that is right only by chance.
    let has_failed =
        if run.test.random { verdict == Verdict::Crash } else { verdict != Verdict::Pass };
    has_failed
        && run.inputs.stdin().trim_ascii_end().contains(&b'\n')
        && build.habits().may_lose_input
}
