//! Distributes builds and test cases among the worker threads.
//!
//! A worker runs the test cases of the program that it built. This keeps few builds on disk at
//! once, and reuses one sandbox for many cases. A worker helps with another worker's test cases
//! only when nothing is left to build.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::case::WorkerSandboxes;
use super::exercise_run::{GradingContext, GradingTask, GradingTaskInProgress};
use super::parallel::lock;
use super::record::UnscoredExerciseResult;
use super::{Grader, GradingEvent, ProgressCallback};
use crate::input::InputError;

/// A callback that receives a grading task's index and results as soon as the task finishes.
/// Returning an error stops the grading run.
type TaskFinishedCallback<'a> =
    &'a (dyn Fn(usize, UnscoredExerciseResult) -> Result<(), InputError> + Sync);

/// Runs all test cases of all grading tasks in parallel, and calls `on_done` for each finished
/// task.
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
    let scheduler = TaskScheduler {
        context,
        tasks,
        on_event,
        queue: Mutex::new(TaskQueue { waiting: 0..tasks.len(), building: 0, running: Vec::new() }),
        queue_changed: Condvar::new(),
        has_failed: AtomicBool::new(false),
    };
    let ended = grader.in_parallel(cases.max(1), || {
        scheduler
            .work(&mut WorkerSandboxes::new(&grader.host), on_done)
            .inspect_err(|_| scheduler.has_failed.store(true, Relaxed))
    });
    ended.into_iter().collect()
}

impl Grader {
    /// Runs all the grading tasks, and returns their results in the order of `tasks`.
    pub(crate) fn run_tasks(
        &self,
        context: &GradingContext,
        tasks: &[GradingTask],
        on_event: ProgressCallback,
    ) -> Result<Vec<UnscoredExerciseResult>, InputError> {
        let records: Vec<Mutex<UnscoredExerciseResult>> =
            tasks.iter().map(|_| Mutex::default()).collect();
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
    queue: Mutex<TaskQueue<'a>>,
    queue_changed: Condvar,
    has_failed: AtomicBool,
}

struct TaskQueue<'a> {
    /// The indexes of the tasks that no worker thread has taken yet.
    waiting: Range<usize>,
    /// The number of tasks whose programs are being selected and built.
    building: usize,
    /// The started tasks that may still have test cases to run, each with its task index.
    running: Vec<(usize, Arc<GradingTaskInProgress<'a>>)>,
}

/// A guard that decrements the count of running builds when it is dropped. This keeps other worker
/// threads from waiting forever if a build panics.
struct BuildInProgressGuard<'s, 'a>(&'s TaskScheduler<'a>);

impl Drop for BuildInProgressGuard<'_, '_> {
    fn drop(&mut self) {
        lock(&self.0.queue).building -= 1;
        self.0.queue_changed.notify_all();
    }
}

impl<'a> TaskScheduler<'a> {
    fn work(
        &self,
        sandboxes: &mut WorkerSandboxes,
        on_done: TaskFinishedCallback,
    ) -> Result<(), InputError> {
        while let Some((task_index, exercise_run)) = self.next_exercise_run(sandboxes) {
            let mut was_last = exercise_run.run_count() == 0;
            while let Some(is_complete) = exercise_run.judge_next(sandboxes) {
                (self.on_event)(GradingEvent::Judged { cases: 1, reused: 0 });
                was_last = is_complete;
            }
            if was_last {
                on_done(task_index, exercise_run.finish(sandboxes)?)?;
            }
        }
        Ok(())
    }

    /// Returns the task that a worker thread should work on next, with its index. Starts a new task
    /// if any is waiting, and otherwise joins a running one. Returns `None` when no work is left.
    fn next_exercise_run(
        &self,
        sandboxes: &mut WorkerSandboxes,
    ) -> Option<(usize, Arc<GradingTaskInProgress<'a>>)> {
        let mut queue = lock(&self.queue);
        while !self.has_failed.load(Relaxed) {
            queue.running.retain(|(_, exercise_run)| exercise_run.has_runs_left());
            if let Some(task_index) = queue.waiting.next() {
                queue.building += 1;
                drop(queue);
                let _building = BuildInProgressGuard(self);
                let task = &self.tasks[task_index];
                let exercise_run =
                    Arc::new(GradingTaskInProgress::start(self.context, task, sandboxes));
                let cases = self.context.prepared.course.exercises[task.exercise].case_count()
                    - exercise_run.run_count();
                (self.on_event)(GradingEvent::Judged { cases, reused: exercise_run.reused() });
                lock(&self.queue).running.push((task_index, Arc::clone(&exercise_run)));
                return Some((task_index, exercise_run));
            }
            if !queue.running.is_empty() || queue.building == 0 {
                return queue.running.first().cloned();
            }
            queue = self.queue_changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}
