//! Simulates a person typing a program's input: each line is sent when the program waits for one.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Write};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use super::sample::{ProcessTreeSample, ThreadSchedulingState};

/// The initial interval between checks of whether the program is waiting for input. The interval
/// doubles after each check, up to a maximum.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(1);
/// Only this many input lines are sent one at a time. The rest is sent as fast as the program reads
/// it, because no person types that much.
const MAX_TYPED_LINES: usize = 2000;

pub struct StdinLineFeeder {
    pipe: PipeWriter,
    /// The input not yet sent: first the lines to send one at a time, then the rest in large
    /// chunks.
    chunks: VecDeque<Vec<u8>>,
    lines_left: usize,
    /// Whether the first pending chunk of input has been only partly written to the pipe.
    is_partly_sent: bool,
    /// How long to wait before checking again whether the program is ready for more input.
    pub pause: Duration,
}

impl StdinLineFeeder {
    /// Returns a pipe to use as the program's stdin, and a feeder that writes `file` into the pipe.
    pub fn of(file: &Path) -> io::Result<(File, Self)> {
        let (stdin, pipe) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        let text = fs::read(file)?;
        let lines = text.split_inclusive(|byte| *byte == b'\n').take(MAX_TYPED_LINES);
        let mut chunks: VecDeque<Vec<u8>> = lines.map(Vec::from).collect();
        let (lines_left, typed_bytes) = (chunks.len(), chunks.iter().map(Vec::len).sum());
        chunks.extend(text[typed_bytes..].chunks(64 << 10).map(Vec::from));
        let line_feeder =
            Self { pipe, chunks, lines_left, is_partly_sent: false, pause: SHORTEST_PAUSE };
        Ok((OwnedFd::from(stdin).into(), line_feeder))
    }

    /// Sends more input if the program is ready for it. Just before starting a new line, calls
    /// `before_line` and returns its result. Otherwise returns `None`.
    pub fn feed_next<T>(&mut self, max_threads: u64, before_line: impl FnOnce() -> T) -> Option<T> {
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        let mut result = None;
        if self.lines_left > 0 && !self.is_partly_sent {
            let is_read = rustix::io::ioctl_fionread(&self.pipe).is_ok_and(|unread| unread == 0);
            if !is_read
                || ProcessTreeSample::take(max_threads).activity != ThreadSchedulingState::Asleep
            {
                return None;
            }
            result = Some(before_line());
            self.lines_left -= 1;
        }
        let chunk = self.chunks.front_mut()?;
        match self.pipe.write(chunk) {
            Ok(written) => {
                chunk.drain(..written);
                self.pause = SHORTEST_PAUSE;
            }
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
            Err(_) => self.chunks.clear(),
        }
        self.is_partly_sent = self.chunks.front().is_some_and(|chunk| !chunk.is_empty());
        if !self.is_partly_sent {
            self.chunks.pop_front();
        }
        result
    }

    /// Returns whether all input has been sent. Dropping the feeder closes the program's stdin.
    pub fn is_done(&self) -> bool {
        self.chunks.is_empty()
    }
}
