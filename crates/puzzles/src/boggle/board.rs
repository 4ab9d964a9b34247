//! The Boggle board, and its one-line text format, such as `abc/def`.

use std::fmt;
use std::str::FromStr;

use super::dice::SIDE;
use super::word::{fold, is_part_of_a_letter};
use crate::grid::{Cell, Grid, UnevenRow};
use crate::input::{InputLine, LineError, LineReader};
use crate::letter::{Letter, letters};

/// The maximum number of cells on a Boggle board.
pub const MAX_CELLS: usize = 10_000;

/// A Boggle board: a rectangle of letters that [`fold`] has lowercased and stripped of accents.
///
/// A board is written with `/` between its rows. A 4 × 4 board can also be parsed from its 16
/// letters alone.
///
/// ```
/// use gradekit_puzzles::boggle::Board;
///
/// let board: Board = "ABCD EFGH IJKL MNOP".parse()?;
/// assert_eq!(board.to_string(), "abcd/efgh/ijkl/mnop");
/// assert_eq!("qi/te".parse::<Board>()?.with_qu().spell(&[(0, 0), (0, 1), (1, 0)]), "quit");
/// # Ok::<(), gradekit_puzzles::boggle::BadBoard>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    grid: Grid<Letter>,
    q_is_qu: bool,
}

/// The reason why a string could not be parsed as a Boggle board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadBoard {
    /// The board contains this character, which is not a letter.
    #[error("the board contains {0:?}, which is not a letter")]
    NotALetter(char),
    /// The board has no `/` between rows, so it must have 16 letters, but it has this many.
    #[error("the board has {0} letters, not 16")]
    Shapeless(usize),
    /// The row with this number, counted from 1, differs in length from the first row.
    #[error("row {0} of the board differs in length from the first")]
    Uneven(usize),
    /// The board has this number of cells, which is 0 or above [`MAX_CELLS`].
    #[error("the board has {0} cells")]
    Size(usize),
}

impl BadBoard {
    fn next_step(&self) -> String {
        match self {
            Self::NotALetter(_) => "write only letters, with `/` between the rows".into(),
            Self::Shapeless(_) | Self::Uneven(_) => {
                "put the board on one line, as in `abc/def`, and write `q` for a Qu face".into()
            }
            Self::Size(_) => format!("give it from 1 to {MAX_CELLS}"),
        }
    }
}

impl Board {
    pub(super) fn new(grid: Grid<Letter>) -> Self {
        Self { grid, q_is_qu: false }
    }

    /// Returns this board with each `q` read as the two letters `qu`, as on English Boggle dice.
    pub fn with_qu(self) -> Self {
        Self { q_is_qu: true, ..self }
    }

    /// Returns the board's letters as a grid.
    pub fn grid(&self) -> &Grid<Letter> {
        &self.grid
    }

    /// Returns the word that the cells of `path` spell. Cells outside the board are skipped.
    pub fn spell(&self, path: &[Cell]) -> String {
        path.iter().flat_map(|&cell| self.face(cell)).collect()
    }

    /// Returns the characters that `cell` adds to a word: its letter, or `qu` for a Qu face.
    pub(super) fn face(&self, cell: Cell) -> impl Iterator<Item = char> {
        let letter = self.grid.get(cell).into_iter().flat_map(Letter::chars);
        letter.chain(self.shows_qu(cell).then_some('u'))
    }

    /// Returns the number of letters that `cell` adds to a word: 2 for a Qu face, otherwise 1.
    pub(super) fn face_length(&self, cell: Cell) -> u16 {
        1 + u16::from(self.shows_qu(cell))
    }

    fn shows_qu(&self, cell: Cell) -> bool {
        self.q_is_qu && self.grid.get(cell).is_some_and(|letter| letter.as_ascii() == Some(b'q'))
    }

    /// Parses `field` as a board. An error points to `line`, the input line that contains the
    /// field.
    pub(super) fn read(line: InputLine<'_>, field: &str) -> Result<Self, LineError> {
        field.parse().map_err(|fault: BadBoard| line.error(fault.to_string(), fault.next_step()))
    }
}

impl FromStr for Board {
    type Err = BadBoard;

    fn from_str(text: &str) -> Result<Self, BadBoard> {
        let text: String = fold(text).split_whitespace().collect();
        if let Some(stray) = text.chars().find(|&c| c != '/' && !is_part_of_a_letter(c)) {
            return Err(BadBoard::NotALetter(stray));
        }
        let grid = if text.contains('/') {
            Grid::from_rows(text.split_terminator('/').map(letters))
                .map_err(|UnevenRow(index)| BadBoard::Uneven(index + 1))?
        } else {
            match letters(&text) {
                cells if cells.len() == SIDE * SIDE => Grid::from_values(SIDE, SIDE, cells),
                cells => return Err(BadBoard::Shapeless(cells.len())),
            }
        };
        match grid.height() * grid.width() {
            1..=MAX_CELLS => Ok(Self::new(grid)),
            cells => Err(BadBoard::Size(cells)),
        }
    }
}

/// Writes the board with `/` between its rows. A one-row board ends in `/`, so that a row of 16
/// letters is not parsed back as a 4 × 4 board.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (row, number) in self.grid.rows().zip(1..) {
            row.iter().try_for_each(|letter| letter.fmt(f))?;
            if number == 1 || number < self.grid.height() {
                f.write_str("/")?;
            }
        }
        Ok(())
    }
}

/// Lazily parses one Boggle board per line of `text`, and yields each with its line number.
pub fn read_boards(text: &str) -> impl Iterator<Item = Result<(usize, Board), LineError>> {
    LineReader::new(text).map(|line| Ok((line.number, Board::read(line, line.text)?)))
}
