//! Tracks one program's progress through the test cases of one exercise, combining cached results
//! with new ones.

use std::sync::{Arc, Mutex, MutexGuard};

use super::blame;
use super::cache::CaseResultsByTestHash;
use super::case::{UnscoredCaseResult, WorkerSandboxes};
use super::exercise_run::GradingContext;
use super::forks::ForkVersusFreshRunComparison;
use super::parallel::lock;
use super::record::UnscoredExerciseResult;
use crate::build::{BuildPlan, FinishedBuild};
use crate::course::Exercise;
use crate::digest::ContentHasher;
use crate::judge::Verdict;
use crate::resolve::GradeHoldReason;
use crate::sandbox::GradingMachineError;

/// Identifies a test case as (index of the test, index of the case within that test).
pub type TestAndCaseIndexes = (usize, usize);

/// One program's build and its results so far on the test cases of one exercise.
pub struct ProgramTestingProgress<'a> {
    context: &'a GradingContext<'a>,
    pub exercise: &'a Exercise,
    plan: BuildPlan,
    pub build: Option<Arc<FinishedBuild>>,
    /// The cache key of each test, for this program.
    keys: Vec<String>,
    /// The number of test cases whose results came from the cache.
    pub reused: usize,
    /// The test cases that were actually run, as opposed to read from the cache.
    ran: Mutex<Vec<TestAndCaseIndexes>>,
    forks: ForkVersusFreshRunComparison,
    /// The results so far. A test case that has not run yet has the verdict `missing`.
    record: Mutex<UnscoredExerciseResult>,
}

impl<'a> ProgramTestingProgress<'a> {
    /// Fills in the cached results for a program, without building it. `exercise` is the exercise's
    /// index in the course.
    pub fn new(
        context: &'a GradingContext,
        exercise: usize,
        plan: BuildPlan,
        stored: &CaseResultsByTestHash,
    ) -> Result<Self, GradingMachineError> {
        let built_from = context.builder.digest(&plan)?;
        let tests = context.prepared.digests[exercise].iter();
        let keys: Vec<String> = tests.map(|test| built_from.clone().add(test).finish()).collect();
        let exercise = &context.prepared.course.exercises[exercise];
        let mut record = UnscoredExerciseResult::filled(exercise, &UnscoredCaseResult::missing());
        record.language = Some(plan.language);
        record.changed.clone_from(&plan.changed);
        record.doubts.extend(plan.doubt().map(|cause| GradeHoldReason::Fault(cause.into()).into()));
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
            forks: ForkVersusFreshRunComparison::default(),
            record: Mutex::new(record),
        })
    }

    pub fn record(&self) -> MutexGuard<'_, UnscoredExerciseResult> {
        lock(&self.record)
    }

    /// Returns the test cases that have not run yet. Hidden cases come last, so that a program
    /// cannot leak their data into the output of a visible case.
    pub fn cases_left(&self) -> Vec<TestAndCaseIndexes> {
        let mut left = Vec::new();
        for (test_index, (test, cases)) in
            self.exercise.tests.iter().zip(&self.record().tests).enumerate()
        {
            let unrun = (0..cases.len())
                .filter(|case_index| cases[*case_index].verdict == Verdict::Missing);
            let runs = if test.kind.has_one_run_for_all_cases() { 1 } else { usize::MAX };
            left.extend(unrun.take(runs).map(|case_index| (test_index, case_index)));
        }
        left.sort_by_key(|&(test_index, _)| self.exercise.tests[test_index].hidden);
        left
    }

    pub fn has_run_anything(&self) -> bool {
        !lock(&self.ran).is_empty()
    }

    /// Builds the program, or returns the existing build. This must be called before
    /// [`Self::judge`].
    pub fn build(
        &mut self,
        sandboxes: &mut WorkerSandboxes,
    ) -> Result<Arc<FinishedBuild>, GradingMachineError> {
        let build = match self.build.take() {
            Some(build) => build,
            None => Arc::new(self.context.builder.build(&self.plan, &mut sandboxes.student)?),
        };
        Ok(Arc::clone(self.build.insert(build)))
    }

    pub fn judge(&self, index: TestAndCaseIndexes, sandboxes: &mut WorkerSandboxes) {
        let (test_index, case_index) = index;
        let (test, Some(build)) = (&self.exercise.tests[test_index], &self.build) else { return };
        let judged = match build.program(&test.entry) {
            Ok(program) => self.forks.judge(
                sandboxes,
                (build, program),
                (test, &test.cases[case_index]),
                self.context,
            ),
            Err(failure) => Ok(vec![UnscoredCaseResult::build_failed(build, failure)]),
        };
        let judged = judged.unwrap_or_else(|fault| vec![fault.into()]);
        let cases = if test.kind.has_one_run_for_all_cases() {
            0..test.cases.len()
        } else {
            case_index..case_index + 1
        };
        let judged = std::iter::repeat_n(judged, cases.len()).flatten();
        for (case, judged) in self.record().tests[test_index][cases].iter_mut().zip(judged) {
            *case = judged;
        }
        lock(&self.ran).push(index);
    }

    /// Reruns the test cases in newly started Python interpreters, if using a forked interpreter
    /// was found to change a result.
    pub fn rerun_if_forking_mattered(&self, sandboxes: &mut WorkerSandboxes) {
        if self.forks.take_new_difference() {
            let mut ran = std::mem::take(&mut *lock(&self.ran));
            ran.sort_by_key(|&(test_index, case_index)| {
                (self.exercise.tests[test_index].hidden, test_index, case_index)
            });
            ran.into_iter().for_each(|index| self.judge(index, sandboxes));
        }
    }

    /// If the program passed no test case, reruns one case to check whether the sandbox blocked a
    /// file write. A blocked write may be the real reason for the zero.
    pub fn check_zero_for_blocked_writes(&self, sandboxes: &mut WorkerSandboxes) {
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
            Ok(suspected_denials) => {
                if let Some(failure) = &mut first.failure {
                    failure.explanation.extend(blame::explanations(&suspected_denials));
                }
                first.refused = suspected_denials;
            }
            Err(fault) => *first = fault.into(),
        }
    }

    /// Attaches the compiler's warnings to the test cases that ran and failed.
    pub fn add_warnings(&self, sandboxes: &mut WorkerSandboxes) {
        let mut record = self.record();
        let mut failed = Vec::new();
        for (test, cases) in self.exercise.tests.iter().zip(&mut record.tests) {
            // Skip bonus tests. Most students do not attempt them, so failing one does not suggest
            // a bug.
            let has_failed = |case: &&mut UnscoredCaseResult| {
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

    /// Returns the results to cache. For each test, these are its cases up to the first one that
    /// cannot be cached.
    pub fn cache_entries(&self) -> CaseResultsByTestHash {
        let mut record = self.record();
        record.keep_first_failures();
        let mut entries = CaseResultsByTestHash::new();
        for (key, cases) in self.keys.iter().zip(&record.tests) {
            let storable = cases.iter().take_while(|case| case.is_cacheable());
            entries.insert(key.clone(), storable.cloned().collect());
        }
        entries
    }
}
