//! Simulates a person typing a program's input: each line is sent when the program waits for one.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Write};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use super::sample::{Activity, Sample};

/// The initial interval between checks of whether the program is waiting for input. The interval
/// doubles after each check, up to a maximum.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(1);
/// Only this many input lines are sent one at a time. The rest is sent as fast as the program reads
/// it, because no person types that much.
const MAX_TYPED_LINES: usize = 2000;

pub struct Typist {
    pipe: PipeWriter,
    /// The input not yet sent: first the lines to send one at a time, then the rest in large
    /// chunks.
    pieces: VecDeque<Vec<u8>>,
    lines_left: usize,
    /// Whether the first pending chunk of input has been only partly written to the pipe.
    is_in_a_line: bool,
    /// How long to wait before checking again whether the program is ready for more input.
    pub pause: Duration,
}

impl Typist {
    /// Returns a pipe to use as the program's stdin, and a feeder that writes `file` into the pipe.
    pub fn of(file: &Path) -> io::Result<(File, Self)> {
        let (stdin, pipe) = io::pipe()?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        let text = fs::read(file)?;
        let lines = text.split_inclusive(|byte| *byte == b'\n').take(MAX_TYPED_LINES);
        let mut pieces: VecDeque<Vec<u8>> = lines.map(Vec::from).collect();
        let (lines_left, typed_bytes) = (pieces.len(), pieces.iter().map(Vec::len).sum());
        pieces.extend(text[typed_bytes..].chunks(64 << 10).map(Vec::from));
        let typist = Self { pipe, pieces, lines_left, is_in_a_line: false, pause: SHORTEST_PAUSE };
        Ok((OwnedFd::from(stdin).into(), typist))
    }

    /// Sends more input if the program is ready for it. Just before starting a new line, calls
    /// `before` and returns its result. Otherwise returns `None`.
    pub fn go_on<T>(&mut self, most_threads: u64, before: impl FnOnce() -> T) -> Option<T> {
        self.pause = (self.pause * 2).min(LONGEST_PAUSE);
        let mut said = None;
        if self.lines_left > 0 && !self.is_in_a_line {
            let is_read = rustix::io::ioctl_fionread(&self.pipe).is_ok_and(|unread| unread == 0);
            if !is_read || Sample::take(most_threads).activity != Activity::Asleep {
                return None;
            }
            said = Some(before());
            self.lines_left -= 1;
        }
        let piece = self.pieces.front_mut()?;
        match self.pipe.write(piece) {
            Ok(written) => {
                piece.drain(..written);
                self.pause = SHORTEST_PAUSE;
            }
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
            Err(_) => self.pieces.clear(),
        }
        self.is_in_a_line = self.pieces.front().is_some_and(|piece| !piece.is_empty());
        if !self.is_in_a_line {
            self.pieces.pop_front();
        }
        said
    }

    /// Returns whether all input has been sent. Dropping the feeder closes the program's stdin.
    pub fn is_done(&self) -> bool {
        self.pieces.is_empty()
    }
}
