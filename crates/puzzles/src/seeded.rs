//! The parameters of the input generators: a size, and a seeded random number generator.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::letter::{Letter, letters};

/// The alphabets for generated inputs. Each letter is one code point of one to four UTF-8 bytes,
/// and none is upper case.
const ALPHABETS: [&str; 4] =
    ["abcdefghilmnoprstu", "acdeilmnorstuñáéó", "авдеиклмнопрстуя", "aeilnorsñя山川月🌎🍎🐟"];

/// The size of a generated test input, from 1 to [`Size::MAX`].
///
/// ```
/// use gradekit_puzzles::seeded::Size;
///
/// assert_eq!(Size::new(20), "20".parse());
/// assert!(Size::new(0).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(usize);

/// The error for an input size that is not a whole number from 1 to [`Size::MAX`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a size is a whole number from 1 to {}", Size::MAX)]
pub struct BadSize;

impl Size {
    /// The largest size that the input generators accept.
    pub const MAX: usize = 2000;

    /// Creates a size, after checking that it is in range.
    ///
    /// # Errors
    ///
    /// Fails if `size` is 0 or above [`Size::MAX`].
    pub fn new(size: usize) -> Result<Self, BadSize> {
        (1..=Self::MAX).contains(&size).then_some(Self(size)).ok_or(BadSize)
    }

    /// Returns the size as a plain number.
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

/// A seeded random number generator whose results are the same on every platform and release.
///
/// ChaCha8's output is fixed by its specification. The `rand` crate may change how it expands a
/// seed and samples a range, so this type does both itself.
pub struct Random(ChaCha8Rng);

impl Random {
    /// Creates a random number generator from `seed`.
    pub fn new(seed: u32) -> Self {
        let mut key = [0; 32];
        key[..4].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Returns a random number in `range`, which must not be empty. The modulo bias is negligible.
    pub(super) fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        let choices = (range.end() - range.start() + 1) as u64;
        range.start() + (self.0.next_u64() % choices) as usize
    }

    /// Returns true with a probability of `percent` in 100.
    pub(super) fn chance(&mut self, percent: usize) -> bool {
        self.within(1..=100) <= percent
    }

    /// Returns a random element of `items`, which must not be empty.
    pub(super) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.within(0..=items.len() - 1)]
    }

    /// Yields `items` in a random order. The shuffle is lazy: each item is chosen on demand.
    pub(super) fn shuffled<T>(&mut self, mut items: Vec<T>) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || {
            let last = items.len().checked_sub(1)?;
            Some(items.swap_remove(self.within(0..=last)))
        })
    }

    /// Picks a random alphabet for one generated input, and returns its letters.
    pub(super) fn alphabet(&mut self) -> Vec<Letter> {
        letters(self.pick::<&str>(&ALPHABETS))
    }

    /// Returns a random grid height or width that is more than half of `size` and at most `size`.
    pub(super) fn side(&mut self, size: Size) -> usize {
        self.within(size.0 / 2 + 1..=size.0)
    }
}
