//! Searches for words that start in a range of cells of one row, in all eight directions at once.
//!
//! The CPU often mispredicts whether a word continues, and a misprediction costs more than the step
//! itself. So all partial matches (rays) advance one letter at a time, in a branchless loop. The
//! loop writes every result, and advances its output index only past the valid ones.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::alphabet::BORDER;
use crate::grid::{DIRECTIONS, Direction, Grid};
use crate::packed_trie::{
    EMPTY_PREFIX, EdgeLabel, PackedTrie, PackedTrieNode, QUICK_LABELS, TrieNodeIndex, label_bit,
};

/// The maximum number of start cells in one scan, chosen so that the scan's data fits in L1 cache.
pub(super) const MAX_START_CELLS: usize = 256;

const DIRECTION_COUNT: usize = DIRECTIONS.len();

/// A grid of letter labels surrounded by [`BORDER`] cells, so the search needs no edge checks.
#[derive(Clone, Debug)]
pub(super) struct BorderedGrid {
    labels: Vec<EdgeLabel>,
    /// The index distance between rows: the grid's width plus one border cell.
    stride: usize,
}

impl BorderedGrid {
    pub fn new(grid: &Grid<EdgeLabel>) -> Self {
        let stride = grid.width() + 1;
        let mut bordered = Self { labels: vec![BORDER; (grid.height() + 2) * stride + 1], stride };
        for (row, labels) in grid.rows().enumerate() {
            let start = bordered.index(row, 0);
            bordered.labels[start..][..labels.len()].copy_from_slice(labels);
        }
        bordered
    }

    fn index(&self, row: usize, column: usize) -> usize {
        (row + 1) * self.stride + column + 1
    }

    /// Returns the index of the cell at `distance` from `centre` in each of the eight directions.
    /// An index outside the border wraps around and is meaningless.
    #[inline(always)]
    fn around(&self, centre: usize, distance: u32) -> [usize; DIRECTION_COUNT] {
        let stride = |(down, right): Direction| down * self.stride as isize + right;
        DIRECTIONS.map(|direction_index| {
            centre.wrapping_add_signed(stride(direction_index) * distance as isize)
        })
    }
}

/// A straight line of grid letters that spells a prefix of some listed word.
#[derive(Clone, Copy, Default)]
pub(super) struct GridPrefixMatch {
    pub prefix: TrieNodeIndex,
    /// Encodes the ray's origin as its start cell's offset in the scan × [`DIRECTION_COUNT`] + its
    /// direction's index.
    number: u32,
}

impl GridPrefixMatch {
    fn new(prefix: TrieNodeIndex, start: usize, direction_index: usize) -> Self {
        Self { prefix, number: (start * DIRECTION_COUNT + direction_index) as u32 }
    }

    /// Returns how many columns the ray starts to the right of the first cell of the scan.
    pub fn start(self) -> usize {
        self.number as usize / DIRECTION_COUNT
    }

    pub fn direction(self) -> Direction {
        DIRECTIONS[self.direction_index()]
    }

    fn direction_index(self) -> usize {
        self.number as usize % DIRECTION_COUNT
    }
}

/// A line of grid letters that spells a complete trie key, paired with its length in letters.
pub(super) type GridWordMatch = (GridPrefixMatch, u32);

/// The reusable buffers of a grid scan. Each vector may be longer than its valid contents.
#[derive(Default)]
pub(super) struct GridWordScanner {
    rays: Vec<GridPrefixMatch>,
    longer_rays: Vec<GridPrefixMatch>,
    /// The complete matches, in the order in which the scan found them.
    keys: Vec<GridWordMatch>,
}

impl GridWordScanner {
    /// Returns every match that starts in the given cells, ordered by start cell, then direction,
    /// then length. A one-letter match is reported once, with the first direction.
    pub fn scan(
        &mut self,
        grid: &BorderedGrid,
        trie: &PackedTrie,
        (row, columns): (usize, Range<usize>),
    ) -> Vec<GridWordMatch> {
        let starts = grid.index(row, columns.start)..grid.index(row, columns.end);
        // This code uses no SIMD. `dispatch!` is here because it also enables the popcount
        // instruction.
        let found = dispatch!(Level::new(), _ => self.follow_rays(grid, trie, starts));
        sort_by_ray(&self.keys[..found], columns.len() * DIRECTION_COUNT)
    }

    /// Fills `keys` with every complete match, shortest first, and returns the number of matches.
    #[inline(always)]
    fn follow_rays(
        &mut self,
        grid: &BorderedGrid,
        trie: &PackedTrie,
        starts: Range<usize>,
    ) -> usize {
        let (mut live, mut found) = self.start_rays(grid, trie, starts.clone());
        let mut length = 2;
        while live > 0 {
            grow_to(&mut self.keys, found + live);
            let (rays, longer) = (&self.rays[..live], &mut self.longer_rays[..live]);
            let (keys, labels) = (&mut self.keys[..], &grid.labels[..]);
            let ahead = grid.around(starts.start, length);
            live = 0;
            for &ray in rays {
                let node = trie.node(ray.prefix);
                let label = labels[ahead[ray.direction_index()].wrapping_add(ray.start())];
                let (prefix, has_child) = step(trie, ray.prefix, node, label);
                keys[found] = (ray, length);
                found += usize::from(node.is_key());
                longer[live] = GridPrefixMatch { prefix, ..ray };
                live += usize::from(has_child);
            }
            std::mem::swap(&mut self.rays, &mut self.longer_rays);
            length += 1;
        }
        found
    }

    /// Fills `rays` with the two-letter prefixes and `keys` with the one-letter matches that begin
    /// in the cells `starts`. Returns the two counts.
    #[inline(always)]
    fn start_rays(
        &mut self,
        grid: &BorderedGrid,
        trie: &PackedTrie,
        starts: Range<usize>,
    ) -> (usize, usize) {
        grow_to(&mut self.rays, starts.len() * DIRECTION_COUNT);
        grow_to(&mut self.longer_rays, starts.len() * DIRECTION_COUNT);
        grow_to(&mut self.keys, starts.len());
        let (rays, keys, labels) = (&mut self.rays[..], &mut self.keys[..], &grid.labels[..]);
        let (root, ahead) = (trie.node(EMPTY_PREFIX), grid.around(starts.start, 1));
        let (mut live, mut found) = (0, 0);
        for (start, &label) in labels[starts].iter().enumerate() {
            let (first, true) = step(trie, EMPTY_PREFIX, root, label) else { continue };
            let node = trie.node(first);
            keys[found] = (GridPrefixMatch::new(first, start, 0), 1);
            found += usize::from(node.is_key());
            for (direction_index, neighbour) in ahead.into_iter().enumerate() {
                let (prefix, has_child) = step(trie, first, node, labels[neighbour + start]);
                rays[live] = GridPrefixMatch::new(prefix, start, direction_index);
                live += usize::from(has_child);
            }
        }
        (live, found)
    }
}

/// Follows the trie edge `label` from `prefix`, whose node is `node`. Returns the child and whether
/// it exists. The child is meaningless if it does not exist.
#[inline(always)]
fn step(
    trie: &PackedTrie,
    prefix: TrieNodeIndex,
    node: PackedTrieNode,
    label: EdgeLabel,
) -> (TrieNodeIndex, bool) {
    if label < QUICK_LABELS {
        return (node.quick_child(label_bit(label)), node.mask & label_bit(label) != 0);
    }
    slow_step(trie, prefix, label)
}

#[cold]
#[inline(never)]
fn slow_step(trie: &PackedTrie, prefix: TrieNodeIndex, label: EdgeLabel) -> (TrieNodeIndex, bool) {
    trie.child(prefix, label).map_or((EMPTY_PREFIX, false), |child| (child, true))
}

#[inline(always)]
fn grow_to<T: Clone + Default>(list: &mut Vec<T>, length: usize) {
    if list.len() < length {
        list.resize(length, T::default());
    }
}

/// Sorts matches by start cell and direction. The counting sort is stable, so the matches along one
/// line stay ordered by length.
fn sort_by_ray(keys: &[GridWordMatch], ray_count: usize) -> Vec<GridWordMatch> {
    let mut places = vec![0_u32; ray_count];
    keys.iter().for_each(|(ray, _)| places[ray.number as usize] += 1);
    places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
    let mut sorted = keys.to_vec();
    for &key in keys {
        let place = &mut places[key.0.number as usize];
        sorted[*place as usize] = key;
        *place += 1;
    }
    sorted
}
