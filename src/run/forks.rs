//! Checks that forking an interpreter makes no difference to one program.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::case::{CaseRecord, JudgedRun, WorkerSandboxes};
use super::exercise_run::GradingContext;
use super::parallel::lock;
use crate::build::FinishedBuild;
use crate::course::{Test, TestCase};
use crate::judge::Verdict;
use crate::sandbox::{GraderFault, RunnableProgram};

#[derive(Default)]
pub struct ForkEquivalenceCheck {
    /// The verdicts that a fresh interpreter has been asked about.
    confirmed: Mutex<BTreeSet<Verdict>>,
    differ: AtomicBool,
    is_told: AtomicBool,
}

impl ForkEquivalenceCheck {
    /// Whether a fresh interpreter did something else, so that no forked case can be kept.
    fn differ(&self) -> bool {
        self.differ.load(Relaxed)
    }

    /// The same, but true only once.
    pub fn differ_newly(&self) -> bool {
        self.differ() && !self.is_told.swap(true, Relaxed)
    }

    /// Judges a case, and the first with each failing verdict again in a fresh interpreter.
    pub fn judge(
        &self,
        sandboxes: &mut WorkerSandboxes,
        (build, program): (&FinishedBuild, &Arc<RunnableProgram>),
        (test, case): (&Test, &TestCase),
        context: &GradingContext,
    ) -> Result<Vec<CaseRecord>, GraderFault> {
        sandboxes.may_fork = !self.differ();
        let tried = sandboxes.try_case(build, program, test, case, context);
        sandboxes.may_fork = false;
        let JudgedRun { records, outcome, .. } = tried?;
        let Some(first) = records.first().filter(|_| outcome.was_forked) else {
            return Ok(records);
        };
        if first.verdict == Verdict::Pass || !lock(&self.confirmed).insert(first.verdict) {
            return Ok(records);
        }
        let fresh_records = sandboxes.try_case(build, program, test, case, context)?.records;
        let fresh = &fresh_records[0];
        let is_same = first.verdict == fresh.verdict
            && (test.random || (&first.output, &first.failure) == (&fresh.output, &fresh.failure));
        self.differ.fetch_or(!is_same, Relaxed);
        Ok(fresh_records)
    }
}
