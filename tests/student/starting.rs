//! `list` and `start`.

use serde_json::json;

use crate::at_work;
use crate::support::*;

#[test]
fn the_list_shows_progress_and_the_deadlines_to_come() {
    let room = Room::doubling();
    let tests = json!({"tests": {"small": {"cases": "small"}}});
    room.tests(json!({"title": "Numbers", "exercises": {"double": tests, "twice": tests}}));
    let dates = json!({
        "timezone": "Europe/Madrid",
        "due": {"A": "2999-03-11T09:00", "B": "2999-03-09", "C": "2001-01-01"},
        "exercises": {"twice": {"due": "2001-02-01"}},
    });
    room.write("course/DATES.json", dates.to_string()).write("work/double.py", WRONG_PY);
    at_work(&room, "list").assert_says("double 50.00 started, not checked yet");
    at_work(&room, "check");
    insta::assert_snapshot!(at_work(&room, "list").stdout);
}

#[test]
fn start_never_writes_over_work() {
    let room = Room::empty();
    room.run_in("work", "start life").assert_says("Wrote life/README.md Wrote life/life.py");
    room.write("work/life/life.py", "# mine\n");
    std::fs::remove_file(room.path("work/life/README.md")).unwrap();
    room.run_in("work", "start LIFE").assert_says("Wrote life/README.md Kept your life/life.py");
    room.run_in("work", "start life --lang c").assert_refused("already started, in life/life.py");
    assert_eq!(room.read("work/life/life.py"), "# mine\n");
    assert_eq!(files_in(&room.path("work")).len(), 2);
}

#[test]
fn start_in_the_exercises_own_folder_makes_no_second_one() {
    let room = Room::empty();
    room.run_in("trie", "start trie --lang c").assert_says("Wrote trie.c");
    room.run_in("trie", "check").assert_says("trie 0.00 of 20.00 C");
}

#[test]
fn a_slip_gets_the_next_step() {
    let room = Room::empty();
    room.run_in("work", "start lief").assert_refused("did you mean `life`?");
    room.run_in("work", "start life --lang pyton").assert_refused("did you mean `python`?");
    room.run_in("work", "check").assert_refused("gradekit start trie");
    room.run_in("work", "pack").assert_refused("there is no work in this folder");
    room.run_in("work", "start life");
    room.run_in("work", "check soup").assert_refused("gradekit start soup");
    room.run_in("work", "check life/border").assert_refused("did you mean `borders`?");
    room.run_in("work", "check life/borders/lastrow").assert_refused("did you mean `last-row`?");
}
