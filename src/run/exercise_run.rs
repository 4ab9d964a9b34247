//! Grades one submission on one exercise. It selects the program to grade, and hands out the test
//! cases to worker threads.

use std::sync::Mutex;
use std::sync::atomic::{
    AtomicUsize,
    Ordering::{AcqRel, Relaxed},
};

use super::CaseResultCache;
use super::cache::CaseResultsByTestHash;
use super::case::{UnscoredCaseResult, WorkerSandboxes};
use super::choice::CandidateProgramSelector;
use super::parallel::lock;
use super::prepare::CourseReadyForGrading;
use super::program_run::{ProgramTestingProgress, TestAndCaseIndexes};
use super::record::UnscoredExerciseResult;
use crate::build::ProgramBuilder;
use crate::course::InstructorProgram;
use crate::input::InputError;
use crate::resolve::{GradeHoldReason, StudentProgramSearchResult};
use crate::sandbox::GradingMachineError;

/// The state that all tasks of one grading run share.
pub struct GradingContext<'a> {
    pub builder: &'a ProgramBuilder<'a>,
    pub prepared: &'a CourseReadyForGrading,
    /// Whether each result keeps its built program, so that the caller can run it on more inputs.
    pub keeps_builds: bool,
}

/// A request to run one submission, or one of the instructor's programs, on the tests of one
/// exercise.
pub struct GradingTask<'a> {
    /// The index of the exercise in the course.
    pub exercise: usize,
    /// The index of the only test to run, if any. The other tests get the verdict `missing`, unless
    /// their results are cached.
    pub only_test: Option<usize>,
    /// Whether to skip the remaining test cases once the program seems to loop forever. Skipped
    /// cases get the verdict `missing`.
    pub may_give_up: bool,
    pub subject: ProgramToGrade<'a>,
}

pub enum ProgramToGrade<'a> {
    Work {
        student: &'a str,
        /// The files that the student submitted for each exercise, in the course's order.
        works: &'a [StudentProgramSearchResult],
        cache: &'a CaseResultCache<'a>,
    },
    /// One of the instructor's programs: a reference solution, starter code or a deliberately wrong
    /// solution. Its results are never cached.
    Own(&'a InstructorProgram),
}

/// A grading task in progress. Several worker threads can run its test cases at the same time.
pub struct GradingTaskInProgress<'a> {
    context: &'a GradingContext<'a>,
    task: &'a GradingTask<'a>,
    /// Selects which of the student's programs to grade. It is `None` when one of the instructor's
    /// programs is being tested.
    selector: Option<Mutex<CandidateProgramSelector<'a>>>,
    /// The program being graded, or `None` if the student submitted nothing for the exercise.
    program: Result<Option<ProgramTestingProgress<'a>>, GradeHoldReason>,
    cases_to_run: Vec<TestAndCaseIndexes>,
    started: AtomicUsize,
    judged: AtomicUsize,
}

impl<'a> GradingTaskInProgress<'a> {
    /// Selects the program to grade, and builds it unless all its results are cached.
    pub fn start(
        context: &'a GradingContext,
        task: &'a GradingTask,
        sandboxes: &mut WorkerSandboxes,
    ) -> Self {
        let exercise = &context.prepared.course.exercises[task.exercise];
        let mut selector = None;
        let mut program = match task.subject {
            ProgramToGrade::Work { student, works, cache } => {
                let stored = cache.load(student, &exercise.name);
                selector
                    .insert(CandidateProgramSelector::new(context, works, task.exercise, stored))
                    .choose(sandboxes)
            }
            ProgramToGrade::Own(program) => {
                (context.builder.plan_course_program(program, Some(exercise)))
                    .and_then(|plan| {
                        ProgramTestingProgress::new(
                            context,
                            task.exercise,
                            plan,
                            &CaseResultsByTestHash::new(),
                        )
                    })
                    .map(Some)
                    .map_err(GradeHoldReason::from)
            }
        };
        let mut cases_to_run = Vec::new();
        if let Ok(Some(run)) = &mut program {
            cases_to_run = run.cases_left();
            cases_to_run.retain(|(test, _)| task.only_test.is_none_or(|only| only == *test));
            if let Some(Err(fault)) = (!cases_to_run.is_empty()).then(|| run.build(sandboxes)) {
                (program, cases_to_run) = (Err(fault.into()), Vec::new());
            }
        }
        let (started, judged) = Default::default();
        Self {
            context,
            task,
            selector: selector.map(Mutex::new),
            program,
            cases_to_run,
            started,
            judged,
        }
    }

    fn program_run(&self) -> Option<&ProgramTestingProgress<'a>> {
        self.program.as_ref().ok()?.as_ref()
    }

    /// Returns the number of test cases whose results came from the cache.
    pub fn reused(&self) -> usize {
        self.program_run().map_or(0, |run| run.reused)
    }

    pub fn run_count(&self) -> usize {
        self.cases_to_run.len()
    }

    pub fn has_runs_left(&self) -> bool {
        self.started.load(Relaxed) < self.cases_to_run.len()
    }

    /// Runs the next test case that no worker thread has taken. Returns whether all cases have
    /// finished, or `None` if no case was left to take.
    pub fn judge_next(&self, sandboxes: &mut WorkerSandboxes) -> Option<bool> {
        let (run, case_index) =
            (self.program_run()?, *self.cases_to_run.get(self.started.fetch_add(1, Relaxed))?);
        let gives_up = self.task.may_give_up && run.record().give_up_if_endless();
        if !gives_up {
            run.judge(case_index, sandboxes);
        }
        Some(self.judged.fetch_add(1, AcqRel) + 1 == self.cases_to_run.len())
    }

    /// Saves the new results in the cache, and returns the completed record for the exercise.
    pub fn finish(
        &self,
        sandboxes: &mut WorkerSandboxes,
    ) -> Result<UnscoredExerciseResult, InputError> {
        let exercise = &self.context.prepared.course.exercises[self.task.exercise];
        if let Some(run) = self.program_run() {
            run.rerun_if_forking_mattered(sandboxes);
            run.record().keep_first_failures();
        }
        let mut selector = self.selector.as_ref().map(lock);
        if let (Some(selector), ProgramToGrade::Work { student, cache, .. }) =
            (&mut selector, &self.task.subject)
        {
            if let Some(run) = self.program_run() {
                run.check_zero_for_blocked_writes(sandboxes);
                run.add_warnings(sandboxes);
                selector.check_ties(&run.record(), sandboxes);
            }
            if let Some(entries) = selector.new_entries(self.program_run()) {
                cache.save(student, &exercise.name, &entries)?;
            }
        }
        let mut record = match &self.program {
            Ok(Some(run)) => UnscoredExerciseResult {
                build: run.build.clone().filter(|_| self.context.keeps_builds),
                ..std::mem::take(&mut *run.record())
            },
            Ok(None) => UnscoredExerciseResult::filled(exercise, &UnscoredCaseResult::missing()),
            Err(hold) => UnscoredExerciseResult {
                start_failure: Some(hold.clone()),
                ..UnscoredExerciseResult::filled(
                    exercise,
                    &GradingMachineError::from(hold.clone()).into(),
                )
            },
        };
        if let Some(selector) = &mut selector {
            selector.complete_record(&mut record);
        }
        Ok(record)
    }
}
