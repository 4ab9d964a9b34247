//! Conway's Game of Life on a bounded grid whose outside is dead.
//!
//! A live cell with 2 or 3 live neighbours survives, a dead cell with exactly 3 is born, and all
//! cells change at once.
//!
//! ```
//! use gradekit_puzzles::life::Task;
//!
//! let task: Task = "step 3 3 1\n000\n111\n000\n".parse()?;
//! assert_eq!(task.answer().to_string(), "010\n010\n010\n");
//! # Ok::<(), gradekit_puzzles::input::LineError>(())
//! ```
//!
//! Memory is in proportion to the number of cells, and time to cells times generations.

mod format;
mod generate;
mod pattern;
mod strip;
mod world;

pub use format::{MAX_GENERATIONS, write_answer};
pub use generate::{generate, random_grid};
pub use pattern::{MAX_PATTERN_SIDE, Pattern};
pub use world::World;

use super::grid::{DIRECTIONS, Grid};

/// One input of the exercise. [`str::parse`] reads its format, and `Display` writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// What is asked.
    pub question: Question,
    /// Which cells are alive.
    pub grid: Grid<bool>,
}

/// What a [`Task`] asks about its grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Each cell's number of live neighbours.
    Count,
    /// The grid some generations later.
    Step {
        /// How many generations pass.
        generations: usize,
    },
}

impl Task {
    /// The digits to print: neighbour counts, or 1 for alive and 0 for dead.
    pub fn answer(&self) -> Grid<u8> {
        match self.question {
            Question::Count => neighbour_counts(&self.grid),
            Question::Step { generations } => {
                let mut world = World::new(&self.grid);
                world.advance(generations);
                digits(&world.to_grid())
            }
        }
    }
}

/// How many of each cell's eight neighbours are alive.
///
/// ```
/// use gradekit_puzzles::{grid::Grid, life::neighbour_counts};
///
/// let grid = Grid::from_rows([[true, true], [false, false]])?;
/// assert_eq!(neighbour_counts(&grid).to_string(), "11\n22\n");
/// # Ok::<(), gradekit_puzzles::grid::UnevenRow>(())
/// ```
pub fn neighbour_counts(grid: &Grid<bool>) -> Grid<u8> {
    Grid::from_fn(grid.height(), grid.width(), |cell| {
        DIRECTIONS
            .iter()
            .filter_map(|&direction| grid.get(grid.step(cell, direction)?))
            .map(|&alive| u8::from(alive))
            .sum()
    })
}

fn digits(grid: &Grid<bool>) -> Grid<u8> {
    grid.map(|&alive| u8::from(alive))
}
