//! What the keys of `TESTS.json` do.

use serde_json::json;

use crate::support::*;

const CHECKER: &str = "import sys
answer = open(sys.argv[2], newline='').read()
open(sys.argv[3] + 'teammessage.txt', 'w').write('not double ' + open(sys.argv[1]).read())
open(sys.argv[3] + 'judgemessage.txt', 'w').write('for the instructor')
sys.exit(42 if sys.stdin.buffer.read().decode() == answer else 43)
";

#[test]
fn line_ends_do_not_matter_even_through_a_checker() {
    for compare in [
        json!("lines"),
        json!("exact"),
        json!({"checker": "check.py"}),
        json!({"checker": ["python3", "check.py"]}),
    ] {
        let room = Room::doubling_with(json!({"compare": compare}));
        room.write("course/check.py", CHECKER).case("small/1", "2\r\n", "4\r\n");
        room.write(
            "class/lf.py",
            "import sys\nprint(int(sys.stdin.buffer.read().replace(b'\\r', b'!')) * 2)",
        );
        room.write("class/crlf.py", "print(int(input()) * 2, end='\\r\\n')")
            .write("class/wrong.py", WRONG_PY);
        room.grade("").assert_scores(&[("lf", 10.0), ("crlf", 10.0), ("wrong", 5.0)]);
    }
}

#[test]
fn a_checkers_messages_reach_only_whom_they_are_for() {
    let room = Room::doubling_with(json!({"compare": {"checker": "check.py"}}));
    room.write("course/check.py", CHECKER).write("ana.py", WRONG_PY);
    let shown = room.run("grade ana.py --course course").stdout;
    assert!(shown.contains("Not double 21") && !shown.contains("for the instructor"), "{shown}");
    assert!(
        room.run("grade ana.py --course course --show-hidden")
            .stdout
            .contains("for the instructor")
    );
}

#[test]
fn a_checker_that_crashes_or_exits_0_is_never_a_pass() {
    for checker in ["pass", "1 / 0", "import os; os.abort()"] {
        let room = Room::doubling_with(json!({"compare": {"checker": "check.py"}}));
        let run = room.write("course/check.py", checker).write("class/ana.py", RIGHT_PY).grade("");
        assert_eq!(run.verdicts("ana"), ["grader-error"; 2]);
        run.assert_not_graded("ana", "it must exit with 42");
    }
}

#[test]
fn shares_of_a_test_add_up_exactly() {
    let room = Room::empty();
    let tests = json!({"3": {"cases": "3"}, "6": {"cases": "6"}, "7": {"cases": "7"}});
    room.tests(json!({"scale": 6, "exercises": {"double": {"tests": tests}}}))
        .write("class/ana.c", RIGHT_C);
    for (cases, n) in [3, 6, 7].into_iter().flat_map(|cases| (0..cases).map(move |n| (cases, n))) {
        room.case(&format!("{cases}/{n}"), n.to_string(), (n * 2).to_string());
    }
    let run = room.grade("");
    run.assert_scores(&[("ana", 6.0)]);
    assert!(items(&run.student("ana")["exercises"][0]["tests"]).all(|test| test["score"] == 2.0));
}

#[test]
fn one_failure_in_30_000_parts_is_not_full_marks() {
    let tests = json!({"most": {"cases": "most", "weight": 29_999}, "last": {"cases": "last"}});
    let room = Room::doubling_with(json!({"tests": tests}));
    let run = room
        .case("most/1", "2", "4")
        .case("last/1", "3", "6")
        .write("class/ana.py", WRONG_PY)
        .grade("");
    run.assert_scores(&[("ana", 9.99)]);
    assert!(room.read("out/grades.csv").contains("graded,9.99,9.99"));
}

#[test]
fn weights_bonus_and_scoring_combine() {
    let tests = json!({
        "each": {"cases": "small", "weight": 0.3},
        "all": {"cases": "small", "weight": 0.1, "score": "all"},
        "extra": {"cases": "extra", "weight": 0.04, "bonus": true},
    });
    let room = Room::doubling_with(json!({"tests": tests}));
    room.case("extra/1", "2", "4")
        .write("class/right.py", RIGHT_PY)
        .write("class/wrong.py", WRONG_PY);
    room.grade("").assert_scores(&[("right", 10.0), ("wrong", 4.75)]);
    room.grade("--score each --scale 20").assert_scores(&[("right", 20.0), ("wrong", 12.0)]);
    room.grade("--score all").assert_scores(&[("wrong", 1.0)]);
}

#[test]
fn the_nearest_setting_wins_key_by_key() {
    let room = Room::doubling();
    let tests = json!({
        "inherits": {"cases": "small"},
        "own": {"cases": "small", "compare": "lines"},
        "tight": {"cases": "small", "limits": {"output_mb": 0.000001}},
    });
    let exercise = json!({"limits": {"cpu_seconds": 5}, "tests": tests});
    room.tests(json!({"compare": "contains", "args": ["{input}"], "exit": 7, "exercises": {"double": exercise}}));
    room.write("class/ana.py", "import sys\nprint('it is', int(open(sys.argv[1]).read()) * 2, sys.stdin.read())\nsys.exit(7)");
    let run = room.grade("");
    assert_eq!(
        run.verdicts("ana"),
        ["pass", "pass", "wrong-output", "wrong-output", "output-limit", "output-limit"]
    );
}

#[test]
fn every_naming_of_cases_is_found_in_natural_order() {
    let room = Room::doubling();
    room.write("course/small/10", "1")
        .write("course/small/10.a", "2")
        .write("course/small/notes.md", "");
    room.write("course/small/deep/x.in", "1").write("course/small/deep/x.ans", "2");
    let run = room.write("class/ana.py", RIGHT_PY).grade("");
    run.assert_all_full_marks(1);
    assert_eq!(
        run.cases("ana").iter().map(|case| &case["name"]).collect::<Vec<_>>(),
        ["1", "2", "10", "deep/x"]
    );
}

#[test]
fn generated_cases_follow_the_courses_seed() {
    let room = Room::empty();
    room.write("course/make.py", "import sys\nprint(int(sys.argv[1]) % int(sys.argv[2]) + 3)")
        .write("course/right.c", RIGHT_C);
    room.write("class/ana.py", RIGHT_PY).write("class/bob.py", WRONG_PY);
    let snapshots = [1, 1, 2].map(|seed| {
        let tests = json!({"random": {"generate": {"count": 3, "size": 100000}}});
        room.tests(json!({"seed": seed, "exercises": {"double": {"generator": "make.py", "reference": "right.c", "tests": tests}}}));
        room.grade("").assert_scores(&[("ana", 100.0), ("bob", 0.0)]);
        room.read("out/snapshots/ana/double.txt")
    });
    assert_eq!(snapshots[0].matches("generated-").count(), 3);
    assert!(snapshots[0] == snapshots[1] && snapshots[1] != snapshots[2]);
}

#[test]
fn a_test_with_run_and_no_cases_is_judged_by_its_exit_status() {
    let tests = json!({"unit": {"run": ["python3", "-m", "unittest", "test_double"]}});
    let room = Room::doubling_with(json!({"provided": "provided", "tests": tests}));
    let suite = "import unittest, double\nclass T(unittest.TestCase):\n  def test(self): self.assertEqual(double.of(3), 6)\n";
    room.write("course/provided/test_double.py", suite)
        .write("class/ana.py", "def of(n): return 2 * n\n");
    room.write("class/bob/hw/double.py", "def of(n): return n\n")
        .write("class/bob/hw/test_double.py", "");
    let run = room.grade("");
    run.assert_scores(&[("ana", 10.0), ("bob", 0.0)]);
    assert!(run.cases("bob")[0]["failure"]["stderr"].to_string().contains("3 != 6"));
}

#[test]
fn provided_drivers_are_chosen_by_language_and_replace_the_students() {
    let room = Room::doubling_with(json!({"provided": {"python": "py", "c": "c"}}));
    room.write("course/py/main.py", "import double\nprint(double.of(int(input())))\n");
    room.write(
        "course/c/main.c",
        RIGHT_C.replace("2 * n", "of(n)").replace("int main", "int of(int);\nint main"),
    );
    room.write("class/ana/Double.py", "def of(n): return 2 * n\n");
    room.write("class/bob/of.c", "int of(int n) { return 2 * n; }\n")
        .write("class/bob/main.c", "broken");
    room.grade("").assert_all_full_marks(2);
}

#[test]
fn a_course_can_bring_its_own_build_and_run() {
    let room = Room::doubling_with(
        json!({"build": ["cc", "-DTWO=2", "src/it.c", "-o", "it"], "run": ["./it"]}),
    );
    room.write("class/ana/lab/src/it.c", RIGHT_C.replace("2 *", "TWO *"))
        .write("class/bob/src/it.c", "broken");
    let run = room.grade("");
    run.assert_scores(&[("ana", 10.0), ("bob", 0.0)]);
    assert_eq!(run.verdicts("bob"), ["build-failed"; 2]);

    let room = Room::doubling_with(
        json!({"tests": {"small": {"cases": "small", "run": ["env", "TWO=2", "{program}"]}}}),
    );
    room.write("class/ana.py", "import os\nprint(int(input()) * int(os.environ['TWO']))")
        .grade("")
        .assert_all_full_marks(1);
}

#[test]
fn a_command_that_is_not_installed_is_no_students_fault() {
    for run in [json!(["no-such-runner", "main.py"]), json!(["sh", "-c", "no-such-runner main.py"])]
    {
        let room = Room::doubling_with(json!({"run": run}));
        room.write("class/ana.py", RIGHT_PY)
            .grade("")
            .assert_not_graded("ana", "`no-such-runner` is not installed");
    }
}

#[test]
fn own_commands_find_their_file_under_any_wrapper_case_or_name() {
    let room = Room::doubling_with(json!({"run": ["sh", "double.shell"]}));
    let right = "read n; echo $((2 * n))";
    room.write("class/lone.shell", right)
        .write("class/cased/src/Double.shell", right)
        .write("class/renamed/hw1.shell", right);
    room.write("class/helped/double.shell", right)
        .write("class/helped/tools/gen.py", "")
        .write("class/report/report.pdf", "");
    let run = room.grade("");
    run.assert_scores(&[("lone", 10.0), ("cased", 10.0), ("renamed", 10.0), ("helped", 10.0)]);
    assert_eq!(run.verdicts("report"), ["missing"; 2]);
}
