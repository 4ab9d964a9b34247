//! The cells, packed into [strips](super::strip), and their generations.

use std::mem::swap;

use fearless_simd::{Level, Simd, dispatch};

use super::strip::{self, BANDS, BLOCK_CELLS, Blocks};
use crate::grid::{Cell, Grid};

/// A grid of cells that can move on through the generations.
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
    /// From left to right. The bits past `width` and the blocks past `height` are 0.
    strips: Vec<Vec<Blocks>>,
}

impl World {
    /// Starts from `grid`, in which `true` is alive.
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

    /// Whether `cell` is alive. Cells outside the grid never are.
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

    /// The number of rows and of columns.
    pub fn size(&self) -> (usize, usize) {
        (self.height, self.width)
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        let blocks = self.strips.iter().flatten().flat_map(|blocks| blocks.0);
        blocks.map(|block| block.count_ones() as usize).sum()
    }

    /// The cells as they are now.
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

    /// Moves on by a number of generations, with the widest vectors that the processor has.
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
                // The strip on the left has moved on already, so its old cells were set aside.
                let left = if index == 0 { &outside } else { &replaced };
                let right = self.strips.get(index + 1).unwrap_or(&outside);
                strip::step(simd, [left, &self.strips[index], right], &mut next);
                swap(&mut self.strips[index], &mut replaced);
                swap(&mut self.strips[index], &mut next);
            }
            self.clear_past_the_borders();
        }
    }

    /// Undoes the births in the bits and the blocks that only pad the strips.
    #[inline(always)]
    fn clear_past_the_borders(&mut self) {
        let unused_bits = self.strips.len() * BLOCK_CELLS - self.width;
        if let (1.., Some(last)) = (unused_bits, self.strips.last_mut()) {
            for Blocks(blocks) in last {
                blocks.iter_mut().for_each(|block| *block &= u64::MAX >> unused_bits);
            }
        }
        // Only the first row below the grid has live neighbours.
        if let (band @ ..BANDS, depth) = self.band_and_depth(self.height) {
            self.strips.iter_mut().for_each(|strip| strip[depth].0[band] = 0);
        }
    }

    fn dead_strip(&self) -> Vec<Blocks> {
        vec![Blocks::default(); self.band_height()]
    }

    /// The band that holds `row`, and how far down in it the row is.
    fn band_and_depth(&self, row: usize) -> (usize, usize) {
        (row / self.band_height(), row % self.band_height())
    }

    fn band_height(&self) -> usize {
        self.height.div_ceil(BANDS)
    }
}
