//! `gradekit decide`, and the files that it keeps in the results folder.

use std::fs;

use serde_json::json;

use crate::support::*;

/// Ana is held with half the points, Bob has half and Cy has all.
fn graded_room() -> Room {
    let room = Room::doubling();
    room.write("class/ana/double.py", WRONG_PY).write("class/ana/double.ipynb", "{}");
    room.write("class/bob.py", WRONG_PY).write("class/cy.py", RIGHT_PY);
    assert_eq!(room.grade("").status, 3);
    room
}

fn decide(room: &Room, options: &str) -> Run {
    let run = room.run(&format!("decide out --marker eva {options}"));
    assert_eq!(run.status, 0, "{run:#?}");
    run
}

#[test]
fn the_command_in_a_holds_message_lifts_it() {
    let room = Room::doubling();
    room.write("class/-Ana O'Neil; $x/double.rar", "Rar!").write("class/cy.py", RIGHT_PY);
    let run = room.grade("");
    let command = run.stdout.lines().find_map(|line| line.split_once("To give 0.00 anyway: "));
    for report in ["grades.csv", "report.html"] {
        assert!(room.read(&format!("out/{report}")).contains("gradekit decide --student"));
    }
    assert!(
        files_in(&room.path("out/feedback"))
            .values()
            .all(|page| { !String::from_utf8_lossy(page).contains("gradekit decide") })
    );
    let mut script = room.write("run.sh", command.unwrap().1).script(room.path("run.sh"));
    room.finish(&mut script).assert_scores(&[("-Ana O'Neil; $x", 0.0)]);
    assert_eq!(room.grade("").status, 0);
}

#[test]
fn accepting_does_not_fix_the_number() {
    let room = graded_room();
    decide(&room, "--student ana --accept").assert_scores(&[("ana", 5.0)]);
    assert!(room.read("out/grades.csv").contains("ana,,,,graded,5.00"));
    assert!(room.read("out/feedback/ana.html").contains("accepted the score"));
    room.case("small/3", "3\n", "6\n").write("class/ana/README.md", "Thanks!");
    room.grade("--fresh").assert_scores(&[("ana", 3.33)]);
}

#[test]
fn a_new_hold_is_not_lifted_by_an_old_decision() {
    let room = graded_room();
    decide(&room, "--student ana --accept");
    let exercise = json!({"run": ["not-installed-here"], "tests": {"small": {"cases": "small"}}});
    room.tests(json!({"scale": 10, "exercises": {"double": exercise}}));
    let run = room.grade("");
    run.assert_says("was accepted earlier").assert_not_graded("ana", "not installed");
}

#[test]
fn scores_adjustments_and_notes_need_only_the_results_folder() {
    let room = graded_room();
    for folder in ["class", "course"] {
        fs::remove_dir_all(room.path(folder)).unwrap();
    }
    decide(&room, "--student ana --score 7,5").assert_says("ana: 7.50 of 10.00");
    decide(&room, "--student bob --adjust 2");
    let run = decide(&room, "--student BOB --adjust -1 --note <b>Late</b>");
    run.assert_scores(&[("ana", 7.5), ("bob", 4.0), ("cy", 10.0)]);
    assert!(room.read("out/feedback/bob.html").contains("Note: &lt;b&gt;Late"));
    room.run("export markdown out --student bob").assert_says("adjusted the score by -1");
    let run = decide(&room, "--student ana --undo");
    assert_eq!(run.student("ana")["status"], "not-graded");
}

#[test]
fn grading_again_keeps_every_decision() {
    let room = graded_room();
    decide(&room, "--student bob --score 8");
    let stored = files_in(&room.path("out/decisions"));
    for options in ["", "--fresh", "--student cy"] {
        room.grade(options).assert_scores(&[("bob", 8.0)]);
    }
    room.grade("--scale 100").assert_scores(&[("bob", 80.0)]);
    assert_eq!(files_in(&room.path("out/decisions")), stored);

    // A repository may keep only the decisions, and leave the rest to CI.
    fs::remove_dir_all(room.path("out")).unwrap();
    room.write("out/decisions/eva.jsonl", stored.values().next().unwrap());
    room.grade("").assert_scores(&[("bob", 8.0)]);
    room.run("export junit out -o out/decisions/eva.jsonl").assert_refused("part of the results");
}

#[test]
fn after_a_resubmission_a_decision_is_out_of_date() {
    let room = graded_room();
    room.write("class/di.hs", "main = 1").grade("");
    decide(&room, "--student bob --score 8 --note Good");
    decide(&room, "--student di --score 9");
    room.write("class/bob.py", WRONG_PY.replace('\n', "\r\n"))
        .grade("")
        .assert_scores(&[("bob", 8.0)]);

    let run = room.write("class/bob.py", "print(0)").write("class/di.hs", "main = 2").grade("");
    run.assert_scores(&[("bob", 0.0)]);
    run.assert_says("out of date and were not applied: --score 8 by eva and --note by eva");
    run.assert_not_graded("di", "cannot build di.hs");
    assert!(!room.read("out/feedback/bob.html").contains("Good"));
    assert!(room.read("out/grades.csv").contains("out of date"));
    assert!(!decide(&room, "--student bob --score 1 --note New").stdout.contains("out of date"));
}

#[test]
fn copying_a_markers_file_joins_their_work() {
    let (mine, theirs) = (graded_room(), graded_room());
    decide(&mine, "--student bob --score 6");
    theirs.run("decide out --marker luis --student ana --accept");
    // As an editor on Windows saves it.
    let copied = theirs.read("out/decisions/luis.jsonl").replace('\n', "\r\n\r\n");
    mine.write("out/decisions/luis (1).jsonl", format!("\u{feff}{copied}"));
    mine.run("export markdown out --student ana").assert_says("5.00 of 10.00");
    mine.run("decide out").assert_scores(&[("ana", 5.0), ("bob", 6.0)]);

    let run = mine.run("decide out --marker luis --student bob --score 7");
    run.assert_says("the later decision of luis counts, and not --score 6 by eva");
    run.assert_scores(&[("bob", 7.0)]);
    decide(&mine, "--student bob --undo").assert_says("and not --score 7 by luis");
}

#[test]
fn a_team_shares_a_score_but_not_an_adjustment() {
    let room = graded_room();
    room.write("class/roster.csv", "student,team\nana,Red\ndi,Red\nbob,\ncy,\n").grade("");
    let run = decide(&room, "--student di --accept --adjust -1");
    run.assert_scores(&[("ana", 5.0), ("di", 4.0)]);
    decide(&room, "--student ana --score 9").assert_scores(&[("ana", 9.0), ("di", 9.0)]);
}

#[test]
fn merging_shards_brings_their_decisions() {
    let room = graded_room();
    fs::remove_dir_all(room.path("out")).unwrap();
    for shard in 1..=2 {
        room.run(&format!("grade class --course course --shard {shard}/2 --out s{shard}"));
    }
    room.run("decide s1 --student ana --accept");
    room.run("decide s2 --student bob --adjust 1");
    for _ in 0..2 {
        room.run("merge s1 s2 --out out").assert_scores(&[("ana", 5.0), ("bob", 6.0)]);
    }
    let lines: Vec<u8> = files_in(&room.path("out/decisions")).into_values().flatten().collect();
    assert_eq!(lines.iter().filter(|byte| **byte == b'\n').count(), 2);
}

#[test]
fn a_decision_about_a_student_who_is_gone_is_named() {
    let room = graded_room();
    decide(&room, "--student bob --score 8");
    fs::rename(room.path("class/bob.py"), room.path("class/robert.py")).unwrap();
    room.grade("").assert_says("The decisions about bob were not applied");
    assert!(!decide(&room, "--student bob --undo").stdout.contains("not applied"));
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let room = graded_room();
    let before = files_in(&room.path("out"));
    for (options, message) in [
        ("out --student anna --accept", "did you mean `ana`?"),
        ("out --student ana --score 75", "a number from 0 to 10"),
        ("out --student ana --adjust -50", "not a percentage"),
        ("out --student ana --score NaN", "such as 7.5"),
        ("out --student ana", "--accept"),
        ("out --accept", "--student"),
        ("out --student ana --accept --marker ../x", "a letter or a digit"),
        ("elsewhere --student ana --accept", "the results folder that `grade` wrote"),
    ] {
        room.run(&format!("decide {options}")).assert_refused(message);
    }
    assert!(files_in(&room.path("out")) == before && !room.path("elsewhere").exists());

    for (text, message) in
        [("\n{\"student\": \"ana\"", "eva.jsonl:2"), ("<<<<<<< HEAD", "merge conflict")]
    {
        room.write("out/decisions/eva.jsonl", text);
        room.grade("").assert_refused(message);
        room.run("export junit out").assert_refused(message);
        assert_eq!(room.read("out/decisions/eva.jsonl"), text);
    }
}
