//! What confinement costs: 2,000 cases of a small C program, with the sandbox and without it.
//!
//! `cargo bench --bench sandbox`

#[path = "../tests/support/mod.rs"]
mod support;
mod timing;

use std::fs::File;
use std::process::{Command, Stdio};

use support::{RIGHT_C, Room};

const SUBMISSIONS: usize = 20;
const CASES: usize = 100;
const ROUNDS: usize = 15;

fn main() {
    let room = Room::doubling();
    for case in 1..=CASES {
        room.case(&format!("small/{case}"), format!("{case}\n"), format!("{}\n", 2 * case));
    }
    for student in 0..SUBMISSIONS {
        room.compile(&format!("int student = {student};\n{RIGHT_C}"), &format!("class/{student}"));
    }
    let grade = |flags: &str, withheld: &str| {
        let _ = std::fs::remove_dir_all(room.path("out"));
        let mut command = room.grade_command(flags);
        assert!(
            command
                .env("GRADEKIT_SANDBOX", withheld)
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    };
    let rows: [(&str, &dyn Fn()); 5] = [
        ("--no-sandbox", &|| grade("--no-sandbox", "")),
        ("all that this host grants", &|| grade("", "")),
        ("Landlock and seccomp alone", &|| grade("", "no-namespaces,no-cgroups")),
        ("mounts in place of Landlock", &|| grade("", "landlock=0")),
        ("starting the programs, judging nothing", &|| bare_starts(&room)),
    ];
    let medians = timing::medians(ROUNDS, rows.map(|(_, run)| run));
    room.grade("").assert_all_full_marks(SUBMISSIONS);
    for ((name, _), median) in rows.iter().zip(medians) {
        println!("{name:40} {median:.3} s  {:.2}x", median / medians[0]);
    }
}

fn bare_starts(room: &Room) {
    timing::on_each_core(&Vec::from_iter(0..SUBMISSIONS), |student| {
        for case in 1..=CASES {
            let input = File::open(room.path(&format!("course/small/{case}.in"))).unwrap();
            let mut program = Command::new(room.path(&format!("class/{student}")));
            program.env_clear().stdin(input).stdout(Stdio::null());
            assert!(program.status().unwrap().success());
        }
    });
}
