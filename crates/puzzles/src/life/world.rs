//! The Game of Life simulation, with the cells bit-packed into vertical [strips](super::strip).

use std::mem::swap;

use fearless_simd::{Level, Simd, dispatch};

use super::strip::{self, BANDS, BLOCK_CELLS, LifeCellBitmasks};
use crate::grid::{Cell, Grid};

/// A Game of Life grid that can be advanced by any number of generations.
///
/// ```
/// use gradekit_puzzles::{grid::Grid, life::World};
///
/// let mut world = World::new(&Grid::from_rows([[true, true], [true, false]])?);
/// world.advance(1);
/// assert!(world.is_alive((1, 1)));
/// assert_eq!(world.population(), 4);
/// # Ok::<(), gradekit_puzzles::grid::UnevenRow>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct World {
    height: usize,
    width: usize,
    /// The grid's 64-column strips, from left to right. Padding beyond `width` and `height` is 0.
    strips: Vec<Vec<LifeCellBitmasks>>,
}

impl World {
    /// Creates a world from `grid`, in which `true` is a live cell.
    pub fn new(grid: &Grid<bool>) -> Self {
        let (height, width) = (grid.height(), grid.width());
        let mut world = Self { height, width, strips: Vec::new() };
        world.strips = vec![world.dead_strip(); width.div_ceil(BLOCK_CELLS)];
        for (row, cells) in grid.rows().enumerate() {
            let (band, depth) = world.band_and_depth(row);
            for (strip, cells) in world.strips.iter_mut().zip(cells.chunks(BLOCK_CELLS)) {
                let bits = cells.iter().zip(0..).map(|(&alive, bit)| u64::from(alive) << bit);
                strip[depth].0[band] = bits.fold(0, |block, bit| block | bit);
            }
        }
        world
    }

    /// Returns whether `cell` is alive. Cells outside the grid are always dead.
    pub fn is_alive(&self, (row, column): Cell) -> bool {
        row < self.height && column < self.width && {
            let (band, depth) = self.band_and_depth(row);
            self.strips[column / BLOCK_CELLS][depth].0[band] >> (column % BLOCK_CELLS) & 1 == 1
        }
    }

    /// Makes `cell` alive or dead. Cells outside the grid stay dead.
    pub fn set(&mut self, (row, column): Cell, alive: bool) {
        if row < self.height && column < self.width {
            let ((band, depth), bit) = (self.band_and_depth(row), column % BLOCK_CELLS);
            let block = &mut self.strips[column / BLOCK_CELLS][depth].0[band];
            *block = *block & !(1 << bit) | u64::from(alive) << bit;
        }
    }

    /// Returns the grid's size as `(rows, columns)`.
    pub fn size(&self) -> (usize, usize) {
        (self.height, self.width)
    }

    /// Returns the number of live cells.
    pub fn population(&self) -> usize {
        let blocks = self.strips.iter().flatten().flat_map(|blocks| blocks.0);
        blocks.map(|block| block.count_ones() as usize).sum()
    }

    /// Returns the current generation as a grid, in which `true` is a live cell.
    pub fn to_grid(&self) -> Grid<bool> {
        let mut cells = Vec::with_capacity(self.height * self.width);
        for row in 0..self.height {
            let (band, depth) = self.band_and_depth(row);
            for (strip, start) in self.strips.iter().zip((0..self.width).step_by(BLOCK_CELLS)) {
                let (block, inside) = (strip[depth].0[band], BLOCK_CELLS.min(self.width - start));
                cells.extend((0..inside).map(|bit| block >> bit & 1 == 1));
            }
        }
        Grid::from_values(self.height, self.width, cells)
    }

    /// Simulates a number of generations, using the widest SIMD vectors that the CPU supports.
    pub fn advance(&mut self, generations: usize) {
        if self.height > 0 && self.width > 0 {
            dispatch!(Level::new(), simd => self.advance_with(simd, generations));
        }
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, generations: usize) {
        let [outside, mut replaced, mut next] = [(); 3].map(|()| self.dead_strip());
        for _ in 0..generations {
            for index in 0..self.strips.len() {
                // The strip on the left is already updated, so use its old cells from `replaced`.
                let left = if index == 0 { &outside } else { &replaced };
                let right = self.strips.get(index + 1).unwrap_or(&outside);
                strip::step(simd, [left, &self.strips[index], right], &mut next);
                swap(&mut self.strips[index], &mut replaced);
                swap(&mut self.strips[index], &mut next);
            }
            self.clear_past_the_borders();
        }
    }

    /// Clears any cells that were born in the padding to the right of the grid or below it.
    #[inline(always)]
    fn clear_past_the_borders(&mut self) {
        let unused_bits = self.strips.len() * BLOCK_CELLS - self.width;
        if let (1.., Some(last)) = (unused_bits, self.strips.last_mut()) {
            for LifeCellBitmasks(blocks) in last {
                blocks.iter_mut().for_each(|block| *block &= u64::MAX >> unused_bits);
            }
        }
        // Of the padding rows, only the first can have births, because only it touches the grid.
        if let (band @ ..BANDS, depth) = self.band_and_depth(self.height) {
            self.strips.iter_mut().for_each(|strip| strip[depth].0[band] = 0);
        }
    }

    fn dead_strip(&self) -> Vec<LifeCellBitmasks> {
        vec![LifeCellBitmasks::default(); self.band_height()]
    }

    /// Returns the index of the horizontal band that holds `row`, and the row's offset within it.
    fn band_and_depth(&self, row: usize) -> (usize, usize) {
        (row / self.band_height(), row % self.band_height())
    }

    fn band_height(&self) -> usize {
        self.height.div_ceil(BANDS)
    }
}
