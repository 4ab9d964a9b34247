//! Zip and tar archives, as a student's work and as the whole class.

use serde_json::json;

use crate::support::archives::{tar_gz_of, zip_of};
use crate::support::*;

#[test]
fn work_is_found_in_archives_as_people_make_them() {
    let room = Room::doubling();
    let inner = zip_of(&[("double.py", RIGHT_PY)]);
    let old = zip_of(&[("double.py", WRONG_PY)]);
    let archives = [
        (
            "mac.zip",
            zip_of(&[
                ("hw/a.py", RIGHT_PY),
                ("__MACOSX/hw/._a.py", "\0\x05"),
                ("hw/.DS_Store", ""),
            ]),
        ),
        ("windows.ZIP", zip_of(&[("lab\\src\\main.c", RIGHT_C), ("lab\\Thumbs.db", "")])),
        ("李雷.tar.gz", tar_gz_of(&[("./作业/double.py", RIGHT_PY)])),
        ("linked.tgz", tar_gz_of(&[("double.py", "-> real/it.txt"), ("real/it.txt", RIGHT_PY)])),
        ("misnamed.zip", tar_gz_of(&[("double.py", RIGHT_PY)])),
        ("nested.zip", zip_of(&[("work/final.zip", &inner[..]), ("report.pdf", b"")])),
        ("with-older.zip", zip_of(&[("double.py", RIGHT_PY.as_bytes()), ("old.zip", &old)])),
        ("stray.zip", zip_of(&[("scratch.py", &b"print(1)"[..]), ("final.zip", &inner)])),
        ("two.zip", zip_of(&[("v1.zip", &old), ("v2.zip", &inner)])),
        ("folder/upload.zip", inner.clone()),
    ];
    for (name, bytes) in &archives {
        room.write(&format!("class/{name}"), bytes);
    }
    let run = room.write("class/folder/run.sh", "python3 double.py").grade("");
    run.assert_all_full_marks(archives.len());
    run.assert_says("with-older: double.py was graded, and not old/double.py").student("李雷");
}

#[test]
fn each_exercise_may_be_in_its_own_archive() {
    let room = Room::doubling();
    let tests = json!({"tests": {"small": {"cases": "small"}}});
    room.tests(json!({"exercises": {"one": tests, "two": tests}}));
    let older = zip_of(&[("one.py", WRONG_PY)]);
    room.write("class/ana/one.py", RIGHT_PY).write("class/ana/old.zip", older);
    room.write("class/ana/two.zip", zip_of(&[("main.py", RIGHT_PY)]))
        .grade("")
        .assert_all_full_marks(1);
}

#[test]
fn a_bad_archive_costs_only_its_student_and_says_why() {
    let room = Room::doubling();
    let good = zip_of(&[("double.py", RIGHT_PY.repeat(50))]);
    let mut flipped = good.clone();
    flipped[45] ^= 0xff;
    let tar = tar_gz_of(&[("double.py", RIGHT_PY)]);
    let nest = |inner: Vec<u8>| zip_of(&[("inner.zip", inner)]);
    let outside = room.path("outside.py").display().to_string();
    let bad = [
        ("cut.zip", good[..good.len() / 2].to_vec(), "cut.zip is damaged"),
        ("flipped.zip", flipped, "flipped.zip is damaged"),
        ("short.tar.gz", tar[..tar.len() - 9].to_vec(), "short.tar.gz is damaged"),
        ("rar.rar", b"Rar!\x1a\x07\0".to_vec(), "rar.rar is not a zip, tar or tar.gz archive"),
        ("up.zip", zip_of(&[("../../../../outside.py", RIGHT_PY)]), "leads outside its folder"),
        ("absolute.tgz", tar_gz_of(&[(&outside, RIGHT_PY)]), "leads outside its folder"),
        (
            "huge.zip",
            zip_of(&[("double.py", vec![b' '; 257 << 20])]),
            "past the limit of 50,000 entries or 256 MB",
        ),
        ("deep.zip", zip_of(&[("a/".repeat(70) + "double.py", RIGHT_PY)]), "64 nested folders"),
        ("nested.zip", nest(nest(nest(nest(good.clone())))), "inside too many archives"),
    ];
    for (name, bytes, _) in &bad {
        room.write(&format!("class/{name}"), bytes);
    }
    let run = room.write("class/ana.py", RIGHT_PY).grade("");
    for (name, _, reason) in bad {
        run.assert_not_graded(name.split('.').next().unwrap(), reason);
    }
    run.assert_scores(&[("ana", 10.0)]);
    assert!(!room.path("outside.py").exists());
}

#[test]
fn a_link_in_an_archive_reads_and_writes_nothing_outside_it() {
    let room = Room::doubling();
    room.write("elsewhere/double.py", RIGHT_PY);
    let elsewhere = format!("-> {}", room.path("elsewhere").display());
    room.write(
        "class/reads.tgz",
        tar_gz_of(&[("double.py", &format!("{elsewhere}/double.py")), ("a.txt", "")]),
    );
    room.write("class/writes.tgz", tar_gz_of(&[("out", &elsewhere), ("out/double.py", WRONG_PY)]));
    room.grade("").assert_scores(&[("reads", 0.0), ("writes", 5.0)]);
    assert_eq!(room.read("elsewhere/double.py"), RIGHT_PY);
}

#[test]
fn an_archive_is_a_class_or_one_submission_as_its_folder_would_be() {
    let room = Room::doubling();
    room.write(
        "all.zip",
        zip_of(&[
            ("lab1/ana.py", RIGHT_PY),
            ("lab1/bob.py", WRONG_PY),
            ("lab1/roster.csv", "student\nana\nbob\neva"),
        ]),
    );
    let run = room.run("grade all.zip --course course --out out");
    run.assert_says("a class of 3 students").assert_scores(&[("ana", 10.0), ("bob", 5.0)]);
    room.write("ana.zip", zip_of(&[("ana/lab/main.c", RIGHT_C)]));
    room.run("grade ana.zip --course course --out out")
        .assert_refused("the results of a whole class");
    std::fs::remove_dir_all(room.path("out")).unwrap();
    room.run("grade ana.zip --course course --out out")
        .assert_says("as one submission")
        .assert_scores(&[("ana", 10.0)]);
    room.write("cut.zip", "PK")
        .run("grade cut.zip --course course")
        .assert_refused("cut.zip: is damaged");
}

#[test]
fn a_program_that_nothing_accounts_for_is_tried_as_the_missing_exercise() {
    let room = Room::doubling();
    let tests = json!({"tests": {"small": {"cases": "small"}}});
    room.tests(json!({"exercises": {"one": tests, "two": tests}}));
    for (student, other) in [("ana", "ex2.py"), ("bob", "two.py.txt"), ("eva", "test_one.py")] {
        room.write(&format!("class/{student}/one.py"), RIGHT_PY)
            .write(&format!("class/{student}/{other}"), RIGHT_PY);
    }
    let run = room
        .write("class/ian/one.py", "import util")
        .write("class/ian/util.py", RIGHT_PY)
        .grade("");
    run.assert_scores(&[("ana", 100.0), ("bob", 100.0), ("eva", 50.0), ("ian", 50.0)]);
    run.assert_says("ana: ex2.py was graded as `two`");
}
