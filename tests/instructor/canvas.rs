//! Canvas's download and gradebook.

use crate::moodle::{expected_of_100, own_cells, room_with_groups, upload_of};
use crate::support::archives::zip_of;
use crate::support::*;

const HEADER: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),\"Lab 1, doubling (12)\",Current Score\n\
    ,,,,,,Manual Posting,\n    Points Possible,,,,,5.00,100.00,(read only)\n";

#[test]
fn a_class_of_200_goes_from_the_zip_back_to_its_gradebook() {
    let room = room_with_groups();
    let row = |student: usize, grade: &str| {
        format!("\"Doe, Jo\",{},A{student},s{student},01,4.50,{grade},90\n", 1000 + student)
    };
    let (mut sheet, mut expected, mut uploads) = (HEADER.to_owned(), HEADER.to_owned(), Vec::new());
    let mut list = "student;submitted;group;due;adjust;note\n".to_owned();
    for student in 1..=200 {
        sheet += &row(student, "");
        expected += &row(
            student,
            &expected_of_100(student).map(|it| format!("{it}.00")).unwrap_or_default(),
        );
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
    assert_eq!(room.run("export canvas out --template book.csv --assignment 12").stdout, expected);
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
    run.assert_says("2 doe: Canvas marks it late").assert_scores(&[("2", 10.0)]);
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
    run.assert_not_graded("2", "Canvas marks it late and gives no time");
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
    assert_eq!(run.stdout, book.replace("ANA;01", "ANA;01;2,50"));
    assert!(run.stderr.contains("that they had: bob."), "{}", run.stderr);
}
