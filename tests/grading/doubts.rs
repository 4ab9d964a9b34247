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
fn a_doubt_ends_when_the_instructor_sets_the_score() {
    let room = room();
    room.write("class/ana/double.py", WRONG_PY).write("class/ana/double.ipynb", "{}");
    let run = room.grade("");
    run.assert_not_graded("ana", "double.ipynb is a notebook");
    run.assert_says("To give 5.00 anyway: gradekit decide out --student ana --accept");
    room.write("class/roster.csv", "student,adjust\nana,set to 5\n");
    room.grade("").assert_scores(&[("ana", 5.0)]);
}

#[test]
fn a_module_that_this_machine_lacks_is_no_zero() {
    let room = Room::doubling();
    room.write("class/ana.py", format!("import not_installed_here\n{RIGHT_PY}"));
    room.grade("").assert_not_graded("ana", "the program imports 'not_installed_here'");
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
    let run = room.grade("");
    run.assert_not_graded("ana", "Double.docx is a document, and may contain the program");
    run.assert_says("bob: has report.pdf, and no program").assert_scores(&[("bob", 0.0)]);
    assert_eq!(run.student("eva")["status"], "missing");
}
