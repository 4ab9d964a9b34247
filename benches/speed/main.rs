//! gradekit and its peers in turn, on workloads that this makes.
//!
//! `cargo bench --bench speed`, or `cargo bench --bench speed -- python lab` for some rows.

mod classes;
mod commands;
mod lab;
mod sizes;
mod solvers;
#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../timing/mod.rs"]
mod timing;

use std::process::{Command, Stdio};

use support::Room;

pub const GRADEKIT: &str = env!("CARGO_BIN_EXE_gradekit");

/// Median seconds for the same job.
pub struct Row {
    pub ours: f64,
    pub peers: Vec<(&'static str, f64)>,
    pub note: String,
}

type Workload = (&'static str, fn() -> Row);

const WORKLOADS: &[Workload] = &[
    ("compiled", classes::compiled),
    ("regrade", classes::regrade),
    ("lab", lab::class),
    ("python", classes::python),
    ("c", || classes::sources(&classes::C)),
    ("cpp", || classes::sources(&classes::CPP)),
    ("rust", || classes::sources(&classes::RUST)),
    ("java", || classes::sources(&classes::JAVA)),
    ("right-output", || sizes::long_output(true)),
    ("wrong-output", || sizes::long_output(false)),
    ("large-class", sizes::large_class),
    ("life", || solvers::life(&Room::empty().path(""))),
    ("boggle", || solvers::boggle(&Room::empty().path(""))),
    ("soup", || solvers::soup(&Room::empty().path(""))),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    for (name, run) in WORKLOADS.iter().filter(|(name, _)| is_wanted(name)) {
        let Row { ours, peers, note } = run();
        println!("{name}: {ours:.3} s. {note}");
        for (peer, seconds) in peers {
            println!("  {peer:36} {seconds:8.3} s  {:6.2}x ours", seconds / ours);
        }
    }
    if is_wanted("commands") {
        commands::report();
    }
}

/// Runs a command that has to succeed, and drops what it prints.
fn succeed(command: &mut Command) {
    let run = command.stdout(Stdio::null()).stderr(Stdio::piped()).output().unwrap();
    assert!(run.status.success(), "{command:?}: {}", String::from_utf8_lossy(&run.stderr));
}

/// Grades with nothing stored, the sandbox on and all reports written.
fn grade_cold(room: &Room) {
    // Moving the old results aside keeps their removal out of the time.
    let old = tempfile::tempdir_in(room.path("")).unwrap().keep();
    let _ = std::fs::rename(room.path("out"), old.join("out"));
    succeed(&mut room.grade_command(""));
}
