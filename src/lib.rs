//! An automated grader and exercise kit.
//!
//! Data flows once through the modules, from top to bottom:
//!
//! | Module | From | To |
//! | --- | --- | --- |
//! | [`course`] | `TESTS.json`, `DATES.json` | a validated [`Course`](course::Course) |
//! | [`intake`] | folders, archives and rosters | [`Submission`](intake::Submission)s |
//! | [`build`] | sources | a [`Program`](sandbox::Program) |
//! | [`sandbox`] | a program, an input and limits | an [`Outcome`](sandbox::Outcome) |
//! | [`judge`] | an outcome | a [`Verdict`](judge::Verdict) with its reason |
//! | [`grade`] | verdicts, weights and dates | [`Results`](grade::Results) |
//! | [`report`] | results | the terminal, pages and exports |
//!
//! [`author`] puts a course's own programs through the same steps.
//! [`puzzles`] holds the reference implementations of the built-in course, and [`play`] its games.
//! They stand apart from grading.

pub mod author;
pub mod build;
pub mod cli;
pub mod course;
pub mod exact;
mod fingerprint;
pub mod grade;
pub mod input;
pub mod intake;
pub mod judge;
pub mod limits;
pub mod memo;
pub mod play;
pub mod puzzles;
pub mod report;
pub mod sandbox;
#[cfg(test)]
mod schemas;
mod secret;
mod sentences;
mod shortcuts;
pub mod student;
mod text;
