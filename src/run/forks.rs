//! Checks that forking an interpreter makes no difference to one program.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::case::{CaseRecord, JudgedRun, Sandboxes};
use super::exercise_run::Context;
use super::parallel::lock;
use crate::build::Build;
use crate::course::{Case, Test};
use crate::judge::Verdict;
use crate::sandbox::{Fault, Program};

#[derive(Default)]
pub struct Forks {
    /// The verdicts that a fresh interpreter has been asked about.
    confirmed: Mutex<BTreeSet<Verdict>>,
    differ: AtomicBool,
    is_told: AtomicBool,
}

impl Forks {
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
        sandboxes: &mut Sandboxes,
        (build, program): (&Build, &Arc<Program>),
        (test, case): (&Test, &Case),
        context: &Context,
    ) -> Result<Vec<CaseRecord>, Fault> {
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
