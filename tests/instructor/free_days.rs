//! Free late days over a term.

use serde_json::json;

use crate::support::*;

/// Grades lab `number`, which is due on the 10th of that month, into `labNUMBER` and `out`. Each
/// student's right work is so many days late.
fn grade(room: &Room, number: u8, late_days: &[(&str, u8)], more: &str) -> Run {
    let late = json!({"percent_per_day": 10, "free_days": 3, "cutoff": "6d"});
    let dates = json!({"due": format!("2027-{number:02}-10"), "late": late});
    room.write("course/DATES.json", dates.to_string());
    let _ = ["class", "out"].map(|folder| std::fs::remove_dir_all(room.path(folder)));
    let mut roster = "student,submitted\n".to_owned();
    for (student, days) in late_days {
        roster += &format!("{student},2027-{number:02}-{} 09:00\n", 10 + days);
        room.write(&format!("class/{student}.py"), RIGHT_PY);
    }
    let run = room.write("class/roster.csv", roster).grade(more);
    if run.status != 2 {
        room.write(&format!("lab{number}/results.json"), room.read("out/results.json"));
    }
    run
}

#[test]
fn days_are_used_up_over_the_term_in_any_order_of_the_folders() {
    let room = Room::doubling();
    let first = grade(&room, 1, &[("ana", 2), ("bob", 0), ("cy", 7)], "");
    first.assert_says("Everyone starts with 3 free late days");
    first.assert_scores(&[("ana", 10.0), ("cy", 0.0)]);
    let second = grade(&room, 2, &[("ANA", 3), ("bob", 1), ("cy", 3)], "--earlier lab1");
    second.assert_scores(&[("ANA", 8.0), ("bob", 10.0), ("cy", 10.0)]);
    let page = room.read("out/feedback/ANA.html");
    assert!(page.contains("Free late days: 1 used here, 2 used before, 0 of 3 left."), "{page}");

    let class = [("ana", 1), ("bob", 2), ("new", 3)];
    let third = grade(&room, 3, &class, "--earlier lab1 --earlier lab2");
    third.assert_scores(&[("ana", 9.0), ("bob", 10.0), ("new", 10.0)]);
    third.assert_says("are not in this class: cy");
    let again =
        grade(&room, 3, &class, "--earlier lab2 --earlier ./lab1/results.json --earlier lab1");
    assert_eq!(
        again.results["submissions"].to_string().replace("./", ""),
        third.results["submissions"].to_string()
    );
}

#[test]
fn a_count_that_a_regrade_made_stale_is_not_used() {
    let room = Room::doubling();
    grade(&room, 1, &[("ana", 2)], "");
    grade(&room, 2, &[("ana", 2)], "--earlier lab1");
    grade(&room, 1, &[("ana", 0)], "");
    let both = "--earlier lab1 --earlier lab2";
    grade(&room, 3, &[("ana", 2)], both)
        .assert_not_graded("ana", "lab2 was graded with a different number");
    grade(&room, 2, &[("ana", 2)], "--earlier lab1");
    grade(&room, 3, &[("ana", 2)], both).assert_scores(&[("ana", 9.0)]);
}

#[test]
fn folders_that_would_give_a_wrong_count_are_refused() {
    let room = Room::doubling();
    let class = [("ana", 2), ("bob", 0)];
    grade(&room, 1, &class, "");
    grade(&room, 2, &class, "--earlier lab1");
    grade(&room, 3, &class, "--earlier lab2").assert_refused("but --earlier names fewer");
    grade(&room, 2, &class, "--earlier lab1 --earlier lab2").assert_refused("this same assignment");
    room.write("copy/results.json", room.read("lab1/results.json"));
    grade(&room, 2, &class, "--earlier lab1 --earlier copy")
        .assert_refused("name each assignment once");
    grade(&room, 2, &[("x", 1), ("y", 1)], "--earlier lab1")
        .assert_refused("has no student of this class");
    room.write("course/DATES.json", "{}")
        .grade("--earlier lab1")
        .assert_refused("gives no free late days");
}

#[test]
fn moodles_participant_numbers_do_not_carry_days_to_another_student() {
    let room = Room::doubling();
    let grade = |month: u8, rows: [(&str, u8); 2], more: &str| {
        let late = json!({"percent_per_day": 10, "free_days": 2});
        room.write(
            "course/DATES.json",
            json!({"due": format!("2027-0{month}-10"), "late": late}).to_string(),
        );
        let mut sheet = "Identifier,Email address,Last modified (submission)\n".to_owned();
        for ((email, day), id) in rows.iter().zip(1..) {
            sheet += &format!("Participant {id},{email},2027-0{month}-{day} 09:00\n");
            room.write(&format!("class/S_{id}_assignsubmission_file/a.py"), RIGHT_PY);
        }
        room.write("class/roster.csv", sheet).run(&format!("grade class --course course {more}"))
    };
    grade(1, [("a@x.edu", 12), ("b@x.edu", 10)], "--out lab1");
    let run = grade(2, [("b@x.edu", 12), ("a@x.edu", 12)], "--out out --earlier lab1");
    run.assert_scores(&[("1", 10.0), ("2", 8.0)]);
    let run = grade(2, [("b@x.edu", 12), ("", 12)], "--out out --earlier lab1");
    run.assert_not_graded("2", "depends on the free late days that are left");
}

#[test]
fn lateness_that_is_not_settled_holds_later_late_work_only() {
    let room = Room::doubling();
    let dates = |month| json!({"due": format!("2027-0{month}-10"), "late": {"percent_per_day": 100, "free_days": 2}});
    room.write("course/DATES.json", dates(1).to_string());
    room.write("first/ana_LATE_101_5001_a.py", RIGHT_PY)
        .write("first/bob_LATE_102_5002_a.py", RIGHT_PY);
    assert_eq!(room.run("grade first --course course --out lab1").status, 3);
    room.write("course/DATES.json", dates(2).to_string());
    room.write(
        "class/roster.csv",
        "student,submitted\n101,2027-02-11 09:00\n102,2027-02-09 09:00\n",
    );
    let run = room
        .write("class/101.py", RIGHT_PY)
        .write("class/102.py", RIGHT_PY)
        .grade("--earlier lab1");
    run.assert_not_graded("101", "it is not known how late the work in lab1 is");
    run.assert_scores(&[("102", 10.0)]);
}
