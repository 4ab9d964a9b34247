//! The reference implementations of the built-in exercises. They know nothing of grading.
//!
//! [`trie`], [`soup`] and [`life`] each read their exercise's input with [`str::parse`], solve it,
//! and generate inputs from a seed. The other modules are the parts that they are made of.
//!
//! Text is taken at any length, so bound what you read from outside. The limits on what it may ask
//! for are [`input::MAX_SIDE`], [`soup::MAX_WORDS`], [`soup::MAX_WORD_LETTERS`] and
//! [`life::MAX_GENERATIONS`].

pub mod boggle;
pub mod grid;
pub mod input;
pub mod letter;
pub mod life;
mod packed_trie;
pub mod seeded;
pub mod soup;
pub mod trie;
pub mod word_lists;
pub mod wordsearch;
