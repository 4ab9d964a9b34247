//! Writes millions of found words quickly, by joining text fragments that are formatted only once.

use std::fmt;
use std::io::{self, Write};

use super::solver::{Occurrence, Solver};

/// The output buffer is flushed once it holds this many bytes.
const BUFFER_BYTES: usize = 1 << 16;

/// A buffered writer that prints one line per found word, like [`format_hit`](super::format_hit).
pub struct HitWriter {
    words: PaddedStringTable,
    rows: PaddedStringTable,
    columns: PaddedStringTable,
    /// The output buffer. Its first `filled` bytes are complete lines, and the rest is spare room.
    buffer: Vec<u8>,
    filled: usize,
}

impl HitWriter {
    /// Creates a writer for the word occurrences that `solver` finds.
    pub fn new(solver: &Solver) -> Self {
        let (height, width) = solver.size();
        let words = PaddedStringTable::new(solver.words(), |word, out| write!(out, "{word}:"));
        let rows = PaddedStringTable::new(1..=height, |row, out| write!(out, " [{row},"));
        let columns = PaddedStringTable::new(1..=width, |column, out| write!(out, "{column}]"));
        Self { words, rows, columns, buffer: Vec::new(), filled: 0 }
    }

    /// Writes one occurrence's line. The line may stay buffered until [`finish`](Self::finish).
    ///
    /// # Errors
    ///
    /// Fails if writing to `out` fails.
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

    /// Writes the buffered lines to `out`.
    ///
    /// # Errors
    ///
    /// Fails if writing to `out` fails.
    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.buffer[..std::mem::take(&mut self.filled)])
    }
}

/// Copying this many bytes takes one instruction, so shorter text is copied as a whole chunk, along
/// with the bytes after it. The text of a row or column number always fits in one chunk.
const CHUNK: usize = 16;

/// Many short strings concatenated in one buffer. [`CHUNK`] bytes of padding follow the last, so
/// that a fixed-size copy never reads out of bounds.
struct PaddedStringTable {
    text: String,
    bounds: Vec<usize>,
    longest: usize,
}

impl PaddedStringTable {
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

    /// Copies the string numbered `index` into `buffer` at `offset`, and returns the end offset.
    #[inline(always)]
    fn copy(&self, index: usize, buffer: &mut [u8], offset: usize) -> usize {
        let (start, end) = (self.bounds[index], self.bounds[index + 1]);
        let (text, length) = (self.text.as_bytes(), end - start);
        if length <= CHUNK {
            buffer[offset..offset + CHUNK].copy_from_slice(&text[start..start + CHUNK]);
        } else {
            buffer[offset..offset + length].copy_from_slice(&text[start..end]);
        }
        offset + length
    }
}
