//! Enumerates slots: the straight runs of cells, in any of eight directions, that can hold a word.

use std::ops::Range;

use crate::grid::{Cell, Direction};
use crate::seeded::Random;

/// A straight run of grid cells that can hold one word.
#[derive(Clone, Copy)]
pub struct WordSlot {
    pub start: Cell,
    pub direction: Direction,
    pub length: usize,
}

impl WordSlot {
    /// Iterates over the slot's cells in order. Stops early if a coordinate would leave `usize`.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        let (down, right) = self.direction;
        let step = move |&(row, column): &Cell| {
            Some((row.checked_add_signed(down)?, column.checked_add_signed(right)?))
        };
        std::iter::successors(Some(self.start), step).take(self.length)
    }
}

/// Returns the ranges of start rows and start columns from which `length` cells in the given
/// direction stay on the board.
pub fn starts(
    length: usize,
    board_size: usize,
    (down, right): Direction,
) -> (Range<usize>, Range<usize>) {
    let reach = length.saturating_sub(1).min(board_size);
    let along = |step| match step {
        ..0 => reach..board_size,
        0 => 0..board_size,
        _ => 0..board_size - reach,
    };
    (along(down), along(right))
}

/// An iterator over every position on the board for a word of one length. Positions are computed
/// from an index rather than stored, because each word may have a million of them.
#[derive(Clone)]
pub struct WordSlotIter<'a> {
    length: usize,
    board_size: usize,
    directions: &'a [Direction],
    count: usize,
    given: usize,
    next: usize,
    stride: usize,
}

impl<'a> WordSlotIter<'a> {
    /// Creates an iterator over the slots, ordered by direction and then row by row.
    pub fn in_order(length: usize, board_size: usize, directions: &'a [Direction]) -> Self {
        let areas = directions.iter().map(|&direction| starts(length, board_size, direction));
        let count = areas.map(|(rows, columns)| rows.len() * columns.len()).sum();
        Self { length, board_size, directions, count, given: 0, next: 0, stride: 1 }
    }

    /// Shuffles the order of the slots, by picking a random first index and a random stride. The
    /// stride is coprime with the slot count, so every slot is still visited exactly once.
    pub fn scattered(mut self, random: &mut Random) -> Self {
        if self.count > 1 {
            self.next = random.within(0..=self.count - 1);
            self.stride = random.within(1..=self.count - 1);
            while greatest_common_divisor(self.stride, self.count) > 1 {
                self.stride += 1;
            }
        }
        self
    }

    fn numbered(&self, mut number: usize) -> Option<WordSlot> {
        for &direction in self.directions {
            let (rows, columns) = starts(self.length, self.board_size, direction);
            let width = columns.len();
            if number < rows.len() * width {
                let start = (rows.start + number / width, columns.start + number % width);
                return Some(WordSlot { start, direction, length: self.length });
            }
            number -= rows.len() * width;
        }
        None
    }
}

impl Iterator for WordSlotIter<'_> {
    type Item = WordSlot;

    fn next(&mut self) -> Option<WordSlot> {
        if self.given == self.count {
            return None;
        }
        let slot = self.numbered(self.next);
        self.given += 1;
        self.next = (self.next + self.stride) % self.count;
        slot
    }
}

fn greatest_common_divisor(mut a: usize, mut b: usize) -> usize {
    while b > 0 {
        (a, b) = (b, a % b);
    }
    a
}
