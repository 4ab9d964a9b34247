//! Where Moodle's worksheet and `DATES.json` differ on who is late.

use serde_json::json;

use crate::support::*;

const ON_TIME: &str = "Submitted for grading -  - ";

/// Each row is a status, a due date and a time. The work is right, and due on 1 March at 23:59.
fn grade(rows: &[(&str, &str, &str)], more: &str) -> Run {
    let room = Room::doubling();
    let late = json!({"percent_per_day": 10});
    let dates = json!({"timezone": "Europe/Madrid", "due": "2027-03-01T23:59", "late": late});
    room.write("course/DATES.json", dates.to_string());
    let mut sheet = "Identifier,Status,Due date,Last modified (submission)\n".to_owned();
    for ((status, due, time), id) in rows.iter().zip(1..) {
        sheet += &format!("Participant {id},{status},{due},{time}\n");
        room.write(&format!("class/S_{id}_assignsubmission_file/a.py"), RIGHT_PY);
    }
    room.write("own.csv", "student,submitted\n1,2027-03-02 06:00\n");
    room.write("sheet.csv", sheet).grade(&format!("--roster sheet.csv {more}"))
}

#[test]
fn an_override_is_an_extension_however_many_have_it() {
    let overridden = (ON_TIME, "2027-03-05 23:59", "2027-03-04 10:00");
    let late = (
        "Submitted for grading - 2 days 10 hours late -  - ",
        "2027-03-01 23:59",
        "2027-03-04 10:00",
    );
    let run = grade(&[overridden, overridden, late], "");
    run.assert_scores(&[("1", 10.0), ("2", 10.0), ("3", 7.0)]);
    assert!(!run.stdout.contains("Worth a look"), "{}", run.stdout);
}

#[test]
fn a_worksheet_from_a_zone_ahead_takes_no_points() {
    let late = ("Submitted for grading - 20 hours 1 min late -  - ", "", "2027-03-03 04:00");
    let run = grade(&[(ON_TIME, "", "2027-03-02 06:00"), late], "");
    run.assert_not_graded("1", "Moodle does not mark it late");
    run.assert_not_graded("2", "Moodle counts fewer late days");
    grade(&[(ON_TIME, "", "2027-03-02 06:00")], "").assert_not_graded("1", "time zone");
    grade(&[(ON_TIME, "", "2027-03-02 06:00")], "--roster own.csv").assert_scores(&[("1", 9.0)]);
}

#[test]
fn a_worksheet_from_a_zone_behind_is_named() {
    let run = grade(
        &[("Enviado para calificar - 2 horas 1 minutos después", "", "2027-03-01 20:00")],
        "",
    );
    run.assert_says("Moodle marks the work late, but by DATES.json it is on time");
    run.assert_scores(&[("1", 10.0)]);
    let run = grade(&[("Submitted - 1 day 2 hours late", "", "2027-03-02 20:00")], "");
    run.assert_says("Moodle counts more late days").assert_scores(&[("1", 9.0)]);
}

#[test]
fn days_late_count_where_moodle_has_no_deadline() {
    let run = grade(&[(ON_TIME, "", "2027-03-04 10:00")], "");
    run.assert_says("is late by DATES.json, though Moodle does not mark it late");
    run.assert_scores(&[("1", 7.0)]);
}
