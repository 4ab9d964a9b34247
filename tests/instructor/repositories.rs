//! A folder of git clones.

use std::process::Command;

use serde_json::json;

use crate::support::*;

fn git(room: &Room, student: &str, args: &str, date: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=S", "-c", "user.email=s@example.edu"]).args(args.split(' '));
    git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_COMMITTER_DATE", date);
    let output = git.current_dir(room.path(&format!("class/{student}"))).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn commit(room: &Room, student: &str, file: &str, program: &str, date: &str) -> String {
    room.write(&format!("class/{student}/{file}"), program);
    let steps = ["init -q", "add -A", "commit -qm work", "rev-parse HEAD"];
    steps.map(|args| git(room, student, args, date))[3].clone()
}

fn room() -> Room {
    let room = Room::doubling();
    let dates = json!({"timezone": "Europe/Madrid", "due": "2027-03-09T09:00", "late": {"percent_per_day": 10}});
    room.write("course/DATES.json", dates.to_string());
    room
}

const BEFORE: &str = "2027-03-09T08:00:59Z";
const AFTER: &str = "2027-03-09T08:01:00Z";

#[test]
#[ignore = "needs git"]
fn the_policy_picks_the_commit_and_the_reports_name_it() {
    let room = room();
    let early = commit(&room, "ana", "double.py", WRONG_PY, BEFORE);
    let late = commit(&room, "ana", "double.py", RIGHT_PY, AFTER);
    git(&room, "ana", "gc -q", AFTER);
    for (flag, score, id) in [("", 9.0, &late), ("--at-deadline", 5.0, &early)] {
        let run = room.grade(flag);
        run.assert_says(&format!("commit {}", &id[..10]))
            .assert_says("a student can set to any value");
        run.assert_scores(&[("ana", score)]);
        assert_eq!(run.student("ana")["exercises"][0]["commit"], **id);
        assert!(room.read("out/feedback/ana.html").contains(&id[..10]));
    }
    room.write("class/roster.csv", "student,due\nana,2027-03-10\n");
    room.grade("--at-deadline").assert_scores(&[("ana", 10.0)]);
    room.write("class/roster.csv", "student,submitted\nana,2027-03-10 10:00\n");
    for flag in ["", "--at-deadline"] {
        room.grade(flag).assert_scores(&[("ana", 8.0)]);
    }
}

#[test]
#[ignore = "needs git"]
fn work_that_is_not_committed_counts_the_same_in_a_folder_and_in_an_archive() {
    let room = Room::doubling();
    commit(&room, "folder", "double.py", "# Write your program here.\n", BEFORE);
    room.write("class/folder/double.py", RIGHT_PY);
    let files = Vec::from_iter(files_in(&room.path("class/folder")));
    let files = Vec::from_iter(files.iter().map(|(path, bytes)| (path.to_str().unwrap(), bytes)));
    room.write("class/zipped.zip", archives::zip_of(&files));
    let run = room.grade("");
    run.assert_all_full_marks(2);
    run.assert_says("double.py (not committed) was graded");

    room.write(
        "course/DATES.json",
        json!({"timezone": "UTC", "due": "2027-03-09T09:00", "late": {"percent_per_day": 10}})
            .to_string(),
    );
    for flag in ["", "--at-deadline"] {
        room.grade(flag).assert_not_graded("folder", "are not committed");
    }
}

#[test]
#[ignore = "needs git"]
fn each_exercise_has_the_commit_of_its_own_deadline() {
    let room = room();
    let tests = json!({"tests": {"small": {"cases": "small"}}});
    room.tests(json!({"exercises": {"one": tests, "two": tests}}));
    room.write(
        "course/DATES.json",
        r#"{"due": "2027-04-01T09:00Z", "exercises": {"one": {"due": "2027-03-09T08:00Z"}}}"#,
    );
    commit(&room, "ana", "one.py", WRONG_PY, BEFORE);
    commit(&room, "ana", "one.py", RIGHT_PY, AFTER);
    commit(&room, "ana", "two.py", RIGHT_PY, AFTER);
    commit(&room, "bob", "one.py", RIGHT_PY, "2028-01-01T00:00:00Z");
    git(
        &room,
        "",
        &format!("clone -q --depth 1 file://{} eva", room.path("class/ana").display()),
        AFTER,
    );
    let run = room.grade("--at-deadline --late zero");
    run.assert_says("bob: has no commit before the deadline of one")
        .assert_scores(&[("ana", 75.0)]);
    assert_eq!(run.student("bob")["status"], "missing");
    run.assert_not_graded("eva", "git fetch --unshallow");
}

#[test]
#[ignore = "needs git"]
fn nothing_that_a_repository_configures_is_run_or_obeyed() {
    let room = room();
    room.write("class/ana/.gitattributes", "*.py filter=mine export-ignore\n");
    commit(&room, "ana", "double.py", RIGHT_PY, BEFORE);
    let touch = format!("touch {}", room.path("was-run").display());
    let config = format!(
        "[core]\nfsmonitor = {touch}\npager = {touch}\n[filter \"mine\"]\nsmudge = {touch}\nclean = {touch}\n\
         [tar \"tar\"]\ncommand = {touch}\n[log]\nshowSignature = true\n[gpg]\nprogram = {touch}\n"
    );
    room.write("class/ana/.git/config", config).write("class/ana/double.py", WRONG_PY);
    let run = room.grade("");
    run.assert_says("and not double.py (not committed)").assert_scores(&[("ana", 10.0)]);
    assert!(!room.path("was-run").exists());
    git(&room, "ana", "status", BEFORE);
    assert!(room.path("was-run").exists(), "git itself would have run it");
}

#[test]
#[ignore = "needs git"]
fn bare_empty_borrowed_and_damaged_repositories() {
    let room = room();
    let id = commit(&room, "ana", "double.py", RIGHT_PY, BEFORE);
    git(&room, "", "clone -q --bare ana bare.git", AFTER);
    git(&room, "", "clone -q --shared ana borrows", AFTER);
    git(&room, "", "clone -q --no-hardlinks ana damaged", AFTER);
    std::fs::remove_file(room.path(&format!(
        "class/damaged/.git/objects/{}/{}",
        &id[..2],
        &id[2..]
    )))
    .unwrap();
    room.write("class/points/.git", "gitdir: ../ana/.git")
        .write("class/points/double.py", WRONG_PY);
    git(room.write("class/uncommitted/double.py", RIGHT_PY), "uncommitted", "init -q", AFTER);
    let run = room.grade("--late accept");
    run.assert_scores(&[("bare", 10.0), ("points", 5.0), ("uncommitted", 10.0)]);
    run.assert_not_graded("borrows", "uses Git objects stored outside");
    run.assert_not_graded("damaged", "its repository is damaged");
}

#[test]
#[ignore = "needs git"]
fn work_that_is_not_at_head_is_not_given_a_zero() {
    let room = room();
    for student in ["branch", "dirty", "module"] {
        commit(&room, student, "README.md", "Lab 1", BEFORE);
    }
    git(&room, "branch", "switch -qc work", BEFORE);
    commit(&room, "branch", "double.py", RIGHT_PY, BEFORE);
    git(&room, "branch", "switch -q -", BEFORE);
    commit(&room, "module/double", "double.py", RIGHT_PY, BEFORE);
    commit(&room, "module", "README.md", "See double", BEFORE);
    commit(&room, "wrapped/lab1", "double.py", WRONG_PY, BEFORE);
    commit(&room, "wrapped/lab1", "double.py", RIGHT_PY, AFTER);
    let run = room.write("class/dirty/double.py", RIGHT_PY).grade("--at-deadline");
    run.assert_not_graded("branch", "there are other branches");
    run.assert_not_graded("dirty", "the changes to double.py are not committed");
    run.assert_not_graded("module", "double is a submodule");
    run.assert_scores(&[("wrapped", 5.0)]);
}

#[test]
#[ignore = "needs git"]
fn newer_work_on_another_branch_is_not_scored_as_the_template() {
    let room = room();
    let (long_before, later) = ("2027-03-01T08:00:00Z", "2027-03-02T08:00:00Z");
    let branches =
        [("ana", "double.py", later), ("bob", "lab2/other.py", later), ("eva", "double.py", AFTER)];
    for (student, file, date) in branches {
        commit(&room, student, "double.py", "pass", long_before);
        git(&room, student, "checkout -qb dev", date);
        commit(&room, student, file, RIGHT_PY, date);
        git(&room, student, "checkout -q -", date);
    }
    let run = room.grade("");
    run.assert_not_graded("ana", "on another branch, has newer work");
    run.assert_not_graded("eva", "on another branch, has newer work");
    run.assert_scores(&[("bob", 0.0)]);

    git(&room, "ana", "checkout -q dev", later);
    commit(&room, "ana", "double.py", WRONG_PY, AFTER);
    room.grade("--at-deadline").assert_scores(&[("ana", 10.0), ("eva", 0.0)]);
    assert!(room.read("out/feedback/ana.html").contains("for coming after the deadline: 1."));
}

#[test]
#[ignore = "needs git"]
fn only_a_change_to_the_work_makes_it_late() {
    let room = room();
    let later = [
        ("bot", ".github/workflows/classroom.yml"),
        ("notes", "README.md"),
        ("tidy", "src/.gitignore"),
        ("data", "words.txt"),
    ];
    for (student, file) in later {
        commit(&room, student, "double.py", RIGHT_PY, BEFORE);
        commit(&room, student, file, "new", AFTER);
    }
    git(&room, "bot", "commit -q --allow-empty -m Again", AFTER);
    let run = room.grade("");
    let days = later.map(|(student, _)| run.student(student)["late_days"].as_u64().unwrap());
    assert!(days[..3] == [0, 0, 0] && days[3] > 0, "{}", run.stdout);
}
