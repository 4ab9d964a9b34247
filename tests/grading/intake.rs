//! Whose work is what, and which course it is graded with.

use serde_json::json;

use crate::support::*;

fn two_exercises() -> Room {
    let room = Room::doubling();
    let exercise = json!({"tests": {"small": {"cases": "small"}}});
    room.tests(json!({"exercises": {"one": exercise, "two": exercise}}));
    room
}

#[test]
fn work_is_found_by_name_under_wrappers_and_never_changed() {
    let room = two_exercises();
    room.write("class/ana/lab 1/final/ONE.py", RIGHT_PY)
        .write("class/ana/lab 1/Two/main.c", RIGHT_C);
    room.write("class/ana/lab 1/final/old/one.py", WRONG_PY)
        .write("class/ana/__MACOSX/one.py", "junk");
    room.write("class/bob/src/one.py", RIGHT_PY)
        .compile("int main() {}", "class/bob/one")
        .write("class/bob/two.c", RIGHT_C);
    let before = files_in(&room.path("class"));
    room.grade("").assert_all_full_marks(2);
    assert_eq!(files_in(&room.path("class")), before);
}

#[test]
fn both_of_two_equal_programs_are_named() {
    let room = two_exercises();
    room.write("class/ana/one.py", RIGHT_PY).write("class/ana/one.c", RIGHT_C);
    room.write("class/bob.py", RIGHT_PY)
        .write("class/bob/one.py", RIGHT_PY)
        .write("class/eva/one.py", RIGHT_PY);
    let run = room.grade("");
    run.assert_says("ana: one.c was graded, and not one.py");
    run.assert_not_graded("bob", "bob and bob.py belong to the same student");
    run.assert_scores(&[("eva", 50.0)]);
    assert_eq!(run.verdicts("eva"), ["pass", "pass", "missing", "missing"]);
}

#[test]
fn a_program_under_another_name_is_not_a_silent_zero() {
    let room = two_exercises();
    room.write("class/ana/solution.py", RIGHT_PY)
        .write("class/bob/notes.txt", "sorry")
        .write("class/eva/two.py", RIGHT_PY);
    let run = room.grade("");
    run.assert_scores(&[("ana", 100.0), ("bob", 0.0)]);
    let run = room.grade("--exercise one");
    run.assert_scores(&[("ana", 100.0), ("eva", 0.0)]);
    room.grade("--exercise onee").assert_refused("did you mean `one`?");
}

#[test]
fn a_single_submission_is_told_from_a_class() {
    let room = Room::doubling();
    room.write("ana/main.py", RIGHT_PY).write("ana/helper.py", "");
    assert!(
        room.run("grade ana --course course --out out")
            .stdout
            .starts_with("Grading ana as one submission")
    );
    room.write("ana/roster.csv", "student\nmain\nhelper\n");
    assert!(
        room.run("grade ana --course course --out out")
            .stdout
            .starts_with("Grading ana as a class of 2")
    );
}

#[test]
fn the_instructors_tests_are_used_whatever_the_submission_carries() {
    let room = Room::doubling();
    room.write("course/class/ana.py", RIGHT_PY)
        .write("course/class/eva.py", RIGHT_PY)
        .write("course/class/bob/main.py", "print(1)");
    room.write(
        "course/class/bob/TESTS.json",
        r#"{"exercises": {"double": {"tests": {"t": {"cases": "small"}}}}}"#,
    );
    room.write("course/class/bob/small/1.in", "").write("course/class/bob/small/1.out", "1");
    let run_in = |folder: &str, args: &str| {
        room.finish(
            room.command(args).arg("--out").arg(room.path("out")).current_dir(room.path(folder)),
        )
    };
    run_in("course", "grade class").assert_scores(&[("ana", 10.0), ("bob", 0.0)]);
    run_in("course/class/bob", "grade .").assert_refused("may be a student's copy");
    run_in("course", "grade class/bob").assert_refused("has a TESTS.json that differs");
    run_in("course/class/bob", "grade . --course ../..").assert_scores(&[("bob", 0.0)]);
}

#[test]
fn work_for_another_course_is_not_graded_with_the_built_in_one() {
    let room = Room::empty();
    room.write("class/ana/sort.py", "")
        .write("class/bob/sort.py", "")
        .run("grade class")
        .assert_refused("--course DIR");
}

#[test]
fn the_course_and_the_results_are_never_a_students_work() {
    let room = Room::doubling_with(json!({"reference": "solution/right.py"}));
    room.write("course/solution/right.py", RIGHT_PY)
        .write("course/ana.py", RIGHT_PY)
        .write("course/README.md", "");
    for _ in 0..2 {
        let run = room.run("grade course --course course --out course/results");
        assert!(run.stdout.starts_with("Grading course as a class of 1 student"), "{}", run.stdout);
    }
}

#[test]
fn a_link_cannot_hand_in_someone_elses_work() {
    let room = Room::doubling();
    room.write("class/ana/main.py", RIGHT_PY).write("class/bob/notes.txt", "");
    std::os::unix::fs::symlink("../ana/main.py", room.path("class/bob/main.py")).unwrap();
    assert_eq!(room.grade("").verdicts("bob"), ["missing"; 2]);
}

#[test]
fn a_submission_past_the_limits_is_refused_alone() {
    let room = Room::doubling();
    room.write(&format!("class/ana/{}main.py", "x/".repeat(40)), RIGHT_PY)
        .write("class/bob.py", RIGHT_PY);
    let run = room.grade("");
    run.assert_not_graded("ana", "past the limit");
    run.assert_scores(&[("bob", 10.0)]);
}

#[test]
fn a_path_with_no_work_says_so() {
    let room = Room::doubling();
    room.grade("").assert_refused("class: cannot be read");
    room.write("class/notes.txt", "").grade("").assert_refused("contains no submission");
}

#[test]
fn work_that_may_be_there_is_not_called_missing() {
    let room = two_exercises();
    room.write("class/ana/one.py", RIGHT_PY).write("class/ana/two (1).py", RIGHT_PY);
    room.write("class/bob/notes.txt", "").write("class/bob.zip", "PK");
    let run = room.grade("");
    run.assert_scores(&[("ana", 100.0)]);
    run.assert_not_graded("bob", "bob.zip is damaged");
}

#[test]
fn exercises_in_their_own_folders_can_share_sources() {
    let room = two_exercises();
    room.write("class/ana/common.h", "#define TWO 2").write("class/ana/two/main.c", RIGHT_C);
    room.write(
        "class/ana/one/main.c",
        format!("#include \"../common.h\"\n{}", RIGHT_C.replace("2 *", "TWO *")),
    );
    room.grade("").assert_all_full_marks(1);
}
