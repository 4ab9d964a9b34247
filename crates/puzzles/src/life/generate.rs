//! Random inputs.

use super::{MAX_PATTERN_SIDE, Question, Task};
use crate::grid::Grid;
use crate::seeded::{Random, Size};

const COUNT_PERCENT: usize = 25;

/// Few enough that the grid is rarely empty by then, which a wrong program could also print.
const MOST_GENERATIONS: usize = 10;

/// Makes an input with at most `size` rows and columns, and from one to ten generations.
///
/// A seed and a size give the same input everywhere, in every release.
///
/// ```
/// use gradekit_puzzles::{life::generate, seeded::Size};
///
/// let task = generate(7, Size::new(1)?);
/// assert_eq!((task.grid.height(), task.grid.width()), (1, 1));
/// # Ok::<(), gradekit_puzzles::seeded::BadSize>(())
/// ```
pub fn generate(seed: u32, size: Size) -> Task {
    let mut random = Random::new(seed);
    let question = if random.chance(COUNT_PERCENT) {
        Question::Count
    } else {
        let most = MOST_GENERATIONS.min(size.get().div_ceil(2));
        Question::Step { generations: random.within(1..=most) }
    };
    let (height, width) = (random.side(size), random.side(size));
    let alive_percent = random.within(25..=50);
    let grid = Grid::from_fn(height, width, |_| random.chance(alive_percent));
    Task { question, grid }
}

/// A random start for a game, in which each cell has one chance in ten of being alive. A side past
/// [`MAX_PATTERN_SIDE`] is cut to that.
pub fn random_grid(height: usize, width: usize, random: &mut Random) -> Grid<bool> {
    Grid::from_fn(height.min(MAX_PATTERN_SIDE), width.min(MAX_PATTERN_SIDE), |_| random.chance(10))
}
