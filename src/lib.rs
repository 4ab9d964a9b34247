//! An automated grader for programming assignments, with a built-in course of exercises.
//!
//! The grader is used through its command line and its files, which the README describes. As a
//! library, this crate offers only [`puzzles`]: the reference solutions of the built-in course.
//!
//! To learn how the rest of the code is organized, start with `docs/architecture.md`.

#[doc(inline)]
pub use gradekit_puzzles as puzzles;
#[doc(hidden)]
pub use gradekit_puzzles::play;
use gradekit_sandbox::{self as sandbox, limits, secret};
use gradekit_text as text;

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
mod languages;
mod listing;
mod memo;
mod report;
mod resolve;
mod results;
mod run;
#[cfg(test)]
mod schemas;
mod score;
mod sentences;
mod student;

#[doc(hidden)]
pub use cli::main;
