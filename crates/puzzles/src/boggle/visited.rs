//! Sets that record which tiles the Boggle search is using, and which words it has found.

use super::tiles::TileNumber;
use crate::packed_trie::TrieNodeIndex;

/// The board tiles used by the current path, for a search that follows one path at a time.
pub(super) struct VisitedTiles {
    tiles: Vec<TileNumber>,
    /// For each board tile, the index at which it was last pushed to `tiles`. The tile is in use
    /// only if `tiles` still holds it at that index.
    positions: Vec<usize>,
}

impl VisitedTiles {
    pub fn new(tile_count: usize) -> Self {
        Self { tiles: Vec::new(), positions: vec![0; tile_count] }
    }

    /// Shortens the current path to `length - 1` tiles, then appends `tile` unless the path already
    /// uses it. Returns whether the tile was appended.
    #[inline]
    pub fn try_push(&mut self, tile: TileNumber, length: usize) -> bool {
        self.tiles.truncate(length - 1);
        let position = &mut self.positions[usize::from(tile)];
        let is_free = self.tiles.get(*position) != Some(&tile);
        if is_free {
            *position = self.tiles.len();
            self.tiles.push(tile);
        }
        is_free
    }
}

/// A bit set of trie nodes, with one bit per word prefix in the dictionary.
pub(super) struct VisitedTrieNodeSet {
    bits: Vec<u64>,
    /// The first `count` entries list the set's members, so that `clear` need not scan all bits.
    members: Vec<TrieNodeIndex>,
    count: usize,
}

impl VisitedTrieNodeSet {
    pub fn new(prefix_count: usize) -> Self {
        Self { bits: vec![0; prefix_count.div_ceil(64)], members: Vec::new(), count: 0 }
    }

    /// Adds `prefix` to the set, and returns whether it was absent before.
    #[inline(always)]
    pub fn insert(&mut self, prefix: TrieNodeIndex) -> bool {
        let (bits, bit) = (&mut self.bits[prefix as usize / 64], 1 << (prefix % 64));
        let is_new = *bits & bit == 0;
        *bits |= bit;
        match self.members.get_mut(self.count) {
            Some(spare) => *spare = prefix,
            None => self.members.push(prefix),
        }
        self.count += usize::from(is_new);
        is_new
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn clear(&mut self) {
        let members = &self.members[..std::mem::take(&mut self.count)];
        members.iter().for_each(|&prefix| self.bits[prefix as usize / 64] = 0);
    }
}
