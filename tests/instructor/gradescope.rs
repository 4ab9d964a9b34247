//! Gradescope: its export of an assignment, and gradekit as its autograder.

use serde_json::{Value, json};

use crate::support::archives::zip_of;
use crate::support::*;

const DATES: &str = r#"{"timezone": "UTC", "due": "2027-03-09", "late": {"percent_per_day": 10}}"#;
const METADATA: &str = "---
submission_11:
  :submitters:
  - :name: Ana Doe
    :sid: '001'
    :email: ana@x.edu
  - :name: Bob Roe
    :sid: 
    :email: bob@x.edu
  :created_at: &1 2027-03-09 17:00:01.365935000 -07:00
  :results:
    output: |
      :submitters:
      - :email: forged@x.edu
    tests:
    - :created_at: 2020-01-01 00:00:00 Z
  :history:
  - :submitters: []
    :created_at: 2027-03-01 10:00:00.000000000 Z
submission_12:
  :submitters:
  - :name: Cy Poe
    :email: cy@x.edu
  :created_at: 2027-03-09 10:00:00.000000000 Z
submission_13:
  :submitters:
  - :email: di@x.edu
  :created_at: *1
";

#[test]
fn an_export_gives_students_teams_and_times() {
    let room = Room::doubling();
    let files = [
        ("assignment_7_export/submission_metadata.yml", METADATA),
        ("assignment_7_export/submission_11/double.py", RIGHT_PY),
        ("assignment_7_export/submission_12/double.py", WRONG_PY),
    ];
    room.write("export.zip", zip_of(&files)).write("course/DATES.json", DATES);
    let run = room.run("grade export.zip --course course --out out");
    run.assert_scores(&[("ana@x.edu", 9.0), ("bob@x.edu", 9.0), ("cy@x.edu", 5.0)]);
    run.assert_not_graded("di@x.edu", "Gradescope says that the work was submitted");
    assert_eq!(run.ids().len(), 4);

    room.write("own.csv", "student,email,adjust\n001,,1\nbob,BOB@x.edu,\neva,eva@x.edu,\n");
    let run = room.run("grade export.zip --course course --out out --roster own.csv");
    run.assert_scores(&[("001", 10.0), ("bob", 9.0)]);
    run.assert_not_graded("eva", "matches nobody on the roster");
}

#[test]
fn damaged_metadata_is_refused_by_its_name() {
    let room = Room::doubling();
    room.write("class/submission_11/double.py", RIGHT_PY);
    for (text, cause) in
        [("a: [", "is not YAML"), ("", "lists no"), ("s:\n  :created_at: x", "the time `x`")]
    {
        let run = room.write("class/submission_metadata.yml", text).grade("");
        run.assert_refused(cause);
        run.assert_refused("submission_metadata.yml");
    }
}

/// The exit status and `results.json`, for work that is a day late and earns 5.
fn autograde(users: Value, roster: &str, file: &str) -> (i32, Value) {
    let room = Room::doubling();
    room.write("course/DATES.json", DATES).write("source/roster.csv", roster);
    std::fs::rename(room.path("course"), room.path("source/course")).unwrap();
    let metadata = json!({
        "created_at": "2027-03-09T17:00:01.365935-07:00",
        "assignment": {"due_date": "2027-03-12T00:00:00.000000-07:00"},
        "users": users,
    });
    room.write("submission_metadata.json", metadata.to_string());
    room.write(&format!("submission/{file}"), WRONG_PY);
    let mut script = room.script(repository("ci/gradescope/run_autograder"));
    let run = room.finish(script.env("AUTOGRADER", room.path("")));
    assert_ne!(run.status, 2, "{}", run.stderr);
    (run.status, serde_json::from_str(&room.read("results/results.json")).unwrap())
}

#[test]
fn the_autograder_applies_the_roster_and_gradescopes_extensions() {
    let roster = "student,email,adjust\nana,A@x.edu,1\nbob,b@x.edu,\n";
    let due = |day| json!({"due_date": format!("2027-03-{day}T00:00:00.000000-07:00")});
    for (users, score) in [
        (json!([{"email": "a@x.edu", "name": "A, B"}]), 5.5),
        (json!([{"email": "b@x.edu", "assignment": due(12)}]), 4.5),
        (json!([{"email": "b@x.edu", "assignment": due(15)}]), 5.0),
        (json!([]), 4.5),
    ] {
        let (status, results) = autograde(users, roster, "double.py");
        assert_eq!((status, &results["score"]), (0, &json!(score)), "{results:#}");
    }
}

#[test]
fn a_groups_result_does_not_depend_on_the_order_of_its_members() {
    let roster = "student,email,due,note\nana,a@x.edu,,\nbob,b@x.edu,2027-03-15,Was ill\n";
    let (a, b) = (json!({"email": "a@x.edu"}), json!({"email": "b@x.edu"}));
    let (_, results) = autograde(json!([a, b]), roster, "double.py");
    assert!(results["score"] == 5.0 && !results.to_string().contains("Was ill"), "{results:#}");
    assert_eq!(autograde(json!([b, a]), roster, "double.py").1, results);

    let (status, results) = autograde(json!([a, b]), "email,adjust\na@x.edu,1\n", "double.py");
    assert!(status == 3 && results["output"].to_string().contains("different scores"));
}

#[test]
fn held_work_has_a_test_that_says_why_and_no_score() {
    let (status, results) = autograde(json!([]), "student\n", "double.rar");
    assert_eq!((status, &results["tests"][0]["status"]), (3, &json!("failed")));
    assert!(!results.to_string().contains("score\":"), "{results:#}");
}
