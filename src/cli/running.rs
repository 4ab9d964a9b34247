//! What the commands that run programs share: a confined grader, and a progress bar.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::bail;
use indicatif::{ProgressBar, ProgressStyle};

use crate::memo::Memo;
use crate::run::{Event, Grader};
use crate::sandbox::Host;
use crate::text::one_line;

pub fn grader(no_sandbox: bool) -> anyhow::Result<Grader> {
    let mut host = Host::new()?;
    if !no_sandbox && let Err(cannot) = host.confine() {
        bail!("{cannot}\n  help: to run code that you trust without the sandbox, add --no-sandbox");
    }
    Ok(Grader::new(host, Memo::default()))
}

/// A bar on standard error, if that is a terminal. It is cleared when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    reused: AtomicUsize,
}

impl Progress {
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

    pub fn show(&self, event: Event) {
        match event {
            Event::Started { cases } => self.bar.inc_length(cases as u64),
            Event::Judged { cases, reused } => {
                self.bar.inc(cases as u64);
                self.reused.fetch_add(reused, Relaxed);
            }
            Event::Finished { student } => self.bar.set_message(one_line(student)),
        }
    }

    /// Clears the bar, and tells how many cases came from the cache.
    pub fn finish(self) -> usize {
        self.reused.load(Relaxed)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
