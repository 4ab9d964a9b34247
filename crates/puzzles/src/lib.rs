//! The reference solutions of gradekit's built-in exercises. This crate has no grading logic.
//!
//! The modules [`trie`], [`soup`], [`wordsearch`], [`boggle`] and [`life`] are one exercise each.
//! Each parses its input with [`str::parse`], solves it, and generates inputs from a seed. The
//! other modules hold shared building blocks.
//!
//! The parsers accept text of any length, so limit the size of untrusted input yourself. The sizes
//! and counts that an input may ask for are limited by each module's `MAX_` constants, such as
//! [`input::MAX_SIDE`].

pub mod boggle;
pub mod grid;
pub mod input;
pub mod letter;
pub mod life;
mod packed_trie;
// The terminal games are public only for gradekit's command line and for tests with a fake clock.
#[doc(hidden)]
pub mod play;
pub mod seeded;
pub mod soup;
pub mod trie;
pub mod word_lists;
pub mod wordsearch;
