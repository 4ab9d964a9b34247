//! One program on one exercise: what is known from the cache, and what has to run.

use std::sync::atomic::{
    AtomicUsize,
    Ordering::{AcqRel, Relaxed},
};
use std::sync::{Arc, Mutex};

use super::Cache;
use super::case::{CaseRecord, Sandboxes};
use super::forks::Forks;
use super::parallel::lock;
use super::prepare::Prepared;
use super::record::ExerciseRecord;
use crate::build::{Build, Builder};
use crate::course::{CourseProgram, Exercise};
use crate::digest::Digest;
use crate::input::InputError;
use crate::intake::{Work, is_named_after};
use crate::judge::Verdict;
use crate::sandbox::Fault;

/// What every piece of one run needs.
pub struct Context<'a> {
    pub builder: &'a Builder<'a>,
    pub prepared: &'a Prepared,
    /// Records keep their builds, to run further inputs on.
    pub keeps_builds: bool,
}

/// Something to put through the tests of the exercise at this place in the course.
pub struct Task<'a> {
    pub exercise: usize,
    /// The other tests are not run, and stay `missing` unless their results are stored.
    pub only_test: Option<usize>,
    /// Whether to stop at a program that seems never to end. Its other cases stay `missing`.
    pub may_give_up: bool,
    pub subject: Subject<'a>,
}

pub enum Subject<'a> {
    Work {
        student: &'a str,
        work: &'a Work,
        cache: &'a Cache<'a>,
    },
    /// A reference, starter or mistake, which is always run anew.
    Own(&'a CourseProgram),
}

pub struct Piece<'a> {
    context: &'a Context<'a>,
    task: &'a Task<'a>,
    exercise: &'a Exercise,
    build: Option<Arc<Build>>,
    /// Each test's key in the cache.
    keys: Vec<String>,
    /// The test and case of each run. Hidden ones come last, so that nothing can carry them into
    /// an open case's output.
    runs: Vec<(usize, usize)>,
    /// The cases that the cache answered.
    pub reused: usize,
    started: AtomicUsize,
    judged: AtomicUsize,
    forks: Forks,
    record: Mutex<ExerciseRecord>,
}

impl<'a> Piece<'a> {
    /// Looks in the cache, and builds the work if anything is left to run.
    pub fn start(context: &'a Context, task: &'a Task, sandboxes: &mut Sandboxes) -> Self {
        let exercise = &context.prepared.course.exercises[task.exercise];
        let mut record = ExerciseRecord::filled(exercise, &CaseRecord::missing());
        let mut piece = Self {
            context,
            task,
            exercise,
            build: None,
            keys: Vec::new(),
            runs: Vec::new(),
            reused: 0,
            started: AtomicUsize::new(0),
            judged: AtomicUsize::new(0),
            forks: Forks::default(),
            record: Mutex::default(),
        };
        if let Err(fault) = piece.prepare(&mut record, sandboxes) {
            record.tests = ExerciseRecord::filled(exercise, &fault.into()).tests;
            record.has_failed_to_start = true;
            (piece.runs, piece.reused) = (Vec::new(), 0);
        }
        Self { record: Mutex::new(record), ..piece }
    }

    fn prepare(
        &mut self,
        record: &mut ExerciseRecord,
        sandboxes: &mut Sandboxes,
    ) -> Result<(), Fault> {
        let Context { builder, prepared, .. } = self.context;
        let plan = match &self.task.subject {
            Subject::Work { work: Work::Found(sources), .. } => {
                builder.plan(sources, self.exercise)?
            }
            Subject::Work { work: Work::Missing, .. } => None,
            Subject::Work { work: Work::Unclear(reason), .. } => return Err(Fault(reason.clone())),
            Subject::Own(program) => {
                Some(builder.plan_course_program(program, Some(self.exercise))?)
            }
        };
        let Some(plan) = plan else { return Ok(()) };
        record.language = Some(plan.language);
        record.changed.clone_from(&plan.changed);
        record.versions = plan.versions.clone().and_then(|mut versions| {
            let others = prepared.course.exercises.iter().chain(&prepared.course.set_aside);
            let others = others.filter(|it| it.name != self.exercise.name);
            versions
                .unused
                .retain(|it| !others.clone().any(|other| is_named_after(&it.file, other)));
            (!versions.unused.is_empty()).then_some(versions)
        });
        let built_from = builder.digest(&plan)?;
        self.keys = prepared.digests[self.task.exercise]
            .iter()
            .map(|test| built_from.clone().add(test).finish())
            .collect();
        record.key = Digest::default().value(&self.keys).finish();
        let stored = match self.task.subject {
            Subject::Work { student, cache, .. } => cache.load(student, &self.exercise.name),
            Subject::Own(_) => Default::default(),
        };
        for (t, (key, cases)) in self.keys.iter().zip(&mut record.tests).enumerate() {
            match stored.get(key) {
                Some(stored) => {
                    cases.clone_from(stored);
                    self.reused += cases.len();
                }
                None if self.task.only_test.is_some_and(|only| only != t) => {}
                // One run of a suite judges all its cases.
                None if self.exercise.tests[t].junit.is_some() => self.runs.push((t, 0)),
                None => self.runs.extend((0..cases.len()).map(|c| (t, c))),
            }
        }
        self.runs.sort_by_key(|&(t, _)| self.exercise.tests[t].hidden);
        if !self.runs.is_empty() {
            self.build = Some(Arc::new(builder.build(&plan, &mut sandboxes.student)?));
        }
        Ok(())
    }

    pub fn runs(&self) -> usize {
        self.runs.len()
    }

    pub fn has_runs_left(&self) -> bool {
        self.started.load(Relaxed) < self.runs.len()
    }

    /// Judges a case that no job has taken, if there is one, and tells whether all are now judged.
    pub fn judge_next(&self, sandboxes: &mut Sandboxes) -> Option<bool> {
        self.judge(*self.runs.get(self.started.fetch_add(1, Relaxed))?, sandboxes);
        let is_complete = self.judged.fetch_add(1, AcqRel) + 1 == self.runs.len();
        if is_complete && self.forks.differ() {
            self.runs.iter().for_each(|run| self.judge(*run, sandboxes));
        }
        Some(is_complete)
    }

    fn judge(&self, (t, c): (usize, usize), sandboxes: &mut Sandboxes) {
        let (test, Some(build)) = (&self.exercise.tests[t], &self.build) else { return };
        if self.task.may_give_up && lock(&self.record).give_up_if_endless() {
            return;
        }
        let judged = match build.program(&test.entry) {
            Ok(program) if test.junit.is_some() => sandboxes.judge_unit_tests(program, test),
            Ok(program) => self
                .forks
                .judge(sandboxes, program, (test, &test.cases[c]), self.context)
                .map(|it| vec![it]),
            Err(failure) => Ok(vec![failure.into()]),
        };
        let judged = judged.unwrap_or_else(|fault| vec![fault.into()]);
        let cases = if test.junit.is_some() { test.cases.len() } else { 1 };
        let judged = std::iter::repeat_n(judged, cases).flatten();
        lock(&self.record).tests[t][c..c + cases]
            .iter_mut()
            .zip(judged)
            .for_each(|(case, judged)| *case = judged);
    }

    /// Stores the finished record, and gives it.
    pub fn finish(&self) -> Result<ExerciseRecord, InputError> {
        let mut record = std::mem::take(&mut *lock(&self.record));
        record.keep_first_failures();
        record.build = self.build.clone().filter(|_| self.context.keeps_builds);
        if let (Subject::Work { student, cache, .. }, false) =
            (&self.task.subject, self.runs.is_empty())
        {
            let tests = self.keys.iter().cloned().zip(record.tests.iter().map(Vec::as_slice));
            let judged =
                tests.filter(|(_, cases)| cases.iter().all(|case| case.verdict < Verdict::Missing));
            cache.save(student, &self.exercise.name, &judged.collect())?;
        }
        Ok(record)
    }
}
