//! The reference implementations of the built-in exercises. They know nothing of grading.
//!
//! [`trie`], [`soup`], [`wordsearch`], [`boggle`] and [`life`] each read their exercise's input
//! with [`str::parse`], solve it, and generate inputs from a seed. The other modules are the parts
//! that they are made of.
//!
//! Text is taken at any length, so bound what you read from outside. What it may ask for is held to
//! each module's `MAX_` constants, such as [`input::MAX_SIDE`].

pub mod boggle;
pub mod grid;
pub mod input;
pub mod letter;
pub mod life;
mod packed_trie;
// Public only for the command line, and so that tests can drive a game with a clock of their own.
#[doc(hidden)]
pub mod play;
pub mod seeded;
pub mod soup;
pub mod trie;
pub mod word_lists;
pub mod wordsearch;
