//! Conway's Game of Life on a bounded grid. Cells outside the grid are always dead.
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
//! Memory use is proportional to the number of cells, and time to cells times generations.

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

/// One input of the Game of Life exercise. [`str::parse`] reads it, and `Display` writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    /// The result that the input asks for: neighbour counts or a later generation.
    pub question: Question,
    /// The starting grid, in which `true` is a live cell.
    pub grid: Grid<bool>,
}

/// The result that a Game of Life [`Task`] asks the program to compute from its grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Asks for the number of live neighbours of each cell.
    Count,
    /// Asks for the grid after a number of generations.
    Step {
        /// The number of generations to simulate.
        generations: usize,
    },
}

impl Task {
    /// Computes the grid of digits to print: neighbour counts, or 1 for alive and 0 for dead.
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

/// Returns a grid that gives, for each cell, how many of its eight neighbours are alive.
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
