//! Rolls the Boggle dice, and checks whether a given board could have been rolled with them.

use std::sync::LazyLock;

use super::board::Board;
use crate::grid::Grid;
use crate::letter::{Letter, letters};
use crate::seeded::Random;

/// The number of rows, and of columns, of a standard Boggle board.
pub const SIDE: usize = 4;

pub(super) const CELLS: usize = SIDE * SIDE;

/// The six faces of each die in the French edition of Boggle.
pub const DICE: [&str; CELLS] = [
    "etukno", "evgtin", "decamp", "ielruw", "ehifse", "recals", "entdos", "ofxria", "navedz",
    "eioata", "glenyu", "bmaqjo", "tlibra", "spulte", "aimsor", "enhris",
];

static FACES: LazyLock<[Vec<Letter>; CELLS]> = LazyLock::new(|| DICE.map(letters));

/// Returns an endless sequence of random Boggle boards. Each die lands on a random cell, with a
/// random face up.
///
/// The same seed gives the same boards on every platform and in every release.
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
    let mut remaining_dice = Vec::from_iter(FACES.iter());
    Board::new(Grid::from_fn(SIDE, SIDE, |_| {
        let die = remaining_dice.swap_remove(random.within(0..=remaining_dice.len() - 1));
        random.pick(die).clone()
    }))
}

/// Returns whether a roll of the [`DICE`] can produce `board`. The board must be written exactly in
/// the form `abcd/efgh/ijkl/mnop`.
///
/// ```
/// use gradekit_puzzles::boggle::can_be_rolled;
///
/// assert!(can_be_rolled("eedi/ereo/negb/tsae"));
/// // The only `q` and the only `j` are on one die.
/// assert!(!can_be_rolled("qedi/ereo/negj/tsae"));
/// ```
pub fn can_be_rolled(board: &str) -> bool {
    parse_rolled_board(board).is_some_and(|cells| each_has_a_die(&cells))
}

/// Parses a board written as `abcd/efgh/ijkl/mnop` into its 16 letters. Any other form gives
/// `None`.
pub(super) fn parse_rolled_board(board: &str) -> Option<[u8; CELLS]> {
    let text: [u8; CELLS + SIDE - 1] = board.as_bytes().try_into().ok()?;
    let cells: [u8; CELLS] = std::array::from_fn(|cell| text[cell + cell / SIDE]);
    let has_rows = (1..SIDE).all(|row| text[row * (SIDE + 1) - 1] == b'/');
    (has_rows && cells.iter().all(u8::is_ascii_lowercase)).then_some(cells)
}

/// A bit set of Boggle dice, with one bit per die.
type DiceSet = u16;

/// For each letter from `a` to `z`, the set of dice that have the letter on a face.
static DICE_WITH: LazyLock<[DiceSet; 26]> = LazyLock::new(|| {
    let mut sets = [0; 26];
    for (die, faces) in DICE.iter().enumerate() {
        faces.bytes().for_each(|face| sets[usize::from(face - b'a')] |= 1 << die);
    }
    sets
});

/// Returns whether each cell can be assigned its own die that has the cell's letter (a perfect
/// bipartite matching). The letters must be from `a` to `z`.
pub(super) fn each_has_a_die(cells: &[u8; CELLS]) -> bool {
    let suitable = cells.map(|letter| DICE_WITH[usize::from(letter - b'a')]);
    let mut matching = DiceToCellMatcher { suitable, cell_of_die: [0; CELLS], taken: 0 };
    (0..CELLS).all(|cell| matching.find_die(cell, &mut 0))
}

struct DiceToCellMatcher {
    /// For each board cell, the set of dice that have the cell's letter on a face.
    suitable: [DiceSet; CELLS],
    cell_of_die: [usize; CELLS],
    taken: DiceSet,
}

impl DiceToCellMatcher {
    /// Assigns `cell` a free die, or else takes a die from a cell that can switch to another one.
    /// Returns whether that succeeded. No die is `tried` twice, which bounds the recursion.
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
