//! Precomputes what the Boggle search needs to know about each board cell. A cell together with
//! that data is called a tile.

use super::board::Board;
use super::dictionary::label;
use crate::grid::{Cell, DIRECTIONS};
use crate::packed_trie::{QUICK_LABELS, label_bit};

/// A tile's index on the board, counted row by row. The type is wide enough for
/// [`MAX_CELLS`](super::MAX_CELLS) tiles.
pub(super) type TileNumber = u16;

/// A bit set of board tiles. It can hold only the first 32 tiles of a board.
pub(super) type TileSet = u32;

#[derive(Clone, Default)]
pub(super) struct BoardTile {
    pub cell: Cell,
    /// The bit that stands for this tile's first character in a trie node's child mask.
    pub letter: u32,
    /// Whether the `letter` bit alone identifies the tile's text. It is false for `qu` or `ñ`,
    /// which need a slower trie lookup.
    pub is_quick: bool,
    /// The number of letters on the tile: 2 for `qu`, otherwise 1.
    pub length: u16,
    /// The bit set that contains only this tile.
    pub set: TileSet,
    pub neighbours: TileNeighbours,
}

/// A tile's eight neighbours, stored as one array per field so that each fits in one SIMD vector. A
/// neighbour outside the board has 0 in `letters`.
#[derive(Clone, Default)]
pub(super) struct TileNeighbours {
    pub letters: [u32; DIRECTIONS.len()],
    pub sets: [TileSet; DIRECTIONS.len()],
    pub indexes: [TileNumber; DIRECTIONS.len()],
}

/// Replaces the contents of `tiles` with one tile per cell of `board`, row by row.
pub(super) fn fill_tiles(board: &Board, tiles: &mut Vec<BoardTile>) {
    let grid = board.grid();
    // Consecutive boards usually have the same shape, and then only the letters need updating.
    let last_cell = (grid.height() - 1, grid.width() - 1);
    if tiles.last().is_none_or(|last| last.cell != last_cell) {
        *tiles = blank_tiles(board);
    }
    for tile in tiles.iter_mut() {
        let mut face = board.face(tile.cell).map(label);
        let first = face.next().unwrap_or_default();
        tile.letter = label_bit(first);
        tile.is_quick = first < QUICK_LABELS && face.next().is_none();
        tile.length = board.face_length(tile.cell);
    }
    for index in 0..tiles.len() {
        let letter = |other| tiles.get(usize::from(other)).map_or(0, |other| other.letter);
        tiles[index].neighbours.letters = tiles[index].neighbours.indexes.map(letter);
    }
}

fn blank_tiles(board: &Board) -> Vec<BoardTile> {
    const NO_TILE: TileNumber = TileNumber::MAX;
    let grid = board.grid();
    let index_of = |(row, column): Cell| (row * grid.width() + column) as TileNumber;
    let set_of = |index: TileNumber| TileSet::checked_shl(1, index.into()).unwrap_or(0);
    let blank = |cell| {
        let indexes =
            DIRECTIONS.map(|direction| grid.step(cell, direction).map_or(NO_TILE, index_of));
        let neighbours =
            TileNeighbours { indexes, sets: indexes.map(set_of), ..TileNeighbours::default() };
        BoardTile { cell, set: set_of(index_of(cell)), neighbours, ..BoardTile::default() }
    };
    grid.cells().map(blank).collect()
}
