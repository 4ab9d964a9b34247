//! Helpers that run work on the grader's worker threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::Grader;
use crate::input::InputError;
use crate::sandbox::Sandbox;

/// Locks a mutex, even if another thread panicked while holding it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Grader {
    /// Runs `work` once on each of `self.jobs` threads, but on at most `max_threads`. Returns each
    /// thread's result.
    pub(super) fn in_parallel<R: Send>(
        &self,
        max_threads: usize,
        work: impl Fn() -> R + Sync,
    ) -> Vec<R> {
        thread::scope(|scope| {
            let threads: Vec<_> =
                (0..self.jobs.min(max_threads)).map(|_| scope.spawn(&work)).collect();
            threads
                .into_iter()
                .map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        })
    }

    /// Calls `work` on each item in parallel, and returns the results in the order of `items`.
    /// Stops at the first error.
    pub(super) fn for_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T, &mut Sandbox) -> Result<R, InputError> + Sync,
    ) -> Result<Vec<R>, InputError> {
        let next = AtomicUsize::new(0);
        let results_by_thread = self.in_parallel(items.len(), || {
            let mut sandbox = self.host.sandbox();
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { return results };
                let result = work(item, &mut sandbox);
                if result.is_err() {
                    // Stop all threads from taking more items.
                    next.store(items.len(), Relaxed);
                }
                results.push((index, result));
            }
        });
        let mut done: Vec<_> = results_by_thread.into_iter().flatten().collect();
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
