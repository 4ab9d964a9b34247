//! Shares builds and cases among the jobs.
//!
//! A job keeps to the program that it built, so that few builds are on disk at once and a sandbox
//! is set up once for many cases. Only when nothing is left to build does it help with another's.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::case::WorkerSandboxes;
use super::exercise_run::{ExerciseRun, GradingContext, GradingTask};
use super::parallel::lock;
use super::record::ExerciseRecord;
use super::{Grader, GradingEvent, ProgressCallback};
use crate::input::InputError;

/// Gets each task's place and record, as soon as that is complete. An error stops the run.
type TaskFinishedCallback<'a> =
    &'a (dyn Fn(usize, ExerciseRecord) -> Result<(), InputError> + Sync);

/// Judges every case of every task.
pub fn run(
    grader: &Grader,
    context: &GradingContext,
    tasks: &[GradingTask],
    on_event: ProgressCallback,
    on_done: TaskFinishedCallback,
) -> Result<(), InputError> {
    let cases: usize = tasks
        .iter()
        .map(|task| context.prepared.course.exercises[task.exercise].case_count())
        .sum();
    on_event(GradingEvent::Started { cases });
    let schedule = TaskScheduler {
        context,
        tasks,
        on_event,
        board: Mutex::new(TaskQueue { waiting: 0..tasks.len(), building: 0, open: Vec::new() }),
        changed: Condvar::new(),
        has_failed: AtomicBool::new(false),
    };
    let ended = grader.in_parallel(cases.max(1), || {
        schedule
            .work(&mut WorkerSandboxes::new(&grader.host), on_done)
            .inspect_err(|_| schedule.has_failed.store(true, Relaxed))
    });
    ended.into_iter().collect()
}

impl Grader {
    /// Each task's record, in their order.
    pub(crate) fn run_tasks(
        &self,
        context: &GradingContext,
        tasks: &[GradingTask],
        on_event: ProgressCallback,
    ) -> Result<Vec<ExerciseRecord>, InputError> {
        let records: Vec<Mutex<ExerciseRecord>> = tasks.iter().map(|_| Mutex::default()).collect();
        run(self, context, tasks, on_event, &|task, record| {
            *lock(&records[task]) = record;
            Ok(())
        })?;
        Ok(records.iter().map(|record| std::mem::take(&mut *lock(record))).collect())
    }
}

struct TaskScheduler<'a> {
    context: &'a GradingContext<'a>,
    tasks: &'a [GradingTask<'a>],
    on_event: ProgressCallback<'a>,
    board: Mutex<TaskQueue<'a>>,
    changed: Condvar,
    has_failed: AtomicBool,
}

struct TaskQueue<'a> {
    /// The tasks that no job has taken yet.
    waiting: Range<usize>,
    building: usize,
    open: Vec<(usize, Arc<ExerciseRun<'a>>)>,
}

/// Counts a build as under way until it is dropped, so that a panic leaves no job waiting for it.
struct BuildInProgressGuard<'s, 'a>(&'s TaskScheduler<'a>);

impl Drop for BuildInProgressGuard<'_, '_> {
    fn drop(&mut self) {
        lock(&self.0.board).building -= 1;
        self.0.changed.notify_all();
    }
}

impl<'a> TaskScheduler<'a> {
    fn work(
        &self,
        sandboxes: &mut WorkerSandboxes,
        on_done: TaskFinishedCallback,
    ) -> Result<(), InputError> {
        while let Some((place, exercise_run)) = self.next_exercise_run(sandboxes) {
            let mut was_last = exercise_run.runs() == 0;
            while let Some(is_complete) = exercise_run.judge_next(sandboxes) {
                (self.on_event)(GradingEvent::Judged { cases: 1, reused: 0 });
                was_last = is_complete;
            }
            if was_last {
                on_done(place, exercise_run.finish(sandboxes)?)?;
            }
        }
        Ok(())
    }

    fn next_exercise_run(
        &self,
        sandboxes: &mut WorkerSandboxes,
    ) -> Option<(usize, Arc<ExerciseRun<'a>>)> {
        let mut board = lock(&self.board);
        while !self.has_failed.load(Relaxed) {
            board.open.retain(|(_, exercise_run)| exercise_run.has_runs_left());
            if let Some(place) = board.waiting.next() {
                board.building += 1;
                drop(board);
                let _building = BuildInProgressGuard(self);
                let task = &self.tasks[place];
                let exercise_run = Arc::new(ExerciseRun::start(self.context, task, sandboxes));
                let cases = self.context.prepared.course.exercises[task.exercise].case_count()
                    - exercise_run.runs();
                (self.on_event)(GradingEvent::Judged { cases, reused: exercise_run.reused() });
                lock(&self.board).open.push((place, Arc::clone(&exercise_run)));
                return Some((place, exercise_run));
            }
            if !board.open.is_empty() || board.building == 0 {
                return board.open.first().cloned();
            }
            board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}
