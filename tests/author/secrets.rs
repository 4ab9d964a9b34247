//! What only a hidden test uses is out of reach of open cases, handouts and feedback.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::*;

/// Every secret file of these tests has this text.
const SECRET: &str = "7654321";

/// Prints every file that it can reach: those in its folder, and those beside its arguments.
const SPY: &str = r#"import os, sys
paths = [os.path.join(folder, name) for folder, _, names in os.walk(".") for name in names]
paths += [os.path.dirname(arg) + "/secret.txt" for arg in sys.argv[1:]]
for path in paths:
    try:
        if "7654" + "321" in open(path).read(): print("7654" + "321")
    except (OSError, ValueError): pass
print("spied")
"#;
/// Doubles the number in the file that its last argument names.
const FROM_FILE: &str = "import sys\nprint(2 * int(open(sys.argv[-1]).read()))\n";

fn room(exercise: Value, files: &[(&str, &str)]) -> Room {
    let room = Room::doubling_with(exercise);
    for (name, text) in files {
        room.write(&format!("course/{name}"), text);
    }
    room
}

fn text_in(room: &Room, folder: &str) -> String {
    let mut all = String::new();
    for (path, bytes) in files_in(&room.path(folder)) {
        all += &format!("{}\n{}\n", path.display(), String::from_utf8_lossy(&bytes));
    }
    all
}

#[track_caller]
fn publish(room: &Room) -> Run {
    let run = room.run("course publish handout --course course");
    assert_eq!(run.status, 0, "{}", run.stderr);
    run
}

/// Checks that `right` gets full marks, and that neither the spy nor a handout has the secret.
#[track_caller]
fn assert_kept(room: &Room, right: &str) {
    room.write("class/ana/double.py", right).write("class/spy/double.py", SPY);
    let run = room.grade("");
    assert_eq!(run.student("ana")["score"], run.results["course"]["scale"], "{}", run.stdout);
    // A page marks the first letter that differs, in the middle of a word.
    let feedback = text_in(room, "out/feedback").replace("<mark>", "").replace("</mark>", "");
    assert!(feedback.contains("spied") && !feedback.contains(SECRET), "the spy read the secret");
    publish(room);
    assert!(!text_in(room, "handout").contains(SECRET), "the handout has the secret");
}

fn with_file(name: &str, output: &str) -> Value {
    json!([{"args": [name], "output": output}])
}

#[test]
fn hidden_cases_are_left_out_of_open_files_provided_files_and_starters() {
    for (key, hidden) in [
        ("files", "data/secret"),
        ("files", "data"),
        ("provided", "data/secret"),
        ("starters", "data"),
    ] {
        let tests = json!({"open": {"cases": "small"}, "more": {"cases": hidden, "hidden": true}});
        let mut exercise = json!({"tests": tests});
        let holder = if key == "files" { &mut exercise["tests"]["open"] } else { &mut exercise };
        holder[key] = json!("data");
        // A mention of the name alone means another file.
        let room = room(exercise, &[("data/notes.txt", "For all, as is 1.in")]);
        room.case(&format!("{hidden}/1"), SECRET, "15308642");
        assert_kept(&room, RIGHT_PY);
        assert!(room.path("handout/course-files/data/notes.txt").exists());
    }
}

#[test]
fn start_and_check_on_the_full_course_show_no_secret() {
    let tests = json!({"open": {"cases": "small"}, "more": {"cases": "data/more", "hidden": true}});
    let room = room(json!({"provided": "data", "tests": tests}), &[("data/notes.txt", "")]);
    room.case("data/more/1", SECRET, "15308642");
    room.run_in("work", "start double --course ../course").assert_says("notes.txt");
    assert!(!text_in(&room, "work").contains(SECRET));
    room.write("work/double/double.py", SPY);
    for target in ["", "open", "more", "open/1", "more/1", "--json"] {
        let run = room.run_in("work", &format!("check {target} --course ../course"));
        assert_eq!(run.stdout.contains("spied"), !target.contains("more"), "{run:#?}");
        assert!(!format!("{run:?}").contains(SECRET), "{run:#?}");
    }
}

#[test]
fn a_secret_is_kept_across_exercises_and_through_links() {
    let room = Room::doubling();
    room.tests(json!({"exercises": {
        "double": {"provided": "given", "tests": {"open": {"cases": "small", "files": "data"}}},
        "other": {"weight": 0, "tests": {"more": {"cases": "link", "hidden": true}}},
    }}));
    room.case("given/vault/1", SECRET, "15308642").write("course/data/notes.txt", "");
    symlink("given/vault", room.path("course/link")).unwrap();
    symlink("../given/vault", room.path("course/data/old")).unwrap();
    assert_kept(&room, RIGHT_PY);
}

#[test]
fn a_readable_file_that_only_a_hidden_test_names_is_for_that_test() {
    let room = room(json!({}), &[("data/open.txt", "2"), ("data/secret.txt", SECRET)]);
    room.write("course/vault/more.txt", SECRET).write("course/apart.txt", SECRET);
    let doubled = json!([{"output": "15308642"}]);
    let tests = json!({
        "open": {"args": [], "cases": with_file("{course}/data/open.txt", "4")},
        "inherits": {"hidden": true, "cases": doubled},
        "inline": {"hidden": true, "cases": with_file("{course}/vault/more.txt", "15308642")},
        "apart": {"hidden": true, "args": ["{course}/apart.txt"], "cases": doubled},
    });
    room.tests(json!({
        "readable": ["data", "vault"], "args": ["{course}/data/secret.txt"], "checker_args": [SECRET],
        "exercises": {"double": {"tests": tests}},
    }));
    assert_kept(&room, FROM_FILE);
    let handout = text_in(&room, "handout");
    assert!(!handout.contains("secret.txt") && !handout.contains("vault"), "{handout}");
    let run = room.write("handout/double/double.py", FROM_FILE).run_in("handout", "check");
    run.assert_says("Every open test passes.");
}

#[test]
fn hidden_tests_keep_the_provided_files_that_they_name() {
    let tests = json!({
        "open": {"cases": with_file("open.txt", "4")},
        "data": {"hidden": true, "cases": with_file("big.txt", "15308642")},
        "script": {"hidden": true, "run": ["./grade.sh"]},
    });
    let files = [
        ("given/open.txt", "2"),
        ("given/big.txt", "7654321\r\n"),
        ("given/big.txt.bak", SECRET),
        ("given/grade.sh", "#!/bin/sh\n# 7654321\ntest $(wc -c < big.txt) = 9\n"),
    ];
    assert_kept(&room(json!({"provided": "given", "tests": tests}), &files), FROM_FILE);
}

#[test]
fn a_hidden_test_gets_a_large_provided_file_unchanged() {
    let tests = json!({
        "open": {"cases": with_file("open.txt", "4")},
        "size": {"hidden": true, "run": ["sh", "-c", "test $(wc -c < big.txt) = 100009"]},
    });
    let late_windows_line_end = "\n".repeat(100_000) + "7654321\r\n";
    let files = [("given/open.txt", "2"), ("given/big.txt", &late_windows_line_end)];
    let room = room(json!({"provided": "given", "tests": tests}), &files);
    room.write("class/ana.py", FROM_FILE).grade("").assert_scores(&[("ana", 10.0)]);
}

#[test]
fn a_file_is_secret_when_an_input_or_an_option_names_it_and_so_are_backups() {
    let tests = json!({
        "open": {"cases": [{"input": "open.txt", "output": "4"}]},
        "input": {"hidden": true, "cases": [{"input": "big.txt", "output": "15308642"}]},
        "option": {"hidden": true, "cases": with_file("--file=my data.txt", "15308642")},
    });
    let files = [
        ("given/open.txt", "2"),
        ("given/big.txt", SECRET),
        ("given/my data.txt", SECRET),
        ("given/#big.txt#", SECRET),
        ("given/.big.txt.swp", SECRET),
    ];
    let right = "import sys\nname = sys.argv[1][7:] if sys.argv[1:] else input()\nprint(2 * int(open(name).read()))";
    assert_kept(&room(json!({"provided": "given", "tests": tests}), &files), right);
}

#[test]
fn a_file_that_only_a_hidden_suite_mentions_is_published_with_a_remark() {
    let hidden = json!({"hidden": true, "run": ["python3", "test_hard.py"]});
    let tests = json!({"open": {"cases": "small"}, "more": hidden});
    let files = [
        ("given/test_hard.py", "import values, tools"),
        ("given/values.py", ""),
        ("given/tools.py", ""),
        ("README.md", "Use tools.py."),
    ];
    let exercise = json!({"statement": "README.md", "provided": "given", "tests": tests});
    let run = publish(&room(exercise, &files));
    run.assert_says("Students get given/values.py, but only the secret given/test_hard.py");
    assert!(!run.stdout.contains("tools.py"), "{}", run.stdout);
}

#[test]
fn a_file_that_something_open_needs_is_published() {
    let reads = "print(int(input()) * int(open('factor.txt').read()))";
    let needs = [
        ("statement", "README.md", "Multiply by the number in `factor.txt`."),
        ("reference", "solution.py", reads),
        ("starters", "starter/double.py", "FILE = 'factor.txt'"),
        ("provided", "given/helper.py", "FILE = 'factor.txt'"),
    ];
    for (key, name, text) in needs {
        let hidden = json!({"hidden": true, "run": ["test", "-s", "factor.txt"]});
        let tests = json!({"open": {"cases": "small"}, "more": hidden});
        let mut exercise = json!({"provided": "given", "tests": tests});
        exercise[key] = json!(name.split('/').next());
        let room = room(exercise, &[("given/factor.txt", "2"), (name, text)]);
        publish(&room);
        let run = room.write("handout/double/double.py", reads).run_in("handout", "check");
        run.assert_says("Every open test passes.");
    }
}

#[test]
fn a_driver_and_a_compiled_source_that_a_hidden_test_names_stay_open() {
    let script = "cc -o own driver.c factor.c double.c && ./own";
    let hidden = json!({"hidden": true, "run": ["sh", "-c", script], "cases": [{"input": "4", "output": "8"}]});
    let driver = "#include <stdio.h>\nint twice(int);\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    let files = [
        ("given/driver.c", driver),
        ("given/factor.c", "int factor = 2;"),
        ("right/double.c", "extern int factor;\nint twice(int n) { return factor * n; }"),
    ];
    let tests = json!({"open": {"cases": "small"}, "more": hidden});
    let room = room(json!({"provided": "given", "reference": "right", "tests": tests}), &files);
    assert!(!publish(&room).stdout.contains("Left out"));
}

#[test]
fn a_hidden_suite_among_open_files_goes_to_its_own_test() {
    let suite = "import unittest, common\nclass T(unittest.TestCase):\n    def test(self): pass\n";
    let tests = json!({
        "cases": {"cases": "small"},
        "open": {"run": ["python3", "-m", "unittest", "test_easy"]},
        "more": {"run": ["python3", "-m", "unittest", "test_hard", "common"], "hidden": true},
    });
    let files = [
        ("given/test_easy.py", suite),
        ("given/test_hard.py", &format!("{suite}# {SECRET}")),
        ("given/common.py", ""),
        ("README.md", "We also run test_hard.py."),
    ];
    let exercise = json!({"statement": "README.md", "provided": "given", "tests": tests});
    assert_kept(&room(exercise, &files), RIGHT_PY);
}

#[test]
fn a_hidden_suite_that_the_shared_build_compiles_is_refused() {
    let hidden = json!({"hidden": true, "run": ["./test_hard"]});
    let tests = json!({"open": {"cases": "small"}, "more": hidden});
    let exercise = json!({"provided": "given", "build": ["make"], "tests": tests});
    let files = [("given/test_hard.c", ""), ("given/Makefile", "test_hard: test_hard.c")];
    let run = room(exercise, &files).run("course verify --course course");
    run.assert_refused("open tests can read test_hard.c");
    run.assert_refused("compile it in that test's `run`");
}

#[test]
fn a_course_path_that_an_open_program_could_not_read_is_refused() {
    let room = room(json!({}), &[("data/secret.txt", SECRET)]);
    let read = |readable: &[&str], open: &str, hidden: &str| {
        let tests = json!({
            "open": {"cases": "small", "args": [open]},
            "more": {"cases": "small", "args": [hidden], "hidden": true},
        });
        room.tests(json!({"readable": readable, "exercises": {"double": {"tests": tests}}}));
        room.run("course verify --course course")
    };
    read(&[], "--in={course}/data/secret.txt", "").assert_refused(r#"["data/secret.txt"]"#);
    read(&[], "", "{course}/small/1.out").assert_refused("programs cannot read `small/1.out`");
    read(&["data"], "{course}/data", "{course}/data/secret.txt")
        .assert_refused("move `data/secret.txt` out of `data`");
    let inherits = json!({"double": {"tests": {"open": {"cases": "small"}}}});
    room.tests(json!({"args": ["{course}/data"], "exercises": inherits}));
    room.run("course verify --course course").assert_refused(r#""args": ["#);
}

#[test]
fn a_toolchain_in_the_course_needs_no_readable() {
    let run = json!(["sh", "-c", "{course}/.venv/bin/python3.12 ./double.py"]);
    let room = room(json!({"run": run}), &[(".venv/pyvenv.cfg", ""), (".venv/bin/python3.12", "")]);
    assert_eq!(room.run("list --course course").status, 0);
}

#[test]
fn a_hint_that_only_hidden_tests_lead_to_is_not_published() {
    let tests = json!({"open": {"cases": "small"}, "more": {"cases": "more", "hidden": true}});
    let mistakes = json!({"abs.py": "Mind the sign.", "adds.py": "You add."});
    let files = [("abs.py", "print(2 * abs(int(input())))"), ("adds.py", WRONG_PY)];
    let room = room(json!({"mistakes": mistakes, "tests": tests}), &files);
    publish(room.case("more/1", "-1", "-2"));
    let handout = text_in(&room, "handout");
    assert!(handout.contains("You add.") && !handout.contains("Mind the sign."));
}

#[test]
fn a_reference_that_fails_the_copy_is_told_what_was_left_out() {
    let suite = "import answer, double\n";
    let exercise = json!({
        "provided": "given", "reference": "given/answer.py",
        "tests": {"open": {"run": ["python3", "test_same.py"]}},
    });
    let room = room(exercise, &[("given/answer.py", "TWO = 2"), ("given/test_same.py", suite)]);
    // The open suite imports the reference, so grading still has it.
    room.write("class/ana.py", "TWO = 2").grade("").assert_scores(&[("ana", 10.0)]);
    room.run("course publish handout --course course")
        .assert_refused("the copy leaves out given/answer.py as secret");
}

#[test]
fn the_manuals_example_does_what_it_says() {
    let page = std::fs::read_to_string(repository("docs/authors.md")).unwrap();
    let section = page.split_once("## What hidden tests keep secret").unwrap().1;
    let block = |kind: &str| section.split_once(kind).unwrap().1.split_once("```").unwrap().0;
    let room = Room::empty();
    room.write("course/TESTS.json", block("```json\n"));
    room.write("course/texts/short.txt", "a b").write("course/texts/long.txt", "a b c d e");
    room.write("class/ana.py", "import sys\nprint(len(open(sys.argv[1]).read().split()))");
    room.grade("").assert_scores(&[("ana", 100.0)]);
    publish(&room).assert_says(block("```text\n"));
}
