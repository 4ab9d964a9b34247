//! Boggle, a timed game in which the player spells words along adjacent cells of a letter grid.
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
//! A game takes a board from [`rolls`] and plays a [`Round`] on it. The exercise's input is a
//! [`Script`] of commands that does the same. [`generate`] writes a random script, and [`check`]
//! checks a program's output for a script.
//!
//! A [`Dictionary`] uses memory in proportion to its word list. A search takes time in proportion
//! to the number of paths that spell a prefix of some word, and gives up after [`MAX_PATHS`] paths.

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
