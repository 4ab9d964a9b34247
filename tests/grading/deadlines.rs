use serde_json::{Value, json};

use crate::support::*;

/// Grades a right program for each row of `student,group,submitted,due,adjust`.
fn graded(dates: Value, rows: &[&str], flags: &str) -> Run {
    let room = Room::doubling();
    room.write("course/DATES.json", dates.to_string()).compile(RIGHT_C, "right");
    room.write(
        "class/roster.csv",
        format!("student,group,submitted,due,adjust\n{}\n", rows.join("\n")),
    );
    for row in rows {
        std::fs::copy(room.path("right"), room.path("class").join(row.split(',').next().unwrap()))
            .unwrap();
    }
    room.grade(flags)
}

fn policy() -> Value {
    json!({
        "timezone": "Europe/Madrid",
        "due": {"GM1": "2027-03-11T09:00", "GM2": "2027-03-09"},
        "late": {"grace": "15m", "percent_per_day": 10, "cutoff": "3d"},
    })
}

#[test]
fn grace_days_cutoff_extensions_and_adjustments() {
    let rows = [
        ("in-grace,GM1,2027-03-11T09:15:59,,", 10.0),
        ("past-grace,gm1,2027-03-11T09:16,,", 9.0),
        ("one-day,GM1,2027-03-12T09:00:59,,", 9.0),
        ("two-days,GM1,2027-03-12T09:01,,", 8.0),
        ("at-cutoff,GM1,2027-03-14T09:00,,", 7.0),
        ("past-cutoff,GM1,2027-03-14T09:01,,", 0.0),
        ("whole-day,GM2,2027-03-09T23:59:59,,", 10.0),
        ("next-day,GM2,2027-03-10,,-", f64::NAN),
        ("in-utc,GM1,2027-03-11T08:30Z,,", 9.0),
        ("extended,GM2,2027-03-20T12:00,2027-03-20,", 10.0),
        ("not-shortened,GM1,2027-03-11T08:00,2027-03-01,", 10.0),
        ("docked,GM1,2027-03-12T08:00,,-1.5", 7.5),
        ("capped,GM1,2027-03-01,,+3", 10.0),
        ("set,GM1,,,=7.5", 7.5),
    ];
    let run = graded(policy(), &rows.map(|(row, _)| row), "");
    for (row, score) in rows.iter().filter(|(_, score)| !score.is_nan()) {
        run.assert_scores(&[(row.split(',').next().unwrap(), *score)]);
    }
    run.assert_not_graded("next-day", "depends on the time of day");
    assert_eq!(
        (&run.student("two-days")["raw_score"], &run.student("two-days")["late_days"]),
        (&json!(10.0), &json!(2))
    );
}

#[test]
fn late_overrides_the_policy() {
    for (flag, score) in [("accept", 10.0), ("zero", 0.0), ("25", 5.0)] {
        graded(policy(), &["ana,GM1,2027-03-13T08:00,,"], &format!("--late {flag}"))
            .assert_scores(&[("ana", score)]);
    }
}

#[test]
fn a_25_hour_day_is_one_day() {
    let dates = json!({"timezone": "America/New_York", "due": "2017-11-04T20:00", "late": {"percent_per_day": 10}});
    graded(dates, &["ana,,2017-11-05T19:30,,"], "").assert_scores(&[("ana", 9.0)]);
}

#[test]
fn only_a_score_that_hangs_on_something_unknown_is_withheld() {
    let rows = [
        "early,,2027-03-01T10:00,,",
        "no-group,,2027-03-10T10:00,,",
        "typo,GM9,2027-03-10T10:00,,",
        "no-time,GM1,,,",
    ];
    let run = graded(policy(), &rows, "");
    run.assert_scores(&[("early", 10.0)]);
    run.assert_not_graded("no-group", "fill in `group`");
    run.assert_not_graded("typo", "the group `GM9` has no deadline");
    run.assert_not_graded("no-time", "fill in `submitted`");

    let flat = json!({"GM1": "2027-03-11T09:00"});
    let rows = [
        "close,GM1,2027-03-11T08:30Z,,",
        "early,GM1,2027-03-01T08:30Z,,",
        "local,GM1,2027-03-11T09:01,,",
    ];
    let run = graded(flat.clone(), &rows, "--late 10");
    run.assert_scores(&[("early", 10.0), ("local", 9.0)]);
    run.assert_not_graded("close", "add `timezone`");
    graded(flat, &rows, "--late 10 --timezone Europe/Madrid").assert_scores(&[("close", 9.0)]);
}

#[test]
fn with_no_policy_late_work_is_marked_and_loses_nothing() {
    let run =
        graded(json!({"GM1": "2027-03-11T09:00"}), &["ana,GM1,2027-03-12T08:00,,", "bob,,,,"], "");
    run.assert_all_full_marks(2);
    assert_eq!(run.student("ana")["late_days"], 1);
    assert!(run.stdout.contains("1 late submission lost nothing"), "{}", run.stdout);
}

#[test]
fn with_no_times_at_all_deadlines_are_not_applied() {
    let run = graded(policy(), &["ana,GM1,,,"], "");
    run.assert_all_full_marks(1);
    assert!(run.stdout.contains("Deadlines were not applied"));
}

#[test]
fn each_exercise_is_late_by_its_own_deadline() {
    let room = Room::doubling();
    let exercise = json!({"tests": {"small": {"cases": "small"}}});
    room.tests(json!({"exercises": {"a": exercise, "b": exercise}}));
    let dates = json!({"due": "2027-03-11", "exercises": {"b": {"due": "2027-03-08"}}, "late": {"percent_per_day": 10}});
    room.write("course/DATES.json", dates.to_string())
        .write("class/roster.csv", "student,submitted\nana,2027-03-10 12:00\n");
    room.write("class/ana/a.py", RIGHT_PY)
        .write("class/ana/b.py", RIGHT_PY)
        .grade("")
        .assert_scores(&[("ana", 90.0)]);
}

#[test]
fn the_student_is_told_which_deadline_counted_and_why_it_cost_that() {
    let rows = [
        "cut-off,GM1,2027-03-15T09:00,,",
        "extended,GM2,2027-03-20T12:00,2027-03-20,",
        "mistyped,GM1,2027-03-12T08:00,2026-03-20,",
        "abroad,GM1,2027-03-11T04:30-04:00,,",
    ];
    let run = graded(
        policy(),
        &rows,
        "--student cut-off --student extended --student mistyped --student abroad",
    );
    let told =
        run.stdout.lines().filter(|line| !line.contains("small") && !line.contains("double"));
    insta::assert_snapshot!(told.collect::<Vec<_>>().join("\n").replace("\n\n\n", "\n\n"));
}
