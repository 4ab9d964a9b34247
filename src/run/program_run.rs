//! One program on its way through one exercise's cases: what the cache knows, and what has run.

use std::sync::{Arc, Mutex, MutexGuard};

use super::blame;
use super::cache::CachedCaseRecords;
use super::case::{CaseRecord, WorkerSandboxes};
use super::exercise_run::GradingContext;
use super::forks::ForkEquivalenceCheck;
use super::parallel::lock;
use super::record::ExerciseRecord;
use crate::build::{BuildPlan, FinishedBuild};
use crate::course::Exercise;
use crate::digest::ContentHasher;
use crate::judge::Verdict;
use crate::sandbox::GraderFault;

/// The places of a test and of one of its cases.
pub type CaseIndex = (usize, usize);

pub struct ProgramRun<'a> {
    context: &'a GradingContext<'a>,
    pub exercise: &'a Exercise,
    plan: BuildPlan,
    pub build: Option<Arc<FinishedBuild>>,
    /// Each test's key in the cache.
    keys: Vec<String>,
    /// The cases that the cache answered.
    pub reused: usize,
    /// The cases that ran since then.
    ran: Mutex<Vec<CaseIndex>>,
    forks: ForkEquivalenceCheck,
    /// A case that has not run is `missing` here.
    record: Mutex<ExerciseRecord>,
}

impl<'a> ProgramRun<'a> {
    /// `exercise` is its place in the course. Nothing is built yet.
    pub fn new(
        context: &'a GradingContext,
        exercise: usize,
        plan: BuildPlan,
        stored: &CachedCaseRecords,
    ) -> Result<Self, GraderFault> {
        let built_from = context.builder.digest(&plan)?;
        let tests = context.prepared.digests[exercise].iter();
        let keys: Vec<String> = tests.map(|test| built_from.clone().add(test).finish()).collect();
        let exercise = &context.prepared.course.exercises[exercise];
        let mut record = ExerciseRecord::filled(exercise, &CaseRecord::missing());
        record.language = Some(plan.language);
        record.changed.clone_from(&plan.changed);
        record.key = ContentHasher::default().value(&keys).finish();
        let mut reused = 0;
        for (key, cases) in keys.iter().zip(&mut record.tests) {
            for (case, known) in cases.iter_mut().zip(stored.get(key).into_iter().flatten()) {
                case.clone_from(known);
                reused += 1;
            }
        }
        Ok(Self {
            context,
            exercise,
            plan,
            build: None,
            keys,
            reused,
            ran: Mutex::default(),
            forks: ForkEquivalenceCheck::default(),
            record: Mutex::new(record),
        })
    }

    pub fn record(&self) -> MutexGuard<'_, ExerciseRecord> {
        lock(&self.record)
    }

    /// The cases that have not run. Hidden ones come last, so that nothing can carry them into an
    /// open case's output.
    pub fn cases_left(&self) -> Vec<CaseIndex> {
        let mut left = Vec::new();
        for (t, (test, cases)) in self.exercise.tests.iter().zip(&self.record().tests).enumerate() {
            let unrun = (0..cases.len()).filter(|c| cases[*c].verdict == Verdict::Missing);
            let runs = if test.kind.has_one_run_for_all_cases() { 1 } else { usize::MAX };
            left.extend(unrun.take(runs).map(|c| (t, c)));
        }
        left.sort_by_key(|&(t, _)| self.exercise.tests[t].hidden);
        left
    }

    pub fn has_run_anything(&self) -> bool {
        !lock(&self.ran).is_empty()
    }

    /// It has to be called before a case is judged. A second call does nothing.
    pub fn build(
        &mut self,
        sandboxes: &mut WorkerSandboxes,
    ) -> Result<Arc<FinishedBuild>, GraderFault> {
        let build = match self.build.take() {
            Some(build) => build,
            None => Arc::new(self.context.builder.build(&self.plan, &mut sandboxes.student)?),
        };
        Ok(Arc::clone(self.build.insert(build)))
    }

    pub fn judge(&self, place: CaseIndex, sandboxes: &mut WorkerSandboxes) {
        let (t, c) = place;
        let (test, Some(build)) = (&self.exercise.tests[t], &self.build) else { return };
        let judged = match build.program(&test.entry) {
            Ok(program) => {
                self.forks.judge(sandboxes, (build, program), (test, &test.cases[c]), self.context)
            }
            Err(failure) => Ok(vec![CaseRecord::unbuilt(build, failure)]),
        };
        let judged = judged.unwrap_or_else(|fault| vec![fault.into()]);
        let cases =
            if test.kind.has_one_run_for_all_cases() { 0..test.cases.len() } else { c..c + 1 };
        let judged = std::iter::repeat_n(judged, cases.len()).flatten();
        for (case, judged) in self.record().tests[t][cases].iter_mut().zip(judged) {
            *case = judged;
        }
        lock(&self.ran).push(place);
    }

    /// Runs the cases again in fresh interpreters, if forking one turned out to make a difference.
    pub fn undo_forks(&self, sandboxes: &mut WorkerSandboxes) {
        if self.forks.differ_newly() {
            let mut ran = std::mem::take(&mut *lock(&self.ran));
            ran.sort_by_key(|&(t, c)| (self.exercise.tests[t].hidden, t, c));
            ran.into_iter().for_each(|place| self.judge(place, sandboxes));
        }
    }

    /// Before a program gets nothing at all, looks once more for what the sandbox did to it.
    pub fn audit_a_zero(&self, sandboxes: &mut WorkerSandboxes) {
        let mut record = self.record();
        let is_explained = record.tests.iter().flatten().any(|it| !it.refused.refusals.is_empty());
        let Some(build) = self.build.as_ref().filter(|_| !record.passes_a_case() && !is_explained)
        else {
            return;
        };
        let tests = self.exercise.tests.iter().zip(&mut record.tests);
        let Some((test, records)) = tests.min_by_key(|(test, _)| test.hidden) else { return };
        let (Some(first), Ok(program)) = (records.first_mut(), build.program(&test.entry)) else {
            return;
        };
        if !matches!(first.verdict, Verdict::WrongOutput | Verdict::Crash) || test.is_interactive()
        {
            return;
        }
        match blame::refused_writes(&mut sandboxes.student, program, test, &test.cases[0]) {
            Ok(blamed) => {
                first
                    .failure
                    .iter_mut()
                    .for_each(|it| it.explanation.extend(blame::explanations(&blamed)));
                first.refused = blamed;
            }
            Err(fault) => *first = fault.into(),
        }
    }

    /// Adds the compiler's warnings to the failures of a program that builds.
    pub fn add_warnings(&self, sandboxes: &mut WorkerSandboxes) {
        let mut record = self.record();
        let mut failed = Vec::new();
        for (test, cases) in self.exercise.tests.iter().zip(&mut record.tests) {
            // Most students leave a bonus out, and its failure says nothing about their code.
            let has_failed = |case: &&mut CaseRecord| {
                !test.bonus && case.failure.is_some() && case.verdict.has_run()
            };
            failed.extend(cases.iter_mut().filter(has_failed));
        }
        if failed.is_empty() || !self.has_run_anything() {
            return;
        }
        let warnings = self.context.builder.warnings(&self.plan, &mut sandboxes.student);
        for case in failed {
            let is_a_crash =
                case.verdict != Verdict::WrongOutput && case.refused.refusals.is_empty();
            if let (Some(failure), Some(warnings)) = (&mut case.failure, &warnings) {
                failure.add_warnings(warnings, is_a_crash);
            }
        }
    }

    /// Each test's first cases, as far as they may be stored.
    pub fn entries(&self) -> CachedCaseRecords {
        let mut record = self.record();
        record.keep_first_failures();
        let mut entries = CachedCaseRecords::new();
        for (key, cases) in self.keys.iter().zip(&record.tests) {
            let storable = cases.iter().take_while(|case| case.may_be_stored());
            entries.insert(key.clone(), storable.cloned().collect());
        }
        entries
    }
}
