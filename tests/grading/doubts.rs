//! Work whose score the tests alone cannot settle.

use serde_json::json;

use crate::support::archives::zip_of;
use crate::support::*;

/// A course of two exercises, so that names matter. Nobody hands in `double2`.
fn room() -> Room {
    let room = Room::doubling();
    let exercise = |weight| json!({"weight": weight, "tests": {"small": {"cases": "small"}}});
    room.tests(json!({"scale": 10, "exercises": {"double": exercise(1), "double2": exercise(0)}}));
    room
}

#[test]
fn a_later_version_beside_one_that_loses_points_is_not_passed_over() {
    let room = room();
    let later = ["double_final.py", "double (1).py", "final2/double.py", "double.py.txt"];
    for (place, name) in later.iter().enumerate() {
        room.write(&format!("class/s{place}/double.py"), WRONG_PY);
        room.write(&format!("class/s{place}/{name}"), RIGHT_PY)
            .write(&format!("class/s{place}/double2.py"), RIGHT_PY);
    }
    let run = room.grade("");
    for (place, name) in later.iter().enumerate() {
        run.assert_not_graded(&format!("s{place}"), &format!("{name} may be a later version"));
    }
    run.assert_says("let the score stand, put =5 under `adjust`");
    room.write("class/roster.csv", "student,adjust\ns0,=5\n")
        .grade("")
        .assert_scores(&[("s0", 5.0)]);
}

#[test]
fn other_files_stand_in_nobodys_way() {
    let room = room();
    let beside = [
        ("full-marks", RIGHT_PY, "double_final.py", WRONG_PY),
        ("older", WRONG_PY, "double_old.py", RIGHT_PY),
        ("first", WRONG_PY, "double_v1.py", RIGHT_PY),
        ("deeper", WRONG_PY, "lab/double.py", RIGHT_PY),
        ("same", WRONG_PY, "double (1).py", WRONG_PY),
        ("a-part", "import double_new", "double_new.py", WRONG_PY),
        ("a-test", WRONG_PY, "double_test.py", RIGHT_PY),
    ];
    for (student, program, name, other) in beside {
        room.write(&format!("class/{student}/double.py"), program);
        room.write(&format!("class/{student}/{name}"), other)
            .write(&format!("class/{student}/double2.py"), "pass");
    }
    let run = room.grade("");
    for (student, program, ..) in beside {
        run.assert_scores(&[(student, if program == RIGHT_PY { 10.0 } else { 5.0 })]);
    }
    run.assert_says("older: double.py was graded, and not double_old.py");
    assert!(room.read("out/feedback/deeper.html").contains("and not lab/double.py."));
    assert!(["same", "a-part", "a-test"].iter().all(|it| run.student(it)["warnings"].is_null()));
}

#[test]
fn a_module_that_this_machine_lacks_is_no_zero() {
    let room = Room::doubling();
    room.write("class/ana.py", format!("import not_installed_here\n{RIGHT_PY}"));
    room.grade("").assert_not_graded("ana", "it imports 'not_installed_here'");
}

#[test]
fn a_module_that_the_student_did_not_write_costs_its_test() {
    let test = |module: &str| json!({"run": ["python3", "-c", format!("import {module}")]});
    let room =
        Room::doubling_with(json!({"tests": {"circle": test("circle"), "square": test("square")}}));
    room.write("class/ana/circle.py", "pass").grade("").assert_scores(&[("ana", 5.0)]);
}

#[test]
fn documents_and_empty_archives_are_named_for_what_they_are() {
    let room = room();
    room.write("class/ana/double2.py", RIGHT_PY).write("class/ana/Double.docx", RIGHT_PY);
    room.write("class/bob/double.txt", "21");
    room.write("class/bob/report.pdf", "%PDF").write("class/eva/work.zip", zip_of(&[("", ""); 0]));
    room.write("class/ian/double_a.py", RIGHT_PY).write("class/ian/double_b.py", RIGHT_PY);
    let run = room.grade("");
    run.assert_not_graded("ana", "Double.docx is a document, and may hold the program");
    run.assert_not_graded("ian", "double_a.py and double_b.py could each be `double`");
    run.assert_says("bob: has report.pdf, and no program").assert_scores(&[("bob", 0.0)]);
    assert_eq!(run.student("eva")["status"], "missing");
}
