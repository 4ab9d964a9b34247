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
mod go_and_csharp;
mod host_faults;
mod intake;
mod lab;
mod languages;
mod messy_class;
mod partial_credit;
mod reports;
mod rosters;
mod running;
