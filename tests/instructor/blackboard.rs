//! Blackboard's download and Grade Center sheet.

use serde_json::json;

use crate::support::*;

const SHEET: &str = "\"Last Name\",\"First Name\",\"Username\",\"Student ID\",\"Last Access\",\
    \"Total [Total Pts: up to 1,020 Score] |7\",\"Lab 1 [Total Pts: 1,000 Score] |1344236\"\n\
    \"Doe\",\"Ana\",\"a_doe\",\"11\",\"\",\"\",\"Needs Grading\"\n\
    \"Roe\",\"Bob\",\"Bob\",\"12\",\"\",\"\",\"\"\n\"Poe\",\"Cy\",\"cy\",\"13\",\"\",\"\",\"Needs Grading\"\n";

fn hand_in(room: &Room, who: &str, day: u8, file: &str, text: &str) {
    room.write(&format!("class/Lab_1_{who}_attempt_2027-03-{day:02}-10-00-00{file}"), text);
}

fn room() -> Room {
    let room = Room::doubling();
    let late = json!({"percent_per_day": 10});
    let dates = json!({"timezone": "Europe/Madrid", "due": "2027-03-02", "late": late});
    room.write("course/DATES.json", dates.to_string());
    hand_in(&room, "a_doe", 1, "_double.py", "import twice");
    hand_in(&room, "a_doe", 1, "_twice.py", RIGHT_PY);
    hand_in(&room, "bob", 1, "_double.py", RIGHT_PY);
    hand_in(&room, "bob", 3, "_double.py", WRONG_PY);
    room
}

#[test]
fn each_student_has_one_row_from_their_last_attempt() {
    let run = room().grade("");
    run.assert_scores(&[("a_doe", 10.0), ("bob", 4.5)]);
    assert_eq!(run.ids().len(), 2);
}

#[test]
fn the_upload_has_one_column_from_a_sheet_in_any_of_blackboards_forms() {
    let tabs = SHEET.replace("\",\"", "\"\t\"");
    let utf16: Vec<u8> =
        format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in
        [("gc.csv", SHEET.as_bytes()), ("gc.xls", tabs.as_bytes()), ("gc.xls", &utf16)]
    {
        let room = room();
        room.write(name, bytes).grade(&format!("--roster {name}")).assert_scores(&[("Bob", 4.5)]);
        let run = room.run(&format!("export blackboard out --template {name} --zeros"));
        let expected = "\"Last Name\",\"First Name\",\"Username\",\"Lab 1 [Total Pts: 1,000 Score] |1344236\"\n\
            \"Doe\",\"Ana\",\"a_doe\",\"1000.00\"\n\"Roe\",\"Bob\",\"Bob\",\"450.00\"\n";
        assert_eq!(run.stdout.trim_start_matches('\u{feff}'), expected);
    }
}

#[test]
fn comments_go_back_and_a_column_of_letters_is_refused() {
    let room = room();
    room.grade("");
    let sheet = "Username,Lab [Total Pts: 10 Score] |5,Grading Notes,Notes Format,Feedback to Learner,Feedback Format\n\
        BOB,,Mine,SMART_TEXT,,SMART_TEXT\n";
    let first = room.write("gc.csv", sheet).run("export blackboard out --template gc.csv").stdout;
    let row = &csv_rows(&first)[1];
    assert_eq!([&row[1], &row[2], &row[5]], ["4.50", "Mine", "HTML"]);
    assert!(row[4].starts_with("<p>Automatic feedback: 4.50"));
    room.write("gc.csv", first)
        .run("export blackboard out --template gc.csv")
        .assert_remarks("Nothing changes");
    room.write("gc.csv", sheet.replace("Score", "Letter"));
    room.run("export blackboard out --template gc.csv").assert_refused("Primary Display");
}

#[test]
fn a_receipt_gives_the_name_the_files_own_names_and_the_zone() {
    let room = room();
    let long_name = "Lab_1_cy_attempt_2027-03-01-10-00-00_a28129.py";
    let receipt = format!(
        "Name: Cy Poe (cy)\r\nAssignment: Lab_1\r\nDate Submitted: Monday, 1 March 2027 10:00:00 o'clock CET\r\n\r\n\
         Comments:\r\nName: Eve (bob)\r\n\r\nFiles:\r\n\tOriginal filename: twice.py\r\n\tFilename: {long_name}\r\n"
    );
    hand_in(&room, "cy", 1, ".txt", &receipt);
    hand_in(&room, "cy", 1, "_double.py", "import twice");
    hand_in(&room, "cy", 1, "_a28129.py", RIGHT_PY);
    let elsewhere = "Name: Bob (bob)\nAssignment: Lab_1\nDate Submitted: Wednesday, March 3, 2027 10:00:00 AM NZDT\n";
    hand_in(&room, "bob", 3, ".txt", elsewhere);
    hand_in(&room, "di", 1, ".txt", "Name: Di (di)\n\nSubmission Field:\nprint(4)\n");
    let run = room.grade("");
    run.assert_scores(&[("cy", 10.0)]);
    assert_eq!(run.student("cy")["name"], "Cy Poe");
    run.assert_not_graded("bob", "gives its time in NZDT, and the course's clock is on CET");
    run.assert_not_graded("di", "typed into the LMS");
}

#[test]
fn a_download_and_a_sheet_in_another_language_are_read() {
    let room = Room::doubling();
    for (who, word) in [("ana", "Tentative"), ("bob", "poging")] {
        let start = format!("class/TP 1_{who}_{word}_2027-03-01-10-00-00");
        room.write(&format!("{start}.txt"), format!("Nom\u{a0}: X ({who})"));
        room.write(&format!("{start}_a.py"), RIGHT_PY).write(&format!("{start}_b.txt"), "");
    }
    room.grade("").assert_scores(&[("ana", 10.0), ("bob", 10.0)]);
    let sheet = "Nom d'utilisateur,TP 1 [Total des points : 10 Note] |5,Notes,Format des notes,\
        Feed-back fourni à l'apprenant,Format du feed-back\nana,,,,,\nbob,Dispensé,,,,\n";
    let run = room.write("gc.csv", sheet).run("export blackboard out --template gc.csv --replace");
    let rows = csv_rows(&run.stdout);
    assert_eq!((rows.len(), &*rows[1][0], &*rows[1][5]), (2, "ana", "HTML"), "{run:#?}");
}

#[test]
fn a_new_attempt_after_a_grade_counts_as_handed_in() {
    let sheet = SHEET.replace("Needs Grading", "Needs Grading(99.00)");
    let run = room().write("gc.csv", sheet).grade("--roster gc.csv");
    run.assert_not_graded("cy", "Blackboard says that the work was submitted");
}

#[test]
fn a_last_attempt_without_the_program_is_held() {
    let room = room();
    hand_in(&room, "a_doe", 2, "_report.pdf", "");
    room.grade("").assert_not_graded("a_doe", "the last attempt lacks double.py and twice.py");
}

#[test]
fn a_groups_work_goes_to_its_team() {
    let room = Room::doubling();
    hand_in(&room, "Group 1", 1, "_double.py", RIGHT_PY);
    room.write("gc.csv", SHEET)
        .grade("--roster gc.csv")
        .assert_not_graded("Bob", "work of Group 1 matches nobody");
    room.write("teams.csv", "student,team\na_doe,Group 1\nbob,group 1\ncy,Group 2\n");
    let run = room.grade("--roster gc.csv --roster teams.csv");
    run.assert_scores(&[("a_doe", 10.0), ("Bob", 10.0)]);
    run.assert_not_graded("cy", "Blackboard says that the work was submitted");
}
