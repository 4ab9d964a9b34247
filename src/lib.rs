//! An automated grader and exercise kit.
//!
//! The grader's interface is its command line and its files, which the README describes. As a
//! library it offers [`puzzles`]: the reference implementations of the built-in course.
//!
//! To read the rest, start with `docs/architecture.md`.

pub mod puzzles;

// Public only so that tests can drive a game with a clock of their own.
#[doc(hidden)]
pub mod play;

#[cfg(any(test, fuzzing))]
pub mod fuzz;

mod author;
mod build;
mod cli;
mod course;
mod digest;
mod exact;
mod grade;
mod input;
mod intake;
mod judge;
mod limits;
mod memo;
mod report;
mod resolve;
mod sandbox;
#[cfg(test)]
mod schemas;
mod secret;
mod sentences;
mod shortcuts;
mod source;
mod student;
mod text;

#[doc(hidden)]
pub use cli::main;
