//! What the summary tells the instructor, and the settings that keep a grade from going wrong.

use serde_json::json;

use crate::support::*;

#[test]
fn a_test_that_nobody_passes_is_said_first() {
    let tests = json!({
        "small": {"cases": "small"},
        "large": {"cases": "large"},
        "secret": {"cases": "secret", "hidden": true},
    });
    let room = Room::doubling_with(json!({"tests": tests}));
    room.case("large/fine", "50\n", "100\n").case("large/typo", "60\n", "121\n");
    room.case("secret/zero", "0\n", "1\n");
    room.write("class/ana.py", RIGHT_PY).write("class/roster.csv", "student\nana\nbob\nabsent\n");
    assert!(!room.grade("").stdout.contains("nobody"), "one attempt is too few");

    let graded = room.write("class/bob.py", WRONG_PY).grade("").stdout;
    room.run("grade class --course course --shard 1/1 --out shard");
    let merged = room.run("merge shard --out merged").stdout;
    let markdown = room.run("export markdown out").stdout.replace('\\', "");
    let page = room.read("out/report.html");
    for (report, table) in [
        (&graded, "student  of"),
        (&merged, "student  of"),
        (&markdown, "| Student"),
        (&page, "Scores"),
    ] {
        let (start, _) = report.split_once(table).unwrap();
        assert!(
            start.contains("double/large: 0 of 2 students. Nobody passes the case typo."),
            "{start}"
        );
        assert!(start.contains("double/secret") && !start.contains("double/small"), "{start}");
        assert!(start.contains("gradekit course verify"), "{start}");
        assert_eq!(start.contains("the case zero"), *report == page, "{start}");
    }
}

#[test]
fn the_file_that_was_graded_is_named_in_the_class_exports() {
    let room = Room::doubling();
    room.write("class/ana/double.py", RIGHT_PY).write("class/ana/double_old.py", WRONG_PY);
    room.write("class/bob.py", RIGHT_PY).grade("");
    room.run("export markdown out").assert_says("was graded, and not");
    room.run("export junit out").assert_says("<system-out>").assert_says("was graded, and not");
}

#[test]
fn an_adjust_that_a_later_roster_replaces_is_named() {
    let room = Room::doubling();
    room.write("class/ana.py", RIGHT_PY).write("class/bob.py", RIGHT_PY);
    room.write("first.csv", "student,adjust\nana,-10\nbob,=5\n");
    room.write("second.csv", "student,adjust\nana,-2\nbob,set to 5\n");
    let run = room.grade("--roster first.csv --roster second.csv");
    run.assert_scores(&[("ana", 8.0), ("bob", 5.0)]);
    run.assert_says("ana: the adjust `-2` in second.csv was applied, and not `-10` in first.csv");
    assert!(run.student("bob")["warnings"].is_null());
}

#[test]
fn a_score_is_set_with_words_that_a_spreadsheet_keeps() {
    let room = Room::doubling();
    let roster = "student;adjust\nana;set to 7.5\nbob;Set 7,5\neva;=7.5\n";
    let run = room.write("class/ana.py", RIGHT_PY).write("class/roster.csv", roster).grade("");
    run.assert_scores(&[("ana", 7.5), ("bob", 7.5), ("eva", 7.5)]);
    assert!(run.stdout.contains("set to 7.5") && !run.stdout.contains("=7.5"), "{}", run.stdout);
    let run = room.write("class/roster.csv", "student,adjust\nana,seven\n").grade("");
    run.assert_refused("`set to 7.5`");
}

#[test]
fn an_absolute_tolerance_does_not_grow_with_the_number() {
    let room = Room::empty();
    room.case("price/1", "", "250.50\n");
    room.write("class/near.py", "print(250.51)").write("class/far.py", "print(250)");
    let grade = |compare| {
        let dialogue = json!([{"dialogue": [{"expect": "250.50"}]}]);
        let tests = json!({"file": {"cases": "price"}, "dialogue": {"cases": dialogue}});
        room.tests(json!({"exercises": {"pay": {"compare": compare, "tests": tests}}})).grade("")
    };
    grade(json!({"absolute_tolerance": 0.01})).assert_scores(&[("near", 100.0), ("far", 0.0)]);
    grade(json!({"tolerance": 0.01})).assert_all_full_marks(2);
    grade(json!({"absolute_tolerance": -1})).assert_refused("the tolerance is below 0");
}
