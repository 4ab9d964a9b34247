//! Runs that are killed, crowded or out of disk.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::json;

use crate::in_each_setting;
use crate::settings::{Setting, eventually, processes_with};
use crate::support::*;

fn start(command: &mut Command) -> Child {
    command.process_group(0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn is_empty(room: &Room, folder: &str) -> bool {
    room.path(folder).read_dir().unwrap().next().is_none()
}

#[test]
fn a_run_killed_at_50_random_moments_ends_with_the_same_grades() {
    let room = Room::doubling();
    for case in 3..12 {
        room.case(&format!("small/{case}"), case.to_string(), (case * 2).to_string());
    }
    for student in 0..2 {
        room.write(
            &format!("class/c{student}.c"),
            RIGHT_C.replace("2 * n", &format!("n % {} ? 2 * n : 0", student + 2)),
        );
    }
    room.write("class/broken.c", "int main(").compile(RIGHT_C, "class/ready");
    let began = Instant::now();
    room.grade("");
    let (length, unbroken) = (began.elapsed(), files_in(&room.path("out")));
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for round in 0..50 {
        fs::remove_dir_all(room.path("out")).unwrap();
        let mut grader = start(&mut room.grade_command(""));
        std::thread::sleep(length.mul_f64(random.random()));
        // Ctrl-C goes to the whole group, and so may `kill -9`.
        let _ = kill_process_group(
            Pid::from_child(&grader),
            if round % 2 == 0 { Signal::KILL } else { Signal::INT },
        );
        grader.wait().unwrap();
        assert_eq!(room.grade("").status, 0);
        let resumed = files_in(&room.path("out"));
        let differs = |name: &&PathBuf| resumed.get(*name) != unbroken.get(*name);
        let differing: Vec<_> = resumed.keys().chain(unbroken.keys()).filter(differs).collect();
        assert!(differing.is_empty(), "round {round}: {differing:?}");
    }
    eventually("the temporary folders were removed", || is_empty(&room, "tmp"));
}

#[test]
fn a_file_that_a_killed_run_was_writing_is_removed() {
    let room = Room::doubling();
    room.write("class/ana.py", RIGHT_PY).grade("");
    let unbroken = files_in(&room.path("out"));
    room.write("out/.gradekit-draft-0", "half").write("out/.gradekit-draft-999", "half");
    assert_eq!(room.grade("").status, 0);
    assert_eq!(files_in(&room.path("out")), unbroken);
}

/// A room whose second student starts a child in its own session, and then sleeps.
fn room_that_stalls() -> (Room, String) {
    let room = Room::doubling_with(json!({"limits": {"wall_seconds": 60}}));
    let word = room.path("lingers").display().to_string();
    let child =
        format!("subprocess.Popen(['{word}', '40'], executable='sleep', start_new_session=True)");
    room.write("class/1.py", RIGHT_PY)
        .write("class/2.py", format!("import subprocess\n{child}.wait()"));
    (room, word)
}

fn a_killed_grader_leaves_nothing_and_loses_nothing(setting: Setting) {
    let (room, word) = room_that_stalls();
    let mut grader = start(&mut setting.grade(&room, "--jobs 1"));
    eventually("the second program started", || !processes_with(&word).is_empty());
    grader.kill().and_then(|()| grader.wait()).unwrap();
    eventually("all was cleaned up", || processes_with(&word).is_empty() && is_empty(&room, "tmp"));

    room.write("class/2.py", RIGHT_PY);
    let run = room.finish(&mut setting.grade(&room, ""));
    run.assert_all_full_marks(2);
    assert!(run.stdout.contains("Reused the stored results of 2 cases"), "{}", run.stdout);
}
in_each_setting!(a_killed_grader_leaves_nothing_and_loses_nothing);

fn wardens_of(grader: &Child) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{}/task", grader.id())).unwrap().flatten();
    let children: String = threads
        .map(|thread| fs::read_to_string(thread.path().join("children")).unwrap_or_default())
        .collect();
    children.split_whitespace().map(|pid| Pid::from_raw(pid.parse().unwrap()).unwrap()).collect()
}

fn the_next_run_cleans_up_after_killed_wardens(setting: Setting) {
    let (room, word) = room_that_stalls();
    let mut grader = start(&mut setting.grade(&room, "--jobs 1"));
    eventually("the second program started", || !processes_with(&word).is_empty());
    kill_process(Pid::from_child(&grader), Signal::STOP).unwrap();
    wardens_of(&grader).into_iter().for_each(|warden| kill_process(warden, Signal::KILL).unwrap());
    grader.kill().and_then(|()| grader.wait()).unwrap();
    assert!(!is_empty(&room, "tmp"));

    room.write("class/2.py", RIGHT_PY);
    room.finish(&mut setting.grade(&room, "")).assert_all_full_marks(2);
    eventually("all was cleaned up", || processes_with(&word).is_empty() && is_empty(&room, "tmp"));
}
in_each_setting!(the_next_run_cleans_up_after_killed_wardens);

#[test]
fn a_wardens_death_is_never_a_pass_or_a_zero() {
    let (room, word) = room_that_stalls();
    fs::remove_file(room.path("course/small/2.in"))
        .and_then(|()| fs::remove_file(room.path("course/small/2.out")))
        .unwrap();
    let mut grader = start(&mut room.write("class/3.py", RIGHT_PY).grade_command("--jobs 1"));
    eventually("the second program started", || !processes_with(&word).is_empty());
    wardens_of(&grader).into_iter().for_each(|warden| kill_process(warden, Signal::KILL).unwrap());
    assert_eq!(grader.wait().unwrap().code(), Some(3));
    let grades = room.read("out/grades.csv");
    assert!(
        grades.contains("\n2,,,,not-graded,,") && grades.contains("\n3,,,,graded,10.00"),
        "{grades}"
    );
    eventually("its program was ended", || processes_with(&word).is_empty());
}

#[test]
fn two_runs_on_one_folder_do_not_mix() {
    let (room, word) = room_that_stalls();
    let mut first = start(&mut room.grade_command(""));
    eventually("the second program started", || !processes_with(&word).is_empty());
    let second = room.grade("");
    first.kill().and_then(|()| first.wait()).unwrap();
    second.assert_refused("another gradekit is writing here");
    eventually("the temporary folders were removed", || is_empty(&room, "tmp"));
}

/// Runs `script` where `small/` is a disk of 1 MB that nothing else can see.
fn on_a_small_disk(room: &Room, script: &str) -> Run {
    let model = room.grade_command("");
    let mut shell = Command::new("unshare");
    shell.args([
        "-Urm",
        "sh",
        "-c",
        &format!("mkdir small; mount -t tmpfs -o size=1m none small; {script}"),
    ]);
    shell.arg(model.get_program()).envs(model.get_envs().map(|(key, value)| (key, value.unwrap())));
    room.finish(shell.current_dir(room.path("")))
}

#[test]
#[ignore = "needs user namespaces, to mount a small disk"]
fn a_write_that_fails_unnoticed_on_a_full_disk_is_neither_scored_nor_stored() {
    let room = Room::doubling();
    let program = r#"#include <stdio.h>
int main(void) {
    int n, twice = 0;
    scanf("%d", &n);
    FILE *file = fopen("notes", "w+");
    fprintf(file, "%*d", 3 << 20, 2 * n);
    rewind(file);
    fscanf(file, "%d", &twice);
    remove("notes");
    printf("%d\n", twice);
}"#;
    room.write("class/ana.c", program);
    let run = on_a_small_disk(&room, "TMPDIR=$PWD/small $0 grade class --course course --out out");
    run.assert_not_graded("ana", "the disk is full");
    assert_eq!(run.verdicts("ana"), ["grader-error"; 2]);
    room.grade("").assert_all_full_marks(1);
}

#[test]
#[ignore = "needs user namespaces, to mount a small disk"]
fn a_full_disk_is_no_students_fault_and_the_same_command_resumes() {
    let room = Room::doubling();
    room.write(
        "class/ana.py",
        format!("open('notes', 'wb', 0).writelines([bytes(1 << 20)] * 3)\n{RIGHT_PY}"),
    );
    let run = on_a_small_disk(&room, "TMPDIR=$PWD/small $0 grade class --course course --out out");
    run.assert_not_graded("ana", "the disk is full");
    room.grade("").assert_all_full_marks(1);

    fs::remove_dir(room.path("small")).unwrap();
    let grade = "$0 grade class --course course --out small/out";
    let run = on_a_small_disk(
        &room,
        &format!(
            "head -c 1040000 /dev/zero > small/filler; {grade}; echo status $?; rm small/filler; {grade}"
        ),
    );
    assert!(run.stderr.contains("free some space") && run.stdout.contains("status 2"), "{run:?}");
    assert!(run.status == 0 && run.stdout.contains("1 graded. Mean 10.00"), "{run:?}");
}
