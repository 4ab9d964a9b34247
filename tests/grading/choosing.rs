//! Which of a submission's programs is graded.

use serde_json::json;

use crate::support::archives::{tar_gz_of, zip_of};
use crate::support::total::{self, Right::Held, *};
use crate::support::*;

#[test]
fn the_program_that_does_best_is_graded_and_every_report_names_the_others() {
    let mut class = Examples::new(total::room());
    class.add("ana", FULL, &[("total.py", HALF_PY), ("total_final2.py", PY)]);
    let run = class.assert_right();
    let remark = "total_final2.py was graded, and not total.py";
    run.assert_says(remark);
    assert!(std::fs::read_to_string(repository("docs/submissions.md")).unwrap().contains(remark));
    let room = &class.room;
    for report in ["out/report.html", "out/feedback/ana.html", "out/grades.csv"] {
        assert!(room.read(report).contains(remark), "{report}");
    }
    for format in ["markdown", "junit"] {
        room.run(&format!("export {format} out"))
            .assert_says(&remark.replace('_', if format == "markdown" { "\\_" } else { "_" }));
    }
    room.run_in("class/ana", "check --course ../../course")
        .assert_says(remark)
        .assert_says("Every test passes");
    room.run_in("class/ana", "check total/small/2 --course ../../course").assert_says("pass");
}

#[test]
fn names_do_not_decide_among_programs_that_differ() {
    let mut class = Examples::new(total::room());
    for (student, other) in [
        ("copy", "total (1).py"),
        ("older", "total_old.py"),
        ("deeper", "final2/total.py"),
        ("notepad", "total.py.txt"),
        ("unrelated", "adder.py"),
    ] {
        class.add(student, FULL, &[("total.py", HALF_PY), (other, PY)]);
    }
    class.add(
        "library-name",
        FULL,
        &[("statistics/main.py", &format!("from statistics import median\n{PY}"))],
    );
    class.add("c", FULL, &[("main.c", HELLO_C), ("adder.c", C)]);
    class.add("both-wrong", HALF, &[("total.py", "print(0)"), ("try2.py", HALF_PY)]);
    class.add("a-part", HALF, &[("total.py", "import total_new"), ("total_new.py", HALF_PY)]);
    class.assert_right();
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_template_or_second_main_does_not_hide_the_work() {
    let template = java_main("public class Main", JAVA_HELLO);
    let two_mains = java_main("class Box", JAVA_HELLO) + &java_main("public class Main", JAVA_SUM);
    let mut class = Examples::new(total::room());
    class.add(
        "ana",
        FULL,
        &[("Main.java", &template), ("Adder.java", &java_main("public class Adder", JAVA_SUM))],
    );
    class.add("bob", FULL, &[("Main.java", &two_mains)]);
    class.assert_right().assert_says("Adder.java was graded, and not Main.java");
}

#[test]
fn a_students_name_never_changes_a_result() {
    let room = Room::doubling();
    room.case("triple/1", "2\n", "6\n").case("triple/2", "5\n", "15\n");
    let exercise = |cases| json!({"tests": {"small": {"cases": cases}}});
    room.tests(json!({"scale": 10, "exercises": {"double": exercise("small"), "triple": exercise("triple")}}));
    let triple = "print(int(input()) * 3)\n";
    let mut class = Examples::new(room);
    for student in ["marco_testa", "marco_rossi", "old", "main", "backup"] {
        class.add(student, FULL, &[("double.py", RIGHT_PY), ("tripel.py", triple)]);
    }
    class.add("numbered", FULL, &[("ex1.py", RIGHT_PY), ("ex2.py", triple)]);
    class.add("only-one", HALF, &[("homework.py", triple)]);
    let run = class.assert_right();
    assert_eq!(run.verdicts("only-one"), ["missing", "missing", "pass", "pass"]);
}

#[test]
fn a_lucky_case_does_not_make_a_program_the_work_of_another_exercise() {
    let room = Room::empty();
    for (number, n) in [0, 1, 2].iter().enumerate() {
        room.case(&format!("double/{number}"), format!("{n}\n"), format!("{}\n", n * 2));
        room.case(&format!("triple/{number}"), format!("{n}\n"), format!("{}\n", n * 3));
    }
    let exercise = |cases| json!({"tests": {"small": {"cases": cases}}});
    room.tests(json!({"scale": 10, "exercises": {"double": exercise("double"), "triple": exercise("triple")}}));
    let mut class = Examples::new(room);
    class.add("ana", HALF, &[("homework.py", RIGHT_PY)]);
    class.add("bob", Held("does equally well on"), &[("homework.py", "print(0)")]);
    class.add("eva", ZERO, &[("homework.py", "print('no')")]);
    let run = class.assert_right();
    assert_eq!(run.verdicts("ana")[3..], ["missing"; 3]);
    assert_eq!(run.verdicts("eva"), ["wrong-output"; 6]);
    assert!(class.room.read("out/feedback/eva.html").contains("homework.py was graded as double."));
    let check = class.room.run_in("class/ana", "check --course ../../course");
    check.assert_says("homework.py was graded as double.").assert_says("Every test passes");
    assert!(!check.stdout.contains("triple"), "{}", check.stdout);
}

#[test]
fn the_only_module_stands_in_for_the_one_that_the_suite_imports() {
    let suite = "import unittest, hw3\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(hw3.total(1, 2), 3)\n";
    let test = json!({"run": ["python3", "-m", "unittest", "test_hw3"], "files": "suite"});
    let mut class = Examples::new(room_with(json!({"tests": {"unit": test}})));
    class.room.write("course/suite/test_hw3.py", suite);
    class.add("ana", FULL, &[("homework3.py", "def total(a, b): return a + b")]);
    class.add("bob", ZERO, &[("homework3.py", "def total(a, b): return a - b")]);
    class.assert_right();
}

#[test]
fn work_that_could_not_be_tried_holds_a_score_below_full_marks() {
    let starter = "# Write your program here.\n";
    let mut class = Examples::new(room_with(json!({"starters": "starter"})));
    class.room.write("course/starter/total.py", starter);
    class.add(
        "notebook",
        Held("total.ipynb is a notebook"),
        &[("total.py", starter), ("total.ipynb", "{}")],
    );
    class.add(
        "untitled",
        Held("Untitled3.ipynb"),
        &[("total.py", starter), ("Untitled3.ipynb", "{}")],
    );
    class.add("exported", FULL, &[("total.py", PY), ("total.ipynb", "{}")]);
    class.add(
        "library",
        Held("total_final.py may be the work"),
        &[("total.py", HALF_PY), ("total_final.py", &format!("import not_installed\n{PY}"))],
    );
    let many: Vec<_> =
        (0..14).map(|n| (format!("try{n}.py"), format!("input()\nprint({n})"))).collect();
    let many: Vec<_> = many.iter().map(|(name, text)| (&**name, &**text)).collect();
    class.add("many", Held("too many programs"), &many);
    class.assert_right();
}

#[test]
fn hidden_cases_never_choose() {
    let only_open = "a = int(input())\nprint(4 if a == 2 else 42)\n";
    let hidden = json!({"cases": "secret", "hidden": true});
    let room = room_with(json!({"tests": {"small": {"cases": "small"}, "secret": hidden}}));
    let mut class = Examples::new(room);
    class.room.case("secret/1", "5\n6\n", "11\n");
    class.add("named", HALF, &[("total.py", only_open), ("total_old.py", PY)]);
    class.add(
        "unclear",
        Held("no open case tells them apart"),
        &[("a.py", only_open), ("b.py", PY)],
    );
    class.add("same-score", HALF, &[("a.py", only_open), ("b.py", &format!("{only_open}pass"))]);
    class.assert_right();

    let mut class =
        Examples::new(room_with(json!({"tests": {"secret": {"cases": "small", "hidden": true}}})));
    class.add("unclear", Held("a.py and b.py could each be"), &[("a.py", PY), ("b.py", HALF_PY)]);
    class.add("named", FULL, &[("total.py", PY), ("total_old.py", HALF_PY)]);
    class.add("misnamed", Held("could each be"), &[("total.py", HALF_PY), ("adder.py", PY)]);
    class.assert_right();
}

#[test]
fn a_rival_runs_only_after_the_leader_has_failed_and_a_second_run_reuses_both() {
    let room = total::room();
    let logged = |name: &str, program: &str| {
        format!("open({:?}, 'a').write('{name} ')\n{program}", room.path("log"))
    };
    room.write("class/ana/total.py", logged("first", PY))
        .write("class/ana/other.py", logged("never", PY));
    room.grade("--no-sandbox").assert_all_full_marks(1);
    assert_eq!(room.read("log"), "first first ");
    room.write("class/ana/total.py", logged("first", HALF_PY))
        .grade("--no-sandbox")
        .assert_all_full_marks(1);
    room.write("log", "").grade("--no-sandbox").assert_all_full_marks(1);
    assert_eq!(room.read("log"), "");
}

#[test]
fn installed_packages_are_clutter_in_every_container() {
    let packages = |folder: &str, extension: &str| -> Vec<(String, &str)> {
        (0..12_000).map(|n| (format!("{folder}/p{}/m{n}.{extension}", n / 500), "")).collect()
    };
    let room = total::room();
    let mut venv = packages("hw/venv/lib/python3.11/site-packages", "py");
    venv.extend([("hw/venv/pyvenv.cfg".into(), ""), ("hw/total.py".into(), PY)]);
    room.write("class/zipped.zip", zip_of(&venv));
    room.write(
        "class/tarred.tgz",
        tar_gz_of(&Vec::from_iter(venv.iter().map(|(name, text)| (&**name, *text)))),
    );
    for (name, text) in packages("class/folder/node_modules", "js") {
        room.write(&name, text);
    }
    room.write("class/folder/total.py", PY).grade("").assert_all_full_marks(3);
}

#[test]
#[ignore = "needs a JDK, g++ and make"]
fn further_messes_in_four_languages() {
    let header = "int add(int a, int b);\n";
    let main_c = "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }\n";
    let in_package = |package: &str, class: &str, body| {
        format!("package {package};\n{}", java_main(class, body))
    };
    let mut class = Examples::new(total::room());
    class.add(
        "py-endless-draft",
        FULL,
        &[("total.py", "while True: print(1)"), ("total working.py", PY)],
    );
    class.add(
        "py-draft-hides-a-library",
        FULL,
        &[
            ("total.py", &format!("import random\n{PY}")),
            ("random.py", "print('my dice game')\ninput()\n"),
        ],
    );
    class.add(
        "py-game-hides-a-library",
        FULL,
        &[("total.py", &format!("import wave\n{PY}")), ("wave.py", "input('Wave? ')\n")],
    );
    class.add(
        "py-wrong-part-is-not-swapped-for-the-library",
        ZERO,
        &[
            ("total.py", "import statistics\nnumbers = [int(word) for word in input().split()]\nprint(round(statistics.fmean(numbers) * len(numbers)))\n"),
            ("statistics.py", "def fmean(numbers):\n    return -99\nif __name__ == '__main__':\n    input()\n"),
        ],
    );
    class.add(
        "py-vscode-runner",
        FULL,
        &[("tempCodeRunnerFile.py", "int(input()) +"), ("Übung 1.PY", PY)],
    );
    class.add(
        "c-two-helpers",
        FULL,
        &[
            ("main.c", main_c),
            ("add.h", header),
            ("add.c", "int add(int a, int b) { return a * b; }"),
            ("add_fixed.c", "int add(int a, int b) { return a + b; }"),
        ],
    );
    class.add(
        "c-stale-makefile",
        FULL,
        &[
            ("Makefile", "hello: hello.c\n\tcc -o hello hello.c\n"),
            ("hello.c", HELLO_C),
            ("total.c", C),
        ],
    );
    class.add("cpp-in-a-c-file", FULL, &[("total.c", CPP)]);
    class.add(
        "cpp-commented-main",
        FULL,
        &[("main.cpp", "// int main() { return 0; }\n"), ("Source1.cpp", CPP)],
    );
    class.add(
        "java-two-projects",
        FULL,
        &[
            ("lab0/src/app/Main.java", &in_package("app", "public class Main", JAVA_HELLO)),
            ("lab1/src/app/Main.java", &in_package("app", "public class Main", JAVA_SUM)),
        ],
    );
    class.add(
        "java-broken-neighbour",
        FULL,
        &[
            ("Sum.java", &java_main("public class Sum", JAVA_SUM)),
            ("Main.java", "public class Main { public static void main(String[] a) { oops } }"),
        ],
    );
    class.add(
        "java-nested-main",
        FULL,
        &[(
            "Lab.java",
            &format!("public class Lab {{\n{}}}\n", java_main("static class Runner", JAVA_SUM)),
        )],
    );
    class.assert_right();
}
