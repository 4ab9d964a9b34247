//! Work that is right on the student's own machine.

use std::process::Command;

use serde_json::json;

use crate::support::total::{self, Right::Held, *};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| letter as u8).collect()
}

#[test]
fn text_input_ends_with_a_newline_unless_bytes_are_compared() {
    let program = "#include <stdio.h>\n#include <string.h>\nint main(void) { char s[99]; fgets(s, 99, stdin); printf(\"%zu\\n\", strlen(s) - 1); }";
    let tests = json!({
        "inline": {"cases": [{"input": "pear", "output": "4"}]},
        "file": {"cases": "words"},
        "bytes": {"cases": [{"input": "pear", "output": "3\n"}], "compare": "bytes"},
    });
    let room = room_with(json!({"tests": tests}));
    room.case("words/1", "plum", "4")
        .write("class/ana.c", program)
        .grade("")
        .assert_all_full_marks(1);
}

#[test]
#[ignore = "needs a JDK"]
fn a_program_that_is_right_when_its_lines_are_typed_is_right() {
    let next = "new java.util.Scanner(System.in).nextInt()";
    let program = |sign| {
        java_main("public class Total", &format!("System.out.println({next} {sign} {next});"))
    };
    let mut class = Examples::new(total::room());
    class.add("ana", FULL, &[("Total.java", &program('+'))]).add(
        "bob",
        HALF,
        &[("Total.java", &program('*'))],
    );
    assert_eq!(class.assert_right().verdicts("bob"), ["pass", "wrong-output"]);
}

#[test]
fn a_file_is_found_whatever_its_letter_case_unicode_form_or_slashes() {
    let mut class = Examples::new(total::room());
    class.add("case", FULL, &[("main.c", "#include \"Adder.h\""), ("adder.h", C)]);
    class.add("slashes", FULL, &[("main.c", "#include \"lib\\adder.h\""), ("Lib/adder.h", C)]);
    class.add(
        "form",
        FULL,
        &[("main.py", &format!("open('caf\u{e9}.txt')\n{PY}")), ("cafe\u{301}.txt", "")],
    );
    class.assert_right();
}

#[test]
fn letters_that_a_source_has_lost_hold_its_score_and_name_the_line() {
    let room = room_with(json!({"tests": {"size": {"cases": [{"output": "Größe"}]}}}));
    let program = |comment, word| {
        format!("#include <stdio.h>\n// {comment}\nint main(void) {{ puts(\"{word}\"); }}")
    };
    room.write("class/ana/total.c", latin1(&program("", "Größe")));
    room.write("class/bob/total.c", latin1(&program("Größe", "Size")));
    room.write("class/eva/total.c", utf16(&program("", "Größe")));
    let run = room.grade("");
    run.assert_not_graded("ana", "line 3 of total.c is not UTF-8");
    run.assert_scores(&[("bob", 0.0), ("eva", 10.0)]);
}

#[test]
fn case_files_in_utf16_are_read_as_text() {
    let room = total::room();
    room.case("small/1", utf16("2\r\n2\r\n"), utf16("4\r\n"));
    room.write("class/ana.py", PY).write("class/bob.py", HALF_PY).write("class/eva.c", C);
    room.grade("").assert_scores(&[("ana", 10.0), ("bob", 5.0), ("eva", 10.0)]);
}

#[test]
fn an_answer_that_is_not_utf8_costs_no_right_program_its_points() {
    let room = room_with(json!({"tests": {"size": {"cases": "size"}}}));
    room.case("size/1", "", latin1("Größe\n"));
    let run = room
        .write("class/ana.py", "print('Größe')")
        .write("class/bob.py", "print('Höhe')")
        .grade("");
    run.assert_not_graded("ana", "1.out, in the test `size`, is not UTF-8");
    run.assert_scores(&[("bob", 0.0)]);
}

#[test]
fn a_wrong_exit_status_alone_is_said_to_be_that() {
    let mut class = Examples::new(total::room());
    class.add(
        "ana",
        ZERO,
        &[("total.c", &C.replace("int main", "void main").replace("return 0;", ""))],
    );
    class.add("bob", ZERO, &[("total.py", "print(0)\nexit(1)")]);
    let run = class.assert_right();
    run.assert_says(
        "ana: loses points in `total` where the output is right, and only the exit status differs",
    );
    assert!(class.room.read("out/feedback/ana.html").contains("Only the exit status differs."));
    assert!(!class.room.read("out/feedback/bob.html").contains("Only the exit status"));
}

#[test]
#[ignore = "needs g++"]
fn the_compilers_warning_is_in_every_report_and_the_line_to_run_by_hand_fails_too() {
    let program = "#include <cstdio>\nint show(int n) { std::printf(\"%d\\n\", n); }\nint main() { int a, b; std::scanf(\"%d %d\", &a, &b); show(a + b); }\n";
    let room = total::room();
    room.write("class/ana/total.cpp", program).grade("").assert_scores(&[("ana", 0.0)]);
    let check = room.run_in("class/ana", "check --course ../../course");
    let mut reports = ["out/report.html", "out/feedback/ana.html"].map(|it| room.read(it)).to_vec();
    reports.extend(
        ["export junit out", "grade class/ana --course course --out one"]
            .map(|it| room.run(it).stdout),
    );
    for report in reports.iter().chain([&check.stdout]) {
        assert!(
            report.contains("no return statement") && !report.contains("freed pointer"),
            "{report}"
        );
    }
    let (_, line) = check.stdout.split_once("by hand:\n").unwrap();
    let by_hand = Command::new("sh")
        .args(["-c", &format!("ulimit -t 5 -f 1000 2>/dev/null; {line}")])
        .current_dir(room.path("class/ana"))
        .output();
    assert!(!by_hand.unwrap().status.success());
}

#[test]
#[ignore = "needs a JDK and g++"]
fn further_habits_in_four_languages() {
    let reader = "Integer.parseInt(new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine())";
    let asks = format!(
        "public class Total {{\n static int ask() throws Exception {{ return {reader}; }}\n public static void main(String[] a) throws Exception {{ System.out.println(ask() + ask()); }}\n}}"
    );
    let flushes = C.replace(
        "scanf(\"%d %d\", &a, &b);",
        "scanf(\"%d\", &a); fflush(stdin); scanf(\"%d\", &b);",
    );
    let mut class = Examples::new(total::room());
    class.add(
        "py-module-case",
        FULL,
        &[
            ("total.py", "from Helpers.Sums import run\nrun()"),
            ("helpers/sums.py", "def run(): print(int(input()) + int(input()))"),
        ],
    );
    class.add(
        "py-raw-path",
        FULL,
        &[
            ("total.py", &format!("open(r'Data\\Banner.TXT').read()\n{PY}")),
            ("data/banner.txt", ""),
        ],
    );
    class.add(
        "py-joined-path",
        FULL,
        &[
            ("total.py", &format!("import os\nopen(os.path.join('Data', 'Banner.txt'))\n{PY}")),
            ("data/banner.txt", ""),
        ],
    );
    class.add(
        "py-old-mac-lines",
        FULL,
        &[("total.py", "a = int(input())\rprint(a + int(input()))\r")],
    );
    class.add("c-flushes-stdin", FULL, &[("total.c", &flushes)]);
    class.add(
        "c-ends-in-ctrl-z",
        FULL,
        &[("total.c", &format!("{}\u{1a}", C.replace('\n', "\r\n")))],
    );
    class.add(
        "cpp-pauses",
        FULL,
        &[(
            "total.cpp",
            &format!("#include <cstdlib>\n{}", CPP.replace("endl;", "endl; system(\"pause\");")),
        )],
    );
    class.add("cpp-header-case", FULL, &[("total.cpp", &CPP.replace("<iostream>", "<IOStream>"))]);
    class.add("java-reader-per-line", FULL, &[("Total.java", &asks)]);
    class.add(
        "java-bom-and-file-case",
        FULL,
        &[("total.java", &format!("\u{feff}{}", java_main("public class Total", JAVA_SUM)))],
    );
    class.assert_right();
}

#[test]
fn what_only_windows_has_is_held_and_a_slip_is_not() {
    let mut class = Examples::new(total::room());
    class.add(
        "header",
        Held("conio.h, which only Windows has"),
        &[("total.c", &format!("#include <conio.h>\n{C}"))],
    );
    class.add(
        "function",
        Held("scanf_s, which only Windows has"),
        &[("total.c", &C.replace("scanf", "scanf_s"))],
    );
    class.add(
        "library",
        Held("the program imports cs50.h"),
        &[("total.c", &format!("#include <cs50.h>\n{C}"))],
    );
    class.add("module-slip", ZERO, &[("total.py", &format!("import maths\n{PY}"))]);
    class.add("slip", ZERO, &[("total.c", &C.replace("stdio", "studio"))]);
    class.assert_right();
}

#[test]
fn a_program_may_wait_for_enter_once_it_has_answered() {
    let mut class = Examples::new(total::room());
    class.add("pauses", FULL, &[("total.py", &format!("{PY}input()"))]);
    class.add("answers-too-late", ZERO, &[("total.py", "print(sum(map(int, iter(input, ''))))")]);
    class.add("goes-on", ZERO, &[("total.py", &format!("while True: {PY}"))]);
    class.assert_right();
}

#[test]
#[ignore = "needs CMake"]
fn a_project_may_ask_for_a_newer_cmake_than_it_needs() {
    let project = |more| {
        format!(
            "cmake_minimum_required(VERSION 99.1)\nproject(p C)\n{more}\nadd_executable(p main.c)"
        )
    };
    let mut class = Examples::new(total::room());
    class.add("right", FULL, &[("CMakeLists.txt", &project("")), ("main.c", C)]);
    class.add("unbuilt", ZERO, &[("CMakeLists.txt", &project("")), ("main.c", "int main(void) {")]);
    class.add(
        "needs-it",
        Held("newer CMake"),
        &[("CMakeLists.txt", &project("future_command()")), ("main.c", C)],
    );
    class.assert_right();
}
