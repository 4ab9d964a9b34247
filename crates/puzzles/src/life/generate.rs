//! Generates random test inputs for the Game of Life exercise.

use super::{MAX_PATTERN_SIDE, Question, Task};
use crate::grid::Grid;
use crate::seeded::{Random, Size};

const COUNT_PERCENT: usize = 25;

/// The maximum number of generations in a generated input. It is low so that the final grid is
/// rarely all dead, because a wrong program could print that result too.
const MAX_GENERATED_STEPS: usize = 10;

/// Generates a Game of Life input with at most `size` rows and columns. The input asks either for
/// neighbour counts or for one to ten generations.
///
/// The same seed and size give the same input on every platform and in every release.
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
        let most = MAX_GENERATED_STEPS.min(size.get().div_ceil(2));
        Question::Step { generations: random.within(1..=most) }
    };
    let (height, width) = (random.side(size), random.side(size));
    let alive_percent = random.within(25..=50);
    let grid = Grid::from_fn(height, width, |_| random.chance(alive_percent));
    Task { question, grid }
}

/// Returns a random starting grid, in which each cell is alive with a probability of 10%. The
/// height and width are capped at [`MAX_PATTERN_SIDE`].
pub fn random_grid(height: usize, width: usize, random: &mut Random) -> Grid<bool> {
    Grid::from_fn(height.min(MAX_PATTERN_SIDE), width.min(MAX_PATTERN_SIDE), |_| random.chance(10))
}
