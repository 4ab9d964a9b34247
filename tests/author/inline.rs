//! Cases in `TESTS.json`, cases with files, and dialogues.

use serde_json::{Value, json};

use crate::support::*;

fn room(cases: Value) -> Room {
    Room::doubling_with(json!({"tests": {"only": {"cases": cases}}}))
}

#[test]
fn cases_are_texts_or_lines_numbered_or_named() {
    let cases = json!([{"input": "2", "output": "4"}, {"input": ["21"], "output": ["0"], "alternatives": ["42"]}]);
    let room = room(cases);
    let run = room.write("class/ana.py", RIGHT_PY).write("class/bob.py", WRONG_PY).grade("");
    run.assert_scores(&[("ana", 10.0), ("bob", 5.0)]);
    assert_eq!(run.cases("bob")[1]["name"], "2");
    let tests = json!({"only": {"exit": "any", "cases": {"arg": {"args": ["7"], "input": "1", "output": "7 1"}}}});
    room.tests(json!({"exercises": {"double": {"tests": tests}}}));
    room.write("class/ana.py", "import sys\nprint(sys.argv[1], input())\nsys.exit(9)");
    room.grade("").assert_scores(&[("ana", 100.0), ("bob", 0.0)]);
}

#[test]
fn a_case_that_would_mislead_is_refused_at_its_line() {
    let errors = [
        json!([{"input": "2", "output": "4"}, {"input": "3"}]),
        json!([{"inptu": "2"}]),
        json!([]),
        json!({"a": {"files": {"../x": ""}, "output": ""}}),
        json!([{"dialogue": [{"send": "2"}]}]),
        json!([{"dialogue": [{"sned": "2"}]}]),
        json!([{"input": "2", "dialogue": [{"expect": "4"}]}]),
        json!([{"input": 2, "output": "4"}]),
    ]
    .map(|cases| room(cases).write("class/ana.py", RIGHT_PY).grade("").stderr);
    insta::assert_snapshot!(errors.join("\n"));
}

const SHOUT: &str = "import os, sys\nos.makedirs('out', exist_ok=True)\nopen('out/b.txt', 'w').write(open('in/a.txt').read().upper())";

#[test]
fn a_program_is_given_files_and_its_own_are_checked() {
    let inline = room(json!({
        "one": {"files": {"in/a.txt": ["x", "y"]}, "writes": {"out/b.txt": "X\nY"}},
        "two": {"files": {"in/a.txt": "z"}, "writes": {"out/b.txt": "Z"}},
    }));
    let in_folder = room(json!("files"));
    for (case, given, written) in [("one", "x\r\ny\r\n", "X\nY"), ("two", "z", "Z")] {
        in_folder
            .write(&format!("course/files/{case}.in"), "")
            .write(&format!("course/files/{case}.files/in/a.txt"), given);
        in_folder.write(&format!("course/files/{case}.writes/out/b.txt"), written);
    }
    for room in [inline, in_folder] {
        room.write("class/right/main.py", SHOUT).write("class/right/in/a.txt", "their own");
        room.write("class/wrong.py", SHOUT.replace(".upper()", ""));
        room.write("class/ships-it/main.py", "").write("class/ships-it/out/b.txt", "Z");
        let answer = room.path("course/answer.txt");
        room.write("course/answer.txt", "Z").write(
            "class/links.py",
            format!(
                "import os\nos.makedirs('out', exist_ok=True)\nos.symlink({answer:?}, 'out/b.txt')"
            ),
        );
        room.grade("").assert_scores(&[
            ("right", 10.0),
            ("wrong", 0.0),
            ("ships-it", 0.0),
            ("links", 0.0),
        ]);
        room.grade("--student wrong").assert_says("In the file out/b.txt, line 1 differs");
        room.grade("--student ships-it")
            .assert_says("The program did not write the file out/b.txt.");

        let report = room
            .write(
                "work/main.py",
                SHOUT.replace("upper", "title") + "\nprint(open('in/a.txt').read())\n1 / 0",
            )
            .run_in("work", "check --course ../course")
            .stdout;
        let by_hand = room.write(
            "by-hand.sh",
            format!("cd work\n{}", report.split_once("by hand:\n").unwrap().1),
        );
        assert_eq!(by_hand.finish(&mut room.script(room.path("by-hand.sh"))).stdout.trim(), "z");
        assert!(!room.path("work/in").exists());
    }
}

#[test]
fn a_link_that_a_build_leaves_does_not_lead_a_given_file_elsewhere() {
    let room = Room::doubling();
    let build = json!(["ln", "-s", room.path("elsewhere"), "in"]);
    let tests = json!({"only": {"cases": [{"files": {"in/a.txt": "x"}, "output": "x"}]}});
    room.tests(json!({"exercises": {"double": {"build": build, "run": ["cat", "in/a.txt"], "tests": tests}}}));
    room.write("elsewhere/kept", "")
        .write("class/ana/main.py", "")
        .grade("")
        .assert_scores(&[("ana", 100.0)]);
    assert_eq!(files_in(&room.path("elsewhere")).len(), 1);
}

#[test]
fn a_dialogue_needs_no_flush_and_shows_how_far_it_got() {
    let steps = json!([{"expect": "Name?"}, {"send": "Ana"}, {"expect": "Age"}, {"send": "21"}, {"expect": "42"}]);
    let room = room(json!({"greet": {"dialogue": steps}}));
    let c = "#include <stdio.h>\nint main(void) { char s[9]; int n; printf(\"Name? \"); scanf(\"%8s\", s);
        printf(\"Hi %s.\\nAge: \", s); scanf(\"%d\", &n); printf(\"Twice that is %d.\\n\", 2 * n); }";
    room.write("class/right.c", c)
        .write("class/python.py", "input('Name? ')\nprint(int(input('Age: ')) * 2)");
    for (student, printed) in [("longer", "420"), ("negative", "-42"), ("fraction", "42.5")] {
        room.write(
            &format!("class/{student}.py"),
            format!("input('Name? ')\ninput('Age: ')\nprint('It is', {printed})"),
        );
    }
    room.write("class/swapped.py", "input('Age: ')\ninput('Name? ')\nprint(42)");
    let scores = [
        ("right", 10.0),
        ("python", 10.0),
        ("longer", 0.0),
        ("negative", 0.0),
        ("fraction", 0.0),
        ("swapped", 0.0),
    ];
    room.grade("").assert_scores(&scores);
    insta::assert_snapshot!(room.grade("--student longer").stdout);
}

#[test]
fn weights_can_be_deductions() {
    let tests = json!({"a": {"weight": 3, "cases": "small"}, "b": {"weight": 1, "cases": "small"}});
    for (from, scores) in [(8, [10.0, 7.5, 5.0, 0.0]), (1, [10.0, 0.0, 0.0, 0.0])] {
        let room = Room::doubling_with(json!({"deduct_from": from, "tests": tests}));
        let programs =
            [("right", RIGHT_PY), ("half", WRONG_PY), ("none", "print(0)"), ("unbuilt", "def")];
        programs
            .iter()
            .for_each(|(student, program)| _ = room.write(&format!("class/{student}.py"), program));
        room.grade("")
            .assert_scores(&programs.map(|it| it.0).into_iter().zip(scores).collect::<Vec<_>>());
    }
}

#[test]
fn a_dialogue_is_typed_a_line_at_a_time_and_prompts_may_run_together() {
    let steps = json!([{"expect": "First"}, {"send": "1"}, {"expect": "Second-"}, {"send": "2"}, {"expect": "3.0"}]);
    let test = json!({"compare": {"tolerance": 0.01}, "cases": [{"dialogue": steps}]});
    let room = Room::doubling_with(json!({"tests": {"only": test}}));
    let ask = "import os\ndef ask(prompt):\n    print(prompt, end='')\n    return int(os.read(0, 4096))\n";
    room.write("class/reads-blocks.py", format!("{ask}print(ask('First') + ask('Second-'))"))
        .write("class/plain.py", "print(int(input('First')) + int(input('Second-')) + 0.001)")
        .write("class/wrong.py", "print(int(input('First')) * int(input('Second-')))");
    room.grade("").assert_scores(&[("reads-blocks", 10.0), ("plain", 10.0), ("wrong", 0.0)]);
    self::room(json!([{"dialogue": [{"send": "4 9"}, {"expect": "9"}]}]))
        .write("class/ana.py", RIGHT_PY)
        .grade("")
        .assert_refused("`9` is sent too");
}

#[test]
fn an_untouched_starter_gives_way_unless_it_is_used() {
    let room = Room::doubling_with(json!({"starters": {"c": "c", "python": "py"}}));
    let (c, python) = ("int main(void) {}", "import mine\nprint(mine.twice(int(input())))");
    room.write("course/c/double.c", c).write("course/py/double.py", python);
    room.write("class/other/double.c", c).write("class/other/solution.py", RIGHT_PY);
    room.write("class/same/double.c", c).write("class/same/mine.c", RIGHT_C);
    room.write("class/uses/double.py", python)
        .write("class/uses/mine.py", "def twice(n): return 2 * n");
    room.grade("").assert_scores(&[("other", 10.0), ("same", 10.0), ("uses", 10.0)]);
}

#[test]
fn a_prompt_is_no_part_of_the_answer_and_a_comma_may_be() {
    let steps = json!([{"expect": "Ready"}, {"send": "2"}, {"expect": "4"}, {"expect": "6"}]);
    let room = room(json!([{"dialogue": steps}]));
    let programs = [
        ("dash", "Ready -", "4 6", 10.0),
        ("list", "Ready?", "4,6", 10.0),
        ("negative", "Ready ", "-4 6", 0.0),
        ("fraction", "Ready?", "4 6,5", 0.0),
        ("other-word", "Readying?", "4 6", 0.0),
    ];
    for (student, prompt, answer, _) in programs {
        room.write(&format!("class/{student}.py"), format!("input('{prompt}')\nprint('{answer}')"));
    }
    room.grade("").assert_scores(&programs.map(|(student, .., score)| (student, score)));
}
