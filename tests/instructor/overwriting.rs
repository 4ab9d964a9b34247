//! No command overwrites an input, another course's results or a student's work, and every file is
//! written whole or not at all.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use serde_json::json;

use crate::support::archives::zip_of;
use crate::support::*;

const GRADE: &str = "grade class --course course --out out";
const WORKSHEET: &str = "Identifier,Full name,Email address,Grade,Maximum Grade\n\
    Participant 1,Ana,ana@example.edu,,10.00\n";

fn write_course(room: &Room, folder: &str, title: Option<&str>, exercises: &[&str]) {
    let mut course = json!({"title": title, "scale": 10, "exercises": {}});
    for name in exercises {
        course["exercises"][name] = json!({"tests": {"small": {"cases": "small"}}});
    }
    room.write(&format!("{folder}/TESTS.json"), course.to_string());
    room.write(&format!("{folder}/small/1.in"), "21\n")
        .write(&format!("{folder}/small/1.out"), "42\n");
}

fn room() -> Room {
    let room = Room::empty();
    write_course(&room, "course", Some("Lab 1"), &["double"]);
    room.write("class/ana/double.py", RIGHT_PY).write("class/bob/double.py", WRONG_PY);
    room
}

fn graded_room() -> Room {
    let room = room();
    succeeds(&room, GRADE);
    room
}

#[track_caller]
fn succeeds(room: &Room, command: &str) {
    let output = room.command(command).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Every file and folder, but for gradekit's own temporary ones.
fn everything(room: &Room) -> Vec<(PathBuf, Option<Vec<u8>>)> {
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(room.path("")).sort_by_file_name().into_iter().flatten() {
        if !entry.path().starts_with(room.path("tmp")) {
            found.push((entry.path().to_owned(), fs::read(entry.path()).ok()));
        }
    }
    found
}

/// The command is refused with a next step, and changes nothing.
#[track_caller]
fn refused(room: &Room, command: &str, cause: &str) {
    let before = everything(room);
    let output = room.command(command).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{command}: {message}");
    assert!(message.contains(cause) && message.contains("help: "), "{command}: {message}");
    assert!(everything(room) == before, "{command} changed something");
}

fn rename(room: &Room, from: &str, to: &str) {
    fs::rename(room.path(from), room.path(to)).unwrap();
}

#[test]
fn another_courses_results_are_not_replaced() {
    let room = graded_room();
    write_course(&room, "copy", Some("Lab 1"), &["double"]);
    refused(&room, "grade class --course copy --out out", "another course, the one in");
    succeeds(&room, "grade class --course copy --shard 1/1 --out shard");
    refused(&room, "merge shard --out out", "another course, the one in");
    write_course(&room, "course", Some("Lab 1"), &["triple"]);
    refused(&room, GRADE, "which is about double");
    write_course(&room, "course", Some("Lab 2"), &["double"]);
    refused(&room, GRADE, "another course, \"Lab 1\"");

    let mark = room.read("out/.gradekit-results");
    room.write("out/.gradekit-results", "The plain text of an older gradekit.\n");
    refused(&room, GRADE, "another course, \"Lab 1\"");
    room.write("out/.gradekit-results", mark).write("out/results.json", "{");
    refused(&room, GRADE, "another course, \"Lab 1\"");
}

#[test]
fn the_same_course_is_graded_again_after_edits_and_moves() {
    let room = room();
    write_course(&room, "course", None, &["double"]);
    succeeds(&room, GRADE);
    write_course(&room, "course", None, &["double", "triple"]);
    succeeds(&room, &format!("{GRADE} --exercise double"));
    room.write("class/ana/triple.py", RIGHT_PY);
    succeeds(&room, &format!("{GRADE} --exercise triple"));
    write_course(&room, "course", Some("Lab 1"), &["double", "triple"]);
    rename(&room, "course", "moved");
    succeeds(&room, "grade class --course moved --out out");

    // A copy of everything belongs to itself, and not to the folders that it was copied from.
    let copy = Room::empty();
    for (path, bytes) in files_in(&room.path("")) {
        copy.write(path.to_str().unwrap(), bytes);
    }
    succeeds(&copy, "grade class --course moved --out out");
}

#[test]
fn another_classs_results_are_not_replaced() {
    let room = graded_room();
    room.write("other/eva.py", RIGHT_PY).write("other/ian.py", RIGHT_PY);
    room.write("both.csv", "student\nana\nbob\neva\nian\n");
    let other = "grade other --course course";
    refused(&room, &format!("{other} --out out"), "another class: ana and bob");
    refused(&room, &format!("{other} --out out --roster both.csv"), "another class");
    succeeds(&room, &format!("{other} --out shard --shard 1/1"));
    refused(&room, "merge shard --out out", "another class");
    refused(&room, &format!("{GRADE} --shard 1/2"), "a whole class");
    succeeds(&room, "grade class --course course --out first --shard 1/2");
    refused(&room, "grade class --course course --out first --shard 2/2", "contains shard 1/2");
}

#[test]
fn a_roster_may_give_the_same_folders_other_ids() {
    let room = room();
    rename(&room, "class/ana", "class/lab1-ana");
    rename(&room, "class/bob", "class/lab1-bob");
    succeeds(&room, GRADE);
    room.write("class/roster.csv", "student\nana\nbob\n").grade("").assert_scores(&[("ana", 10.0)]);
}

#[test]
fn a_download_is_known_by_its_contents_and_not_by_its_name() {
    let room = room();
    let grade = "grade all.zip --course course --out out";
    room.write("all.zip", zip_of(&[("lab1-ana.py", RIGHT_PY), ("lab1-bob.py", RIGHT_PY)]));
    succeeds(&room, grade);
    succeeds(room.write("list.csv", "student\nana\nbob\n"), &format!("{grade} --roster list.csv"));
    room.write("all.zip", zip_of(&[("eva.py", RIGHT_PY), ("ian.py", RIGHT_PY)]));
    refused(&room, grade, "another class: ana and bob");
}

#[test]
fn one_student_is_not_graded_into_results_that_cannot_be_read() {
    let room = graded_room();
    room.write("out/results.json", "{");
    refused(&room, &format!("{GRADE} --student bob"), "results.json: is damaged");
    refused(&room, "grade class/bob --course course --out out", "results.json: is damaged");
    fs::remove_file(room.path("out/results.json")).unwrap();
    refused(&room, &format!("{GRADE} --student bob"), "results.json: is missing");
    room.grade("").assert_scores(&[("ana", 10.0), ("bob", 0.0)]);
}

#[test]
fn results_never_go_among_students_work_or_over_an_input() {
    let room = graded_room();
    symlink("class/ana", room.path("link")).unwrap();
    let into = |out: &str| format!("grade class --course course --out {out}");
    for out in ["class", "class/ana", "class/ana/new", "link/new", "new/../class", "class/a/b"] {
        refused(&room, &into(out), "cannot be used for the results");
    }
    refused(&room, "grade class/ana --course course --out class/bob", "the program double.py");
    refused(&room, &format!("{GRADE} --roster out/grades.csv"), "would overwrite");
    refused(&room, "grade out --course course --out new", "is a results folder");
    succeeds(&room, &into("shard --shard 1/1"));
    refused(&room, "merge shard --out class/bob", "a student's work");

    for _ in 0..2 {
        room.run(&into("class/results")).assert_says("a class of 2 students");
        room.run_in("class/ana", "grade . --course ../../course").assert_says("10.00 of 10.00");
    }
}

#[test]
fn an_export_overwrites_no_input() {
    let room = room();
    room.write("list.csv", "student\nana\nbob\n").write("sheet.csv", WORKSHEET);
    room.write("class/ana/notes.md", "Mine");
    succeeds(&room, &format!("{GRADE} --roster list.csv"));
    symlink("list.csv", room.path("link")).unwrap();
    room.write("class/late/notes.md", "Came after the run");
    let outputs = [
        ("list.csv", "a roster"),
        ("link", "a roster"),
        ("course/TESTS.json", "a course"),
        ("course/DATES.json", "a course"),
        ("course/small/1.out", "a course"),
        ("out/results.json", "the results"),
        ("out/feedback/ana.html", "the results"),
        ("class/ana/notes.md", "students' work"),
        ("class/ana/new.md", "students' work"),
        ("class/late/notes.md", "students' work"),
    ];
    for (output, cause) in outputs {
        refused(&room, &format!("export markdown out --output {output}"), cause);
    }
    refused(&room, "export moodle out --template sheet.csv --output ./sheet.csv", "the template");
    refused(&room, "export feedback out --output class/pages", "a student's work");

    room.write("out/.gradekit-results", "The plain text of an older gradekit.\n");
    for output in ["list.csv", "course/small/1.out", "class/bob/double.py", "out/grades.csv"] {
        refused(&room, &format!("export markdown out --output {output}"), "may not go there");
    }
}

#[test]
fn an_export_replaces_an_earlier_one() {
    let room = graded_room();
    room.write("sheet.csv", WORKSHEET).write("moodle/Ana_1_assignsubmission_file/a.py", RIGHT_PY);
    succeeds(&room, "grade moodle --course course --roster sheet.csv --out lms");
    for folder in ["out", "course", "class"] {
        for format in
            ["junit", "markdown", "markdown --student ana", "gradescope --student ana"].repeat(2)
        {
            succeeds(&room, &format!("export {format} out --output {folder}/export.txt"));
        }
        for _ in 0..2 {
            succeeds(&room, &format!("export xlsx out --output {folder}/grades.xlsx"));
            succeeds(
                &room,
                &format!("export moodle lms --template sheet.csv -o {folder}/upload.csv"),
            );
        }
    }
}

#[test]
fn what_belongs_to_another_run_is_left_alone() {
    let room = graded_room();
    write_course(&room, "other", Some("Lab 2"), &["double"]);
    room.write("list.csv", "student,adjust\nana,1\n").write("sheet.csv", WORKSHEET);
    refused(&room, "grade class --course other --out out/feedback", "part of other results");
    refused(&room, "grade class --course other --out course", "part of a course");
    refused(&room, "grade class --course other --out course/small", "part of a course");
    refused(&room, "export junit out --output list.csv", "a roster");
    refused(&room, "export junit out --output sheet.csv", "a sheet from an LMS");
}

#[test]
fn bless_does_not_write_through_a_link_into_another_course() {
    let room = Room::doubling_with(json!({"reference": "right.py"}));
    room.write("course/right.py", RIGHT_PY).write("other/1.out", "5\n");
    fs::remove_file(room.path("course/small/1.out")).unwrap();
    symlink("../../other/1.out", room.path("course/small/1.out")).unwrap();
    succeeds(&room, "course bless --accept --course course");
    assert_eq!([room.read("course/small/1.out"), room.read("other/1.out")], ["4\n", "5\n"]);
}

#[test]
fn a_new_course_that_cannot_be_finished_leaves_no_file() {
    let room = Room::empty();
    room.write("new.sh", "trap '' XFSZ; ulimit -f 1; gradekit course new lab --builtin");
    room.finish(&mut room.script(room.path("new.sh"))).assert_refused("lab: cannot be written");
    assert!(files_in(&room.path("lab")).is_empty());
    succeeds(&room, "course new lab --builtin");
}

#[test]
fn an_export_keeps_links_permissions_and_streams() {
    let room = graded_room();
    room.write("private.md", "old");
    fs::set_permissions(room.path("private.md"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("private.md", room.path("link.md")).unwrap();
    succeeds(&room, "export markdown out --output link.md");
    assert!(room.path("link.md").is_symlink() && room.read("private.md").starts_with("# Lab 1"));
    assert_eq!(room.path("private.md").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    room.run("export markdown out --output /dev/stdout").assert_says("# Lab 1");
}

#[test]
fn an_export_that_cannot_be_finished_leaves_the_old_file() {
    let room = graded_room();
    room.write("grades.xlsx", "old");
    // A limit on the size of files stands in for a full disk.
    let exports = "gradekit export xlsx out -o grades.xlsx; gradekit export feedback out -o pages";
    room.write("export.sh", format!("trap '' XFSZ; ulimit -f 1; {exports}"));
    let before = files_in(&room.path(""));
    room.finish(&mut room.script(room.path("export.sh")))
        .assert_refused("grades.xlsx: cannot be written");
    assert!(files_in(&room.path("")) == before);
}

#[test]
fn ids_that_differ_only_in_letter_case_get_files_of_their_own() {
    let room = graded_room();
    if room.path("class/ANA").exists() {
        // This disk cannot hold such a class as folders.
        return;
    }
    room.write("class/Ana/double.py", WRONG_PY);
    succeeds(&room, &format!("{GRADE} --student Ana"));
    let pages = files_in(&room.path("out/feedback"));
    let names: HashSet<String> =
        pages.keys().map(|it| it.to_str().unwrap().to_lowercase()).collect();
    assert!(names.len() == 3 && pages.len() == 3 && names.contains("bob.html"), "{names:?}");

    for shard in 1..=3 {
        succeeds(&room, &format!("grade class --course course --shard {shard}/3 --out s{shard}"));
    }
    succeeds(&room, "merge s1 s2 s3 --out merged");
    assert!(files_in(&room.path("merged")) == files_in(&room.path("out")));
    succeeds(&room, "export feedback out --student ana --output pages");
    assert!(files_in(&room.path("pages")).iter().all(|(name, page)| pages[name] == *page));
    succeeds(&room, "export sources out --output sources");
    let sources = files_in(&room.path("sources"));
    let names: HashSet<String> =
        sources.keys().map(|it| it.to_str().unwrap().to_lowercase()).collect();
    assert_eq!(names.len(), 3);
}
