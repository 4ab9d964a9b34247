//! What `check` covers, and that it agrees with `grade`.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::support::*;
use crate::{at_work, solution_with};

fn with_a_hidden_test() -> Room {
    let tests = json!({"small": {"cases": "small"}, "more": {"cases": "more", "hidden": true}});
    let room = Room::doubling_with(json!({"tests": tests}));
    room.case("more/secret-name", "7654321\n", "15308642\n");
    room
}

#[test]
fn verdicts_and_points_are_those_of_grade_but_never_late() {
    let room = Room::doubling();
    room.write("course/DATES.json", r#"{"due": "2001-01-01", "late": {"percent_per_day": 10}}"#);
    let programs =
        [(RIGHT_PY, 0), (WRONG_PY, 1), ("1 / 0", 1), ("def", 1), ("print('4' * 10**8)", 1)];
    for (program, status) in programs {
        room.write("work/double.py", program).write("class/ana/double.py", program);
        let check = at_work(&room, "check --json");
        let checked: Value = serde_json::from_str(&check.stdout).unwrap();
        let graded = room.grade("");
        let tests = |submission: &Value| submission["exercises"][0]["tests"].clone();
        assert_eq!(tests(&checked["submissions"][0]), tests(graded.student("ana")));
        assert_eq!(checked["submissions"][0]["score"], graded.student("ana")["raw_score"]);
        assert_eq!((check.status, &checked["passed"]), (status, &json!(status == 0)));
    }
}

#[test]
fn it_says_what_was_fixed_and_what_broke() {
    let room = Room::doubling();
    let check = |program| at_work(room.write("work/double.py", program), "check");
    assert!(!check(WRONG_PY).stdout.contains("since the last check"));
    check("print(42)")
        .assert_says("Fixed since the last check: small/2. Broke since the last check: small/1.");
    check(RIGHT_PY).assert_says("Every test passes. Fixed since the last check: small/1.");
    assert!(!check(RIGHT_PY).stdout.contains("since the last check"));
}

#[test]
fn a_change_to_the_course_is_seen_at_once() {
    let room = Room::doubling();
    assert_eq!(at_work(room.write("work/double.py", RIGHT_PY), "check").status, 0);
    assert_eq!(at_work(room.case("small/2", "21\n", "43\n"), "check").status, 1);
}

#[test]
fn nothing_of_a_hidden_case_is_shown() {
    let room = with_a_hidden_test();
    room.write("work/double.py", "n = int(input())\nprint(2 * n if n < 99 else n)");
    at_work(&room, "check").assert_says("Only hidden tests fail.");
    at_work(&room, "check double/more/secret-name").assert_refused("are hidden");
    for args in ["check", "check --json", "check double/more", "check more --json", "pack"] {
        let run = at_work(&room, args);
        let kept = files_in(&room.path("work")).into_values().flatten().collect::<Vec<_>>();
        let all = format!("{}{}{}", run.stdout, run.stderr, String::from_utf8_lossy(&kept));
        for secret in ["secret-name", "7654321", "15308642"] {
            assert!(!all.contains(secret), "{args}: {all}");
        }
    }
}

#[test]
fn one_case_is_shown_in_full() {
    let room = Room::doubling();
    let lines: String = (1..=12).map(|line| format!("{line}\n")).collect();
    room.case("small/long", "12\n", &lines);
    room.write("work/double.py", "for n in range(int(input())): print(n + 1 + n // 11)");
    let run = at_work(&room, "check double/small/long");
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn the_command_by_hand_runs_the_case() {
    let wrong_c = RIGHT_C.replace("2 * n", "2 + n");
    let reads_a_path = "import sys\nprint(int(open(sys.argv[1]).read()) + 2)";
    let works = [
        ("double.py", WRONG_PY, json!({})),
        ("my work/double/it's.c", &wrong_c, json!({})),
        ("double/main.py", reads_a_path, json!({"args": ["{input}"]})),
    ];
    for (path, program, keys) in works {
        let room = Room::doubling_with(keys);
        let report = at_work(room.write(&format!("work/{path}"), program), "check").stdout;
        let command = report.split_once("by hand:\n").unwrap().1;
        let mut shell = Command::new("sh");
        let output = shell.args(["-c", command]).current_dir(room.path("work")).output().unwrap();
        assert_eq!(output.stdout, b"23\n", "{command}: {output:?}");
        // What that built is no part of the work.
        at_work(&room, "check").assert_says("5.00 of 10.00");
    }
}

#[test]
fn a_report_fits_on_one_screen() {
    let programs = [
        "print(('wide ' * 60 + '\\n') * 500)".to_owned(),
        "def down(n): return down(n + 1) + sum([1000000000, 2000000000, 3000000000, 4000000000, 5])\ndown(0)".into(),
        "import sys\nprint('漢字' * 900)\nsys.exit('x' * 5000)".into(),
        solution_with("life", "def main", "print(1)\ndef main"),
    ];
    let room = Room::empty();
    for program in programs {
        room.write("work/life.py", program);
        for args in ["check", "check life/random"] {
            let report = room.run_in("work", args).stdout;
            let widest = report.lines().map(unicode_width::UnicodeWidthStr::width).max();
            assert!(report.lines().count() <= 60 && widest <= Some(80), "{report}");
            assert!(report.contains("by hand") && !report.contains('\x1b'), "{report}");
        }
    }
}

#[test]
fn grade_takes_nothing_from_what_check_stored() {
    let room = Room::doubling();
    at_work(room.write("work/double.py", RIGHT_PY), "check");
    let stored = files_in(&room.path("cache"));
    let stored = stored.iter().find(|(path, _)| path.parent().unwrap().ends_with("cache")).unwrap();
    room.write("class/ana/double.py", RIGHT_PY).grade("");
    for name in files_in(&room.path("out/cache")).keys() {
        std::fs::write(room.path("out/cache").join(name), stored.1).unwrap();
    }
    assert!(!room.grade("").stdout.contains("Reused"));
}

#[test]
fn a_watch_checks_again_after_a_save() {
    let room = Room::doubling();
    room.write("work/double.py", WRONG_PY);
    let mut command = room.command("check --watch --course ../course");
    command.current_dir(room.path("work")).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watch = command.spawn().unwrap();
    let (send, lines) = std::sync::mpsc::channel();
    let out = BufReader::new(watch.stdout.take().unwrap());
    std::thread::spawn(move || out.lines().map_while(Result::ok).try_for_each(|it| send.send(it)));
    let shows = |text: &str| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok())
            .any(|line| line.contains(text))
    };
    let before = shows("5.00 of 10.00");
    room.write("work/double.py", RIGHT_PY);
    let after = shows("Every test passes.");
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert!(before && after);
}
