//! `gradekit grade`, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod course_errors;
mod courses;
mod deadlines;
mod doubts;
mod example_class;
mod intake;
mod lab;
mod languages;
mod reports;
mod rosters;
mod running;
