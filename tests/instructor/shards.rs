//! `--shard` and `merge`.

use crate::support::*;

pub fn room() -> Room {
    let room = Room::doubling();
    room.write("course/DATES.json", r#"{"due": "2027-03-09", "late": {"percent_per_day": 10}}"#);
    room.write("class/roster.csv", "student,submitted\ns1,2027-03-10\ns2,2027-03-01\nabsent,\n");
    for student in 1..=11 {
        room.write(
            &format!("class/s{student}.py"),
            if student % 3 == 0 { "1 / 0" } else { WRONG_PY },
        );
    }
    room
}

fn shard(room: &Room, shard: &str, out: &str) -> Run {
    room.run(&format!("grade class --course course --shard {shard} --out {out}"))
}

#[test]
fn shards_merge_to_the_very_files_of_one_run() {
    let room = room();
    let whole = room.grade("");
    for count in [1, 5, 13] {
        let folders: Vec<String> =
            (1..=count).rev().map(|number| format!("of{count}/{number}")).collect();
        for (number, folder) in (1..=count).rev().zip(&folders) {
            shard(&room, &format!("{number}/{count}"), folder);
        }
        let merged = room.run(&format!("merge {} --out merged{count}", folders.join(" ")));
        assert_eq!(merged.status, whole.status, "{}", merged.stderr);
        assert!(files_in(&room.path(&format!("merged{count}"))) == files_in(&room.path("out")));
    }
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let room = room();
    let merge = |folders: &str| room.run(&format!("merge {folders} --out merged"));
    shard(&room, "1/2", "a");
    merge("a").assert_refused("missing: 2/2");
    room.run("export canvas a --template book.csv").assert_refused("only shard 1/2");
    shard(&room, "1/2", "b");
    merge("a b").assert_refused("b: is shard 1/2, the same shard as a");
    shard(&room, "2/3", "b");
    merge("a b").assert_refused("a different number of shards from a");
    shard(&room, "2/2 --late zero", "b");
    merge("a b").assert_refused("a different course or options");
    shard(room.case("small/1", "3\n", "6\n"), "2/2", "b");
    merge("a b").assert_refused("a different course or options");
    shard(room.case("small/1", "2\n", "4\n").write("class/new.py", ""), "2/2", "b");
    merge("a b").assert_refused("a different class or roster");
    room.grade("");
    merge("a out").assert_refused("out: is not a shard");
    merge("a nowhere").assert_refused("nowhere/results.json: cannot be read");
    shard(&room, "0/2", "b").assert_refused("from 1 to N");
    assert!(!room.path("merged").exists());
}

#[test]
fn shards_may_be_graded_in_other_folders() {
    let (here, there) = (room(), room());
    shard(&here, "1/2", "a");
    shard(&there, "2/2", here.path("b").to_str().unwrap());
    here.run("merge a b --out out").assert_scores(&[("s1", 4.5), ("s2", 5.0)]);
}
