//! Brightspace's download and its export of Grades.

use crate::support::*;

const SHEET: &str = "OrgDefinedId,Username,Last Name,First Name,Email,\
    Quiz Points Grade <Numeric MaxPoints:5>,Lab Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator\n\
    #001,#alopez,López,Ana,a@x.edu,3,,#\n#002,#broe,Roe,Bob,b@x.edu,4,,#\n#003,#cpoe,Poe,Cy,c@x.edu,,,#\n";

#[test]
fn the_last_attempt_counts_in_folders_and_in_a_flat_download() {
    for separator in ["/", " - "] {
        let room = Room::doubling();
        let hand_in = |start: &str, file: &str, text: &str| {
            room.write(&format!("class/{start}{separator}{file}"), text);
        };
        hand_in("71-29 - Ana Lopez - Sep 20, 2024 935 PM", "double.py", WRONG_PY);
        hand_in("71-29 - Ana Lopez - Sep 20, 2024 1035 PM", "double.py", "import twice");
        hand_in("71-29 - Ana Lopez - Sep 20, 2024 1035 PM", "twice.py", RIGHT_PY);
        hand_in("72-29 - broe Bob Roe - Sep 30, 2024 1201 AM", "double.py", RIGHT_PY);
        hand_in("72-29 - broe Bob Roe - 1 October 2024 1305", "double.py", WRONG_PY);
        let run = room.write("class/index.html", "").grade("");
        run.assert_scores(&[("71", 10.0), ("72", 5.0)]);
        assert!(run.ids().len() == 2 && !run.stdout.contains("index.html"));
        assert_eq!(run.student("71")["submitted"], "2024-09-20T22:35");

        let run = room.write("grades.csv", SHEET).grade("--roster grades.csv");
        assert_eq!(run.ids(), ["alopez", "broe", "cpoe"]);
        let upload =
            room.run("export brightspace out --template grades.csv --assignment lab").stdout;
        let header = "OrgDefinedId,Username,Lab Points Grade <Numeric MaxPoints:20 Weight:5>,End-of-Line Indicator";
        assert_eq!(
            upload.replace('"', ""),
            format!("{header}\n#001,#alopez,20.00,#\n#002,#broe,10.00,#\n")
        );
    }
}

#[test]
fn two_students_of_one_name_are_held_until_a_roster_tells_them_apart() {
    let room = Room::doubling();
    room.write("grades.csv", SHEET.replace("Poe,Cy", "Roe,Bob"));
    room.write("class/72-29 - Bob Roe - Sep 20, 2024 935 PM/a.py", RIGHT_PY);
    let run = room.grade("--roster grades.csv");
    run.assert_not_graded("broe", "the work of 72 Bob Roe matches nobody");
    run.assert_not_graded("cpoe", "under `identifier`");
    room.write("own.csv", "student,identifier\ncpoe,72\n");
    let run = room.grade("--roster grades.csv --roster own.csv");
    run.assert_scores(&[("cpoe", 10.0)]);
    assert_eq!(run.student("broe")["status"], "missing");
}

#[test]
fn a_groups_work_goes_to_its_team() {
    let room = Room::doubling();
    room.write("class/9-29 - Group 1 - Ana López - Sep 20, 2024 935 PM/a.py", RIGHT_PY);
    let run = room.write("grades.csv", SHEET).grade("--roster grades.csv");
    run.assert_scores(&[("alopez", 10.0)]);
    run.assert_not_graded("broe", "fill in `team`");
    room.write("teams.csv", "email,team\na@x.edu,Red\nb@x.edu,Red\nc@x.edu,Blue\n");
    room.grade("--roster grades.csv --roster teams.csv").assert_scores(&[("broe", 10.0)]);
}

#[test]
fn a_student_number_before_the_name_is_no_group() {
    let room = Room::doubling();
    room.write("class/71-29 - 001 - Anita López- 20 September 2024 935 PM - a.py", RIGHT_PY);
    let run = room.write("grades.csv", SHEET).grade("--roster grades.csv");
    run.assert_scores(&[("alopez", 10.0)]);
    assert_eq!(run.student("broe")["status"], "missing");
}

#[test]
fn two_names_with_one_number_are_two_students() {
    let room = Room::doubling();
    room.write("class/29-71 - Ana López - Sep 20, 2024 935 PM/a.py", RIGHT_PY);
    room.write("class/29-72 - Bob Roe - Sep 21, 2024 935 PM/a.py", WRONG_PY);
    room.grade("").assert_scores(&[("29 Ana López", 10.0), ("29 Bob Roe", 5.0)]);
    let run = room.write("grades.csv", SHEET).grade("--roster grades.csv");
    run.assert_scores(&[("alopez", 10.0), ("broe", 5.0)]);
}

#[test]
fn a_date_is_read_or_refused_by_its_name() {
    let room = Room::doubling();
    let run = room.write("class/71-29 - Ana López - 2026-12-03 1405/a.py", RIGHT_PY).grade("");
    assert_eq!(run.student("71")["submitted"], "2026-12-03T14:05");
    room.write("class/72-29 - Bob Roe - 03-12-2026 1405/a.py", RIGHT_PY);
    room.grade("").assert_refused("`03-12-2026 14:05` could be day/month or month/day");
}
