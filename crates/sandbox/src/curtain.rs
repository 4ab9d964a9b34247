//! Keeps hidden cases from running at the same time as anything whose output a student sees.
//!
//! Without namespaces, every program can read the command line of every other, as `ps` does.

use std::sync::{Condvar, Mutex, PoisonError};

#[derive(Debug, Default)]
pub struct Curtain {
    /// Whether the runs under way are hidden ones, and how many there are.
    running: Mutex<(bool, usize)>,
    emptied: Condvar,
}

/// The run counts as under way until this is dropped.
pub struct Pass<'a>(&'a Curtain);

impl Curtain {
    /// Waits until no run of the other kind is under way. Runs of the same kind may overtake one
    /// that waits, which keeps all jobs busy with one kind for as long as there is any.
    pub fn enter(&self, is_hidden: bool) -> Pass<'_> {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let must_wait =
            |(are_hidden, count): &mut (bool, usize)| *count > 0 && *are_hidden != is_hidden;
        let mut running =
            self.emptied.wait_while(running, must_wait).unwrap_or_else(PoisonError::into_inner);
        *running = (is_hidden, running.1 + 1);
        Pass(self)
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        let mut running = self.0.running.lock().unwrap_or_else(PoisonError::into_inner);
        running.1 -= 1;
        if running.1 == 0 {
            self.0.emptied.notify_all();
        }
    }
}
