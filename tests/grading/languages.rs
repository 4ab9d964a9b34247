use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::support::*;

const RIGHT_RS: &str =
    "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap();
    println!(\"{}\", 2 * s.trim().parse::<i32>().unwrap()); }";
const MAIN_C: &str = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
const TWICE_C: &str = "#include <math.h>\nint twice(int n) { return sqrt(4.0 * n * n); }";

fn c_project(room: &Room, folder: &str) {
    room.write(&format!("{folder}/app.c"), MAIN_C).write(&format!("{folder}/twice.c"), TWICE_C);
    room.write(&format!("{folder}/twice.h"), "int twice(int);");
}

#[test]
fn python_c_rust_scripts_and_executables() {
    let room = Room::doubling();
    room.write("class/random.py", format!("import random\n{RIGHT_PY}"))
        .write("class/ana.lopez.rs", RIGHT_RS);
    room.write("class/-dash.c", RIGHT_C)
        .write("class/shell.sh", "#!/bin/sh\nread n; echo $((n * 2))\n");
    room.compile(RIGHT_C, "class/ready");
    std::fs::set_permissions(room.path("class/ready"), PermissionsExt::from_mode(0o644)).unwrap();
    room.write("class/modules/hw/solve.py", "from util import twice\nprint(twice(int(input())))");
    room.write("class/modules/hw/util.py", "def twice(n): return n * int(open('two.txt').read())");
    room.write("class/modules/hw/two.txt", "2")
        .write("class/modules/hw/test_util.py", "import util");
    room.write(
        "class/edition.rs",
        RIGHT_RS.replace("let mut s", "if let Some(n) = Some(1) && n > 1 {} let mut s"),
    );
    room.grade("").assert_all_full_marks(7);
}

#[test]
fn c_in_several_files_with_drafts_and_stale_products() {
    let room = Room::doubling();
    for student in ["plain", "drafts", "stale"] {
        c_project(&room, &format!("class/{student}/lab"));
    }
    room.write("class/drafts/lab/test.c", "int main() { return 1; }")
        .write("class/drafts/lab/old.c", "unfinished(");
    room.write("class/stale/lab/twice.o", "junk")
        .compile("int main() {}", "class/stale/lab/double");
    room.write("class/included/main.c", MAIN_C.replace("twice.h", "twice.c"))
        .write("class/included/twice.c", TWICE_C);
    room.grade("").assert_all_full_marks(4);
}

#[test]
fn cargo_with_a_stale_target() {
    let room = Room::doubling();
    room.write("class/ana/p/Cargo.toml", "[package]\nname = \"hw\"\nedition = \"2021\"\n")
        .write("class/ana/p/src/main.rs", RIGHT_RS);
    room.compile("int main() {}", "class/ana/p/target/release/double");
    room.write(
        "class/bob/Cargo.toml",
        "[package]\nname = \"hw\"\n[dependencies]\nnever-fetched-here = \"1\"\n",
    );
    let run = room.write("class/bob/src/main.rs", RIGHT_RS).grade("");
    run.assert_scores(&[("ana", 10.0)]);
    run.assert_not_graded("bob", "cargo fetch");
}

#[test]
fn a_failed_build_shows_the_first_errors() {
    let room = Room::doubling();
    room.write("class/c/main.c", "int main(void) {\n  return nothing;\n}\n")
        .write("class/py/main.py", "print(1\n");
    let run = room.grade("");
    run.assert_scores(&[("c", 0.0), ("py", 0.0)]);
    assert_eq!(run.verdicts("py"), ["build-failed"; 2]);
    assert!(
        run.stdout.contains("c: main.c:2:10: error:") && run.stdout.contains("py: SyntaxError"),
        "{}",
        run.stdout
    );
    assert!(room.run("grade class/c --course course").stdout.contains("return nothing;"));
}

#[test]
fn a_language_that_we_do_not_know_gets_no_score() {
    let room = Room::doubling();
    room.write("class/zig/main.zig", "pub fn main() void {}")
        .write("class/zig/plot.py", "")
        .write("class/zipped.zip", "PK");
    room.write("class/old.py", "#!/usr/bin/env python2\nprint 1")
        .write("class/foreign", b"\x7fELF\x01\x01 of another machine");
    let run = room.grade("");
    run.assert_not_graded("zig", "gradekit cannot build main.zig");
    run.assert_not_graded("zipped", "is damaged");
    run.assert_not_graded("old", "Python 2");
    run.assert_not_graded("foreign", "another kind of machine");
}

#[test]
fn a_missing_or_broken_compiler_is_named_and_the_others_are_graded() {
    let room = Room::doubling();
    room.write("class/ana.c", RIGHT_C).write("class/bob.py", RIGHT_PY).write("bin/readme", "");
    let python = std::process::Command::new("python3")
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output();
    symlink(String::from_utf8(python.unwrap().stdout).unwrap(), room.path("bin/python3")).unwrap();
    let run = room.finish(room.grade_command("").env("PATH", room.path("bin")));
    run.assert_not_graded("ana", "install the package gcc");
    assert_eq!(run.verdicts("ana"), ["grader-error"; 2]);
    run.assert_scores(&[("bob", 10.0)]);

    symlink("/bin/false", room.path("bin/cc")).unwrap();
    room.finish(room.grade_command("").env("PATH", room.path("bin")))
        .assert_not_graded("ana", "cannot build even the smallest C");
}

#[test]
#[ignore = "needs a C++ compiler, Make and CMake"]
fn cpp_make_and_cmake() {
    let room = Room::doubling();
    room.write(
        "class/cpp.cpp",
        "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }",
    );
    for student in ["make", "cmake", "broken", "no-tool"] {
        c_project(&room, &format!("class/{student}"));
    }
    room.write("class/make/Makefile", "app: app.o twice.o\n\t$(CC) $^ -lm -o $@\n")
        .write("class/make/twice.o", "stale");
    room.compile("int main() {}", "class/make/app");
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(p C)\nadd_executable(app app.c twice.c)\ntarget_link_libraries(app m)\n";
    room.write("class/cmake/CMakeLists.txt", lists)
        .write("class/cmake/build/CMakeCache.txt", "stale");
    room.write("class/cmake/build/CMakeFiles/main.c", "stale")
        .write("class/cmake/CMakeCache.txt", "stale");
    room.write("class/runs-only/Makefile", "all:\n\t@true\n")
        .write("class/runs-only/main.py", RIGHT_PY);
    room.write("class/broken/Makefile", "app:\n\tcc app.c -o app\n")
        .write("class/no-tool/Makefile", "app:\n\tno-such-cc app.c\n");
    let run = room.grade("");
    run.assert_scores(&[
        ("cpp", 10.0),
        ("make", 10.0),
        ("cmake", 10.0),
        ("runs-only", 10.0),
        ("broken", 0.0),
    ]);
    run.assert_not_graded("no-tool", "`no-such-cc` is not installed");
}

#[test]
#[ignore = "needs a JDK and Node"]
fn java_and_javascript_in_any_locale() {
    let room = Room::doubling();
    room.case("small/1", "5.5\n", "año 11.0\n").case("small/2", "1.25\n", "año 2.5\n");
    let java = "public class Main { static class Inner {} // class Fake {\n public static void main(String[] a) {
        System.out.printf(\"año %.1f%n\", 2 * new java.util.Scanner(System.in).nextDouble()); } }";
    room.write("class/ana.java", java).write("class/eva.py", "print('año', 2 * float(input()))");
    room.write("class/packaged/src/edu/hw/Main.java", format!("package edu.hw;\n{java}"));
    room.write(
        "class/packaged/src/edu/hw/MainTest.java",
        "import org.junit.Test; class MainTest {}",
    );
    room.write(
        "class/bob.js",
        "console.log('año', (2 * require('fs').readFileSync('/dev/stdin', 'utf8')).toFixed(1))",
    );
    for locale in ["C", "es_ES.UTF-8"] {
        let mut command = room.grade_command("");
        command
            .env("LC_ALL", locale)
            .env("LANG", locale)
            .env("JAVA_TOOL_OPTIONS", "-Duser.language=es");
        room.finish(&mut command).assert_all_full_marks(4);
        std::fs::remove_dir_all(room.path("out")).unwrap();
    }
}

#[test]
fn the_program_is_told_from_its_libraries_templates_and_tests() {
    let room = Room::doubling();
    let (library, caller) = ("def of(n): return 2 * n", "print(of(int(input())))");
    room.write("class/library/src/double.py", library)
        .write("class/library/src/main.py", format!("from double import of\n{caller}"));
    room.write("class/runner/lib/double.py", library)
        .write("class/runner/run.py", format!("from lib.double import of\n{caller}"));
    room.write("class/package/double/core.py", library)
        .write("class/package/double/__main__.py", format!("from .core import of\n{caller}"));
    room.write("class/template/double.py", RIGHT_PY)
        .write("class/template/main.py", "if __name__ == '__main__': print('Hi')");
    room.write("class/headers/src/double.c", MAIN_C).write("class/headers/lib/twice.c", TWICE_C);
    room.write("class/headers/include/twice.h", "int twice(int);")
        .write("class/headers/lib/old/twice.c", "broken");
    room.grade("").assert_all_full_marks(5);
}

#[test]
#[ignore = "needs Make"]
fn a_makefile_neither_costs_nor_gains_points_by_accident() {
    let room = Room::doubling();
    room.write("class/folders/main.c", RIGHT_C).write("class/folders/obj/main.o", "stale");
    room.write(
        "class/folders/Makefile",
        "p:\n\tcc -c main.c -o obj/main.o\n\tcc obj/main.o -o p\n",
    );
    room.write("class/cleans/main.c", RIGHT_C)
        .write("class/cleans/Makefile", "all: clean p\nclean:\n\trm p\np:\n\tcc main.c -o p\n");
    room.write("class/runs/main.py", RIGHT_PY)
        .write("class/runs/Makefile", "run:\n\tpython3 main.py\n");
    room.grade("").assert_all_full_marks(3);

    let room = Room::doubling();
    let plain = serde_json::json!({"tests": {"small": {"cases": "small"}}});
    let mut driven = plain.clone();
    driven["provided"] = "driver".into();
    room.tests(serde_json::json!({"exercises": {"one": plain, "two": plain, "three": driven}}));
    room.write("course/driver/main.c", MAIN_C).write("course/driver/twice.h", "int twice(int);");
    room.write("class/ana/one.c", RIGHT_C)
        .write("class/ana/two.c", "/* to do */")
        .write("class/ana/Makefile", "p:\n\tcc one.c -o p\n");
    room.write("class/ana/three/mine.c", RIGHT_C)
        .write("class/ana/three/twice.c", "int twice(int n) { return 0; }");
    let run = room.write("class/ana/three/Makefile", "p:\n\tcc mine.c -o p\n").grade("");
    assert_eq!(
        run.verdicts("ana"),
        ["pass", "pass", "wrong-output", "wrong-output", "build-failed", "build-failed"],
        "one, three, two"
    );
}

#[test]
fn a_program_never_stands_in_for_a_suite_that_is_missing() {
    let room = Room::doubling_with(json!({"tests": {"unit": {"run": ["python3", "check_it.py"]}}}));
    room.write("class/ana/double.py", "pass").grade("").assert_scores(&[("ana", 0.0)]);
}

#[test]
fn a_lone_source_gets_the_exercises_name_for_a_style_check() {
    let style = json!({"run": ["python3", "-m", "py_compile", "double.py"]});
    let room = Room::doubling_with(json!({"tests": {"small": {"cases": "small"}, "style": style}}));
    room.write("class/ana/lab1.py", RIGHT_PY).grade("").assert_all_full_marks(1);
}

#[test]
fn a_test_with_its_own_command_does_not_need_the_others_program_to_build() {
    let tests = json!({"small": {"cases": "small"}, "other": {"run": ["python3", "other.py"]}});
    let room = Room::doubling_with(json!({"tests": tests}));
    room.write("class/ana/main.py", "def").write("class/ana/other.py", "pass");
    assert_eq!(room.grade("").verdicts("ana"), ["pass", "build-failed", "build-failed"]);
}

#[test]
fn sources_may_be_saved_as_utf_16() {
    let room = Room::doubling();
    for (name, source) in [("ana.py", RIGHT_PY), ("bob.c", RIGHT_C)] {
        let units = ['\u{feff}' as u16].into_iter().chain(source.encode_utf16());
        room.write(&format!("class/{name}"), units.flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    room.grade("").assert_all_full_marks(2);
}

#[test]
#[ignore = "needs a JDK"]
fn java_may_have_a_byte_order_mark_and_its_errors_are_only_its_own() {
    let room = Room::doubling();
    let source = "\u{feff}public class Main { public static void main(String[] a) { \
                  System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }";
    room.write("class/ana/Main.java", source).write("class/bob/Main.java", source.replace(";", ""));
    let run = room.grade("");
    run.assert_scores(&[("ana", 10.0), ("bob", 0.0)]);
    assert!(!run.results.to_string().contains("network"), "{:#}", run.results);
}
