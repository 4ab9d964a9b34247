//! What a walk remembers of where it has been.

use super::tiles::TileIndex;
use crate::packed_trie::Prefix;

/// The tiles of the path in hand, when paths are taken one at a time.
pub(super) struct Trail {
    tiles: Vec<TileIndex>,
    /// Where each tile was last put in `tiles`. It is in use if it is still there.
    places: Vec<usize>,
}

impl Trail {
    pub fn new(tile_count: usize) -> Self {
        Self { tiles: Vec::new(), places: vec![0; tile_count] }
    }

    /// Makes `tile` the last of `length` tiles, and says whether it was free.
    #[inline]
    pub fn enter(&mut self, tile: TileIndex, length: usize) -> bool {
        self.tiles.truncate(length - 1);
        let place = &mut self.places[usize::from(tile)];
        let is_free = self.tiles.get(*place) != Some(&tile);
        if is_free {
            *place = self.tiles.len();
            self.tiles.push(tile);
        }
        is_free
    }
}

/// One bit for each prefix of a dictionary.
pub(super) struct PrefixSet {
    bits: Vec<u64>,
    /// The first `count` are the members, so that clearing need not go through all the bits.
    members: Vec<Prefix>,
    count: usize,
}

impl PrefixSet {
    pub fn new(prefix_count: usize) -> Self {
        Self { bits: vec![0; prefix_count.div_ceil(64)], members: Vec::new(), count: 0 }
    }

    /// Adds `prefix`, and says whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, prefix: Prefix) -> bool {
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
