//! Helpers for the commands that run students' programs: a sandboxed grader and a progress bar.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::bail;
use indicatif::{ProgressBar, ProgressStyle};

use crate::memo::StudentFolderDiskCache;
use crate::run::{Grader, GradingEvent};
use crate::sandbox::SharedSandboxState;
use crate::text::one_line;

pub fn grader(no_sandbox: bool) -> anyhow::Result<Grader> {
    let mut host = SharedSandboxState::new()?;
    if !no_sandbox && let Err(cannot) = host.confine() {
        bail!("{cannot}\n  help: to run code that you trust without the sandbox, add --no-sandbox");
    }
    Ok(Grader::new(host, StudentFolderDiskCache::default()))
}

/// A progress bar on stderr, shown only if stderr is a terminal. Dropping it clears the bar.
pub struct GradingProgressBar {
    bar: ProgressBar,
    reused: AtomicUsize,
}

impl GradingProgressBar {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template(
            "{bar:30.green/dim} {pos}/{len} cases  {elapsed}  {wide_msg}",
        );
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self { bar, reused: AtomicUsize::new(0) }
    }

    pub fn show(&self, event: GradingEvent) {
        match event {
            GradingEvent::Started { cases } => self.bar.inc_length(cases as u64),
            GradingEvent::Judged { cases, reused } => {
                self.bar.inc(cases as u64);
                self.reused.fetch_add(reused, Relaxed);
            }
            GradingEvent::Finished { student } => self.bar.set_message(one_line(student)),
        }
    }

    /// Clears the progress bar, and returns the number of test cases whose results came from the
    /// cache.
    pub fn finish(self) -> usize {
        self.reused.load(Relaxed)
    }
}

impl Drop for GradingProgressBar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
