//! `course import`, on files written here in each system's format.

use serde_json::json;

use crate::support::*;

fn import(room: &Room, source: &str) -> Run {
    room.run(&format!("course import {source} --out course"))
}

/// Whether each output passes, when a program prints it.
fn passes(room: &Room, outputs: &[&str]) -> Vec<Vec<bool>> {
    for (place, output) in outputs.iter().enumerate() {
        room.write(&format!("class/s{place}/main.py"), format!("print({}, end='')", json!(output)));
    }
    let run = room.grade("");
    (0..outputs.len())
        .map(|place| run.verdicts(&format!("s{place}")).iter().map(|it| *it == "pass").collect())
        .collect()
}

#[test]
fn a_kattis_package_keeps_its_comparison_and_needs_every_case() {
    let room = Room::empty();
    let yaml =
        "name: Halves\nvalidator_flags: float_absolute_tolerance 0.01\nlimits:\n  memory: 300\n";
    room.write("half/problem.yaml", yaml)
        .write("half/.timelimit", "3\n")
        .write("half/input_validators/v.py", "");
    for (case, input, answer) in [("sample/1", "3", "Half 1.5"), ("secret/g/1", "1000", "Half 500")]
    {
        room.write(&format!("half/data/{case}.in"), input)
            .write(&format!("half/data/{case}.ans"), answer);
    }
    let right = "print('HALF', int(input()) / 2 + 0.005)";
    room.write("half/submissions/accepted/a.py", right)
        .write("half/problem_statement/problem.en.tex", "Halve it.");
    let run = import(&room, "half");
    insta::assert_snapshot!(format!("{}\n{}", run.stdout, room.read("course/TESTS.json")));
    room.run("course verify --course course").assert_says("The course is sound");
    room.write("class/right.py", right)
        .write("class/relative.py", "print('half', int(input()) / 2 * 1.001)");
    room.write("class/no-sample.py", "print('half 500')").grade("").assert_scores(&[
        ("right", 100.0),
        ("relative", 0.0),
        ("no-sample", 0.0),
    ]);
}

#[test]
fn a_kattis_validator_becomes_the_interactor_with_its_flags() {
    let room = Room::empty();
    room.write("talk/problem.yaml", "validation: custom interactive\nvalidator_flags: 21\n")
        .write("talk/data/secret/1.in", "");
    let validator =
        "import sys\nprint(sys.argv[4], flush=True)\nsys.exit(42 if input() == '42' else 43)";
    import(room.write("talk/output_validators/v/v.py", validator), "talk");
    room.write("class/ana.py", RIGHT_PY)
        .write("class/bob.py", WRONG_PY)
        .grade("")
        .assert_scores(&[("ana", 100.0), ("bob", 0.0)]);
    room.write("passes/problem.yaml", "type: [multi-pass]")
        .run("course import passes --out other")
        .assert_refused("multi-pass");
}

#[test]
fn classroom_tests_keep_their_points_setups_and_earlier_builds() {
    let room = Room::empty();
    let tests = json!({"tests": [
        {"name": "Compiles", "setup": "sudo apt-get install -y gcc && mkdir bin", "run": "cd lab && gcc main.c -o ../bin/a; test -x ../bin/a", "points": 1},
        {"name": "a/b", "setup": "echo noise", "run": "bin/a", "input": "21", "output": " 42\r\n", "comparison": "exact", "points": 3},
        {"name": "A/B", "run": "bin/a", "input": "2", "output": "4", "timeout": 0.5, "points": 1},
        {"name": "Unscored", "run": "false", "input": "", "output": "", "points": null},
        {"name": "Looks ahead", "run": "bin/a", "output": "(?=4)", "comparison": "regex", "points": 5},
    ]});
    let run = import(
        room.write("hw/.github/classroom/autograding.json", format!("\u{feff}{tests}")),
        "hw",
    );
    assert_eq!(run.status, 1);
    run.assert_says("`sudo apt-get install -y gcc` is not run")
        .assert_says("Left out `Looks ahead`");
    assert!(room.read("course/IMPORTED.md").contains("Left out `Looks ahead`"));
    room.write("class/ana/lab/main.c", RIGHT_C)
        .write("class/bob/lab/main.c", RIGHT_C.replace("2 * n", "2 + n"));
    room.write("class/eva/lab/main.c", "?").grade("").assert_scores(&[
        ("ana", 5.0),
        ("bob", 2.0),
        ("eva", 0.0),
    ]);
}

#[test]
fn classrooms_three_comparisons() {
    let room = Room::empty();
    let tests = [("exact", "a\nb"), ("included", "a\nb"), ("regex", r"^a\s\w{1}[^]*[\d/]{$")];
    let tests = tests.map(|(rule, output)| json!({"name": rule, "run": "python3 main.py", "comparison": rule, "output": output}));
    import(
        room.write("hw/autograding.json", json!({"tests": tests}).to_string()),
        "hw/autograding.json",
    );
    let verdicts = passes(&room, &["\n a\r\nb \n", "a \nb", "a\nb\n/{\n"]);
    assert_eq!(verdicts, [[true, true, false], [false, false, false], [false, true, true]]);
}

#[test]
fn vpls_four_comparisons_and_alternatives() {
    let room = Room::empty();
    let cases = "Case = numbers\nOutput = 2 1.50\n\ncase=last\noutput=* 1.5\nCASE = words\nOutput = it\nIS\noutput = yes\n\
        Case = exact\nOutput = \"2 1.5\"\nCase = pattern\nOutput = /^[[:digit:]]\\d?.+YES/i\n";
    import(room.write("vpl_evaluate.cases", cases.replace('\n', "\r\n")), "vpl_evaluate.cases");
    let verdicts =
        passes(&room, &["2 1.5\n", "x=2, y=1.50001: It is!", "2.0 1.5\nyes", "it is not"]);
    let (t, f) = (true, false);
    assert_eq!(verdicts, [[t, t, f, t, f], [t, t, t, f, f], [f, t, t, f, t], [f, f, f, f, f]]);
}

#[test]
fn vpl_reductions_arguments_and_what_is_left_out() {
    let room = Room::empty();
    let cases = "Case = a\nGrade reduction = 100%\nInput = 2\nOutput = 4\n\
        Case = b\nFail message = Multiply.\nGrade reduction = 1.5\nProgram arguments = 'x y' z\nInput = 21\nOutput = 42\n\
        Case = c\nVariation = other\nOutput = 1\n";
    let run = import(room.write("lab/vpl_evaluate.cases", cases), "lab");
    assert_eq!(run.assert_says("Left out `c`: it is only for the variation `other`.").status, 1);
    room.write(
        "class/ana.py",
        format!("import sys\nassert sys.argv[1:] in ([], ['x y', 'z'])\n{RIGHT_PY}sys.exit(3)"),
    );
    room.write("class/bob.py", WRONG_PY).write("class/eva.py", "print(42)");
    room.grade("").assert_scores(&[("ana", 10.0), ("bob", 8.5), ("eva", 0.0)]);
    room.grade("--student bob").assert_says("Hint: Multiply.");
}

#[test]
fn a_plain_folder_is_paired_however_it_is_named() {
    let pairs = [
        ["1.in", "1.out"],
        ["input2.txt", "Expected_Output2.txt"],
        ["inputs/3.txt", "outputs/3.txt"],
        ["t4.in.txt", "t4.ans.txt"],
        ["05", "05.a"],
        ["cases/1.in", "cases/1.out"],
        ["hidden/empty-input.in", "hidden/empty-input.out"],
        ["hidden/empty-output.in", "hidden/empty-output.out"],
        ["large/in_6", "large/out_6"],
    ];
    let room = Room::empty();
    for ([input, output], number) in pairs.into_iter().zip(1..) {
        room.write(&format!("twice/{input}"), format!("{number}"))
            .write(&format!("twice/{output}"), format!("{}", 2 * number));
    }
    let run = import(room.write("twice/7.in", "").write("twice/README.md", ""), "twice");
    run.assert_says("3 tests")
        .assert_says("`hidden` is hidden")
        .assert_says("Left out 7.in")
        .assert_says("were not copied: README.md");
    assert_eq!(room.write("class/ana.py", RIGHT_PY).grade("").verdicts("ana"), ["pass"; 9]);
    import(&room, "twice").assert_refused("course: is not empty");
    room.run("course import class --out other")
        .assert_refused("contains no pair of input and output files");
}

#[test]
fn a_classroom_template_brings_its_workflow_tests_statement_and_starter() {
    let room = Room::empty();
    let workflow = "jobs:
  grade:
    steps:
    - uses: actions/checkout@v4
    - run: pip install tabulate && echo Hello > greeting
    - uses: classroom-resources/autograding-io-grader@v1
      with: {test-name: Greets, command: python3 greet.py, input: 7, expected-output: 'Hello, 7', comparison-method: contains, max-score: 3}
    - uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: Unit, command: python3 test_greet.py, max-score: 1}
    - uses: someone/linter@v2
    - uses: classroom-resources/autograding-grading-reporter@v1
      env: {UNIT_RESULTS: '${{steps.unit.outputs.result}}'}
";
    room.write("greet/.github/workflows/classroom.yml", workflow)
        .write("greet/README.md", "Greet.");
    room.write("greet/greet.py", "pass").write("greet/test_greet.py", "from greet import done");
    let run = import(&room, "greet");
    run.assert_says("as 2 tests").assert_says("does not know the action someone/linter@v2");
    assert_eq!(run.status, 1);

    let right = "done = 1\nif __name__ == '__main__': print(f'{open(\"greeting\").read()[:5]}, {input()}!')";
    room.write("class/ana/greet.py", right).write("class/cheat/greet.py", "pass");
    room.write("class/cheat/test_greet.py", "pass");
    room.grade("").assert_scores(&[("ana", 4.0), ("cheat", 0.0)]);

    room.run("course publish handout --course course");
    room.run_in("handout", "list").assert_says("not started");
    room.run_in("handout", "start greet")
        .assert_says("Wrote greet/README.md Wrote greet/greet.py Wrote greet/test_greet.py");
    let check = room.run_in("handout", "check").stdout;
    let by_hand = check.split_once("by hand:").unwrap().1;
    room.write("handout/greet/greet.py", right)
        .write("hand.sh", format!("cd handout; {}", by_hand.trim()));
    room.finish(&mut room.script(room.path("hand.sh"))).assert_says("Hello, 7!");
}

#[test]
fn classrooms_older_graders_and_working_folders_are_imported() {
    let room = Room::empty();
    let workflow = "
defaults: {run: {working-directory: lab}}
jobs:
  grade:
    steps:
    - run: cp double.py ../copy.py
    - uses: education/autograding-io-grader@v1
      with: {test-name: io, command: python3 copy.py, input: '21', expected-output: '42', comparison-method: exact, max-score: 3}
    - uses: education/autograding-command-grader@v1
      working-directory: lab
      env: {A: b}
      with: {test-name: there, command: test -f double.py, max-score: 1}
    - uses: education/autograding-grading-reporter@v1
";
    let run = import(room.write("hw/.github/workflows/classroom.yml", workflow), "hw");
    assert_eq!(run.assert_says("The `env` of the step `there`").status, 0);
    room.write("class/ana/lab/double.py", RIGHT_PY).write("class/bob/lab/double.py", WRONG_PY);
    room.grade("").assert_scores(&[("ana", 4.0), ("bob", 1.0)]);
}
