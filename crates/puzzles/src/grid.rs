//! A two-dimensional grid type, and the eight directions from a cell to its neighbours.

/// A grid position as `(row, column)`, counted from 0 at the top left.
pub type Cell = (usize, usize);

/// A move of one cell in a grid, as `(rows down, columns right)`.
pub type Direction = (isize, isize);

/// The offsets from a grid cell to its eight neighbours, row by row.
pub const DIRECTIONS: [Direction; 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// A rectangular grid of values. Its edges do not wrap around.
///
/// ```
/// use gradekit_puzzles::grid::Grid;
///
/// let grid = Grid::from_rows([[1, 2, 3], [4, 5, 6]])?;
/// assert_eq!(grid.get((1, 2)), Some(&6));
/// assert_eq!(grid.step((0, 0), (1, 1)), Some((1, 1)));
/// assert_eq!(grid.step((0, 2), (0, 1)), None);
/// # Ok::<(), gradekit_puzzles::grid::UnevenRow>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    height: usize,
    width: usize,
    values: Vec<T>,
}

/// The error for grid rows of unequal length. It holds the index of the first row whose length
/// differs from the top row's.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the row at index {0} differs in length from the first row")]
pub struct UnevenRow(pub usize);

impl<T> Grid<T> {
    /// Creates a grid from the given rows.
    ///
    /// # Errors
    ///
    /// Fails if the rows do not all have the same length.
    pub fn from_rows(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
    ) -> Result<Self, UnevenRow> {
        let (mut height, mut width, mut values) = (0, 0, Vec::new());
        for row in rows {
            values.extend(row);
            if height == 0 {
                width = values.len();
            } else if values.len() != (height + 1) * width {
                return Err(UnevenRow(height));
            }
            height += 1;
        }
        Ok(Self::from_values(height, width, values))
    }

    /// Creates a grid by calling `value` for each cell, row by row. This is not public, because it
    /// does not limit the size.
    pub(super) fn from_fn(height: usize, width: usize, value: impl FnMut(Cell) -> T) -> Self {
        Self::from_values(height, width, cells(height, width).map(value).collect())
    }

    pub(super) fn from_values(height: usize, width: usize, values: Vec<T>) -> Self {
        debug_assert_eq!(values.len(), height * width);
        Self { height, width, values }
    }

    /// Returns the number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Returns the number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Returns the value in `cell`, or `None` if the cell is outside the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.contains(cell).then(|| &self.values[cell.0 * self.width + cell.1])
    }

    /// Returns a mutable reference to the value in `cell`, or `None` if it is outside the grid.
    pub fn get_mut(&mut self, cell: Cell) -> Option<&mut T> {
        self.contains(cell).then(|| &mut self.values[cell.0 * self.width + cell.1])
    }

    /// Returns a cell's neighbour in the given direction, or `None` if that is outside the grid.
    #[inline]
    pub fn step(&self, (row, column): Cell, (down, right): Direction) -> Option<Cell> {
        let next = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        self.contains(next).then_some(next)
    }

    /// Iterates over every position in the grid, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        cells(self.height, self.width)
    }

    /// Iterates over the grid's rows, from top to bottom.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        (0..self.height).map(|row| &self.values[row * self.width..][..self.width])
    }

    /// Returns a grid of the same shape, with `convert` applied to every value.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid::from_values(self.height, self.width, self.values.iter().map(convert).collect())
    }

    #[inline]
    fn contains(&self, (row, column): Cell) -> bool {
        row < self.height && column < self.width
    }
}

/// Writes each grid row on its own line, with no separator between the values.
impl<T: std::fmt::Display> std::fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.rows().try_for_each(|row| {
            row.iter().try_for_each(|value| value.fmt(f))?;
            writeln!(f)
        })
    }
}

fn cells(height: usize, width: usize) -> impl Iterator<Item = Cell> {
    (0..height).flat_map(move |row| (0..width).map(move |column| (row, column)))
}

/// Returns the arrow character, such as `↗`, that points from one grid cell towards another.
pub(crate) fn arrow(from: Cell, to: Cell) -> &'static str {
    const ARROWS: [[&str; 3]; 3] = [["↖", "↑", "↗"], ["←", "·", "→"], ["↙", "↓", "↘"]];
    let side = |from: usize, to: usize| (to.cmp(&from) as isize + 1).unsigned_abs();
    ARROWS[side(from.0, to.0)][side(from.1, to.1)]
}

/// Formats a path of grid cells as `label: [1,1] [1,2]`, with rows and columns counted from 1.
#[doc(hidden)]
pub fn format_path<'a>(label: &str, cells: impl IntoIterator<Item = &'a Cell>) -> String {
    let cell =
        |(row, column): &Cell| format!(" [{},{}]", row.saturating_add(1), column.saturating_add(1));
    format!("{label}:{}", cells.into_iter().map(cell).collect::<String>())
}
