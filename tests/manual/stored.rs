//! Files that earlier releases wrote. Never edit `stored-v1/` or `stored-v2/`: users have files like them.

use serde_json::Value;

use crate::support::*;

/// A copy of the stored files, with the results in `out/`.
fn room() -> Room {
    let room = Room::empty();
    for (path, bytes) in files_in(&repository("tests/manual/stored-v1")) {
        room.write(&path.display().to_string().replacen("results/", "out/", 1), bytes);
    }
    // Eva was not graded, as that release could not build Go. No release builds this language.
    std::fs::rename(room.path("class/eva/double.go"), room.path("class/eva/double.cob")).unwrap();
    room
}

/// Whether `now` has all that `then` had. A later release may add keys.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (_, Value::Object(keys)) => keys.iter().all(|(key, then)| keeps(&now[key], then)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        _ => now == then,
    }
}

#[test]
fn the_course_gives_the_same_grades_and_snapshots() {
    let room = room();
    let snapshots = files_in(&room.path("out/snapshots"));
    let run = room.grade("");
    run.assert_scores(&[("ana", 20.0), ("bob", 1.12)]);
    run.assert_says("No score or output changed since the last run.");
    assert_eq!((snapshots.len(), files_in(&room.path("out/snapshots"))), (12, snapshots));
    assert_eq!(run.student("bob")["exercises"][0]["mistakes"][0], "You add 2.");
}

#[test]
fn the_results_open_whole() {
    let room = room();
    let then: Value = serde_json::from_str(&room.read("out/results.json")).unwrap();
    room.run("export markdown out --student bob")
        .assert_says("1.12 of 20.00")
        .assert_says("Talked it over");
    room.run("export sources out --output sources");
    assert_eq!(room.read("sources/double/bob/double.py"), room.read("class/bob/double.py"));
    // Everyone else's results are read, and written again.
    let now = room.grade("--student ian").results;
    assert!(keeps(&now["submissions"], &then["submissions"]), "{now:#}");
}

#[test]
fn the_results_are_migrated_without_the_course_or_the_class() {
    let room = room();
    let then: Value = serde_json::from_str(&room.read("out/results.json")).unwrap();
    let feedback = room.read("out/feedback/bob.html");
    for folder in ["class", "course"] {
        std::fs::remove_dir_all(room.path(folder)).unwrap();
    }
    let now = room.run("decide out").results;
    assert!(now["version"] == 2 && keeps(&now["submissions"], &then["submissions"]), "{now:#}");
    let body = |page: &str| page.split("<body>").nth(1).unwrap().to_owned();
    assert_eq!(body(&room.read("out/feedback/bob.html")), body(&feedback));

    room.run("decide out --student eva --accept").assert_scores(&[("eva", 0.0)]);
    room.run("decide out --student ian --score 3");
    room.run("decide out --student bob --adjust 2").assert_scores(&[("bob", 3.12), ("ian", 3.0)]);
}

#[test]
fn a_decision_about_migrated_results_outlasts_a_new_grading() {
    let room = room();
    room.run("decide out --student bob --score 15");
    room.grade("").assert_scores(&[("bob", 15.0)]);
}

#[test]
fn results_and_decisions_of_format_2_open_whole() {
    let room = room();
    for (path, bytes) in files_in(&repository("tests/manual/stored-v2/results")) {
        room.write(&format!("out/{}", path.display()), bytes);
    }
    let then: Value = serde_json::from_str(&room.read("out/results.json")).unwrap();
    let run = room.run("decide out");
    assert!(keeps(&run.results["submissions"], &then["submissions"]), "{run:#?}");

    // The ids of the work's version and of the accepted hold have to stay the same too.
    room.grade("").assert_scores(&[("ana", 18.0), ("bob", 2.12), ("eva", 0.0)]);
}

#[test]
fn the_handout_still_checks_and_hints() {
    let room = room();
    room.run_in("handout", "start double").assert_says("Wrote double/double.py");
    let run = room.write("handout/double/double.py", WRONG_PY).run_in("handout", "check double");
    run.assert_says("You add 2.").assert_says("2.00 points are in hidden tests");
}

#[test]
fn what_a_later_release_wrote_is_refused_and_left_alone() {
    let room = room();
    let later = room.read("out/results.json").replacen("\"version\": 1", "\"version\": 3", 1);
    room.write("out/results.json", &later).grade("").assert_refused("upgrade gradekit");
    assert_eq!(room.read("out/results.json"), later);
}
