//! Kattis's ways to score, its constants, and validators with scripts of their own.

use crate::support::*;

const LEGACY: &str = "type: scoring";
const CURRENT: &str = "type: scoring\nproblem_format_version: 2025-09";

/// The score of a program that fails one case. `groups` has each folder with its settings. The
/// cases are `a/1`, `a/2`, `b/3` and `b/4`.
fn score(problem: &str, groups: &[(&str, &str)], failed: u8) -> f64 {
    let room = Room::empty();
    room.write("p/problem.yaml", problem);
    for case in ["sample/0", "secret/a/1", "secret/a/2", "secret/b/3", "secret/b/4"] {
        let number = &case[case.len() - 1..];
        room.write(&format!("p/data/{case}.in"), number)
            .write(&format!("p/data/{case}.ans"), number);
    }
    let file = if problem == LEGACY { "testdata.yaml" } else { "test_group.yaml" };
    for (folder, settings) in groups {
        room.write(&format!("p/data/{folder}/{file}"), settings.replace(", ", "\n"));
    }
    let run = room.run("course import p --out course");
    assert_eq!(run.status, 0, "{run:#?}");
    let program = format!("n = input()\nprint(n if n != '{failed}' else 'no')");
    room.write("class/ana.py", program).grade("").score("ana").unwrap()
}

#[test]
fn legacy_groups_add_up_as_the_default_grader_does() {
    let top = (".", "on_reject: continue, grader_flags: ignore_sample");
    let each = ("secret", "accept_score: 25, grader_flags: always_accept");
    assert_eq!(score(LEGACY, &[top, each], 4), 75.0);
    let stops = ("secret/b", "accept_score: 10, on_reject: break");
    assert_eq!(score(LEGACY, &[top, ("secret/a", "accept_score: 40"), stops], 4), 80.0);
    let least = [
        ("secret/a", "accept_score: 30, grader_flags: min"),
        ("secret/b", "accept_score: 70, grader_flags: min"),
    ];
    assert_eq!(score(LEGACY, &[top, least[0], least[1]], 1), 70.0);
    let mean = ("secret", "accept_score: 100, grader_flags: avg accept_if_any_accepted");
    assert_eq!(score(LEGACY, &[top, mean], 2), 75.0);
    let with_sample = (".", "on_reject: continue, accept_score: 20, grader_flags: always_accept");
    assert_eq!(score(LEGACY, &[with_sample], 2), 80.0);
}

#[test]
fn current_groups_add_up_as_their_aggregation_says() {
    let (a, b) =
        (("secret/a", "max_score: 50"), ("secret/b", "max_score: 50, score_aggregation: sum"));
    assert_eq!(score(CURRENT, &[a, b], 4), 75.0);
    assert_eq!(score(CURRENT, &[a, b], 1), 50.0);
    assert_eq!(score(CURRENT, &[], 4), 75.0, "a subfolder without settings is no group");
    assert_eq!(score(CURRENT, &[("secret", "max_score: 40")], 4), 30.0);
    assert_eq!(score(CURRENT, &[("secret", "score_aggregation: pass-fail")], 4), 0.0);
    let needs_a = ("secret/b", "max_score: 50, require_pass: secret/a");
    assert_eq!(score(CURRENT, &[a, needs_a], 1), 0.0);
    assert_eq!(score(CURRENT, &[a, needs_a], 3), 50.0);
}

#[test]
fn a_validator_gets_its_constants_and_is_built_by_its_own_scripts() {
    let room = Room::empty();
    let problem = "problem_format_version: 2025-09\nconstants:\n  TIMES: 2\n  ACCEPT: {value: 4.2e1, int: 42}";
    room.write("p/problem.yaml", problem)
        .write("p/data/secret/1.in", "21")
        .write("p/data/secret/1.ans", "");
    let judge = "#include <stdio.h>\nint main(int c, char **v) { int n[1][1] = {{0}}, said = 0; \
        fscanf(fopen(v[1], \"r\"), \"%d\", n[0]); scanf(\"%d\", &said); \
        return said == {{TIMES}} * n[0][0] ? {{ACCEPT.int}} : REJECT; }";
    room.write("p/output_validator/judge.c", judge)
        .write("p/output_validator/build", "#!/bin/sh\ncc -DREJECT=43 judge.c -o jury")
        .write("p/output_validator/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/jury\" \"$@\"")
        .write("p/submissions/accepted/a.py", "print(int(input()) * {{TIMES.value}})");
    room.run("course import p --out course");
    room.run("course verify --course course").assert_says("The course is sound");
    let run = room.write("class/ana.py", RIGHT_PY).write("class/bob.py", WRONG_PY).grade("");
    run.assert_scores(&[("ana", 100.0), ("bob", 0.0)]);
}
