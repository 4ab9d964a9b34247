//! What generators are given: a size, and random choices that follow from a seed alone.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::letter::{Letter, letters};

/// Single code points of one to four bytes, none of them a capital.
const ALPHABETS: [&str; 4] =
    ["abcdefghilmnoprstu", "acdeilmnorstuñáéó", "авдеиклмнопрстуя", "aeilnorsñя山川月🌎🍎🐟"];

/// How large a generated input is, from 1 to [`Size::MAX`].
///
/// ```
/// use gradekit_puzzles::seeded::Size;
///
/// assert_eq!(Size::new(20), "20".parse());
/// assert!(Size::new(0).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(usize);

/// A size that no generator takes.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a size is a whole number from 1 to {}", Size::MAX)]
pub struct BadSize;

impl Size {
    /// The largest size.
    pub const MAX: usize = 2000;

    /// Checks a size.
    ///
    /// # Errors
    ///
    /// When it is 0 or above [`Size::MAX`].
    pub fn new(size: usize) -> Result<Self, BadSize> {
        (1..=Self::MAX).contains(&size).then_some(Self(size)).ok_or(BadSize)
    }

    /// The size as a number.
    pub fn get(self) -> usize {
        self.0
    }
}

impl std::str::FromStr for Size {
    type Err = BadSize;

    fn from_str(text: &str) -> Result<Self, BadSize> {
        Self::new(text.parse().map_err(|_| BadSize)?)
    }
}

/// Random choices that are the same on every machine and in every release.
///
/// ChaCha8's output is fixed by its definition. `rand`'s ways of expanding a seed and of sampling
/// a range may change, so both are done here.
pub struct Random(ChaCha8Rng);

impl Random {
    /// The choices that follow from `seed`.
    pub fn new(seed: u32) -> Self {
        let mut key = [0; 32];
        key[..4].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A number in `range`, which must not be empty. The remainder's bias is too small to see.
    pub(super) fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        let choices = (range.end() - range.start() + 1) as u64;
        range.start() + (self.0.next_u64() % choices) as usize
    }

    /// True `percent` times in a hundred.
    pub(super) fn chance(&mut self, percent: usize) -> bool {
        self.within(1..=100) <= percent
    }

    /// One of `items`, which must not be empty.
    pub(super) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.within(0..=items.len() - 1)]
    }

    /// `items` in a random order, each drawn when it is asked for.
    pub(super) fn shuffled<T>(&mut self, mut items: Vec<T>) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || {
            let last = items.len().checked_sub(1)?;
            Some(items.swap_remove(self.within(0..=last)))
        })
    }

    /// The letters that one input is written in.
    pub(super) fn alphabet(&mut self) -> Vec<Letter> {
        letters(self.pick::<&str>(&ALPHABETS))
    }

    /// A grid's height or width: more than half of `size`, and at most all of it.
    pub(super) fn side(&mut self, size: Size) -> usize {
        self.within(size.0 / 2 + 1..=size.0)
    }
}
