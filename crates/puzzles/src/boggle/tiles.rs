//! A board's cells, with what a walk asks about each worked out beforehand.

use super::board::Board;
use super::dictionary::label;
use crate::grid::{Cell, DIRECTIONS};
use crate::packed_trie::{QUICK_LABELS, bit};

/// A tile's place on the board, counted row by row. [`MAX_CELLS`](super::MAX_CELLS) fit.
pub(super) type TileIndex = u16;

/// Some of a board's first tiles, with one bit for each. It has no room for later ones.
pub(super) type TileSet = u32;

#[derive(Clone, Default)]
pub(super) struct Tile {
    pub cell: Cell,
    /// The trie's bit for the first character of its face.
    pub letter: u32,
    /// Whether that bit says all, as it does not for `qu` or `ñ`.
    pub is_quick: bool,
    /// The number of letters on its face.
    pub length: u16,
    /// The set of this tile alone.
    pub set: TileSet,
    pub neighbours: Neighbours,
}

/// The tile in each direction, a field to an array so that one vector holds all eight.
/// Past the border there is no letter.
#[derive(Clone, Default)]
pub(super) struct Neighbours {
    pub letters: [u32; DIRECTIONS.len()],
    pub sets: [TileSet; DIRECTIONS.len()],
    pub indexes: [TileIndex; DIRECTIONS.len()],
}

/// Replaces `tiles` with those of `board`, row by row.
pub(super) fn lay_tiles(board: &Board, tiles: &mut Vec<Tile>) {
    let grid = board.grid();
    // Boards mostly come in one shape, and then only their letters differ.
    let last_cell = (grid.height() - 1, grid.width() - 1);
    if tiles.last().is_none_or(|last| last.cell != last_cell) {
        *tiles = blank_tiles(board);
    }
    for tile in tiles.iter_mut() {
        let mut face = board.face(tile.cell).map(label);
        let first = face.next().unwrap_or_default();
        tile.letter = bit(first);
        tile.is_quick = first < QUICK_LABELS && face.next().is_none();
        tile.length = board.face_length(tile.cell);
    }
    for index in 0..tiles.len() {
        let letter = |other| tiles.get(usize::from(other)).map_or(0, |other| other.letter);
        tiles[index].neighbours.letters = tiles[index].neighbours.indexes.map(letter);
    }
}

fn blank_tiles(board: &Board) -> Vec<Tile> {
    const NO_TILE: TileIndex = TileIndex::MAX;
    let grid = board.grid();
    let index_of = |(row, column): Cell| (row * grid.width() + column) as TileIndex;
    let set_of = |index: TileIndex| TileSet::checked_shl(1, index.into()).unwrap_or(0);
    let blank = |cell| {
        let indexes = DIRECTIONS.map(|way| grid.step(cell, way).map_or(NO_TILE, index_of));
        let neighbours = Neighbours { indexes, sets: indexes.map(set_of), ..Neighbours::default() };
        Tile { cell, set: set_of(index_of(cell)), neighbours, ..Tile::default() }
    };
    grid.cells().map(blank).collect()
}
