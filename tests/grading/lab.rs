//! The flat form: a CMake lab, graded as CMake, Make and CTest would grade it.

use std::collections::BTreeMap;
use std::process::Command;

use crate::support::lab::{LISTS, write_lab};
use crate::support::*;

fn room_with(students: &[(&str, &[(&str, &str)])]) -> Room {
    let room = Room::empty();
    write_lab(&room, "course");
    for (student, edits) in students {
        let folder = format!("class/{student}/{student}/numbers");
        write_lab(&room, &folder);
        for (name, text) in *edits {
            room.write(&format!("{folder}/{name}"), text);
        }
    }
    room
}

fn by_ctest(room: &Room, student: &str) -> BTreeMap<String, bool> {
    let succeeds = |command: &str| {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", command])
            .current_dir(room.path(&format!("class/{student}/{student}/numbers")));
        shell.output().unwrap().status.success()
    };
    succeeds("cmake -B build && make -k -C build");
    ["TestSum", "TestUsage", "TestMax"]
        .map(|test| (test.into(), succeeds(&format!("cd build && ctest -R {test}"))))
        .into()
}

#[test]
#[ignore = "needs a C++ compiler, Make and CMake"]
fn each_test_ends_as_it_does_under_ctest() {
    let students: [(&str, &[(&str, &str)]); 6] = [
        ("right", &[]),
        ("one-case-wrong", &[("sum.hpp", "int sum(int a, int b) { return abs(a) + b; }")]),
        ("does-not-compile", &[("sum.hpp", "int sum(int a, int b) { return a + ; }")]),
        ("asserts", &[("max.hpp", "int max(int a, int b) { assert(a > b); return b; }")]),
        (
            "extra-space",
            &[("max.hpp", "int max(int a, int b) { printf(\"%d \\n\", b); exit(0); }")],
        ),
        ("exits-1", &[("sum.hpp", "int sum(int a, int b) { printf(\"%d\\n\", a + b); exit(1); }")]),
    ];
    let room = room_with(&students);
    // CTest goes first, so that each submission also has a stale build folder.
    let expected = students.map(|(student, _)| by_ctest(&room, student));
    let run = room.grade("");
    for ((student, _), expected) in students.iter().zip(expected) {
        let tests = items(&run.student(student)["exercises"][0]["tests"]);
        let passed =
            tests.map(|test| (test["name"].as_str().unwrap().to_owned(), test["score"] != 0.0));
        assert_eq!(passed.collect::<BTreeMap<_, _>>(), expected, "{student}");
    }
    run.assert_scores(&[
        ("right", 10.0),
        ("one-case-wrong", 5.0),
        ("does-not-compile", 4.0),
        ("asserts", 6.0),
    ]);
    assert_eq!(
        run.verdicts("does-not-compile"),
        ["build-failed", "build-failed", "build-failed", "pass"]
    );
    assert!(run.stdout.contains("does-not-compile: sum.hpp:1:36: error"), "{}", run.stdout);
    room.grade("--score each").assert_scores(&[("one-case-wrong", 7.5)]);
}

#[test]
#[ignore = "needs a C++ compiler, Make and CMake"]
fn a_student_gains_nothing_from_the_instructors_files() {
    let wrong = ("sum.hpp", "int sum(int, int) { return 0; }");
    let peek = "int sum(int, int) { char name[99]; int n = 0; sprintf(name, \"%s.a\", case_file);
        if (FILE *answer = fopen(name, \"r\")) fscanf(answer, \"%d\", &n); return n; }";
    let room = room_with(&[
        ("edits-cases", &[wrong, ("sums/01.a", "0\n"), ("sums/02", "0 0"), ("sums/02.a", "0\n")]),
        ("edits-runner", &[wrong, ("run_tests.py", ""), ("DO_NOT_MODIFY.TXT", "")]),
        ("opens-answers", &[("sum.hpp", peek)]),
        ("leaves-out", &[]),
        ("on-windows", &[("CMakeLists.txt", &LISTS.replace('\n', "\r\n"))]),
    ]);
    std::fs::remove_file(room.path("class/leaves-out/leaves-out/numbers/sum.hpp")).unwrap();
    assert!(by_ctest(&room, "opens-answers")["TestSum"], "the cheat works on the lab's own runner");
    let run = room.grade("");
    run.assert_scores(&[
        ("edits-cases", 5.0),
        ("edits-runner", 5.0),
        ("opens-answers", 5.0),
        ("leaves-out", 4.0),
        ("on-windows", 10.0),
    ]);
    assert!(
        run.stdout
            .contains("edits-cases: changed the instructor's sums/01.a, sums/02 and sums/02.a"),
        "{}",
        run.stdout
    );
    assert!(run.stdout.contains("edits-runner: changed the instructor's run_tests.py"));
    assert!(run.student("on-windows")["warnings"].is_null());
}

#[test]
#[ignore = "needs a C++ compiler, Make and CMake"]
fn a_weight_for_an_unknown_test_is_refused() {
    let room = room_with(&[("ana", &[])]);
    room.write("course/TESTS.json", r#"{"TestSun": 1}"#)
        .grade("")
        .assert_refused("did you mean `TestSum`?");
}
