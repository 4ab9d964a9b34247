//! Prevents hidden test cases from running at the same time as any run whose output a student sees.
//!
//! Without namespaces, every program can read the command line of every other, as `ps` does.

use std::sync::{Condvar, Mutex, PoisonError};

#[derive(Debug, Default)]
pub struct HiddenTestIsolationLock {
    /// Whether the runs in progress are hidden test cases, and how many runs are in progress.
    running: Mutex<(bool, usize)>,
    emptied: Condvar,
}

/// A guard that counts a run as in progress until the guard is dropped.
pub struct TestRunLockGuard<'a>(&'a HiddenTestIsolationLock);

impl HiddenTestIsolationLock {
    /// Blocks a hidden run until no visible run is in progress, and the other way round. New runs
    /// of the kind in progress may overtake a waiting run, which keeps all worker threads busy.
    pub fn enter(&self, is_hidden: bool) -> TestRunLockGuard<'_> {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let must_wait =
            |(are_hidden, count): &mut (bool, usize)| *count > 0 && *are_hidden != is_hidden;
        let mut running =
            self.emptied.wait_while(running, must_wait).unwrap_or_else(PoisonError::into_inner);
        *running = (is_hidden, running.1 + 1);
        TestRunLockGuard(self)
    }
}

impl Drop for TestRunLockGuard<'_> {
    fn drop(&mut self) {
        let mut running = self.0.running.lock().unwrap_or_else(PoisonError::into_inner);
        running.1 -= 1;
        if running.1 == 0 {
            self.0.emptied.notify_all();
        }
    }
}
