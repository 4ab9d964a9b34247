//! The search from some cells of a row, in all eight directions at once.
//!
//! Whether a word goes on is a guess that a processor often gets wrong, and each wrong guess costs
//! more than the step. So all the rays take their steps in turn, in a loop that does not branch on
//! the answer: it writes every result, and counts only those that hold.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::alphabet::BORDER;
use crate::grid::{DIRECTIONS, Direction, Grid};
use crate::packed_trie::{EMPTY_PREFIX, Label, Node, PackedTrie, Prefix, QUICK_LABELS, bit};

/// The most cells in one scan: their rays fit in the nearest cache.
pub(super) const MOST_STARTS: usize = 256;

const WAYS: usize = DIRECTIONS.len();

/// A grid's labels with a [`BORDER`] all round, so that a step never has to ask where it is.
#[derive(Clone, Debug)]
pub(super) struct FramedGrid {
    labels: Vec<Label>,
    /// From one row to the next. One cell of border lies between them.
    stride: usize,
}

impl FramedGrid {
    pub fn new(grid: &Grid<Label>) -> Self {
        let stride = grid.width() + 1;
        let mut framed = Self { labels: vec![BORDER; (grid.height() + 2) * stride + 1], stride };
        for (row, labels) in grid.rows().enumerate() {
            let start = framed.index(row, 0);
            framed.labels[start..][..labels.len()].copy_from_slice(labels);
        }
        framed
    }

    fn index(&self, row: usize, column: usize) -> usize {
        (row + 1) * self.stride + column + 1
    }

    /// The index at `distance` from `centre` in each direction. It wraps round outside the frame.
    #[inline(always)]
    fn around(&self, centre: usize, distance: u32) -> [usize; WAYS] {
        let stride = |(down, right): Direction| down * self.stride as isize + right;
        DIRECTIONS.map(|way| centre.wrapping_add_signed(stride(way) * distance as isize))
    }
}

/// Letters in a straight line that spell the start of some word.
#[derive(Clone, Copy, Default)]
pub(super) struct Ray {
    pub prefix: Prefix,
    /// Its start's place among those of the scan × [`WAYS`] + its way.
    number: u32,
}

impl Ray {
    fn new(prefix: Prefix, start: usize, way: usize) -> Self {
        Self { prefix, number: (start * WAYS + way) as u32 }
    }

    /// How far its start is to the right of the scan's first.
    pub fn start(self) -> usize {
        self.number as usize / WAYS
    }

    pub fn direction(self) -> Direction {
        DIRECTIONS[self.way()]
    }

    fn way(self) -> usize {
        self.number as usize % WAYS
    }
}

/// A ray that spells a whole key, and its number of letters.
pub(super) type Key = (Ray, u32);

/// A scan's working memory. Each list has room to spare after what it holds.
#[derive(Default)]
pub(super) struct Scanner {
    rays: Vec<Ray>,
    longer_rays: Vec<Ray>,
    /// In the order in which they are found.
    keys: Vec<Key>,
}

impl Scanner {
    /// Every key that starts in these cells, ordered by start, then direction, then length.
    /// A key of one letter comes once, with the first direction.
    pub fn scan(
        &mut self,
        grid: &FramedGrid,
        trie: &PackedTrie,
        (row, columns): (usize, Range<usize>),
    ) -> Vec<Key> {
        let starts = grid.index(row, columns.start)..grid.index(row, columns.end);
        // There are no vectors here, but the instruction that counts bits comes with them.
        let found = dispatch!(Level::new(), _ => self.follow_rays(grid, trie, starts));
        in_order_of_rays(&self.keys[..found], columns.len() * WAYS)
    }

    /// Lists the keys, the shortest first, and says how many there are.
    #[inline(always)]
    fn follow_rays(&mut self, grid: &FramedGrid, trie: &PackedTrie, starts: Range<usize>) -> usize {
        let (mut live, mut found) = self.start_rays(grid, trie, starts.clone());
        let mut length = 2;
        while live > 0 {
            make_room(&mut self.keys, found + live);
            let (rays, longer) = (&self.rays[..live], &mut self.longer_rays[..live]);
            let (keys, labels) = (&mut self.keys[..], &grid.labels[..]);
            let ahead = grid.around(starts.start, length);
            live = 0;
            for &ray in rays {
                let node = trie.node(ray.prefix);
                let label = labels[ahead[ray.way()].wrapping_add(ray.start())];
                let (prefix, goes_on) = step(trie, ray.prefix, node, label);
                keys[found] = (ray, length);
                found += usize::from(node.is_key());
                longer[live] = Ray { prefix, ..ray };
                live += usize::from(goes_on);
            }
            std::mem::swap(&mut self.rays, &mut self.longer_rays);
            length += 1;
        }
        found
    }

    /// Lists the rays of two letters and the keys of one, and says how many there are of each.
    #[inline(always)]
    fn start_rays(
        &mut self,
        grid: &FramedGrid,
        trie: &PackedTrie,
        starts: Range<usize>,
    ) -> (usize, usize) {
        make_room(&mut self.rays, starts.len() * WAYS);
        make_room(&mut self.longer_rays, starts.len() * WAYS);
        make_room(&mut self.keys, starts.len());
        let (rays, keys, labels) = (&mut self.rays[..], &mut self.keys[..], &grid.labels[..]);
        let (root, ahead) = (trie.node(EMPTY_PREFIX), grid.around(starts.start, 1));
        let (mut live, mut found) = (0, 0);
        for (start, &label) in labels[starts].iter().enumerate() {
            let (first, true) = step(trie, EMPTY_PREFIX, root, label) else { continue };
            let node = trie.node(first);
            keys[found] = (Ray::new(first, start, 0), 1);
            found += usize::from(node.is_key());
            for (way, neighbour) in ahead.into_iter().enumerate() {
                let (prefix, goes_on) = step(trie, first, node, labels[neighbour + start]);
                rays[live] = Ray::new(prefix, start, way);
                live += usize::from(goes_on);
            }
        }
        (live, found)
    }
}

/// `prefix`, whose node is `node`, followed by `label`, and whether some word starts so.
#[inline(always)]
fn step(trie: &PackedTrie, prefix: Prefix, node: Node, label: Label) -> (Prefix, bool) {
    if label < QUICK_LABELS {
        return (node.quick_child(bit(label)), node.mask & bit(label) != 0);
    }
    slow_step(trie, prefix, label)
}

#[cold]
#[inline(never)]
fn slow_step(trie: &PackedTrie, prefix: Prefix, label: Label) -> (Prefix, bool) {
    trie.child(prefix, label).map_or((EMPTY_PREFIX, false), |child| (child, true))
}

#[inline(always)]
fn make_room<T: Clone + Default>(list: &mut Vec<T>, length: usize) {
    if list.len() < length {
        list.resize(length, T::default());
    }
}

/// A counting sort, which keeps the keys of one ray in their order.
fn in_order_of_rays(keys: &[Key], ray_count: usize) -> Vec<Key> {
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
