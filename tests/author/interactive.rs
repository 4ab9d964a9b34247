//! Tests with an interactor.

use serde_json::json;

use crate::support::*;

const INTERACTOR: &str = r#"import sys
secret = int(open(sys.argv[1]).read())
def reject(message):
    open(sys.argv[3] + "teammessage.txt", "w").write(message)
    sys.exit(43)
for _ in range(int(sys.argv[4])):
    line = sys.stdin.readline(99).strip()
    if not line.isdigit(): reject("that is no guess")
    print("correct" if int(line) == secret else "higher" if int(line) < secret else "lower", flush=True)
    if int(line) == secret: sys.exit(42)
reject("too many guesses")
"#;
const SEARCH: &str = "low, high = 1, 100\nwhile True:\n    guess = (low + high) // 2\n    print(guess, flush=True)
    reply = input()\n    if reply == 'correct': break\n    low, high = (guess + 1, high) if reply == 'higher' else (low, guess - 1)\n";

fn room(interactor: &str) -> Room {
    let tests = json!({"only": {"cases": [{"input": "37"}, {"input": "100"}]}});
    let limits = json!({"cpu_seconds": 0.5, "wall_seconds": 0.5, "output_mb": 1});
    let compare = json!({"interactor": "talk.py"});
    let room = Room::doubling_with(
        json!({"compare": compare, "checker_args": ["7"], "limits": limits, "tests": tests}),
    );
    room.write("course/talk.py", interactor);
    room
}

#[test]
fn each_way_of_talking_gets_its_verdict() {
    let room = room(INTERACTOR);
    let programs = [
        ("right", SEARCH.to_owned(), "pass"),
        ("counts", "for n in range(1, 101): print(n, flush=True); input()".into(), "wrong-output"),
        ("silent", String::new(), "wrong-output"),
        ("crashes-first", "1 / 0".into(), "crash"),
        ("crashes-last", format!("{SEARCH}1 / 0"), "crash"),
        ("hangs-last", format!("{SEARCH}while True: pass"), "time-limit"),
        ("wrong-then-hangs", "print('x', flush=True)\nwhile True: pass".into(), "wrong-output"),
        ("never-flushes", "import sys\nprint(50)\nsys.stdin.readline()".into(), "time-limit"),
        ("never-reads", "for _ in range(10**7): print(1)".into(), "wrong-output"),
    ];
    programs
        .iter()
        .for_each(|(student, program, _)| _ = room.write(&format!("class/{student}.py"), program));
    let run = room.grade("");
    for (student, _, verdict) in &programs {
        assert_eq!(run.verdicts(student), [*verdict; 2], "{student}: {:#}", run.student(student));
    }
    room.grade("--student never-flushes").assert_says("Flush your output after each line");
}

#[test]
fn a_failure_shows_the_dialogue() {
    let room = room(INTERACTOR);
    room.write(
        "work/double.py",
        "print(50, flush=True)\ninput()\nprint('seven', flush=True)\ninput()",
    );
    let report = room.run_in("work", "check --course ../course").stdout;
    insta::assert_snapshot!(report.split_once("  standard error").unwrap().0);
}

#[test]
fn neither_side_can_block_the_other_by_writing_and_not_reading() {
    let room = room(
        "import sys\nfor _ in range(10**5): print('x' * 50)\nsys.stdout.flush()\nsys.stdin.read()\nsys.exit(42)",
    );
    room.write("class/floods.py", "for _ in range(10**8): print('y' * 50)")
        .write("class/leaves.py", "");
    let run = room.grade("");
    assert_eq!(
        (run.verdicts("floods"), run.verdicts("leaves")),
        (vec!["output-limit"; 2], vec!["pass"; 2])
    );
}

#[test]
fn an_interactors_slowness_or_crash_is_not_the_students() {
    let slow = format!("import time\nwhile time.process_time() < 0.8: pass\n{INTERACTOR}");
    room(&slow).write("class/ana.py", SEARCH).grade("").assert_scores(&[("ana", 10.0)]);
    room("1 / 0")
        .write("class/ana.py", SEARCH)
        .grade("")
        .assert_not_graded("ana", "the interactor exited with status 1");
}
