//! What beginners do that the docs do not say: the wrong folder, the wrong name, a loop without end.

use serde_json::json;

use crate::at_work;
use crate::support::*;

fn room_of_two() -> Room {
    let room = Room::doubling();
    let exercise = json!({"tests": {"small": {"cases": "small", "hint": "Twice is times two."}}});
    room.tests(json!({"scale": 10, "exercises": {"double": exercise, "twice": exercise}}));
    room
}

#[test]
fn commands_find_the_work_from_a_folder_inside_it() {
    let room = room_of_two();
    let inside = |folder, args| {
        room.run_in(folder, &format!("{args} --course {}", room.path("course").display()))
    };
    room.write("work/double/double.py", RIGHT_PY);
    inside("work/double/notes", "check").assert_says("double 5.00 of 5.00");
    inside("work/double", "start twice");
    assert!(room.path("work/twice").exists());
    room.write("work/twice/twice.py", RIGHT_PY);
    inside("work/double", "pack").assert_says("This archive scores 10.00 of 10.00");
    assert!(room.path("work/submission.zip").exists());
    at_work(&room, "check double/double.py").assert_says("double 5.00 of 5.00");
}

#[test]
fn a_handout_one_folder_down_is_pointed_at() {
    let room = room_of_two();
    room.run("course publish downloads/lab1 --course course");
    assert!(room.run_in("downloads", "list").stderr.contains("one folder down: cd lab1"));
}

#[test]
fn a_misnamed_file_is_checked_or_told_its_name() {
    let room = room_of_two();
    at_work(room.write("work/main.py", "print('Hello')"), "check main.py")
        .assert_refused("rename it, as in double.py");
    at_work(room.write("work/main.py", RIGHT_PY), "check main.py")
        .assert_says("main.py was graded as double.");
    at_work(room.write("work/double/double.py.txt", RIGHT_PY), "check")
        .assert_says("Every test passes");
    let run = at_work(room.write("work/double/double.py", WRONG_PY), "check");
    run.assert_says("double/double.py.txt was graded, and not double/double.py.");
    assert_eq!(run.status, 0);
}

#[test]
fn scripts_in_other_folders_are_tried_only_when_asked_for() {
    let room = room_of_two();
    room.write("work/double/double.py", RIGHT_PY).write("work/maths/sheet3.py", RIGHT_PY);
    assert!(!at_work(&room, "check").stdout.contains("sheet3"));
    at_work(&room, "check twice").assert_says("maths/sheet3.py was graded as twice");
}

#[test]
fn a_program_that_never_ends_is_not_waited_for_on_every_case() {
    let room = Room::doubling_with(json!({"limits": {"cpu_seconds": 0.1}}));
    for case in 3..200 {
        room.case(&format!("small/{case}"), "1", "2");
    }
    let run = at_work(room.write("work/double.c", "int main(void) { for (;;); }"), "check");
    run.assert_says("The program does not seem to end, so").assert_says("time-limit");
    at_work(room.write("work/double.c", RIGHT_C), "check").assert_says("199/199 passed");
}

#[test]
fn a_tests_hint_gives_way_to_a_known_cause() {
    let room = room_of_two();
    let check = |program: &str| at_work(room.write("work/double.py", program), "check");
    check(WRONG_PY).assert_says("Hint: Twice");
    for (start, cause) in [
        ("print('DEBUG', 1)", "If the extra lines are for debugging"),
        ("import numpyy", "cannot find 'numpyy'"),
    ] {
        assert!(!check(&format!("{start}\n{RIGHT_PY}")).assert_says(cause).stdout.contains("Hint"));
    }
}

#[test]
fn the_compilers_warnings_come_with_a_failure() {
    let room = Room::doubling();
    let run = at_work(room.write("work/double.c", RIGHT_C.replace("&n", "n")), "check");
    run.assert_says("compiler's warnings │ double.c:2:").assert_says("%d");
}
