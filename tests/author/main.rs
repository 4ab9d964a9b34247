//! Writing, importing, proving and publishing a course, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod importing;
mod inline;
mod interactive;
mod proving;
mod publishing;
mod starting;
mod unit_tests;
