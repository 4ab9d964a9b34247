//! `course bless` and `course verify`.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

const SOLUTION: &str = "n = int(input())\n\ntwice = n * 2\nprint(twice)\n";
const DROPS_SIGN: &str = "--- ../solution.py\n@@\n-twice = n * 2\n+twice = abs(n) * 2\n";

/// A sound course: `edges/negative` alone catches `drops-sign`.
fn sound_course(changes: Value) -> Room {
    let mut exercise = json!({
        "reference": "solution.py",
        "generator": "generate.py",
        "starters": {"python": "starters/python", "c": "starters/c"},
        "mistakes": {"mistakes/drops-sign.diff": "Keep the sign.", "mistakes/adds.py": "Multiply."},
        "tests": {"small": {"cases": "small"}, "edges": {"cases": "edges"}, "random": {"generate": {"count": 2, "size": 50}}},
    });
    for (key, value) in changes.as_object().unwrap() {
        exercise[key] = value.clone();
    }
    let room = Room::doubling_with(exercise);
    room.case("edges/negative", "-3\n", "-6\n").case("edges/large", "1000\n", "2000\n");
    room.write("course/solution.py", SOLUTION)
        .write("course/mistakes/drops-sign.diff", DROPS_SIGN)
        .write("course/mistakes/adds.py", WRONG_PY);
    room.write("course/generate.py", "import sys\nprint(3 + int(sys.argv[1]) % int(sys.argv[2]))");
    room.write("course/starters/python/double.py", "n = int(input())")
        .write("course/starters/c/double.c", "int main(void) {}");
    room
}

fn verify(room: &Room) -> Run {
    room.run("course verify --course course")
}

#[track_caller]
fn assert_fails(room: &Room, finding: &str) {
    let run = verify(room);
    assert_eq!(run.status, 1, "{}{}", run.stdout, run.stderr);
    assert!(
        run.stdout.contains(finding) && run.stdout.ends_with("1 check failed.\n"),
        "{}",
        run.stdout
    );
}

#[test]
fn verify_prints_which_test_catches_which_mistake() {
    let run = verify(&sound_course(json!({})));
    assert_eq!(run.status, 0, "{}", run.stdout);
    insta::with_settings!({filters => [(r"within \d+%", "within N%")]}, { insta::assert_snapshot!(run.stdout) });
}

#[test]
fn verify_fails_when_the_one_case_that_catches_a_mistake_is_removed() {
    let room = sound_course(json!({}));
    for file in ["negative.in", "negative.out"] {
        fs::remove_file(room.path("course/edges").join(file)).unwrap();
    }
    assert_fails(&room, "it loses no points");
}

#[test]
fn verify_names_each_kind_of_fault() {
    let unsteady = "import os\nprint(3 + int.from_bytes(os.urandom(6), 'big'))";
    for (file, text, finding) in [
        ("small/2.out", "43\n", "it does not get full marks: small/2: wrong-output"),
        ("starters/python/double.py", WRONG_PY, "the unchanged starter earns"),
        ("starters/c/double.c", "int main(", "error: expected"),
        ("mistakes/adds.py", "print(", "SyntaxError"),
        (
            "mistakes/drops-sign.diff",
            "--- ../solution.py\n@@\n-twice = 2 * n\n",
            "this hunk matches nowhere",
        ),
        (
            "mistakes/drops-sign.diff",
            "--- ../solution.py\n@@\n+import os\n",
            "this hunk matches 5 places",
        ),
        ("generate.py", unsteady, "two different inputs"),
        ("forgotten/1.in", "1\n", "no test uses forgotten/1.in"),
        ("small/3.inn", "1\n", "no test uses small/3.inn"),
    ] {
        assert_fails(sound_course(json!({})).write(&format!("course/{file}"), text), finding);
    }
}

#[test]
fn verify_wants_the_reference_well_inside_the_limits_and_a_right_base() {
    let room = sound_course(json!({"limits": {"output_mb": 0.000006}, "mistakes": {}}));
    assert_fails(&room, "edges/large takes 83% of `output_mb`");
    let room = sound_course(json!({"reference": "right.c"}));
    room.write("course/right.c", RIGHT_C)
        .write("course/solution.py", SOLUTION.replace("int(input())", "int(input()) % 1000"));
    assert_fails(&room, "base solution.py");
}

#[test]
fn a_mistake_can_be_what_diff_itself_prints_and_uses_the_provided_driver() {
    let room = sound_course(
        json!({"provided": "driver", "starters": {}, "mistakes": {"mistakes/squares.patch": "Twice."}}),
    );
    room.write("course/driver/main.py", "import double\nprint(double.of(int(input())))")
        .write("course/solution.py", "def of(n):\n    return n * 2\n");
    let diff = "diff --git a/solution.py b/solution.py\r\n--- a/solution.py\t2027-01-01\r\n+++ b/solution.py\r\n@@ -7,2 +7,2 @@\r\n def of(n):\r\n-    return n * 2\r\n+    return n * n\r\n";
    let run = verify(room.write("course/mistakes/squares.patch", diff));
    assert!(
        run.status == 0 && run.stdout.contains("fails edges 2, random 2, small 1"),
        "{}",
        run.stdout
    );
}

#[test]
fn bless_writes_what_is_missing_and_rewrites_only_when_told() {
    let room = sound_course(json!({}));
    room.write("course/small/3.in", "5\n")
        .write("course/small/1.out", "4 \r\n")
        .write("course/small/2.out", "41\n");
    room.write("class/ana.py", RIGHT_PY).grade("").assert_refused("gradekit course bless");
    let run = room.run("course bless --course course");
    insta::assert_snapshot!("pending", run.stdout);
    assert_eq!(
        (run.status, &*room.read("course/small/3.out"), &*room.read("course/small/2.out")),
        (1, "10\n", "41\n")
    );
    assert!(!room.path("course/MISTAKES.json").exists());

    assert_eq!(room.run("course bless --accept --course course").status, 0);
    assert_eq!(
        (&*room.read("course/small/1.out"), &*room.read("course/small/2.out")),
        ("4 \r\n", "42\n")
    );
    insta::assert_snapshot!("fingerprints", room.read("course/MISTAKES.json"));
    let blessed = files_in(&room.path("course"));
    assert_eq!(
        room.run("course bless --course course").stdout,
        "Every expected output agrees with its reference.\n"
    );
    assert_eq!(files_in(&room.path("course")), blessed);
    assert!(!verify(&room).stdout.contains("MISTAKES.json"));
}

#[test]
fn the_same_fault_has_the_same_fingerprint_in_any_language() {
    let room =
        sound_course(json!({"mistakes": {"mistakes/adds.py": "Multiply.", "adds.c": "Multiply."}}));
    room.write("course/adds.c", RIGHT_C.replace("2 * n", "2 + n").replace("%d\\n", "%d \\r\\n"))
        .run("course bless --course course");
    let stored: Value = serde_json::from_str(&room.read("course/MISTAKES.json")).unwrap();
    let mistakes = &stored["exercises"]["double"];
    assert!(
        mistakes["adds.c"]["small/2"].is_string()
            && mistakes["adds.c"] == mistakes["mistakes/adds.py"],
        "{stored}"
    );
}

#[test]
fn bless_never_writes_over_a_pattern_or_from_a_reference_that_fails() {
    let room = sound_course(json!({"compare": "regex", "tests": {"small": {"cases": "small"}}}));
    room.write("course/small/1.out", "^5+$")
        .run("course bless --accept --course course")
        .assert_refused("small/1: wrong-output");
    assert_eq!(room.read("course/small/1.out"), "^5+$");

    let room = sound_course(json!({}));
    room.write("course/small/3.in", "not a number")
        .run("course bless --course course")
        .assert_refused("ValueError");
    assert!(!room.path("course/small/3.out").exists());
    Room::empty().run("course bless").assert_refused("--course DIR");
}

#[test]
#[ignore = "needs every starter's toolchain, and takes a minute"]
fn the_built_in_course_is_sound_and_its_fingerprints_are_current() {
    let run = Room::empty().run("course verify");
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    assert!(
        run.stdout.contains("33 mistakes caught") && !run.stdout.contains("MISTAKES.json"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_mistake_is_known_again_within_the_tolerance() {
    let mistakes = json!({"thirds.py": "You divide."});
    let room = Room::doubling_with(json!({"compare": {"tolerance": 1e-6}, "mistakes": mistakes}));
    room.write("course/thirds.py", "print(int(input()) / 9)").run("course bless --course course");
    room.write("work/main.py", "print(f'{int(input()) / 9:.7f}')");
    room.run_in("work", "check --course ../course").assert_says("You divide.");
}
