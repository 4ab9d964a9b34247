//! What goes back to Moodle: a worksheet with only the changes, and a zip of feedback.

use crate::support::archives::texts_in_zip;
use crate::support::*;

const HEADER: &str = "Identifier,Full name,Grade,Maximum grade,Grade can be changed,\
    Last modified (grade),Feedback comments\n";

/// Moodle's grades and comments, with its rules for a download and an upload.
struct Moodle {
    decimals: usize,
    students: Vec<(Option<f64>, String)>,
}

impl Moodle {
    fn worksheet(&self) -> String {
        let mut sheet = HEADER.to_owned();
        let tags = regex::Regex::new("<[^>]*>").unwrap();
        for ((grade, comment), id) in self.students.iter().zip(1..) {
            let shown = |grade: f64| format!("{grade:.*}", self.decimals);
            let text = tags.replace_all(&comment.replace("</p>", "   "), "").replace("&lt;", "<");
            let grade = grade.map(shown).unwrap_or_default();
            sheet += &format!("Participant {id},S,{grade},{},Yes,-,\"{text}\"\n", shown(10.0));
        }
        sheet
    }

    /// Downloads the worksheet, exports, and imports every cell of the upload.
    fn round_trip(&mut self, room: &Room, options: &str) -> Run {
        room.write("sheet.csv", self.worksheet());
        let run = room.run(&format!("export moodle out --template sheet.csv {options}"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        for row in &csv_rows(&run.stdout)[1..] {
            let id: usize = row[0].trim_start_matches("Participant ").parse().unwrap();
            let (grade, comment) = &mut self.students[id - 1];
            *grade = row[2].parse().ok().or(*grade);
            *comment = row.get(6).unwrap_or(comment).clone();
        }
        run
    }

    fn grades(&self) -> Vec<Option<f64>> {
        self.students.iter().map(|(grade, _)| *grade).collect()
    }
}

/// `WRONG_PY` earns 3.33 here.
fn class_of(programs: &[&str]) -> Room {
    let room = Room::doubling();
    room.case("small/3", "5\n", "10\n");
    for (program, id) in programs.iter().zip(1..) {
        hand_in(&room, id, program);
    }
    room
}

fn hand_in(room: &Room, id: usize, program: &str) {
    room.write(&format!("class/S_{id}_assignsubmission_file/double.py"), program).grade("");
}

#[test]
fn what_a_person_wrote_in_moodle_stays_as_it_is() {
    let room = class_of(&[RIGHT_PY, WRONG_PY, RIGHT_PY, RIGHT_PY]);
    let (bold, picture) = ("<p>See <b>this</b></p>", "<p><img src=\"a.png\"></p>");
    let students = [(None, bold), (None, ""), (Some(6.67), ""), (None, picture), (Some(2.5), bold)];
    let mut moodle = Moodle { decimals: 0, students: students.map(|(a, b)| (a, b.into())).into() };
    moodle.round_trip(&room, "").assert_remarks("this file has only grades. To add 1 comment");
    assert_eq!(moodle.grades(), [Some(10.0), Some(3.33), Some(6.67), Some(10.0), Some(2.5)]);

    moodle.round_trip(&room, "").assert_remarks("Wrote 1 comment.");
    assert_eq!(moodle.grades(), [Some(10.0), Some(3.33), Some(6.67), Some(10.0), Some(2.5)]);
    let comments: Vec<&str> = moodle.students.iter().map(|(_, comment)| &**comment).collect();
    assert!(comments[1].starts_with("<p>Automatic feedback: 3.33 of 10.00."), "{comments:?}");
    assert_eq!([comments[0], comments[2], comments[3], comments[4]], [bold, "", picture, bold]);
    moodle.round_trip(&room, "").assert_remarks("Nothing changes");
}

#[test]
fn our_own_grade_is_known_at_any_number_of_decimals() {
    for decimals in 0..=5 {
        let room = class_of(&[WRONG_PY, WRONG_PY]);
        let mut moodle = Moodle { decimals, students: vec![(None, String::new()); 2] };
        moodle.round_trip(&room, "");
        let again = moodle.round_trip(&room, "");
        assert!(again.stderr.contains("Nothing changes") && !again.stderr.contains("warning"));

        moodle.students[1].0 = Some(8.0);
        (1..=2).for_each(|id| hand_in(&room, id, RIGHT_PY));
        moodle.round_trip(&room, "").assert_remarks("may have been given by hand");
        assert_eq!(moodle.grades(), [Some(10.0), Some(8.0)], "{decimals} decimals");
    }
}

#[test]
fn an_automatic_comment_that_a_person_changed_is_theirs() {
    for (old, new) in [("Points were lost", "Sadly, points were lost"), (")</p>", ")</p><p>Hi</p>")]
    {
        let room = class_of(&[WRONG_PY]);
        let mut moodle = Moodle { decimals: 2, students: vec![(None, String::new())] };
        moodle.round_trip(&room, "");
        let edited = moodle.students[0].1.replace(old, new);
        moodle.students[0].1.clone_from(&edited);
        hand_in(&room, 1, RIGHT_PY);
        moodle.round_trip(&room, "").assert_remarks("comments that were written by hand for 1 S");
        assert_eq!(moodle.students, [(Some(10.0), edited)]);
    }
}

#[test]
fn a_comment_of_the_first_release_is_known_too() {
    let room = class_of(&[RIGHT_PY]);
    let comment =
        "<p>Automatic feedback: 6.67 of 10.00.</p><p>(End of the automatic feedback.)</p>";
    let mut moodle = Moodle { decimals: 3, students: vec![(Some(6.67), comment.into())] };
    moodle.round_trip(&room, "").assert_remarks("Replaced the grades of 1 S (from 6.670 to 10.00)");
    assert!(moodle.students[0].1.contains("10.00 of 10.00"));
}

#[test]
fn locked_grades_other_feedback_and_decimal_commas_are_kept_from_moodle() {
    let room = class_of(&[WRONG_PY, WRONG_PY]);
    let sheet = "Lab 1\nIdentifier;Grade;Maximum grade;Grade can be changed;Last modified (grade);Poodll\n\
        Participant 1;;10,00;Yes;-;a\nParticipant 2;;10,00;No;-;b\n";
    let run = room.write("sheet.csv", sheet).run("export moodle out --template sheet.csv");
    run.assert_remarks("locked, and were not changed: 2 S (from none to 3.33)");
    let header = "Identifier;Grade;Maximum grade;Grade can be changed;Last modified (grade)";
    assert_eq!(run.stdout, format!("{header}\nParticipant 1;3.33;10,00;Yes;-\n"));
}

#[test]
fn a_spanish_time_of_grading_goes_back_in_a_form_that_moodle_reads() {
    let room = class_of(&[RIGHT_PY]);
    let sheet = "Identificador,Calificación,Calificación máxima,Última modificación (calificación)\n\
        Participante1,\"5,00\",\"10,00\",\"martes, 9 de marzo de 2027, 12:00\"\n";
    let run =
        room.write("sheet.csv", sheet).run("export moodle out --template sheet.csv --replace");
    assert_eq!(csv_rows(&run.stdout)[1], ["Participante1", "10,00", "10,00", "2027-03-09 12:00"]);
}

#[test]
fn the_feedback_zip_has_a_page_for_each_graded_participant() {
    let room = Room::doubling_with(serde_json::json!({"tests": {
        "small": {"cases": "small"},
        "secret": {"hidden": true, "cases": [{"input": "4321", "output": "8642"}]},
    }}));
    room.write("class/Participant_7_assignsubmission_file/a.py", WRONG_PY);
    room.write("class/Participant_8_assignsubmission_file/a.zip", "PK").grade("");
    for _ in 0..2 {
        let run = room.run("export moodle-feedback out --output feedback.zip");
        run.assert_remarks("Wrote 1 file, for 1 student.").assert_remarks("not graded: 8.");
    }
    let pages = texts_in_zip(&room.path("feedback.zip"));
    let page = &pages["gradekit_7_assignsubmission_file_feedback.html"];
    assert!(pages.len() == 1 && page.contains("2.50 of 10.00") && !page.contains("4321"));
    room.run("export canvas-feedback out --output other.zip")
        .assert_refused("no student who can receive a file through Canvas");
}

#[test]
fn a_teams_page_has_nothing_about_one_member() {
    let room = Room::doubling();
    let sheet = "Identifier,Group,Grade,Maximum grade\nParticipant 1,Red,,10\nParticipant 2,Red,,10\n\
        Participant 3,Default group,,10\n";
    room.write("sheet.csv", sheet).write("own.csv", "student,adjust,note\n1,-3,Did not come\n");
    room.write("class/Red_2_assignsubmission_file/a.py", RIGHT_PY);
    room.write("class/Default group_assignsubmission_file/a.py", RIGHT_PY);
    room.grade("--roster sheet.csv --roster own.csv").assert_scores(&[("1", 7.0), ("2", 10.0)]);
    let run = room.run("export moodle-feedback out --output feedback.zip");
    run.assert_remarks("Wrote 1 file, for 2 students.").assert_remarks("cannot hand a file to 3.");
    let page =
        &texts_in_zip(&room.path("feedback.zip"))["gradekit_2_assignsubmission_file_feedback.html"];
    assert!(
        page.contains("Feedback for Red") && page.contains("Your own grade is in the gradebook")
    );
    assert!(!page.contains("Did not come") && !page.contains("7.00") && !page.contains("adjusted"));
}

#[test]
fn another_assignments_worksheet_is_refused() {
    let room = class_of(&[RIGHT_PY]);
    let sheet = "Identifier,Email address,Grade,Maximum grade\nParticipant 1,a@x.edu,,10\n";
    room.write("sheet.csv", sheet).grade("--roster sheet.csv");
    room.write("other.csv", sheet.replace(" 1,", " 51,"));
    room.run("export moodle out --template other.csv").assert_refused("another assignment's sheet");
}
