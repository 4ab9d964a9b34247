//! `gradekit grade`, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod choosing;
mod course_errors;
mod courses;
mod deadlines;
mod doubts;
mod evidence;
mod example_class;
mod forgiving;
mod host_faults;
mod intake;
mod lab;
mod languages;
mod messy_class;
mod reports;
mod rosters;
mod running;
