//! Computes one Game of Life generation for a vertical strip of the grid, 512 cells at a time.
//!
//! A row's cells are packed into `u64` blocks, one bit per cell. Neighbour counts are bit-sliced:
//! one block holds the ones digit of 64 counts, another the twos digit and a third the fours digit.
//! Adding such counts takes the same few bitwise operations as an adder circuit.
//!
//! A strip is one block wide. Its rows are split into eight bands, one per SIMD lane. The rows
//! above and below a cell are then in the cell's own lane, except at the top and bottom of a band.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

pub(super) const BLOCK_CELLS: usize = u64::BITS as usize;
pub(super) const BANDS: usize = 8;

/// Eight 64-cell blocks, one from the same row offset in each of the grid's eight horizontal bands.
/// A block's lowest bit is its leftmost cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// Align to 64 bytes, so that a value fills one cache line and never straddles two.
#[repr(align(64))]
pub(super) struct LifeCellBitmasks(pub [u64; BANDS]);

/// Writes the next generation of `strip` into `next`. `left` and `right` are the adjacent strips.
/// All four slices must have the same non-zero length.
#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    [left, strip, right]: [&[LifeCellBitmasks]; 3],
    next: &mut [LifeCellBitmasks],
) {
    let last = next.len() - 1;
    let (left, strip, right) = (&left[..=last], &strip[..=last], &right[..=last]);
    let top = sum_across(simd, &left[0], &strip[0], &right[0]);
    let bottom = sum_across(simd, &left[last], &strip[last], &right[last]);

    let (mut above, mut level) = (bottom.of_bands_above(), top);
    for row in 0..last {
        let below = sum_across(simd, &left[row + 1], &strip[row + 1], &right[row + 1]);
        next[row] = apply_rules(simd, &strip[row], [above, level, below]);
        (above, level) = (level, below);
    }
    next[last] = apply_rules(simd, &strip[last], [above, level, top.of_bands_below()]);
}

/// A count from 0 to 3 for each of 512 cells, stored as one bit vector per binary digit.
#[derive(Clone, Copy)]
struct SimdTwoBitCounters<S: Simd> {
    ones: u64x8<S>,
    twos: u64x8<S>,
}

impl<S: Simd> SimdTwoBitCounters<S> {
    /// Shifts the sums by one SIMD lane, so that each band of rows gets the sums of the band above
    /// it. The top band gets zeros, because cells outside the grid are dead.
    #[inline(always)]
    fn of_bands_above(self) -> Self {
        let Self { ones, twos } = self;
        Self { ones: ones.shift_elements_right::<1>(0), twos: twos.shift_elements_right::<1>(0) }
    }

    #[inline(always)]
    fn of_bands_below(self) -> Self {
        let Self { ones, twos } = self;
        Self { ones: ones.shift_elements_left::<1>(0), twos: twos.shift_elements_left::<1>(0) }
    }
}

#[inline(always)]
fn add<S: Simd>(a: u64x8<S>, b: u64x8<S>, c: u64x8<S>) -> SimdTwoBitCounters<S> {
    SimdTwoBitCounters { ones: a ^ b ^ c, twos: (a & b) | (c & (a | b)) }
}

/// For each cell of `middle`, counts the live cells among itself and its left and right neighbours.
#[inline(always)]
fn sum_across<S: Simd>(
    simd: S,
    left: &LifeCellBitmasks,
    middle: &LifeCellBitmasks,
    right: &LifeCellBitmasks,
) -> SimdTwoBitCounters<S> {
    const LAST_BIT: u32 = u64::BITS - 1;
    let cells = u64x8::load_array(simd, middle.0);
    let on_the_left = cells << 1 | u64x8::load_array(simd, left.0) >> LAST_BIT;
    let on_the_right = cells >> 1 | u64x8::load_array(simd, right.0) << LAST_BIT;
    add(on_the_left, cells, on_the_right)
}

/// Applies the Game of Life rules. The three row sums cover a cell's 3×3 square, itself included.
/// So a total of 3 is a birth or a survival with two neighbours, and a total of 4 lets a live cell
/// survive with three.
#[inline(always)]
fn apply_rules<S: Simd>(
    simd: S,
    alive: &LifeCellBitmasks,
    [above, level, below]: [SimdTwoBitCounters<S>; 3],
) -> LifeCellBitmasks {
    let low = add(above.ones, level.ones, below.ones);
    let high = add(above.twos, level.twos, below.twos);
    let ones = low.ones;
    let twos = low.twos ^ high.ones;
    // The eights digit is dropped. Totals of 8 and 9 then read as 0 and 1, which also mean dead.
    let fours = high.twos ^ (low.twos & high.ones);

    let total_is_3 = ones & twos & !fours;
    let total_is_4 = !ones & !twos & fours;
    LifeCellBitmasks((total_is_3 | (u64x8::load_array(simd, alive.0) & total_is_4)).to_array())
}
