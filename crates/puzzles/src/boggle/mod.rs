//! Boggle: spell words along cells that touch, against the clock.
//!
//! ```
//! use gradekit_puzzles::boggle::{Board, Dictionary, solve, total};
//!
//! let dictionary = Dictionary::from_iter(["cat", "Crâne", "can't", "tact"]);
//! let board: Board = "cat/ern/xxe".parse()?;
//! let finds = solve(&board, &dictionary)?;
//! assert_eq!(Vec::from_iter(finds.iter().map(|find| &find.word)), ["crane", "cat"]);
//! assert_eq!(finds[1].path, [(0, 0), (0, 1), (0, 2)]);
//! assert_eq!(total(&board, &dictionary)?, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A game takes a board from [`rolls`] and plays a [`Round`] on it. The exercise's [`Script`] does
//! the same from a list of commands; [`generate`] writes one, and [`check`] judges its rolls.
//!
//! A [`Dictionary`] takes memory in proportion to its list. A search takes time in proportion to
//! the paths that spell the start of some word, and gives up after [`MAX_PATHS`] of them.

mod board;
mod check;
mod dice;
mod dictionary;
mod generate;
mod lexicon;
mod round;
mod script;
mod search;
mod tiles;
mod visited;
mod walk;
mod word;

#[doc(hidden)]
pub use board::read_boards;
pub use board::{BadBoard, Board, MAX_CELLS};
pub use check::check;
pub(crate) use dice::SIDE;
pub use dice::{DICE, can_be_rolled, rolls};
pub use dictionary::Dictionary;
pub use generate::generate;
pub use lexicon::Lexicon;
pub use round::{ROUND_TIME, Refusal, Round, time_left};
pub use script::{Reply, Script};
pub use search::{Find, MAX_PATHS, Solver, TooManyPaths, solve, total, trace};
pub use word::{SHORTEST_WORD, fold, points};
