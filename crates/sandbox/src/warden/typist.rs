//! Gives a program its input as a person would: the next line once it waits for one.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, PipeWriter, Write};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::time::Duration;

use super::sample::{Activity, Sample};

/// The pause between two looks at the program grows from the first of these to the second.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(1);
/// What follows this many lines is given as fast as it is read, since nobody types that much.
const MAX_TYPED_LINES: usize = 2000;

pub struct Typist {
    pipe: PipeWriter,
    /// What is left to give: each line, and then all the rest in pieces.
    pieces: VecDeque<Vec<u8>>,
    lines_left: usize,
    /// The program has had only a part of the next piece.
    is_in_a_line: bool,
    /// How long to wait before the next look.
    pub pause: Duration,
}

impl Typist {
    /// The program's standard input, and who types the file into it.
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

    /// Gives more input if it is time to. If that starts a line, it returns what `before` said
    /// while the program waited.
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

    /// Dropping the typist then ends the input.
    pub fn is_done(&self) -> bool {
        self.pieces.is_empty()
    }
}
