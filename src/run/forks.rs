//! Checks that a Python program behaves the same in a forked interpreter as in a newly started one.
//! Forking is faster, but it must not change a grade.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::case::{CaseResultsWithFullIo, UnscoredCaseResult, WorkerSandboxes};
use super::exercise_run::GradingContext;
use super::parallel::lock;
use crate::build::FinishedBuild;
use crate::course::{Test, TestCase};
use crate::judge::Verdict;
use crate::sandbox::{GradingMachineError, RunnableProgram};

/// Tracks whether one program gives different results in a forked and in a new interpreter.
#[derive(Default)]
pub struct ForkVersusFreshRunComparison {
    /// The failing verdicts for which a test case has already been rerun in a new interpreter.
    rechecked_verdicts: Mutex<BTreeSet<Verdict>>,
    found_difference: AtomicBool,
    is_difference_reported: AtomicBool,
}

impl ForkVersusFreshRunComparison {
    /// Returns whether a new interpreter gave a different result than a forked one. If so, all
    /// results from forked interpreters must be discarded.
    fn found_difference(&self) -> bool {
        self.found_difference.load(Relaxed)
    }

    /// Returns true on the first call after forked and new interpreters were found to give
    /// different results. Returns false on every other call.
    pub fn take_new_difference(&self) -> bool {
        self.found_difference() && !self.is_difference_reported.swap(true, Relaxed)
    }

    /// Runs and judges a test case, in a forked interpreter if possible. The first case that fails
    /// with each verdict is rerun in a new interpreter, to check that forking did not cause the
    /// failure.
    pub fn judge(
        &self,
        sandboxes: &mut WorkerSandboxes,
        (build, program): (&FinishedBuild, &Arc<RunnableProgram>),
        (test, case): (&Test, &TestCase),
        context: &GradingContext,
    ) -> Result<Vec<UnscoredCaseResult>, GradingMachineError> {
        sandboxes.may_fork = !self.found_difference();
        let tried = sandboxes.try_case(build, program, test, case, context);
        sandboxes.may_fork = false;
        let CaseResultsWithFullIo { records, outcome, .. } = tried?;
        let Some(first) = records.first().filter(|_| outcome.was_forked) else {
            return Ok(records);
        };
        if first.verdict == Verdict::Pass || !lock(&self.rechecked_verdicts).insert(first.verdict) {
            return Ok(records);
        }
        let fresh_records = sandboxes.try_case(build, program, test, case, context)?.records;
        let fresh = &fresh_records[0];
        let is_same = first.verdict == fresh.verdict
            && (test.random || (&first.output, &first.failure) == (&fresh.output, &fresh.failure));
        self.found_difference.fetch_or(!is_same, Relaxed);
        Ok(fresh_records)
    }
}
