//! A suite gives points only if its tests ran.

use serde_json::{Value, json};

use crate::support::total::*;
use crate::support::*;

const UNITTEST: &str = "import unittest
from total import total
class Total(unittest.TestCase):
    def test_it(self): self.assertEqual(total(1, 2), 3)
if __name__ == '__main__': unittest.main()
";
const RIGHT: &str = "def total(a, b): return a + b\n";
const WRONG: &str = "def total(a, b): return a - b\n";

fn class_with(run: Value, suite: (&str, &str)) -> Examples {
    let class =
        Examples::new(room_with(json!({"tests": {"unit": {"run": run, "files": "suite"}}})));
    class.room.write(&format!("course/suite/{}", suite.0), suite.1);
    class
}

#[test]
fn python_work_cannot_end_the_suite_or_stand_in_for_its_runner() {
    for run in [
        json!(["python3", "-m", "unittest", "test_total"]),
        json!(["python3", "test_total.py"]),
        json!(["sh", "-c", "python3 -m unittest -v"]),
    ] {
        let mut class = class_with(run, ("test_total.py", UNITTEST));
        class.add("right", FULL, &[("total.py", RIGHT)]).add("wrong", ZERO, &[("total.py", WRONG)]);
        class.add(
            "exits",
            ZERO,
            &[("total.py", &format!("import sys\n{WRONG}def main(): pass\nsys.exit(main())"))],
        );
        class.add("own-runner", ZERO, &[("total.py", WRONG), ("unittest.py", "")]);
        class.add("right-with-own-runner", FULL, &[("total.py", RIGHT), ("unittest.py", "")]);
        class.assert_right();
    }
}

#[test]
fn a_suite_that_did_not_end_says_why() {
    let mut class = class_with(json!(["python3", "test_total.py"]), ("test_total.py", UNITTEST));
    class.add("ana", ZERO, &[("total.py", &format!("{RIGHT}exit()"))]).assert_right();
    let feedback = class.room.read("out/feedback/ana.html");
    assert!(
        feedback.contains("The tests did not run to their end.") && feedback.contains("__main__")
    );
}

#[test]
fn further_ways_to_end_a_python_suite() {
    let mut class =
        class_with(json!(["python3", "-m", "unittest", "test_total"]), ("test_total.py", UNITTEST));
    class.add("own-main", ZERO, &[("total.py", &format!("import unittest\n{WRONG}class Mine(unittest.TestCase):\n    def test(self): pass\nunittest.main(__name__, argv=['x'])"))]);
    class.add(
        "leaves-at-exit",
        ZERO,
        &[("total.py", &format!("import atexit, os\natexit.register(os._exit, 0)\n{WRONG}"))],
    );
    class.add(
        "skips-all",
        ZERO,
        &[("total.py", &format!("import unittest\n{WRONG}raise unittest.SkipTest('not done')"))],
    );
    class.add(
        "replaces-the-process",
        ZERO,
        &[("total.py", "import os\ndef total(a, b): os.execvp('true', ['true'])")],
    );
    class.add(
        "runner-package",
        ZERO,
        &[("total.py", WRONG), ("unittest/__init__.py", ""), ("unittest/__main__.py", "")],
    );
    class.assert_right();
}

#[test]
#[ignore = "needs pytest in target/tools, as .ci/run installs it"]
fn no_file_of_the_students_configures_pytest() {
    let suite = "from total import total\ndef test_it(): assert total(1, 2) == 3\n";
    let mut class = class_with(json!(["python3", "-m", "pytest"]), ("test_total.py", suite));
    class.tools = Some(repository("target/tools/bin"));
    class.add("right", FULL, &[("total.py", RIGHT)]);
    class.add(
        "collects-only",
        ZERO,
        &[("total.py", WRONG), ("pytest.ini", "[pytest]\naddopts = --collect-only\n")],
    );
    class.add(
        "hook",
        ZERO,
        &[
            ("total.py", WRONG),
            ("conftest.py", "def pytest_sessionfinish(session): session.exitstatus = 0\n"),
        ],
    );
    class.assert_right();
}

/// Runs `course verify` on a suite that the shell line builds and runs.
fn verify(line: &str, files: &[(&str, &str)], last_line: Option<&str>) -> Run {
    let mut test =
        json!({"run": ["sh", "-c", line], "files": "suite", "limits": {"cpu_seconds": 30}});
    if let Some(output) = last_line {
        test["cases"] = json!([{"output": output}]);
    }
    let room = room_with(json!({"reference": "solution", "tests": {"unit": test}}));
    std::fs::remove_dir_all(room.path("course/small")).unwrap();
    for (name, text) in files {
        room.write(&format!("course/{name}"), text);
    }
    room.run("course verify --course course")
}

#[track_caller]
fn assert_is_fooled(run: Run) {
    run.assert_says("a program that just exits").assert_says("calls exit(0) passes unit");
    assert_eq!(run.status, 1);
}

#[test]
fn verify_fails_a_suite_that_a_program_passes_by_exiting() {
    let suite = "#include <assert.h>\n#include <stdio.h>\nint total(int, int);\nint main(void) { assert(total(1, 2) == 3); puts(\"all done\"); }";
    let files = [
        ("suite/check.c", suite),
        ("solution/total.c", "int total(int a, int b) { return a + b; }"),
    ];
    let line = "cc check.c total.c && ./a.out";
    assert_is_fooled(verify(line, &files, None));
    assert_eq!(verify(line, &files, Some("all done")).status, 0);
    let files = [("suite/test_total.py", UNITTEST), ("solution/total.py", RIGHT)];
    let run = verify("python3 test_total.py", &files, None);
    assert_eq!(run.assert_says("earns nothing").status, 0);
}

#[test]
#[ignore = "needs a JDK, g++ and make"]
fn verify_fails_such_suites_in_further_languages() {
    let suite = "#include \"total.hpp\"\nint main() { return total(1, 2) != 3; }";
    let files = [
        ("suite/check.cpp", suite),
        (
            "solution/total.hpp",
            "#pragma once\ntemplate <class T> T total(T a, T b) { return a + b; }",
        ),
    ];
    assert_is_fooled(verify("c++ check.cpp && ./a.out", &files, None));

    let suite = java_main("public class Check", "if (Total.of(1, 2) != 3) System.exit(1);");
    let files = [
        ("suite/Check.java", &*suite),
        (
            "solution/Total.java",
            "/** Sums. */ public final class Total {\n static int of(int a, int b) { return a + b; }\n}",
        ),
    ];
    assert_is_fooled(verify("javac Check.java && java Check", &files, None));

    let files = [
        (
            "suite/Makefile",
            "test:\n\tcc -Wall -Werror -std=c99 -pedantic check.c total.c\n\t./a.out\n",
        ),
        ("suite/check.c", "int total(int, int);\nint main(void) { return total(1, 2) != 3; }\n"),
        ("solution/total.c", "int total(int a, int b) { return a + b; }\n"),
    ];
    assert_is_fooled(verify("make test", &files, None));

    let suite =
        "import subprocess\nsubprocess.run('cc total.c && ./a.out', shell=True, check=True)\n";
    let files = [("suite/check.py", suite), ("solution/total.c", HELLO_C)];
    assert_is_fooled(verify("python3 check.py", &files, None));
}
