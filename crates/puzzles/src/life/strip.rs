//! One generation of a strip of the world, worked out for 512 cells at a time.
//!
//! A row's cells are packed into `u64` blocks, one bit for each. A small number for each of a
//! block's cells is then a few blocks: one with all their ones, one with their twos, one with their
//! fours. Adding such numbers takes the same few logical operations as an adder circuit.
//!
//! A strip is one block wide, and is cut into eight bands that lie side by side in the lanes of a
//! vector. A cell's neighbours are then in its own lane, except at the top and bottom of a band.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

pub(super) const BLOCK_CELLS: usize = u64::BITS as usize;
pub(super) const BANDS: usize = 8;

/// The block at one height in each band. A block's lowest bit is its leftmost cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
// So that it fills one cache line, and does not straddle two.
#[repr(align(64))]
pub(super) struct Blocks(pub [u64; BANDS]);

/// Writes the generation after `strip` into `next`. All four have one length, which is not 0.
#[inline(always)]
pub(super) fn step<S: Simd>(simd: S, [left, strip, right]: [&[Blocks]; 3], next: &mut [Blocks]) {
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

/// A number from 0 to 3 for each cell, as its two binary digits.
#[derive(Clone, Copy)]
struct Sum<S: Simd> {
    ones: u64x8<S>,
    twos: u64x8<S>,
}

impl<S: Simd> Sum<S> {
    /// Gives each band the sums of the one above it. Above the first, all is dead.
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
fn add<S: Simd>(a: u64x8<S>, b: u64x8<S>, c: u64x8<S>) -> Sum<S> {
    Sum { ones: a ^ b ^ c, twos: (a & b) | (c & (a | b)) }
}

/// Adds each cell of `middle` to those on its left and right.
#[inline(always)]
fn sum_across<S: Simd>(simd: S, left: &Blocks, middle: &Blocks, right: &Blocks) -> Sum<S> {
    const LAST_BIT: u32 = u64::BITS - 1;
    let cells = u64x8::load_array(simd, middle.0);
    let on_the_left = cells << 1 | u64x8::load_array(simd, left.0) >> LAST_BIT;
    let on_the_right = cells >> 1 | u64x8::load_array(simd, right.0) << LAST_BIT;
    add(on_the_left, cells, on_the_right)
}

/// The three sums cover a cell's whole 3×3 square, itself included, so a total of 3 is a birth or
/// a survival with two neighbours, and 4 lets a live cell survive with three.
#[inline(always)]
fn apply_rules<S: Simd>(simd: S, alive: &Blocks, [above, level, below]: [Sum<S>; 3]) -> Blocks {
    let low = add(above.ones, level.ones, below.ones);
    let high = add(above.twos, level.twos, below.twos);
    let ones = low.ones;
    let twos = low.twos ^ high.ones;
    // The eights are dropped: totals of 8 and 9 then read as 0 and 1, which are just as dead.
    let fours = high.twos ^ (low.twos & high.ones);

    let total_is_3 = ones & twos & !fours;
    let total_is_4 = !ones & !twos & fours;
    Blocks((total_is_3 | (u64x8::load_array(simd, alive.0) & total_is_4)).to_array())
}
