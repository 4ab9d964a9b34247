//! One task: the program that is chosen for it, with the cases that jobs may share.

use std::sync::Mutex;
use std::sync::atomic::{
    AtomicUsize,
    Ordering::{AcqRel, Relaxed},
};

use super::CaseResultCache;
use super::cache::CachedCaseRecords;
use super::case::{CaseRecord, WorkerSandboxes};
use super::choice::CandidateSelector;
use super::parallel::lock;
use super::prepare::PreparedCourse;
use super::program_run::{CaseIndex, ProgramRun};
use super::record::ExerciseRecord;
use crate::build::ProgramBuilder;
use crate::course::CourseProgram;
use crate::input::InputError;
use crate::resolve::{ExerciseWork, GradeHoldReason};
use crate::sandbox::GraderFault;

/// What all the tasks of one grading share.
pub struct GradingContext<'a> {
    pub builder: &'a ProgramBuilder<'a>,
    pub prepared: &'a PreparedCourse,
    /// Records keep their builds, to run further inputs on.
    pub keeps_builds: bool,
}

/// Something to put through the tests of the exercise at this place in the course.
pub struct GradingTask<'a> {
    pub exercise: usize,
    /// The other tests are not run, and stay `missing` unless their results are stored.
    pub only_test: Option<usize>,
    /// Whether to stop at a program that seems never to end. Its other cases stay `missing`.
    pub may_give_up: bool,
    pub subject: ProgramToGrade<'a>,
}

pub enum ProgramToGrade<'a> {
    Work {
        student: &'a str,
        /// One for each exercise.
        works: &'a [ExerciseWork],
        cache: &'a CaseResultCache<'a>,
    },
    /// A reference, starter or mistake, which is always run anew.
    Own(&'a CourseProgram),
}

pub struct ExerciseRun<'a> {
    context: &'a GradingContext<'a>,
    task: &'a GradingTask<'a>,
    /// A course's own program needs none.
    choice: Option<Mutex<CandidateSelector<'a>>>,
    /// `None` if nothing was handed in.
    program: Result<Option<ProgramRun<'a>>, GradeHoldReason>,
    runs: Vec<CaseIndex>,
    started: AtomicUsize,
    judged: AtomicUsize,
}

impl<'a> ExerciseRun<'a> {
    /// Chooses the program, and builds it if the cache leaves anything to run.
    pub fn start(
        context: &'a GradingContext,
        task: &'a GradingTask,
        sandboxes: &mut WorkerSandboxes,
    ) -> Self {
        let exercise = &context.prepared.course.exercises[task.exercise];
        let mut choice = None;
        let mut program = match task.subject {
            ProgramToGrade::Work { student, works, cache } => {
                let stored = cache.load(student, &exercise.name);
                choice
                    .insert(CandidateSelector::new(context, works, task.exercise, stored))
                    .choose(sandboxes)
            }
            ProgramToGrade::Own(program) => {
                (context.builder.plan_course_program(program, Some(exercise)))
                    .and_then(|plan| {
                        ProgramRun::new(context, task.exercise, plan, &CachedCaseRecords::new())
                    })
                    .map(Some)
                    .map_err(GradeHoldReason::from)
            }
        };
        let mut runs = Vec::new();
        if let Ok(Some(run)) = &mut program {
            runs = run.cases_left();
            runs.retain(|(test, _)| task.only_test.is_none_or(|only| only == *test));
            if let Some(Err(fault)) = (!runs.is_empty()).then(|| run.build(sandboxes)) {
                (program, runs) = (Err(fault.into()), Vec::new());
            }
        }
        let (started, judged) = Default::default();
        Self { context, task, choice: choice.map(Mutex::new), program, runs, started, judged }
    }

    fn run(&self) -> Option<&ProgramRun<'a>> {
        self.program.as_ref().ok()?.as_ref()
    }

    /// How many cases the cache answered.
    pub fn reused(&self) -> usize {
        self.run().map_or(0, |run| run.reused)
    }

    pub fn runs(&self) -> usize {
        self.runs.len()
    }

    pub fn has_runs_left(&self) -> bool {
        self.started.load(Relaxed) < self.runs.len()
    }

    /// Judges a case that no job has taken, if there is one, and tells whether all are now judged.
    pub fn judge_next(&self, sandboxes: &mut WorkerSandboxes) -> Option<bool> {
        let (run, place) = (self.run()?, *self.runs.get(self.started.fetch_add(1, Relaxed))?);
        let gives_up = self.task.may_give_up && run.record().give_up_if_endless();
        if !gives_up {
            run.judge(place, sandboxes);
        }
        Some(self.judged.fetch_add(1, AcqRel) + 1 == self.runs.len())
    }

    /// Stores the finished record, and gives it.
    pub fn finish(&self, sandboxes: &mut WorkerSandboxes) -> Result<ExerciseRecord, InputError> {
        let exercise = &self.context.prepared.course.exercises[self.task.exercise];
        if let Some(run) = self.run() {
            run.undo_forks(sandboxes);
            run.record().keep_first_failures();
        }
        let mut choice = self.choice.as_ref().map(lock);
        if let (Some(choice), ProgramToGrade::Work { student, cache, .. }) =
            (&mut choice, &self.task.subject)
        {
            if let Some(run) = self.run() {
                run.audit_a_zero(sandboxes);
                run.add_warnings(sandboxes);
                choice.check_ties(&run.record(), sandboxes);
            }
            if let Some(entries) = choice.new_entries(self.run()) {
                cache.save(student, &exercise.name, &entries)?;
            }
        }
        let mut record = match &self.program {
            Ok(Some(run)) => ExerciseRecord {
                build: run.build.clone().filter(|_| self.context.keeps_builds),
                ..std::mem::take(&mut *run.record())
            },
            Ok(None) => ExerciseRecord::filled(exercise, &CaseRecord::missing()),
            Err(hold) => ExerciseRecord {
                start_failure: Some(hold.clone()),
                ..ExerciseRecord::filled(exercise, &GraderFault::from(hold.clone()).into())
            },
        };
        if let Some(choice) = &mut choice {
            choice.sum_up(&mut record);
        }
        Ok(record)
    }
}
