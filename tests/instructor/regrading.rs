//! Grading again: what runs, what is printed, and `--student`.

use serde_json::json;

use crate::support::*;

fn weighted(room: &Room, small: u32) -> &Room {
    let tests = json!({"small": {"cases": "small", "weight": small}, "large": {"cases": "large"}});
    room.tests(json!({"scale": 10, "exercises": {"double": {"tests": tests}}}))
}

fn graded_room() -> Room {
    let room = Room::doubling();
    weighted(&room, 1).case("large/1", "50\n", "100\n");
    room.write("class/ana.py", RIGHT_PY).write("class/bob.py", WRONG_PY).grade("");
    room
}

#[test]
fn only_a_changed_test_runs_again_and_each_changed_grade_is_printed() {
    let room = graded_room();
    let all = "Reused the stored results of 6 cases";
    weighted(&room, 4).grade("").assert_says(all).assert_says("last run bob 2.50 -> 4.00 Reused");
    room.write("course/DATES.json", r#"{"due": "2027-03-09", "late": {"percent_per_day": 10}}"#);
    room.write("class/roster.csv", "student,submitted,adjust\nana,2027-03-10,\nbob,2027-03-09,1\n");
    room.grade("").assert_says(all).assert_says("ana 10.00 -> 9.00 bob 4.00 -> 5.00");
    let run = room.case("large/1", "50\n", "52\n").grade("");
    run.assert_says("Reused the stored results of 4 cases").assert_says("ana 9.00 -> 7.20");
}

#[test]
fn one_student_is_regraded_and_shown_and_the_others_stay() {
    let room = graded_room();
    let of_ana = || {
        ["feedback/ana.html", "snapshots/ana/double.txt"].map(|it| room.read(&format!("out/{it}")))
    };
    let before = of_ana();
    room.write("class/ana.py", WRONG_PY).write("class/bob.py", RIGHT_PY);
    room.write(
        "class/roster.csv",
        "student,name,adjust,note\nana,,,\nbob,Bob Ross,-1,Sent by email\n",
    );
    let run = room.grade("--student BOB");
    insta::assert_snapshot!(run.stdout);
    run.assert_scores(&[("ana", 10.0), ("bob", 9.0)]);
    assert_eq!(of_ana(), before);
    let feedback = room.read("out/feedback/bob.html");
    assert!(feedback.contains("adjusted the score by -1") && feedback.contains("Sent by email"));
    assert_eq!(room.run("export sources out --output sources").status, 0);
    assert_eq!(room.read("sources/double/ana/ana.py"), RIGHT_PY);

    room.grade("--student bobb").assert_refused("did you mean `bob`?");
    room.grade("--late zero");
    room.grade("--student bob").assert_refused("was graded with --late 100");
    weighted(&room, 4).grade("--student bob --late zero").assert_refused("other tests or weights");
}

#[test]
fn nothing_is_left_of_a_student_who_has_gone() {
    let room = graded_room();
    std::fs::remove_file(room.path("class/bob.py")).unwrap();
    room.grade("").assert_says("bob gone, was 2.50");
    let kept = files_in(&room.path("out"));
    assert!(
        kept.iter()
            .all(|(path, text)| !path.to_string_lossy().contains("bob")
                && text != WRONG_PY.as_bytes())
    );
}

#[test]
fn grading_one_student_names_the_others_whose_rows_changed() {
    let room = Room::doubling();
    room.write("course/DATES.json", r#"{"due": "2027-03-09", "late": {"percent_per_day": 10}}"#);
    let roster = |due: &str| {
        format!(
            "student,submitted,due\nana,2027-03-10,{due}\nbob,2027-03-10,{due}\neva,2027-03-10,\n"
        )
    };
    for student in ["ana", "bob", "eva"] {
        room.write(&format!("class/{student}.py"), RIGHT_PY);
    }
    room.write("first.csv", roster("")).grade("--roster first.csv");
    let run =
        room.write("again.csv", roster("2027-03-12")).grade("--roster again.csv --student ana");
    run.assert_scores(&[("ana", 10.0), ("bob", 9.0)]);
    run.assert_says("The roster or deadlines have changed for bob too: grade everyone.");
}
