//! The lines of output for millions of hits, put together from pieces that are formatted once.

use std::fmt;
use std::io::{self, Write};

use super::solver::{Occurrence, Solver};

/// Lines are passed on when they fill this many bytes.
const BUFFER_BYTES: usize = 1 << 16;

/// Writes occurrences as [`format_hit`](super::format_hit) gives them, a line each.
pub struct HitWriter {
    words: Pieces,
    rows: Pieces,
    columns: Pieces,
    /// The first `filled` bytes are lines. The rest is room for the next.
    buffer: Vec<u8>,
    filled: usize,
}

impl HitWriter {
    /// Prepares for the occurrences that `solver` finds.
    pub fn new(solver: &Solver) -> Self {
        let (height, width) = solver.size();
        let words = Pieces::new(solver.words(), |word, out| write!(out, "{word}:"));
        let rows = Pieces::new(1..=height, |row, out| write!(out, " [{row},"));
        let columns = Pieces::new(1..=width, |column, out| write!(out, "{column}]"));
        Self { words, rows, columns, buffer: Vec::new(), filled: 0 }
    }

    /// Adds a line, which may wait for [`finish`](Self::finish).
    ///
    /// # Errors
    ///
    /// When `out` fails.
    #[inline(always)]
    pub fn write(&mut self, occurrence: Occurrence, out: &mut impl Write) -> io::Result<()> {
        let cells = occurrence.cells();
        let room = self.filled + self.words.longest + (2 * cells.len() + 1) * CHUNK;
        if self.buffer.len() < room {
            self.buffer.resize(room, 0);
        }
        let buffer = &mut self.buffer[..];
        let mut end = self.words.copy(occurrence.word, buffer, self.filled);
        for (row, column) in cells {
            end = self.rows.copy(row, buffer, end);
            end = self.columns.copy(column, buffer, end);
        }
        buffer[end] = b'\n';
        self.filled = end + 1;
        if self.filled < BUFFER_BYTES { Ok(()) } else { self.finish(out) }
    }

    /// Passes on the lines that are waiting.
    ///
    /// # Errors
    ///
    /// When `out` fails.
    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.buffer[..std::mem::take(&mut self.filled)])
    }
}

/// A copy of this many bytes is one instruction, so a shorter piece is copied with what follows it.
/// The piece of a row or a column is never longer.
const CHUNK: usize = 16;

/// Texts that lie end to end, with a [`CHUNK`] to spare after the last.
struct Pieces {
    text: String,
    bounds: Vec<usize>,
    longest: usize,
}

impl Pieces {
    fn new<T>(
        items: impl IntoIterator<Item = T>,
        format: impl Fn(T, &mut dyn fmt::Write) -> fmt::Result,
    ) -> Self {
        let (mut text, mut bounds, mut longest) = (String::new(), vec![0], 0);
        for item in items {
            let start = text.len();
            format(item, &mut text).expect("a string takes any text");
            bounds.push(text.len());
            longest = longest.max(text.len() - start);
        }
        Self { text: text + &" ".repeat(CHUNK), bounds, longest }
    }

    /// Copies a piece to `buffer` at `place`, and says where it ends.
    #[inline(always)]
    fn copy(&self, index: usize, buffer: &mut [u8], place: usize) -> usize {
        let (start, end) = (self.bounds[index], self.bounds[index + 1]);
        let (text, length) = (self.text.as_bytes(), end - start);
        if length <= CHUNK {
            buffer[place..place + CHUNK].copy_from_slice(&text[start..start + CHUNK]);
        } else {
            buffer[place..place + length].copy_from_slice(&text[start..end]);
        }
        place + length
    }
}
