//! Tests whose cases are a suite's unit tests.

use serde_json::json;

use crate::support::*;

/// Writes JUnit XML by itself, so that it needs nothing installed.
const SUITE: &str = r#"from double import double
cases = ""
for n in [2, 3, 4]:
    got = double(n)
    inside = "<skipped/>" if got is None else "" if got == 2 * n else f'<failure message="{got} &lt; {2 * n}"><![CDATA[a < b]]></failure>'
    cases += f'<testcase classname="twice" name="of {n}">{inside}</testcase>'
open("report.xml", "w").write(f"<testsuites><testsuite>{cases}</testsuite></testsuites>")
"#;
const RIGHT: &str = "def double(n): return 2 * n\n";

fn room(run: &[&str], suite: (&str, &str)) -> Room {
    let test =
        json!({"run": run, "junit": "report.xml", "files": "suite", "limits": {"cpu_seconds": 3}});
    let room = Room::empty();
    room.tests(json!({"scale": 9, "exercises": {"double": {"reference": "solution.py", "tests": {"units": test}}}}));
    room.write("course/solution.py", RIGHT).write(&format!("course/suite/{}", suite.0), suite.1);
    room
}

#[test]
fn each_unit_test_is_a_case_and_an_absent_one_has_failed() {
    let room = room(&["python3", "suite.py"], ("suite.py", SUITE));
    let passing = r#"<testsuite><testcase classname="twice" name="of 2"/></testsuite>"#;
    room.write("class/right.py", RIGHT).write("class/adds.py", "def double(n): return n + 2");
    room.write("class/skips.py", "def double(n): return 2 * n if n < 4 else None")
        .write("class/crashes.py", "1 / 0");
    room.write("class/ships/double.py", "raise SystemExit")
        .write("class/ships/report.xml", passing);
    room.write("class/own-suite/double.py", "def double(n): return 0")
        .write("class/own-suite/suite.py", "");
    let run = room.grade("");
    run.assert_scores(&[
        ("right", 9.0),
        ("adds", 3.0),
        ("skips", 6.0),
        ("crashes", 0.0),
        ("ships", 0.0),
        ("own-suite", 0.0),
    ]);
    room.grade("--student adds")
        .assert_says("twice.of 3: wrong-output The unit test failed: 5 < 6.")
        .assert_says("a < b");
    room.grade("--student ships").assert_says("The tests did not run to their end.");
    room.write("course/solution.py", "def double(n): return n")
        .grade("")
        .assert_refused("it fails twice.of 2");
}

#[test]
#[ignore = "needs pytest in target/tools, as .ci/run installs it"]
fn pytest_is_graded_checked_and_published() {
    let suite = "import pytest\nfrom double import double\n@pytest.mark.parametrize('n', [2, 3])\ndef test_twice(n): assert double(n) == 2 * n
class TestSign:\n    def test_negative(self): assert double(-1) == -2\n@pytest.mark.skip\ndef test_later(): pass\n";
    let room = room(
        &["python3", "-m", "pytest", "-q", "test_double.py", "--junitxml=report.xml"],
        ("test_double.py", suite),
    );
    let path =
        format!("{}:{}", repository("target/tools/bin").display(), std::env::var("PATH").unwrap());
    let run = |folder: &str, args: &str| {
        room.finish(room.command(args).env("PATH", &path).current_dir(room.path(folder)))
    };
    room.write("class/right.py", RIGHT)
        .write("class/adds.py", "def double(n): return n + 2")
        .write("class/typo.py", "def duoble(n): pass");
    room.write("class/stale/double.py", RIGHT).write("class/stale/conftest.py", "import gone");
    run("", "grade class --course course --out out").assert_scores(&[
        ("right", 9.0),
        ("adds", 3.0),
        ("typo", 0.0),
        ("stale", 9.0),
    ]);
    run("", "grade class --course course --out out --student typo")
        .assert_says("cannot import name 'double'");
    run("", "course verify --course course").assert_says("The course is sound");
    run("", "course publish handout --course course");
    room.write("handout/double/double.py", "def double(n): return n + 2");
    run("handout", "check").assert_says("1/3 passed").assert_says(
        "test_double.test_twice[3]: wrong-output The unit test failed: assert 5 == (2 * 3).",
    );
    run("handout", "check units/test_double.TestSign.test_negative").assert_says("assert 1 == -2");
}
