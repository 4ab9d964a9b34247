//! `pack`, and the loop inside a CMake lab.

use crate::at_work;
use crate::support::lab::write_lab;
use crate::support::*;

fn names_in(room: &Room, archive: &str) -> Vec<String> {
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(room.path(archive)).unwrap()).unwrap();
    archive.extract(room.path("class")).unwrap();
    files_in(&room.path("class")).keys().map(|path| path.display().to_string()).collect()
}

#[test]
fn the_archive_has_no_build_products_and_scores_what_it_says() {
    let room = Room::doubling();
    room.write("work/double/double.c", RIGHT_C.replace("2 * n", "2 + n"));
    room.compile(RIGHT_C, "work/double/double").write("work/double/notes.txt", "mine");
    for clutter in ["double/double.o", "old.zip", ".git/HEAD", "double/__pycache__/a.pyc"] {
        room.write(&format!("work/{clutter}"), "x");
    }
    at_work(&room, "check");
    for _ in 0..2 {
        at_work(&room, "pack --name ana").assert_says("This archive scores 5.00 of 10.00");
    }
    assert_eq!(names_in(&room, "work/ana.zip"), ["ana/double/double.c", "ana/double/notes.txt"]);
    room.grade("").assert_scores(&[("ana", 5.0)]);
}

#[test]
fn an_archive_of_the_students_own_is_left_alone() {
    let room = Room::doubling();
    room.write("work/double.py", RIGHT_PY).write("work/ana.zip", "mine");
    at_work(&room, "pack --name ana").assert_refused("gradekit did not make it");
    at_work(&room, "pack --name ../ana").assert_refused("cannot name an archive");
    assert_eq!(room.read("work/ana.zip"), "mine");
}

#[test]
#[ignore = "needs a C++ compiler, Make and CMake"]
fn a_lab_is_checked_and_packed_in_place() {
    let room = Room::empty();
    write_lab(&room, "numbers");
    write_lab(&room, "course");
    let in_lab = |args: &str| room.run_in("numbers", args);
    room.write("numbers/max.hpp", "int max(int a, int b) { return a; }");
    in_lab("list").assert_says("numbers 10.00");
    in_lab("start numbers").assert_refused("This lab's files are the starter code");
    in_lab("check").assert_says("6.00 of 10.00").assert_says("numbers/TestMax/01: wrong-output");
    in_lab("check TestSum").assert_says("2/2 passed");
    in_lab("pack").assert_refused("gradekit pack --name LOGIN");
    in_lab("pack --name i22ana").assert_says("This archive scores 6.00 of 10.00");
    assert!(names_in(&room, "numbers/i22ana.zip").contains(&"i22ana/numbers/max.hpp".into()));
    room.grade("").assert_scores(&[("i22ana", 6.0)]);

    room.write("numbers/max/cases/01.a", "1\n");
    for args in ["check", "pack --name i22bob"] {
        let run = in_lab(args);
        assert_eq!(run.assert_says("You have changed the instructor's max/cases/01.a.").status, 1);
    }
    assert!(!room.path("numbers/i22bob.zip").exists());
}

#[test]
fn only_the_work_and_what_it_mentions_is_packed() {
    let room = Room::doubling();
    room.write("work/double/double.c", format!("#include \"../lib/two.h\"\n{RIGHT_C}"));
    for other in ["lib/two.h", "Documents/diary.txt", "Documents/other.py", ".env", "cv.pdf"] {
        room.write(&format!("work/{other}"), "");
    }
    let run = at_work(&room, "pack --name ana.zip");
    run.assert_says("Left out: .env, Documents and cv.pdf.").assert_says("scores 10.00");
    assert_eq!(names_in(&room, "work/ana.zip"), ["ana/double/double.c", "ana/lib/two.h"]);
}

#[test]
fn a_folder_that_the_code_names_is_packed_and_one_that_it_needs_unnamed_is_missed() {
    let room = Room::doubling();
    let pack = |folder: &str| {
        let program = format!("print(int(input()) * int(open({folder} + '/t' + 'wo').read()))");
        at_work(room.write("work/double.py", program).write("work/data/two", "2"), "pack")
    };
    pack("'data'").assert_says("with data/two and double.py.").assert_says("scores 10.00");
    let run = pack("'da' 'ta'");
    run.assert_says(
        "Do not hand it in yet: your work scores 10.00 with the files that were left out.",
    );
    assert_eq!(run.status, 1);
}
