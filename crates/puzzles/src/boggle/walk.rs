//! The Boggle search, which follows paths on the board and in the dictionary's trie together.
//!
//! The CPU often mispredicts whether a path can be extended, and a misprediction costs more than
//! the step itself. So paths of equal length are processed in batches, by short branchless loops.
//! Each loop writes every result, and advances its output index only past the valid ones.
//!
//! Batches are processed depth first, which bounds memory use. They are also processed in cell
//! order, so the first path found for a word is the one whose cells come first.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x8, u32x8};

use super::board::Board;
use super::dice;
use super::dictionary::{Dictionary, label};
use super::search::{MAX_PATHS, TooManyPaths};
use super::tiles::{BoardTile, TileNumber, TileSet, fill_tiles};
use super::visited::{VisitedTiles, VisitedTrieNodeSet};
use crate::grid::{Cell, DIRECTIONS};
use crate::packed_trie::{EMPTY_PREFIX, PackedTrie, TrieNodeIndex};

/// The maximum number of board paths that are processed in one batch.
const MAX_BATCH_SIZE: usize = 256;

const DIRECTION_COUNT: usize = DIRECTIONS.len();

/// A path of adjacent board tiles that spells a prefix of some dictionary word.
#[derive(Clone, Copy, Default)]
struct TilePath {
    prefix: TrieNodeIndex,
    used: TileSet,
    /// The stack index of this path minus its last tile, or [`NO_PARENT`] for a one-tile path.
    parent: u32,
    last: TileNumber,
    /// The number of letters that the path spells.
    length: u16,
}

const NO_PARENT: u32 = u32::MAX;

/// A word that the search has found. It borrows the search state to rebuild its path on demand.
pub(super) struct FoundWord<'a> {
    path: &'a TilePath,
    stack: &'a [TilePath],
    tiles: &'a [BoardTile],
}

impl FoundWord<'_> {
    pub fn length(&self) -> usize {
        self.path.length.into()
    }

    /// Returns the cells that spell the word, first letter first.
    pub fn cells(&self) -> Vec<Cell> {
        let way_back =
            std::iter::successors(Some(self.path), |path| self.stack.get(path.parent as usize));
        let mut cells =
            Vec::from_iter(way_back.map(|path| self.tiles[usize::from(path.last)].cell));
        cells.reverse();
        cells
    }
}

/// The buffers of the Boggle search, which are reused from one board to the next.
pub(super) struct BoggleWordFinder<'a> {
    dictionary: &'a Dictionary,
    tiles: Vec<BoardTile>,
    /// All one-tile paths, then the extensions of one batch of them, and so on. This explicit stack
    /// replaces recursion, so that a long word cannot overflow the call stack.
    stack: Vec<TilePath>,
    /// For each path length in tiles, the range of `stack` that is still to be processed.
    waiting: Vec<Range<usize>>,
    /// The possible one-tile extensions of the current batch of paths. Each is encoded as the
    /// path's index in the batch × [`DIRECTION_COUNT`] + the direction's index.
    steps: Vec<u16>,
    /// The indexes, within the current batch, of the paths that spell a complete word.
    words: Vec<u16>,
    seen: VisitedTrieNodeSet,
}

impl<'a> BoggleWordFinder<'a> {
    pub fn new(dictionary: &'a Dictionary) -> Self {
        Self {
            dictionary,
            tiles: Vec::new(),
            stack: Vec::new(),
            waiting: Vec::new(),
            steps: vec![0; MAX_BATCH_SIZE * DIRECTION_COUNT],
            words: vec![0; MAX_BATCH_SIZE],
            seen: VisitedTrieNodeSet::new(dictionary.trie.prefix_count()),
        }
    }

    /// Calls `found` once for each dictionary word on the board, even one too short to score.
    pub fn run(&mut self, board: &Board, found: impl FnMut(FoundWord)) -> Result<(), TooManyPaths> {
        fill_tiles(board, &mut self.tiles);
        self.seen.clear();
        self.start_on_each_tile(board);
        dispatch!(Level::new(), simd => self.take_batches(simd, board, found))
    }

    fn start_on_each_tile(&mut self, board: &Board) {
        self.grow_stack(self.tiles.len());
        let mut count = 0;
        for (tile, last) in self.tiles.iter().zip(0..) {
            if let Some(prefix) = extend(&self.dictionary.trie, EMPTY_PREFIX, board, tile) {
                let (used, length) = (tile.set, tile.length);
                self.stack[count] = TilePath { prefix, used, parent: NO_PARENT, last, length };
                count += 1;
            }
        }
        self.waiting.clear();
        self.waiting.push(0..count);
    }

    #[inline(always)]
    fn take_batches<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        mut found: impl FnMut(FoundWord),
    ) -> Result<(), TooManyPaths> {
        // A board of over 16 cells is searched one path at a time. Its tiles may not fit in a
        // `TileSet`, and paths after the last word found must not count towards `MAX_PATHS`.
        let mut visited =
            (self.tiles.len() > dice::CELLS).then(|| VisitedTiles::new(self.tiles.len()));
        let batch_size = if visited.is_some() { 1 } else { MAX_BATCH_SIZE };
        let mut paths_left = MAX_PATHS;

        while self.seen.count() < self.dictionary.len() {
            let depth = self.waiting.len();
            let Some(waiting) = self.waiting.last_mut() else { break };
            let (batch, top) =
                (waiting.start..waiting.end.min(waiting.start + batch_size), waiting.end);
            waiting.start = batch.end;
            if batch.is_empty() {
                self.waiting.pop();
                continue;
            }
            if let Some(visited) = &mut visited
                && !visited.try_push(self.stack[batch.start].last, depth)
            {
                continue;
            }
            paths_left = paths_left.checked_sub(batch.len()).ok_or(TooManyPaths)?;

            let (steps, words) = self.list_steps_and_words(simd, batch.clone());
            let new_words = self.keep_new_words(batch.start, words);
            let (stack, tiles) = (&self.stack[..], &self.tiles[..]);
            for &batch_index in &self.words[..new_words] {
                found(FoundWord {
                    path: &stack[batch.start + usize::from(batch_index)],
                    stack,
                    tiles,
                });
            }
            if steps > 0 {
                let longer = self.take_steps(board, batch.start, steps, top);
                self.waiting.push(top..top + longer);
            }
        }
        Ok(())
    }

    /// Fills `steps` with the possible extensions of a batch of paths, and `words` with the paths
    /// that spell a complete word. Returns the two counts.
    #[inline(always)]
    fn list_steps_and_words<S: Simd>(&mut self, simd: S, batch: Range<usize>) -> (usize, usize) {
        let (trie, tiles) = (&self.dictionary.trie, &self.tiles[..]);
        let (steps, words) = (&mut self.steps[..], &mut self.words[..]);
        let (mut step_count, mut word_count) = (0, 0);
        for (path, batch_index) in self.stack[batch].iter().zip(0..) {
            let node = trie.node(path.prefix);
            words[word_count] = batch_index;
            word_count += usize::from(node.is_key());

            let neighbours = &tiles[usize::from(path.last)].neighbours;
            let no_child = (u32x8::load_array(simd, neighbours.letters) & node.mask).simd_eq(0);
            let free = (u32x8::load_array(simd, neighbours.sets) & path.used).simd_eq(0);
            let open_directions = (free & !no_child).to_bitmask() as u8;
            let listed = u16x8::load_array(simd, SET_BITS[usize::from(open_directions)]);
            (listed + batch_index * DIRECTION_COUNT as u16)
                .store_slice(&mut steps[step_count..][..DIRECTION_COUNT]);
            step_count += open_directions.count_ones() as usize;
        }
        (step_count, word_count)
    }

    /// Filters the first `count` entries of `words` down to the words not found before, and returns
    /// how many remain.
    #[inline(always)]
    fn keep_new_words(&mut self, batch_start: usize, count: usize) -> usize {
        let (batch, words) = (&self.stack[batch_start..], &mut self.words[..count]);
        let mut kept = 0;
        for index in 0..count {
            let batch_index = words[index];
            words[kept] = batch_index;
            kept += usize::from(self.seen.insert(batch[usize::from(batch_index)].prefix));
        }
        kept
    }

    /// Applies the first `count` entries of `steps`, and writes the extended paths to the stack
    /// from index `top`. Returns the number of paths written.
    #[inline(always)]
    fn take_steps(&mut self, board: &Board, batch_start: usize, count: usize, top: usize) -> usize {
        self.grow_stack(top + count);
        let (trie, tiles) = (&self.dictionary.trie, &self.tiles[..]);
        let (shorter, longer) = self.stack.split_at_mut(top);
        let mut taken = 0;
        for &step in &self.steps[..count] {
            let (parent, direction) = (
                batch_start + usize::from(step) / DIRECTION_COUNT,
                usize::from(step) % DIRECTION_COUNT,
            );
            let path = &shorter[parent];
            let last = tiles[usize::from(path.last)].neighbours.indexes[direction];
            let tile = &tiles[usize::from(last)];
            let prefix = if tile.is_quick {
                trie.node(path.prefix).quick_child(tile.letter)
            } else {
                let Some(prefix) = extend(trie, path.prefix, board, tile) else { continue };
                prefix
            };
            let (used, length) = (path.used | tile.set, path.length + tile.length);
            longer[taken] = TilePath { prefix, used, parent: parent as u32, last, length };
            taken += 1;
        }
        taken
    }

    #[inline(always)]
    fn grow_stack(&mut self, paths: usize) {
        if self.stack.len() < paths {
            self.stack.resize(paths, TilePath::default());
        }
    }
}

/// Appends all the letters of `tile` to `prefix`. Returns `None` if no word starts with the result.
#[cold]
fn extend(
    trie: &PackedTrie,
    prefix: TrieNodeIndex,
    board: &Board,
    tile: &BoardTile,
) -> Option<TrieNodeIndex> {
    trie.follow(prefix, board.face(tile.cell).map(label))
}

/// A lookup table from each byte value to the positions of its set bits, lowest first.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0_usize;
    while byte < table.len() {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            table[byte][count] = bits.trailing_zeros() as u16;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    table
};
