//! Runs work on the grader's jobs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::Grader;
use crate::input::InputError;
use crate::sandbox::Sandbox;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Grader {
    /// Runs `work` on as many threads as there are jobs, but no more than `most`.
    pub(super) fn in_parallel<R: Send>(&self, most: usize, work: impl Fn() -> R + Sync) -> Vec<R> {
        thread::scope(|scope| {
            let threads: Vec<_> = (0..self.jobs.min(most)).map(|_| scope.spawn(&work)).collect();
            threads
                .into_iter()
                .map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        })
    }

    /// Maps `items` in parallel, keeping their order, and stops at the first error.
    pub(super) fn for_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T, &mut Sandbox) -> Result<R, InputError> + Sync,
    ) -> Result<Vec<R>, InputError> {
        let next = AtomicUsize::new(0);
        let shares = self.in_parallel(items.len(), || {
            let mut sandbox = self.host.sandbox();
            let places = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&place| place < items.len());
            let stop = |_: &InputError| next.store(items.len(), Relaxed);
            places
                .map(|place| (place, work(&items[place], &mut sandbox).inspect_err(stop)))
                .collect::<Vec<_>>()
        });
        let mut done: Vec<_> = shares.into_iter().flatten().collect();
        done.sort_by_key(|(place, _)| *place);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
