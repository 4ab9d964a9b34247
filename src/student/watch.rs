//! Waits until the student saves a file, for `gradekit check --watch`.

use std::thread::sleep;
use std::time::Duration;

use super::StudentCommandContext;
use crate::digest::ContentHasher;

/// How often the files are polled. Polling works on every file system, and file events do not.
const POLL_INTERVAL: Duration = Duration::from_millis(150);

impl StudentCommandContext {
    /// Returns a hash that changes whenever one of the student's files, or a protected file of
    /// their CMake project, changes.
    pub fn files_state(&self) -> String {
        let mut digest = ContentHasher::default();
        for file in self.work().map(|work| work.files).unwrap_or_default() {
            let is_an_editors = file.name().starts_with(['.', '#']) || file.name().ends_with('~');
            if !is_an_editors {
                digest.stamp(&file.origin);
            }
        }
        let labs = self.course.exercises.iter().flat_map(|exercise| &exercise.protected);
        for path in labs.flat_map(|lab| lab.paths()) {
            digest.stamp(&path);
        }
        digest.finish()
    }

    /// Returns once the files differ from `old_state` and have stopped changing, since an editor
    /// saves in several steps.
    pub fn wait_for_change(&self, old_state: &str) {
        let mut last_seen = old_state.to_owned();
        loop {
            sleep(POLL_INTERVAL);
            let state = self.files_state();
            if state == last_seen && state != old_state {
                return;
            }
            last_seen = state;
        }
    }
}
