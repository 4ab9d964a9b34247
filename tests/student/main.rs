//! `list`, `start`, `check` and `pack`, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod checking;
mod diagnosis;
mod explanations;
mod packing;
mod slips;
mod starting;

use support::{Room, Run};

/// Runs a command in `work/`, on the room's course.
fn at_work(room: &Room, args: &str) -> Run {
    room.run_in("work", &format!("{args} --course ../course"))
}

/// The built-in course's Python solution of an exercise, with `from` changed to `to`.
fn solution_with(exercise: &str, from: &str, to: &str) -> String {
    let path = support::repository(&format!("exercises/{exercise}/solution/{exercise}.py"));
    let solution = std::fs::read_to_string(path).unwrap();
    assert!(solution.contains(from), "{solution}");
    solution.replace(from, to)
}
