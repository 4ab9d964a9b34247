//! Teams on the instructor's own roster.

use serde_json::json;

use crate::support::*;

fn room_with(roster: &str) -> Room {
    let room = Room::doubling();
    let due = json!({"A": "2027-03-01", "B": "2027-03-03"});
    room.write(
        "course/DATES.json",
        json!({"due": due, "late": {"percent_per_day": 10}}).to_string(),
    );
    room.write("class/roster.csv", roster);
    room
}

#[test]
fn the_manuals_example_gives_each_member_the_score_and_the_feedback() {
    let page = std::fs::read_to_string(repository("docs/instructors.md")).unwrap();
    let section = page.split_once("## Teams").unwrap().1;
    let room = room_with(section.split_once("```csv\n").unwrap().1.split_once("```").unwrap().0);
    let run =
        room.write("class/ana.py", WRONG_PY).write("class/Blue/double.py", RIGHT_PY).grade("");
    run.assert_scores(&[("ana", 5.0), ("bob", 4.0), ("cy", 10.0), ("di", 10.0)]);
    assert_eq!(run.ids().len(), 4);
    let page = room.read("out/feedback/bob.html");
    assert!(page.contains("work of the team Red") && page.contains("1/2 passed"), "{page}");
    assert_eq!(
        room.read("out/snapshots/bob/double.txt"),
        room.read("out/snapshots/ana/double.txt")
    );
    assert!(room.read("out/grades.csv").lines().nth(1).unwrap().ends_with(",Red"));
    // Two teams have two cases each.
    room.grade("").assert_says("Reused the stored results of 4 cases");
}

#[test]
fn the_last_work_of_a_team_counts_but_a_copy_does_not_make_it_late() {
    let room = room_with(
        "student,team,group,submitted\na,1,A,2027-03-01\nb,1,A,2027-03-02\nc,2,A,2027-03-01\nd,2,A,2027-03-02\n",
    );
    for (student, program) in [("a", RIGHT_PY), ("b", WRONG_PY), ("c", RIGHT_PY), ("d", RIGHT_PY)] {
        room.write(&format!("class/{student}/double.py"), program);
    }
    let run = room.grade("");
    run.assert_scores(&[("a", 4.5), ("b", 4.5), ("c", 10.0), ("d", 10.0)]);
    run.assert_says("the team's last work is from b");
}

#[test]
fn without_times_the_open_cases_choose_among_the_members_work() {
    let room = room_with("student,team\na,Red\nb,red\nc,none\nd,none\n");
    room.write("class/a.py", WRONG_PY).write("class/b.py", RIGHT_PY).write("class/c.py", RIGHT_PY);
    let run = room.grade("");
    run.assert_scores(&[("a", 10.0), ("b", 10.0)]);
    run.assert_says("b.py (from b) was graded, and not a.py");
    assert_eq!(run.student("d")["status"], "missing");
}

#[test]
fn the_latest_deadline_of_any_member_counts_for_all() {
    let room = room_with(
        "student,team,group,submitted,due\na,1,A,,\nb,1,B,2027-03-03,\nc,2,A,2027-03-05,\nd,2,,,2027-03-04\n",
    );
    let run = room.write("class/a.py", RIGHT_PY).write("class/c.py", RIGHT_PY).grade("");
    run.assert_scores(&[("a", 10.0), ("b", 10.0), ("c", 9.0), ("d", 9.0)]);
}

#[test]
fn a_team_is_never_split_by_a_regrade_or_a_shard() {
    let room = room_with("student,team\na,1\nb,2\nc,2\nd,1\n");
    room.write("class/a.py", WRONG_PY).write("class/b.py", WRONG_PY).grade("");
    let run = room.write("class/a.py", RIGHT_PY).grade("--student d");
    run.assert_scores(&[("a", 10.0), ("d", 10.0), ("c", 5.0)]);
    assert!(!run.stdout.contains("have changed"), "{}", run.stdout);
    for shard in 1..=2 {
        room.run(&format!("grade class --course course --shard {shard}/2 --out part{shard}"));
    }
    room.run("merge part1 part2 --out whole");
    assert_eq!(room.read("whole/grades.csv"), room.read("out/grades.csv"));
}

#[test]
fn strangers_who_share_a_teams_name_never_share_a_score() {
    let room = room_with("student,group,team\na,A,#N/A\nb,A,#N/A\nc,A,0\nd,A,0\ne,A,1\nf,B,1\n");
    for (student, program) in
        ["a", "b", "c", "d", "e", "f"].iter().zip([RIGHT_PY, WRONG_PY].iter().cycle())
    {
        room.write(&format!("class/{student}.py"), program);
    }
    let run = room.grade("");
    run.assert_scores(&[("a", 10.0), ("b", 5.0)]);
    run.assert_not_graded("d", "c and d handed in different work for the team `0`");
    run.assert_not_graded("f", "correct `team` on the roster");
}
