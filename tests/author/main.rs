//! Writing, importing, proving and publishing a course, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod importing;
mod importing_kattis;
mod inline;
mod interactive;
mod proving;
mod publishing;
mod secrets;
mod starting;
mod unit_tests;
