//! The letter soup solver, which finds listed words in a grid, and its result types.

use std::ops::Range;

use super::alphabet::LetterToEdgeLabelMap;
use super::format::read_soup;
use super::scan::{BorderedGrid, GridWordMatch, GridWordScanner, MAX_START_CELLS};
use super::{Soup, distinct};
use crate::grid::{Cell, Direction, Grid};
use crate::input::LineError;
use crate::letter::Folding;
use crate::packed_trie::{EdgeLabel, PackedTrie, TrieKeysToInsert};

/// A found word's cells, pushed last letter first, so that `pop` gives the first letter first.
pub type Stack = Vec<Cell>;

/// One occurrence of a listed word in the grid, as the pair of the word and its cells.
pub type Hit = (String, Stack);

/// One occurrence of a listed word in the grid. Unlike a [`Hit`], it needs no heap allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// The index of the found word in [`Solver::words`].
    pub word: usize,
    start: Cell,
    direction: Direction,
    length: u32,
}

impl Occurrence {
    /// Iterates over the cells that spell the word, first letter first.
    #[inline]
    pub fn cells(self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator {
        let Self { start: (row, column), direction: (down, right), length, .. } = self;
        (0..length as isize).map(move |steps| {
            (row.wrapping_add_signed(steps * down), column.wrapping_add_signed(steps * right))
        })
    }
}

/// Finds the listed words of a [`Soup`] in its grid, using a trie of the words.
#[derive(Clone, Debug)]
pub struct Solver<'a> {
    words: Vec<&'a str>,
    size: (usize, usize),
    grid: BorderedGrid,
    trie: PackedTrie,
    /// Indexes into `words`, grouped by trie key. Several words can share a key, as `papa` and
    /// `papá` do when accents are ignored.
    spellings: Vec<u32>,
    /// For each trie node, the index in `spellings` where its words start. They end where the next
    /// node's words start.
    first_spellings: Vec<u32>,
}

impl<'a> Solver<'a> {
    /// Creates a solver for `soup`. `folding` selects whether accents are ignored as well as case.
    pub fn new(soup: &'a Soup, folding: Folding) -> Self {
        let mut alphabet = LetterToEdgeLabelMap::new(folding);
        let grid = soup.grid.map(|letter| alphabet.label(letter));
        Self::with_labels(soup.distinct_words().collect(), grid, alphabet)
    }

    /// Creates a solver directly from input text. This equals parsing a [`Soup`] and calling
    /// [`Solver::new`], but avoids copying the words and letters.
    ///
    /// # Errors
    ///
    /// Fails if `text` is not in the exercise's input format.
    pub fn parse(text: &'a str, folding: Folding) -> Result<Self, LineError> {
        let mut alphabet = LetterToEdgeLabelMap::new(folding);
        let (words, grid) = read_soup(text, |row| alphabet.row(row))?;
        Ok(Self::with_labels(distinct(words.into_iter()).collect(), grid, alphabet))
    }

    fn with_labels(
        words: Vec<&'a str>,
        grid: Grid<EdgeLabel>,
        mut alphabet: LetterToEdgeLabelMap,
    ) -> Self {
        let (size, bordered) = ((grid.height(), grid.width()), BorderedGrid::new(&grid));
        drop(grid);
        let (mut keys, mut labels) = (TrieKeysToInsert::default(), Vec::new());
        for word in &words {
            alphabet.spell(word, &mut labels);
            keys.push(labels.iter().copied());
        }

        let (mut spellings, mut first_spellings) = (Vec::new(), Vec::new());
        let trie = PackedTrie::new(&keys, |word, prefix| {
            first_spellings.resize(prefix as usize + 1, spellings.len() as u32);
            spellings.push(word);
        });
        first_spellings.push(spellings.len() as u32);
        Self { words, size, grid: bordered, trie, spellings, first_spellings }
    }

    /// Returns the listed words in order, without duplicates.
    pub fn words(&self) -> &[&'a str] {
        &self.words
    }

    /// Returns the grid's size as `(rows, columns)`.
    pub(super) fn size(&self) -> (usize, usize) {
        self.size
    }

    /// Iterates over every occurrence of every listed word. Each word is spelt as in the list.
    ///
    /// Hits are ordered by start cell, then direction, then length. The search is lazy, so there
    /// may be more hits than would fit in memory.
    pub fn hits(&self) -> impl Iterator<Item = Hit> {
        self.occurrences().map(|occurrence| self.hit(occurrence))
    }

    /// Iterates over the same matches as [`hits`](Self::hits), but faster, as it builds no strings.
    pub fn occurrences(&self) -> impl Iterator<Item = Occurrence> {
        let ((height, width), mut scanner) = (self.size, GridWordScanner::default());
        let pieces = move |row| {
            let firsts = (0..width).step_by(MAX_START_CELLS);
            firsts.map(move |first| (row, first..width.min(first + MAX_START_CELLS)))
        };
        (0..height).flat_map(pieces).flat_map(move |starts| self.scan(&mut scanner, starts))
    }

    /// Returns the words that start in the given cell, ordered by direction and then by length.
    ///
    /// The exercise's statement describes a recursion over sub-tries. This method gets the same
    /// hits by walking a packed trie. A one-letter word has no direction, so it is reported once,
    /// before the others. A cell outside the grid has no hits.
    ///
    /// ```
    /// use gradekit_puzzles::letter::Folding;
    /// use gradekit_puzzles::soup::{Solver, Soup};
    ///
    /// let soup: Soup = "2\nsol\nsolar\n2 5\nralos\nxxxxx\n".parse()?;
    /// let mut hits = Solver::new(&soup, Folding::Case).scan_cell((0, 4));
    /// assert_eq!(hits.len(), 2);
    /// let (word, stack) = &mut hits[0];
    /// assert_eq!(word, "sol");
    /// assert_eq!(stack.pop(), Some((0, 4)));
    /// assert_eq!(stack.pop(), Some((0, 3)));
    /// assert_eq!(stack.pop(), Some((0, 2)));
    /// # Ok::<(), gradekit_puzzles::input::LineError>(())
    /// ```
    pub fn scan_cell(&self, (row, column): Cell) -> Vec<Hit> {
        if row >= self.size.0 || column >= self.size.1 {
            return Vec::new();
        }
        let occurrences = self.scan(&mut GridWordScanner::default(), (row, column..column + 1));
        occurrences.map(|occurrence| self.hit(occurrence)).collect()
    }

    fn scan(
        &self,
        scanner: &mut GridWordScanner,
        (row, columns): (usize, Range<usize>),
    ) -> impl Iterator<Item = Occurrence> + use<'_, 'a> {
        let mut keys = scanner.scan(&self.grid, &self.trie, (row, columns.clone())).into_iter();
        let (mut key, mut spellings) = (GridWordMatch::default(), 0..0);
        // `from_fn` is used for speed: `flat_map` would set up an inner iterator for every match.
        std::iter::from_fn(move || {
            if spellings.is_empty() {
                key = keys.next()?;
                let prefix = key.0.prefix as usize;
                spellings = self.first_spellings[prefix]..self.first_spellings[prefix + 1];
            }
            let (word, (ray, length)) = (self.spellings[spellings.next()? as usize] as usize, key);
            let (start, direction) = ((row, columns.start + ray.start()), ray.direction());
            Some(Occurrence { word, start, direction, length })
        })
    }

    fn hit(&self, occurrence: Occurrence) -> Hit {
        (self.words[occurrence.word].to_owned(), occurrence.cells().rev().collect())
    }
}
