//! The input and output formats of the Game of Life exercise.

use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

use super::{Question, Task, digits};
use crate::grid::Grid;
use crate::input::{InputLine, LineError, LineReader};

/// The maximum number of Game of Life generations that an input may ask for.
pub const MAX_GENERATIONS: usize = 1_000_000;

const HEADER: &str = "`step ROWS COLUMNS GENERATIONS` or `count ROWS COLUMNS`";
const HEADER_EXAMPLE: &str = "start with a line such as `step 3 4 1`";

impl FromStr for Task {
    type Err = LineError;

    fn from_str(text: &str) -> Result<Self, LineError> {
        let mut reader = LineReader::new(text);
        let header = reader.line(HEADER, HEADER_EXAMPLE)?;
        let lower_case = header.text.to_ascii_lowercase();
        let (question, size) = match Vec::from_iter(lower_case.split_whitespace())[..] {
            ["count", rows, columns] => (Question::Count, [rows, columns]),
            ["step", rows, columns, generations] => {
                let generations = header.count(generations, "generations", 0..=MAX_GENERATIONS)?;
                (Question::Step { generations }, [rows, columns])
            }
            _ => return Err(header.unexpected(HEADER, HEADER_EXAMPLE)),
        };
        let grid = reader.final_grid(header, size, read_row)?;
        Ok(Self { question, grid })
    }
}

fn read_row(line: InputLine<'_>) -> Result<Vec<bool>, LineError> {
    // Fast path for rows of only 0 and 1. `fold` is used because, unlike `all`, it vectorizes.
    if line.text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b'0' | b'1')) {
        return Ok(line.text.bytes().map(|byte| byte == b'1').collect());
    }
    let cells = line.text.chars().filter(|cell| !cell.is_whitespace());
    cells
        .zip(1_usize..)
        .map(|(cell, column)| match cell {
            '0' => Ok(false),
            '1' => Ok(true),
            other => Err(line.error(
                format!("the cell in column {column} is {other:?}"),
                "write 1 for a live cell and 0 for a dead one",
            )),
        })
        .collect()
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, columns) = (self.grid.height(), self.grid.width());
        match self.question {
            Question::Count => writeln!(f, "count {rows} {columns}")?,
            Question::Step { generations } => writeln!(f, "step {rows} {columns} {generations}")?,
        }
        digits(&self.grid).fmt(f)
    }
}

/// Writes the digit grid from [`Task::answer`]. The output is the same as with `Display`, but is
/// written a whole row at a time for speed.
///
/// # Errors
///
/// Fails if writing to `out` fails.
pub fn write_answer(answer: &Grid<u8>, out: &mut impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    answer.rows().try_for_each(|row| {
        line.clear();
        line.extend(row.iter().map(|digit| b'0'.wrapping_add(*digit)));
        line.push(b'\n');
        out.write_all(&line)
    })
}
