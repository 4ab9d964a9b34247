//! A class of 40 with the mess that real classes have. Each score was decided before any run.

use serde_json::json;

use crate::support::archives::zip_of;
use crate::support::total::{Right::*, *};

const PYCHARM: &str = "def print_hi(name):\n    print(f'Hi, {name}')\n\nif __name__ == '__main__':\n    print_hi('PyCharm')\n";
const CLION: &str =
    "#include <iostream>\nint main() { std::cout << \"Hello, World!\" << std::endl; }\n";
const STARTER: &str = "# Read two numbers, and print their sum.\n";

fn python_students(class: &mut Examples) {
    let sums = "def add(a, b):\n    return a + b\n";
    let uses =
        |module| format!("from {module} import add\nprint(add(int(input()), int(input())))\n");
    class.add("abril", FULL, &[("total.py", PY)]);
    class.add(
        "bao",
        FULL,
        &[("main.py", PYCHARM), ("lab1.py", PY), (".idea/misc.xml", "<project/>")],
    );
    class.add(
        "carla",
        FULL,
        &[("total.py", STARTER), ("total_final_FINAL.py", PY), ("total2.py", HALF_PY)],
    );
    class.add("dev", FULL, &[("Total.py.py", &format!("\u{feff}{}", PY.replace('\n', "\r\n")))]);
    class.add("emre", FULL, &[("total - Copy.py", HALF_PY), ("total.py", PY), ("Thumbs.db", "")]);
    class.add("fatima", FULL, &[("Lab 1/src/run.py", &uses("Sums")), ("Lab 1/src/sums.py", sums)]);
    class.add(
        "goran",
        FULL,
        &[("total.py", PY), (".venv/pyvenv.cfg", ""), (".venv/bin/activate_this.py", "print(1)")],
    );
    class.add("hana", FULL, &[("total.py.txt", PY)]);
    class.add(
        "ivan",
        FULL,
        &[("totl.py", PY), ("test.py", "print('test')"), ("notes.txt", "hard")],
    );
    class.add("jun", FULL, &[("total.py", &format!("import os\nos.system('cls')\n{PY}"))]);
    class.add("kofi", Score(2.5), &[("total.py", HALF_PY), ("main.py", PYCHARM)]);
    class.add(
        "lena",
        ZERO,
        &[("total.py", "print(input() + input())"), ("total_old.py", "print(")],
    );
    class.add("malik", ZERO, &[("total.py", STARTER)]);
    class.add("nora", Score(7.5), &[("sum.py", "print(abs(int(input())) + int(input()))")]);
    class.add("omar", Held("is a notebook"), &[("total.py", STARTER), ("total.ipynb", "{}")]);
    class.add("pia", FULL, &[]);
    let files =
        [("hw/total.py", PY), ("__MACOSX/hw/._total.py", "\0"), ("hw/old/total.py", HALF_PY)];
    class.room.write("class/pia/hw (1).zip", zip_of(&files));
}

fn c_and_cpp_students(class: &mut Examples) {
    let main = "#include <stdio.h>\n#include \"Add.h\"\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let cmake = "cmake_minimum_required(VERSION 3.10)\nproject(untitled)\nadd_executable(untitled main.cpp)\n";
    let probe = "cmake-build-debug/CMakeFiles/3.25/CompilerIdC/CMakeCCompilerId.c";
    class.add("quim", FULL, &[("total.c", C), ("total.exe", "MZ"), ("total.o", "")]);
    class.add("rosa", FULL, &[("main.c", HELLO_C), ("Untitled1.c", C), ("lab.cbp", "<xml/>")]);
    class.add(
        "sami",
        FULL,
        &[
            ("main.c", main),
            ("add.h", "int add(int, int);"),
            ("add.c", "int add(int a, int b) { return a + b; }"),
        ],
    );
    class.add("tara", FULL, &[("total.c", &C.replace("a + b", "a - b")), ("total_v2.c", C)]);
    class.add("umar", FULL, &[("TOTAL.C", &C.replace('\n', "\r\n"))]);
    class.add("vera", ZERO, &[("total.c", &C.replace("b;", "b"))]);
    class.add(
        "wei",
        Score(2.5),
        &[("total.c", &C.replace("a + b", "a * b")), ("hello.c", HELLO_C)],
    );
    class.add(
        "xavi",
        FULL,
        &[("main.cpp", CPP), ("CMakeLists.txt", cmake), (probe, "int main() {}")],
    );
    class.add("yara", FULL, &[("main.cpp", CLION), ("total.cpp", CPP), ("CMakeLists.txt", cmake)]);
    class.add(
        "zeno",
        FULL,
        &[
            ("ConsoleApp1/ConsoleApp1.cpp", CPP),
            ("ConsoleApp1.sln", ""),
            ("x64/Debug/ConsoleApp1.exe", "MZ"),
        ],
    );
    class.add(
        "alba",
        FULL,
        &[
            (
                "total.cpp",
                &format!(
                    "#include <cstdlib>\n{}",
                    CPP.replace("endl;", "endl; system(\"PAUSE\");")
                ),
            ),
            (".vscode/tasks.json", "{}"),
        ],
    );
    class.add("boris", ZERO, &[("total.cpp", CLION)]);
    class.add("cleo", FULL, &[("total.cpp", "int main() {"), ("working version/total.cpp", CPP)]);
}

fn java_students(class: &mut Examples) {
    let named = |name: &str, body: &str| java_main(&format!("public class {name}"), body);
    let next = "new java.util.Scanner(System.in).nextInt()";
    let two_scanners = format!("System.out.println({next} + {next});");
    let in_package = |body| format!("package edu.lab;\n{}", named("App", body));
    let suite = "package edu.lab;\nimport org.junit.Test;\npublic class AppTest { @Test public void works() {} }";
    class.add("dana", FULL, &[("Total.java", &named("Total", JAVA_SUM)), ("Total.class", "")]);
    class.add(
        "eli",
        FULL,
        &[
            ("src/Main.java", &named("Main", JAVA_HELLO)),
            ("src/Adder.java", &named("Adder", JAVA_SUM)),
            ("lab.iml", ""),
        ],
    );
    class.add("femi", FULL, &[("Total (2).java", &named("Total", JAVA_SUM))]);
    class.add("gil", FULL, &[("Total.java", &named("Total", &two_scanners))]);
    class.add(
        "hugo",
        FULL,
        &[
            ("src/main/java/edu/lab/App.java", &in_package(JAVA_SUM)),
            ("src/test/java/edu/lab/AppTest.java", suite),
            ("pom.xml", "<project/>"),
        ],
    );
    class.add("ines", FULL, &[("App.java", &in_package(JAVA_SUM))]);
    class.add(
        "jon",
        FULL,
        &[
            ("src/module-info.java", "module Lab1 {}"),
            ("src/edu/lab/App.java", &in_package(JAVA_SUM)),
            (".classpath", ""),
        ],
    );
    class.add(
        "kira",
        FULL,
        &[
            ("Total.java", &named("Total", JAVA_HELLO)),
            ("Total_new.java", &named("Total", JAVA_SUM)),
        ],
    );
    class.add("luis", Score(2.5), &[("Main.java", &named("Main", &JAVA_SUM.replace('+', "*")))]);
    class.add("mei", ZERO, &[("Total.java", &named("Total", "system.out.println(4);"))]);
    class.add("nils", Held("is a document"), &[("total.docx", "PK")]);
}

#[test]
#[ignore = "needs a JDK, g++ and CMake"]
fn a_messy_class_gets_no_wrong_score_and_two_holds() {
    let tests = json!({"small": {"cases": "small"}, "secret": {"cases": "secret", "hidden": true}});
    let mut class = Examples::new(room_with(json!({"starters": "starter", "tests": tests})));
    class.room.write("course/starter/total.py", STARTER);
    class.room.case("secret/1", "-5\n9", "4").case("secret/2", "100\n1", "101");
    python_students(&mut class);
    c_and_cpp_students(&mut class);
    java_students(&mut class);
    class.assert_right().assert_says("38 graded, 2 not graded.");
}
