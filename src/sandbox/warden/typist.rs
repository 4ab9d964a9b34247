//! Gives a program its input as a person would: the next line once it waits for one.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Write};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use super::sample::{Activity, Sample};

/// How often to look whether the program waits.
pub const PACE: Duration = Duration::from_millis(1);

pub struct Typist {
    pipe: PipeWriter,
    lines: VecDeque<Vec<u8>>,
}

impl Typist {
    /// The program's standard input, and who types the file into it.
    pub fn of(file: &Path) -> io::Result<(File, Self)> {
        let (stdin, pipe) = io::pipe()?;
        let text = fs::read(file)?;
        // This much always fits in an empty pipe.
        let lines = text.split_inclusive(|byte| *byte == b'\n').flat_map(|it| it.chunks(512));
        Ok((OwnedFd::from(stdin).into(), Self { pipe, lines: lines.map(Vec::from).collect() }))
    }

    /// Types a line if it is time to, and then gives what `before` said while the program waited.
    pub fn go_on<T>(&mut self, most_threads: u64, before: impl FnOnce() -> T) -> Option<T> {
        let is_read = rustix::io::ioctl_fionread(&self.pipe).is_ok_and(|unread| unread == 0);
        let is_time = is_read && Sample::take(most_threads).activity == Activity::Asleep;
        let said = is_time.then(before)?;
        if self.pipe.write_all(&self.lines.pop_front()?).is_err() {
            self.lines.clear();
        }
        Some(said)
    }

    /// Dropping the typist then ends the input.
    pub fn is_done(&self) -> bool {
        self.lines.is_empty()
    }
}
