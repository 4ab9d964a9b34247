//! `course publish`, and that nothing hidden reaches a student by any way.

use serde_json::json;

use crate::support::*;

const REFERENCE: &str =
    "the_solutions_own_name = int(input())\nprint(the_solutions_own_name * 2)\n";
const SEED: u64 = 918_273_645;

fn room() -> Room {
    let room = Room::doubling();
    let tests = json!({
        "small": {"cases": "small", "weight": 3},
        "random": {"generate": {"count": 4, "size": 9}, "compare": {"checker": "tools/check.py"}},
        "more": {"cases": "more", "hidden": true, "hint": "the hidden hint"},
        "inline": {"hidden": true, "cases": {"inline-name": {"input": "5550001", "output": "11100002"}}},
        "generated": {"hidden": true, "generate": {"count": 2, "size": 900_000_000}},
        "suite": {"hidden": true, "run": ["python3", "secret_suite.py"]},
    });
    let mistakes = json!({"adds.py": "You add, where you should multiply."});
    let exercise = json!({
        "statement": "README.md", "starters": "starter", "provided": "given", "tests": tests,
        "reference": "given/answer.py", "generator": "tools/generate.py", "mistakes": mistakes, "run": ["python3", "double.py"],
    });
    room.tests(json!({"scale": 8, "seed": SEED, "exercises": {"double": exercise}}));
    room.case("small/3", "5\n", "10\n").case("more/secret-name", "7654321\n", "15308642\n");
    let check = "import sys\nsys.exit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split() else 43)";
    let generate =
        "import random, sys\nprint(random.Random(int(sys.argv[1])).randint(0, int(sys.argv[2])))";
    let files = [
        ("README.md", "Double it."),
        ("DATES.json", r#"{"due": "2999-01-01"}"#),
        ("starter/double.py", "# TODO"),
        ("given/answer.py", REFERENCE),
        ("given/notes.txt", "for all"),
        ("given/secret_suite.py", "the_hidden_suites_text = 1"),
        ("tools/check.py", check),
        ("tools/generate.py", generate),
        ("adds.py", "the_mistakes_text = int(input())\nprint(the_mistakes_text + 2)"),
    ];
    files.iter().for_each(|(name, text)| _ = room.write(&format!("course/{name}"), text));
    room.run("course bless --course course");
    room
}

fn text_in(room: &Room, folder: &str) -> String {
    let files = files_in(&room.path(folder)).into_iter();
    files
        .map(|(path, text)| format!("{}\n{}\n", path.display(), String::from_utf8_lossy(&text)))
        .collect()
}

/// What a student who prints their input was given in a test's cases.
fn inputs_of(snapshot: &str, test: &str) -> Vec<String> {
    let cases = snapshot.split("\n== ").filter(|case| case.starts_with(&format!("{test}/")));
    cases.map(|case| case.lines().nth(1).unwrap()[2..].to_owned()).collect()
}

/// The runs that write each LMS's comments and feedback. A zip's texts are in `stdout`.
fn uploads_to_each_lms(room: &Room, program: &str) -> Vec<Run> {
    room.write("moodle/S_1_assignsubmission_file/a.py", program)
        .write("canvas/s_101_5_a.py", program);
    room.write(
        "sheet.csv",
        "Identifier,Grade,Maximum grade,Feedback comments\nParticipant 1,,10,\n",
    );
    let mut runs = Vec::new();
    for lms in ["moodle", "canvas"] {
        room.run(&format!("grade {lms} --course course --out {lms}-out"));
        let run = room.run(&format!("export {lms}-feedback {lms}-out --output {lms}.zip"));
        let texts = archives::texts_in_zip(&room.path(&format!("{lms}.zip")));
        runs.push(Run { stdout: texts.into_values().collect(), ..run });
    }
    runs.push(room.run("export moodle moodle-out --template sheet.csv"));
    assert!(runs.iter().all(|run| run.stdout.contains("double")));
    runs
}

#[test]
fn nothing_hidden_reaches_a_student() {
    let room = room();
    let echo = "import sys\nn = input()\nprint(n)\nprint(n, file=sys.stderr)\n";
    room.write("class/echoes.py", echo)
        .write("class/crashes.py", "raise ImportError(input())")
        .write("class/unbuilt.py", "def");
    let mut seen = vec![room.grade(""), room.run("course publish handout --course course")];
    seen[1].assert_says("Left out as secret: given/answer.py and given/secret_suite.py.");
    for student in ["echoes", "crashes", "unbuilt"] {
        seen.push(room.grade(&format!("--student {student}")));
        seen.extend(
            ["junit", "markdown", "gradescope"]
                .map(|it| room.run(&format!("export {it} out --student {student}"))),
        );
    }
    seen.extend(uploads_to_each_lms(&room, echo));
    room.write("handout/double/double.py", echo);
    seen.extend(["list", "check", "check --json", "pack"].map(|args| room.run_in("handout", args)));
    let printed: String = seen.iter().map(|run| format!("{}{}", run.stdout, run.stderr)).collect();
    let all = [printed, text_in(&room, "handout"), text_in(&room, "out/feedback")].concat();

    let generated = inputs_of(&room.read("out/snapshots/echoes/double.txt"), "generated");
    let answers = generated.iter().map(|input| (2 * input.parse::<u64>().unwrap()).to_string());
    let mistakes: serde_json::Value =
        serde_json::from_str(&room.read("course/MISTAKES.json")).unwrap();
    let fingerprint =
        mistakes["exercises"]["double"]["adds.py"]["more/secret-name"].as_str().unwrap();
    let written = "7654321 15308642 secret-name 5550001 11100002 inline-name the_solutions_own_name the_mistakes_text \
        the_hidden_suites_text randint adds.py";
    let secrets = written.split(' ').chain([fingerprint, "the hidden hint"]).map(String::from);
    assert_eq!(generated.len(), 2);
    for secret in secrets.chain(generated.clone()).chain(answers).chain([SEED.to_string()]) {
        assert!(!all.contains(&secret), "{secret}");
    }
    assert!(room.read("out/report.html").contains("7654321") && all.contains("for all"));
}

#[test]
fn the_handout_gives_hints_and_other_generated_cases_than_the_graded_ones() {
    let room = room();
    room.run("course publish handout --course course")
        .assert_says("2 open tests 4.00 of 8.00 points hidden");
    room.run_in("handout", "start double")
        .assert_says("Wrote double/README.md Wrote double/double.py");
    let run = room.write("handout/double/double.py", WRONG_PY).run_in("handout", "check");
    run.assert_says("4.00 points are in hidden tests")
        .assert_says("grades with other generated inputs")
        .assert_says("You add, where you should multiply.");
    let run = room.write("handout/double/double.py", RIGHT_PY).run_in("handout", "check");
    assert_eq!(run.assert_says("4.00 of 8.00").assert_says("Every open test passes.").status, 0);

    room.write("class/echoes.py", "print(input())").grade("");
    let graded = inputs_of(&room.read("out/snapshots/echoes/double.txt"), "random");
    for number in 1..=4 {
        let open = room
            .read(&format!("handout/course-files/open-cases/double/random/generated-0{number}.in"));
        assert!(!graded.contains(&open.trim().into()), "{open} is among {graded:?}");
    }
    // Some students hand in the whole handout.
    std::fs::rename(room.path("handout"), room.path("class/ana")).unwrap();
    room.grade("").assert_scores(&[("ana", 8.0)]);
}

#[test]
fn publishing_again_keeps_others_files_and_a_secret_that_students_need_is_refused() {
    let room = room();
    room.write("mine/notes.txt", "")
        .run("course publish mine --course course")
        .assert_refused("is not empty");
    room.run("course publish handout --course course");
    room.write("handout/README.md", "Mine").write("handout/course-files/stale.txt", "");
    room.run("course publish handout --course course");
    assert!(
        room.read("handout/README.md") == "Mine"
            && !room.path("handout/course-files/stale.txt").exists()
    );
    room.write("course/README.md", REFERENCE)
        .run("course publish other --course course")
        .assert_refused("is needed by students");
    room.write("course/README.md", "").write("course/tools/check.py", "import sys\nsys.exit(43)");
    room.run("course publish other --course course")
        .assert_refused("does not pass the students' copy");
    assert!(!room.path("other").exists());
}

#[test]
fn what_is_hidden_among_open_files_is_refused() {
    let room = Room::doubling();
    let publish = |exercise: serde_json::Value| {
        room.tests(json!({"exercises": {"double": exercise}}));
        room.run("course publish handout --course course")
    };
    room.case("small/secret/1", "3", "6").write("course/suite/tests.py", "");
    let hidden = json!({"hidden": true, "cases": "small/secret"});
    publish(json!({"tests": {"open": {"cases": "small"}, "more": hidden}}))
        .assert_refused("contains the cases of the hidden `more`");
    let tests = json!({
        "open": {"files": "suite", "run": ["python3", "tests.py", "Open"]},
        "more": {"files": "suite", "run": ["python3", "tests.py"], "hidden": true},
    });
    publish(json!({"tests": tests})).assert_refused("has only files that students get");
}

#[test]
fn a_handout_keeps_its_starter_and_deducts_nothing_for_hidden_tests() {
    let hidden =
        json!({"hidden": true, "weight": 10, "run": ["python3", "-m", "py_compile", "double.py"]});
    let tests = json!({"open": {"weight": 5, "cases": "small"}, "more": hidden});
    let room =
        Room::doubling_with(json!({"deduct_from": 10, "starters": "starter", "tests": tests}));
    room.write("course/starter/double.py", "print(0)")
        .run("course publish handout --course course");
    room.run_in("handout", "start double").assert_says("Wrote double/double.py");
    room.run_in("handout", "pack").assert_says("scores 5.00").assert_says("in hidden tests");
}

#[test]
fn a_hidden_suite_that_open_tests_would_find_is_refused() {
    let tests = json!({
        "open": {"run": ["python3", "-m", "unittest"]},
        "secret": {"run": ["python3", "-m", "unittest", "test_hard"], "hidden": true},
    });
    let room = Room::doubling_with(json!({"provided": "given", "tests": tests}));
    room.write("course/given/test_hard.py", "").write("class/ana.py", RIGHT_PY);
    room.grade("").assert_refused("open tests can read test_hard.py");
}
