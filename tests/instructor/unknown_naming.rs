//! Downloads from systems that gradekit does not know.

use crate::support::*;

fn grade(names: &str) -> Run {
    let room = Room::doubling();
    for name in names.split('|') {
        let text = if name.contains("user") { "import helper" } else { RIGHT_PY };
        room.write(&format!("class/{name}"), text);
    }
    room.grade("")
}

#[test]
fn several_entries_of_one_student_are_never_graded_as_students() {
    for names in [
        "ana-101-double.py|ana-102-helper.py|bob-103-double.py",
        "double - Ana López.py|helper - Ana López.py|double - Bob Roe.py",
        "hw1.s101.main.py|hw1.s101.util.py|hw1.s102.main.py|hw1.s103.main.py",
        "101_5001_double.py|101_5002_helper.py|102_5003_double.py",
        "Doe, Ana (11)_sum.py|Doe, Ana (11)_more.py|Roe, Bob (12)_sum.py|Poe, Cy (13)_sum.py",
        "Lab bob 20270301T1000 x.py|Lab bob 20270302T0900 y.py|Lab ana 20270301T1100 z.py",
        "Lab_bob_Versuch_2027-03-01-10-00-00_a.py|Lab_bob_Versuch_2027-03-02-10-00-00_b.py|Lab_cy_Versuch_2027-03-01-10-00-00_c.py",
        "bob attempt 1/a.py|bob attempt 2/a.py|ana attempt 1/a.py",
        "ana#77_user.py|ana#77_helper.py|bob#78_task.py",
        "ana_double.py|ana_helper.py",
        "ana.py|ana (1).py|bob.py",
        "ana/a.py|ana_resubmission/a.py",
        "ana_v1.py|ana_v2.py|bob_v1.py",
        "20261201-101500_ana.py|20261201-111500_ana.py|20261201-111500_bob.py",
        "s101-team3-double.py|s103-team3-double.py|s102-team4-double.py",
        "Ana Lopez - snake.py|Ana Lopez - board.py|Bob Roe - lab.py|Cy Poe - mine.py",
        "snake - Ana Lopez.py|board - Ana Lopez.py|lab - Bob Roe.py|mine - Cy Poe.py",
        "Lopez_Ana_alopez_4711_snake.py|Lopez_Ana_alopez_4711_board.py|Roe_Bob_broe_4712_lab.py",
        "alopez@uni.edu_snake.py|alopez@uni.edu_board.py|broe@uni.edu_lab.py",
        "u1234567_snake.py|u1234567_board.py|u7654321_lab.py",
        "9001_4711_snake.py|9002_4711_board.py|9003_4712_lab.py",
        "[ana] snake.py|[ana] board.py|[bob] lab.py",
        "ana__snake.py|ana__board.py|bob__lab.py",
        "ana_part1.py|ana_part2.py|bob_part1.py|bob_part2.py",
        "hw1_ana_q1.py|hw1_ana_q2.py|hw1_bob_q1.py|hw1_bob_q2.py",
        "2027-03-01_10-00-00_ana_sol.py|2027-03-01_10-00-09_ana_util.py|2027-03-02_11-00-00_bob_lab.py",
    ] {
        let run = grade(names);
        assert!(
            run.status == 2 && run.stderr.contains("seem to belong to the same student"),
            "{names}\n{run:#?}"
        );
    }
}

#[test]
fn students_with_names_alike_are_graded() {
    for names in [
        "garcia_ana.py|garcia_bob.py|lopez_ana.py|lopez_bob.py",
        "ana_double.py|ana_lopez_double.py|bob_double.py",
        "student_1_double.py|student_2_double.py|student_3_double.py",
        "student_1_double.py|student_2_double.py",
        "g1-ana-double.py|g1-bob-double.py|g2-cy-double.py",
        "lab1-ana/a.py|lab1-ana-maria/a.py|lab1-bob/a.py",
        "2027-03-01_ana.py|2027-03-01_bob.py|2027-03-02_cy.py",
        "li-wei.py|li-wei-2.py|li-na.py",
        "2026_001_ana.py|2026_002_ana.py",
        "void_main.py|void_return.py|right.py",
        "20270101.py|20270102.py|20270103.py",
        "g1_20270101_ana.py|g1_20270102_bob.py|g2_20270103_cy.py",
        "Hello World - Ana Lopez.py|Hello World - Bob Roe.py|lab - Cy Poe.py",
        "Garcia Lopez, Ana.py|Garcia Lopez, Bob.py|Eva Maria Ruiz.py|Eva Maria Poe.py",
        "20270301_2359_ana.py|20270301_2359_bob.py|20270301_1200_cy.py",
        "cs1010_ana.py|cs1010_bob.py|cs1010_cy.py",
        "right_001.py|wrong_001.py|right_002.py|wrong_002.py",
        "ana_part1.py|bob_part1.py|cy_sol.py",
    ] {
        let run = grade(names);
        assert_eq!(
            (run.status, run.ids().len()),
            (0, names.split('|').count()),
            "{names}\n{run:#?}"
        );
    }
}

#[test]
fn a_roster_settles_who_the_students_are() {
    let room = Room::doubling();
    room.write("class/ana_double.py", RIGHT_PY).write("class/ana_maria.py", RIGHT_PY);
    room.write("class/roster.csv", "student\nana_double\nana_maria\n")
        .grade("")
        .assert_all_full_marks(2);

    let room = Room::doubling();
    room.write("class/hw1-ana-x7.py", RIGHT_PY).write("class/bob.py", RIGHT_PY);
    let run = room.write("class/roster.csv", "student\nana\nbob\n").grade("");
    run.assert_not_graded("ana", "hw1-ana-x7.py may belong to this student");
}

#[test]
fn work_under_a_name_that_nearly_fits_holds_its_student() {
    let room = Room::doubling();
    let roster = "student,name,team\n712,,\n2,\"Roe, Ed\",\n3,,Red\n4,Cy Poe,\n";
    for folder in ["00712", "Ed Roe lab", "Red Team"] {
        room.write(&format!("class/{folder}/double.py"), RIGHT_PY);
    }
    let run = room.write("class/roster.csv", roster).grade("");
    for student in ["712", "2", "3"] {
        run.assert_not_graded(student, "may belong to this student");
    }
    assert_eq!(run.student("4")["status"], "missing");
}

#[test]
fn students_one_level_down_are_pointed_at() {
    grade("Section A/ana/a.py|Section A/bob/a.py")
        .assert_says("If the real students are inside Section A");
}
