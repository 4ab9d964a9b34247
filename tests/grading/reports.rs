use serde_json::json;

use crate::support::*;

#[test]
fn one_submission_shows_each_tests_points_and_first_failure_but_nothing_hidden() {
    let tests = json!({
        "small": {"cases": "small", "hint": "Multiply."},
        "crashes": {"cases": "crashes"},
        "secret": {"cases": "secret", "hidden": true},
    });
    let room = Room::doubling_with(json!({"tests": tests}));
    room.case("crashes/word", "x\n", "0\n").case("secret/big", "98765\n", "197530\n");
    room.write(
        "ana/main.py",
        "import sys\nn = input()\nif n == 'x': sys.exit('not a number')\nprint(int(n) + 2)",
    );
    insta::assert_snapshot!(room.run("grade ana --course course --out out").stdout);
    assert!(
        room.run("grade ana --course course --out out --show-hidden").stdout.contains("197530")
    );
}

#[test]
fn snapshots_and_results_keep_their_format() {
    let tests = json!({"small": {"cases": "small"}, "dice": {"cases": "small", "random": true}});
    let room = Room::doubling_with(json!({"tests": tests}));
    room.write("class/ana.py", "import os\nif input() == '2': print(4)\nelse: print('== a\\n\\n' + os.path.abspath('x'), end='')").grade("");
    insta::assert_snapshot!("snapshot", room.read("out/snapshots/ana/double.txt"));
    let results: serde_json::Value = serde_json::from_str(&room.read("out/results.json")).unwrap();
    insta::assert_snapshot!("results", format!("{:#}", results["submissions"]));
}

#[test]
fn grading_again_says_whose_score_and_whose_output_changed() {
    let room = Room::doubling();
    for student in ["same", "mends", "differs", "leaves"] {
        room.write(&format!("class/{student}.py"), WRONG_PY);
    }
    room.grade("");
    assert!(room.grade("").stdout.contains("No score or output changed"));
    room.write("class/mends.py", RIGHT_PY)
        .write("class/differs.py", "print(4)")
        .write("class/joins.py", RIGHT_PY);
    std::fs::remove_file(room.path("class/leaves.py")).unwrap();
    insta::assert_snapshot!(room.grade("").stdout);
    assert!(!room.path("out/snapshots/leaves").exists());
}

#[test]
fn a_students_bytes_and_name_stay_text() {
    let room = Room::doubling();
    let program = "import sys\nfor out in sys.stdout, sys.stderr: out.buffer.write(b'\\xff\\x00\\x1b[2J\\n::error::x\\n')";
    room.write("class/=1+1.py", program)
        .write("class/\x1b[31mred.py", program)
        .write("class/::error::.py", program);
    room.write("class/roster.csv", "student,name\n../x,@SUM(A1)\n");
    let mut runs = vec![room.grade("")];
    assert_eq!(runs[0].verdicts("=1+1"), ["wrong-output"; 2]);
    runs.push(room.run("grade class/=1+1.py --course course"));
    assert!(runs[1].stdout.contains(r"\xff\x00\x1b[2J"));
    let grades = room.read("out/grades.csv");
    assert!(grades.contains("\n'=1+1,") && grades.contains(",'@SUM(A1),"), "{grades}");
    let snapshots = files_in(&room.path("out/snapshots"))
        .into_values()
        .map(|bytes| String::from_utf8(bytes).unwrap());
    for text in runs.into_iter().map(|run| run.stdout).chain([grades]).chain(snapshots) {
        assert!(!text.contains(['\x1b', '\0']), "{text}");
        assert!(
            text.starts_with("student,")
                || !text.lines().any(|line| line.trim_start().starts_with("::")),
            "{text}"
        );
    }
}

#[test]
fn files_that_are_not_ours_are_not_overwritten() {
    let room = Room::doubling();
    room.write("class/ana.py", RIGHT_PY).write("out/grades.csv", "the instructor's own");
    room.grade("").assert_refused("contains a grades.csv that gradekit did not write");
    assert_eq!(room.read("out/grades.csv"), "the instructor's own");
}
