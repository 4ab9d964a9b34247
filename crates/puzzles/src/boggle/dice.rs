//! The dice: rolling them, and telling whether a board came from them.

use std::sync::LazyLock;

use super::board::Board;
use crate::grid::Grid;
use crate::letter::{Letter, letters};
use crate::seeded::Random;

/// The number of rows, and of columns, that the dice fill.
pub const SIDE: usize = 4;

pub(super) const CELLS: usize = SIDE * SIDE;

/// The faces of each die in the French set.
pub const DICE: [&str; CELLS] = [
    "etukno", "evgtin", "decamp", "ielruw", "ehifse", "recals", "entdos", "ofxria", "navedz",
    "eioata", "glenyu", "bmaqjo", "tlibra", "spulte", "aimsor", "enhris",
];

static FACES: LazyLock<[Vec<Letter>; CELLS]> = LazyLock::new(|| DICE.map(letters));

/// Boards without end, each with every die on a random cell and a random face up.
///
/// A seed gives the same boards everywhere, in every release.
///
/// ```
/// use gradekit_puzzles::boggle::{can_be_rolled, rolls};
///
/// assert!(rolls(7).take(10).all(|board| can_be_rolled(&board.to_string())));
/// ```
pub fn rolls(seed: u32) -> impl Iterator<Item = Board> {
    let mut random = Random::new(seed);
    std::iter::repeat_with(move || roll(&mut random))
}

pub(super) fn roll(random: &mut Random) -> Board {
    let mut in_hand = Vec::from_iter(FACES.iter());
    Board::new(Grid::from_fn(SIDE, SIDE, |_| {
        let die = in_hand.swap_remove(random.within(0..=in_hand.len() - 1));
        random.pick(die).clone()
    }))
}

/// Whether the [`DICE`] can show `board`, written exactly as `abcd/efgh/ijkl/mnop`.
///
/// ```
/// use gradekit_puzzles::boggle::can_be_rolled;
///
/// assert!(can_be_rolled("eedi/ereo/negb/tsae"));
/// // The only `q` and the only `j` are on one die.
/// assert!(!can_be_rolled("qedi/ereo/negj/tsae"));
/// ```
pub fn can_be_rolled(board: &str) -> bool {
    cells_of(board).is_some_and(|cells| each_has_a_die(&cells))
}

/// The letters of a board that is written as a roll is.
pub(super) fn cells_of(board: &str) -> Option<[u8; CELLS]> {
    let text: [u8; CELLS + SIDE - 1] = board.as_bytes().try_into().ok()?;
    let cells: [u8; CELLS] = std::array::from_fn(|cell| text[cell + cell / SIDE]);
    let has_rows = (1..SIDE).all(|row| text[row * (SIDE + 1) - 1] == b'/');
    (has_rows && cells.iter().all(u8::is_ascii_lowercase)).then_some(cells)
}

/// A set of dice, with one bit for each.
type DiceSet = u16;

/// The dice that have each letter from `a` to `z`.
static DICE_WITH: LazyLock<[DiceSet; 26]> = LazyLock::new(|| {
    let mut sets = [0; 26];
    for (die, faces) in DICE.iter().enumerate() {
        faces.bytes().for_each(|face| sets[usize::from(face - b'a')] |= 1 << die);
    }
    sets
});

/// Whether each of these letters, from `a` to `z`, can have a die of its own: a perfect matching.
pub(super) fn each_has_a_die(cells: &[u8; CELLS]) -> bool {
    let suitable = cells.map(|letter| DICE_WITH[usize::from(letter - b'a')]);
    let mut matching = Matching { suitable, cell_of_die: [0; CELLS], taken: 0 };
    (0..CELLS).all(|cell| matching.find_die(cell, &mut 0))
}

struct Matching {
    /// For each cell, the dice that have its letter.
    suitable: [DiceSet; CELLS],
    cell_of_die: [usize; CELLS],
    taken: DiceSet,
}

impl Matching {
    /// Gives `cell` a free die, or else one whose cell can find another. No die is `tried` twice,
    /// so this recurses at most once for each.
    fn find_die(&mut self, cell: usize, tried: &mut DiceSet) -> bool {
        loop {
            let untried = self.suitable[cell] & !*tried;
            if untried == 0 {
                return false;
            }
            let free = untried & !self.taken;
            let die = if free == 0 { untried } else { free }.trailing_zeros() as usize;
            *tried |= 1 << die;
            if free != 0 || self.find_die(self.cell_of_die[die], tried) {
                self.cell_of_die[die] = cell;
                self.taken |= 1 << die;
                return true;
            }
        }
    }
}
