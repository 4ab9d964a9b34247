//! Canvas's download and gradebook.

use crate::moodle::{expected_of_100, own_cells, room_with_groups, upload_of};
use crate::support::archives::{texts_in_zip, zip_of};
use crate::support::*;

const HEADER: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),\"Lab 1, doubling (12)\",Current Score\n\
    ,,,,,,Manual Posting,\n    Points Possible,,,,,5.00,100.00,(read only)\n";

#[test]
fn a_class_of_200_goes_from_the_zip_back_to_its_gradebook() {
    let room = room_with_groups();
    let row = |student: usize, grade: &str| {
        format!("\"Doe, Jo\",{},A{student},s{student},01,4.50,{grade},90\n", 1000 + student)
    };
    let (mut sheet, mut uploads) = (HEADER.to_owned(), Vec::new());
    let mut expected =
        "Student,ID,SIS User ID,SIS Login ID,Section,\"Lab 1, doubling (12)\"\nPoints Possible,,,,,100.00\n"
            .to_owned();
    let mut list = "student;submitted;group;due;adjust;note\n".to_owned();
    for student in 1..=200 {
        sheet += &row(student, "");
        if let Some(grade) = expected_of_100(student) {
            expected +=
                &format!("\"Doe, Jo\",{},A{student},s{student},01,{grade}.00\n", 1000 + student);
        }
        list += &format!("s{student};2027-03-09 12:00;{}\n", own_cells(student));
        let start = format!("doejo_{}_{}", 1000 + student, 7000 + student);
        uploads.extend(upload_of(student).map(|(name, bytes)| (format!("{start}_{name}"), bytes)));
    }
    room.write("submissions.zip", zip_of(&uploads))
        .write("book.csv", sheet)
        .write("list.csv", list);
    room.run("grade submissions.zip --course course --out out --roster book.csv --roster list.csv")
        .assert_says("179 graded, 20 missing, 1 not graded");
    room.run("export canvas out --template book.csv")
        .assert_refused("`Quiz (11)` and `Lab 1, doubling (12)`");
    let export = room.run("export canvas out --template book.csv --assignment 12");
    assert_eq!(export.stdout, expected);
    export.assert_remarks("your late policy is already in the grades of 1001 Doe, Jo,");
    export.assert_remarks("Canvas takes points again");
}

#[test]
#[ignore = "needs a JDK"]
fn a_second_upload_is_built_under_its_own_name_and_marked_late() {
    let room = Room::doubling();
    let main = "public class Main { public static void main(String[] a) { System.out.println(Twice.of(new java.util.Scanner(System.in).nextInt())); } }";
    room.write("class/doe_LATE_2_20_Main-1.java", main);
    room.write(
        "class/doe_late_2_21_Twice-2.java",
        "public class Twice { static int of(int n) { return 2 * n; } }",
    );
    let run = room.grade("");
    run.assert_says("2 doe: Canvas marks the work late").assert_scores(&[("2", 10.0)]);
    assert_eq!(run.student("2")["late_days"], 1);
}

#[test]
fn a_name_that_really_ends_in_a_number_is_kept() {
    let room = Room::doubling();
    let tests = serde_json::json!({"tests": {"small": {"cases": "small"}}});
    room.tests(serde_json::json!({"exercises": {"lab-1": tests, "lab-2": tests}}));
    room.write("class/ann_1_10_lab-1.py", RIGHT_PY).write("class/ann_1_11_lab-2-1.py", RIGHT_PY);
    room.write("class/bob_2_12_lab-1.c", "#include \"part-1.h\"")
        .write("class/bob_2_13_part-1.h", RIGHT_C);
    let run = room
        .write("class/cy_3_14_lab-1.py", WRONG_PY)
        .write("class/cy_3_15_lab-1-1.py", RIGHT_PY)
        .write("class/di_4_16_a.py", "")
        .write("class/di_4_17_a-1.py", "")
        .grade("");
    run.assert_scores(&[("1", 100.0), ("2", 50.0), ("3", 50.0), ("4", 0.0)]);
    run.assert_says("lab-1-1.py was graded, and not lab-1.py");
}

#[test]
fn lateness_without_a_time_is_never_guessed() {
    let room = room_with_groups();
    room.write("class/ann_1_10_a.py", RIGHT_PY).write("class/bob_LATE_2_11_a.py", RIGHT_PY);
    let run = room.grade("");
    run.assert_scores(&[("1", 10.0)]);
    run.assert_not_graded("2", "Canvas marks the work late and gives no time");
    room.grade("--late zero").assert_scores(&[("1", 10.0), ("2", 0.0)]);
    room.write("class/roster.csv", "student,group,submitted\n2,G0,2027-03-08 10:00\n");
    room.grade("").assert_scores(&[("1", 10.0), ("2", 9.0)]);
}

#[test]
fn names_that_only_look_like_canvass_are_students_own() {
    let room = Room::doubling();
    room.write("class/ana_2027_3_lab.py", RIGHT_PY).write("class/bob_2027_4_lab.py", WRONG_PY);
    room.grade("").assert_scores(&[("ana_2027_3_lab", 10.0), ("bob_2027_4_lab", 5.0)]);
}

#[test]
fn a_class_graded_by_login_is_exported_and_the_excused_stay_so() {
    let room = Room::doubling();
    room.write("class/ana.py", WRONG_PY).write("class/bob.py", RIGHT_PY).grade("");
    let book = "Student;ID;SIS Login ID;Section;Lab (7)\nPoints Possible;;;;5,00\nAna;1;ANA;01\nBob;2;bob;01;EX\n";
    let run = room.write("book.csv", book).run("export canvas out --template book.csv");
    assert_eq!(run.stdout, book.replace("ANA;01\nBob;2;bob;01;EX", "ANA;01;2,50"));
    assert!(run.stderr.contains("or already graded): bob."), "{}", run.stderr);
}

const BOOK: &str = "Student,ID,Section,Lab (7)\nPoints Possible,,,10.00\n\
    \"Doe, Ana\",101,A,\n\"Roe, Bob\",102,A,\n\"Poe, Cy\",103,A,\n";

#[test]
fn the_eighth_upload_of_a_file_gets_its_name_back() {
    let room = Room::doubling();
    let id = "3fa85f64-5717-4562-b3fc-2c963f66afa6";
    room.write(&format!("class/doe_101_5001_double-{id}.py"), "import twice.part\n");
    room.write(&format!("class/roe_102_5002_double-{id}.py"), "import twice\n");
    room.write(&format!("class/roe_102_5003_twice-{id}.py"), RIGHT_PY);
    room.write("class/poe_103_5004_double-7.c", "#include \"twice.inc.h\"\n");
    let run = room.write("class/poe_103_5005_twice-2.inc.h", RIGHT_C).grade("");
    run.assert_scores(&[("102", 10.0), ("103", 10.0)]);
}

#[test]
fn the_members_of_a_group_are_held_until_a_roster_names_them() {
    for group in ["team_1", "anaandbob", "group7_LATE"] {
        let room = Room::doubling();
        room.write(&format!("class/{group}_101_5001_double.py"), RIGHT_PY).write("book.csv", BOOK);
        let run = room.grade("--roster book.csv");
        run.assert_scores(&[("101", 10.0)]);
        run.assert_not_graded("102", "fill in `team`");
        assert_eq!(
            room.run("export canvas out --template book.csv --zeros").stdout.lines().count(),
            3
        );

        let groups = "name,canvas_user_id,login_id,group_name\nAna,101,ana,Red\nBob,102,bob,Red\nCy,103,cy,\n";
        let run = room.write("groups.csv", groups).grade("--roster book.csv --roster groups.csv");
        run.assert_scores(&[("101", 10.0), ("102", 10.0)]);
        assert_eq!(run.student("103")["status"], "missing");
        room.run("export canvas-feedback out --output f.zip")
            .assert_remarks("1 file, for 2 students");
    }
}

#[test]
fn a_number_in_a_name_is_not_taken_for_the_user() {
    let room = Room::doubling();
    room.write("class/team_1_101_5001_double.py", RIGHT_PY);
    room.write("class/team_2_LATE_102_5002_double.py", RIGHT_PY);
    room.write("class/poecy_103_5003_20271234_double.py", RIGHT_PY);
    assert_eq!(room.grade("").ids(), ["101", "102", "103"]);
}

#[test]
fn members_who_share_an_attachment_are_a_team() {
    let room = Room::doubling();
    room.write("class/doeana_101_5001_double.py", RIGHT_PY);
    room.write("class/roebob_102_5001_double.py", RIGHT_PY);
    let run = room.write("book.csv", BOOK).grade("--roster book.csv");
    run.assert_scores(&[("101", 10.0), ("102", 10.0)]);
    assert_eq!(run.student("102")["team"], "101+102");
}

#[test]
fn anonymous_files_are_grouped_by_submission() {
    let room = Room::doubling();
    room.write("class/LATE_anon_aB3xZ_5001_double.py", "import twice");
    room.write("class/LATE_anon_aB3xZ_5002_twice.py", RIGHT_PY);
    let run = room.write("class/anon_12345_5003_double.py", WRONG_PY).grade("");
    run.assert_scores(&[("anon_aB3xZ", 10.0), ("anon_12345", 5.0)]);
    assert_eq!(run.ids().len(), 2);
    room.run("export canvas-feedback out --output f.zip");
    let names: Vec<String> = texts_in_zip(&room.path("f.zip")).into_keys().collect();
    assert_eq!(names, ["anon_12345_5003_feedback.txt", "anon_aB3xZ_5001_feedback.txt"]);
    room.write("book.csv", BOOK)
        .grade("--roster book.csv")
        .assert_not_graded("101", "hides the names");
}

#[test]
fn feedback_is_text_under_the_id_of_a_source() {
    let room = Room::doubling();
    room.write("class/doeana_101_5001_a.pdf", "")
        .write("class/doeana_101_5002_double.py", WRONG_PY);
    room.write("book.csv", BOOK).write("teams.csv", "student,team\n101,Red\n102,Red\n");
    room.grade("--roster book.csv --roster teams.csv");
    let run = room.run("export canvas-feedback out --output f.zip");
    run.assert_remarks("Canvas cannot hand a file to 102 Roe, Bob.");
    insta::assert_snapshot!(texts_in_zip(&room.path("f.zip"))["gradekit_101_5002_feedback.txt"]);
}

#[test]
fn a_row_of_totals_is_not_the_points_possible() {
    let room = Room::doubling();
    room.write("class/doeana_101_5001_double.py", RIGHT_PY)
        .write("book.csv", format!("{BOOK}Total,,,27.50\n"));
    room.grade("--roster book.csv");
    let upload = room.run("export canvas out --template book.csv").stdout;
    assert!(upload.ends_with("101,A,10.00\n"), "{upload}");
}
