//! A failure that this machine or its sandbox caused is never a score.

use serde_json::json;

use crate::support::total::{self, Right::Held, *};

/// The right C program, which first makes sure of `condition`.
fn c_needing(headers: &str, condition: &str) -> String {
    format!(
        "{headers}\n{}",
        C.replace("int a, b;", &format!("if (!({condition})) return 1; int a, b;"))
    )
}

#[test]
fn a_failure_that_the_sandbox_caused_is_held_with_what_it_refused() {
    let mut class = Examples::new(total::room());
    let outside = class.room.path("foo.txt");
    class.add(
        "writes",
        Held("foo.txt, which is outside"),
        &[("total.py", &format!("open({outside:?}, 'w')\n{PY}"))],
    );
    class.add(
        "writes-silently",
        Held("foo.txt, which is outside"),
        &[("total.c", &c_needing("", &format!("fopen({outside:?}, \"w\")")))],
    );
    class.add(
        "socket",
        Held("use the network"),
        &[("total.py", &format!("import socket\nsocket.create_server(('127.0.0.1', 0))\n{PY}"))],
    );
    class.add(
        "shmget",
        Held("shared memory"),
        &[(
            "total.c",
            &c_needing("#include <sys/shm.h>", "shmctl(shmget(0, 99, 0600), IPC_RMID, 0) == 0"),
        )],
    );
    class.add(
        "goes-on",
        FULL,
        &[("total.py", &format!("try: open({outside:?}, 'w')\nexcept OSError: pass\n{PY}"))],
    );
    class.add(
        "own-missing-file",
        ZERO,
        &[("total.py", &format!("open('/home/ana/numbers.txt')\n{PY}"))],
    );
    class.assert_right();
    class.assert_right().assert_says("Reused the stored results of 4 cases");
}

#[test]
fn a_refusal_in_a_hidden_case_tells_the_student_nothing_of_that_case() {
    let room = room_with(json!({"tests": {"secret": {"cases": "small", "hidden": true}}}));
    let mut class = Examples::new(room);
    let program = format!("open({:?} + input(), 'w')", class.room.path("leak-"));
    class.add("ana", Held("in the hidden test `secret`"), &[("total.py", &program)]).assert_right();
    assert!(!class.room.read("out/feedback/ana.html").contains("leak-"));
}

#[test]
fn a_students_text_is_not_taken_for_a_tools_complaint() {
    let mut class = Examples::new(total::room());
    class.add("cargo", ZERO, &[("total.py", "print(\"offline mode\"")]);
    class.add(
        "cmake",
        ZERO,
        &[("total.c", "int main(void) { puts(\"No CMAKE_C_COMPILER could be found\") }")],
    );
    assert_eq!(class.assert_right().verdicts("cargo"), ["build-failed"; 2]);
}

#[test]
fn a_failed_build_does_not_fail_a_test_with_its_own_command() {
    let tests = json!({"small": {"cases": "small"}, "notes": {"run": ["test", "-s", "notes.txt"]}});
    let room = room_with(
        json!({"build": ["cc", "-o", "prog", "total.c"], "run": ["./prog"], "tests": tests}),
    );
    let mut class = Examples::new(room);
    class.add("ana", HALF, &[("total.c", "int main(void) {"), ("notes.txt", "It is hard.")]);
    class.assert_right();
}

#[test]
#[ignore = "needs Mono"]
fn mono_builds_and_runs_and_a_wrong_program_is_graded() {
    let program =
        |body: &str| format!("using System;\nclass P {{ static void Main() {{ {body} }} }}");
    let sum = "Console.WriteLine(int.Parse(Console.ReadLine()) + int.Parse(Console.ReadLine()));";
    let room = room_with(json!({"build": ["mcs", "main.cs"], "run": ["mono", "main.exe"]}));
    let mut class = Examples::new(room);
    class.add("right", FULL, &[("main.cs", &program(sum))]).add(
        "unbuilt",
        ZERO,
        &[("main.cs", "class")],
    );
    class.add("wrong", HALF, &[("main.cs", &program(&sum.replace('+', "*")))]);
    class.add("throws", ZERO, &[("main.cs", &program("throw new Exception();"))]);
    class.assert_right();
}

#[test]
#[ignore = "needs gfortran"]
fn the_documented_commands_build_fortran() {
    let docs = std::fs::read_to_string(crate::support::repository("docs/languages.md")).unwrap();
    let commands = docs.split("```json").find(|block| block.contains("gfortran")).unwrap();
    let commands = format!("{{{}}}", commands.split("```").next().unwrap());
    let program = "read *, i, j\nprint '(i0)', i + j\nend\n";
    let mut class = Examples::new(room_with(serde_json::from_str(&commands).unwrap()));
    class.add("right", FULL, &[("total.f90", program)]).add("unbuilt", ZERO, &[("main.f90", "(")]);
    class.assert_right();
}

#[test]
#[ignore = "needs Go"]
fn a_courses_own_go_commands_work_with_and_without_a_module() {
    let commands = json!({"build": ["go", "build", "-o", "prog", "."], "run": ["./prog"]});
    let program = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }\n";
    let mut class = Examples::new(room_with(commands));
    class.add("lone", FULL, &[("main.go", program)]).add(
        "unbuilt",
        ZERO,
        &[("main.go", "package main\nfunc")],
    );
    class.add("module", FULL, &[("main.go", program), ("go.mod", "module total\ngo 1.19\n")]);
    class.assert_right();
}

#[test]
#[ignore = "needs a JDK and g++"]
fn further_refusals_in_four_languages() {
    let mut class = Examples::new(total::room());
    let outside = class.room.write("outside/settings.txt", "1").path("outside");
    let outside = outside.display();
    let java = |first: &str| java_main("public class Total", &format!("{first} {JAVA_SUM}"));
    let through_a_file = format!(
        "#include <fstream>\n#include <iostream>\nint main() {{ int a, b, sum = 0; std::cin >> a >> b; std::ofstream(\"{outside}/sum\") << a + b; std::ifstream(\"{outside}/sum\") >> sum; std::cout << sum; }}"
    );
    class.add("py-sqlite", Held("numbers.db"), &[("total.py", &format!("import sqlite3\nsqlite3.connect('{outside}/numbers.db').execute('create table t (n)')\n{PY}"))]);
    class.add("py-pool-and-wrong", HALF, &[("total.py", &format!("import multiprocessing\nif __name__ == '__main__':\n    multiprocessing.Pool(2).map(abs, [1])\n    {HALF_PY}"))]);
    class.add("py-built-path", Held("log.txt"), &[("total.py", &format!("import os\ntry:\n    open(os.path.join(os.pardir, 'log.txt'), 'w')\n    {PY}except Exception:\n    print('error')"))]);
    class.add(
        "c-message-queue",
        Held("message queue"),
        &[(
            "total.c",
            &c_needing("#include <sys/msg.h>", "msgctl(msgget(0, 0600), IPC_RMID, 0) == 0"),
        )],
    );
    class.add(
        "c-fifo",
        Held("pipe"),
        &[(
            "total.c",
            &c_needing("#include <sys/stat.h>", &format!("mkfifo(\"{outside}/pipe\", 0600) == 0")),
        )],
    );
    class.add(
        "cpp-silent-stream",
        Held("/sum, which is outside"),
        &[("total.cpp", &through_a_file)],
    );
    class.add(
        "cpp-says-denied",
        ZERO,
        &[(
            "total.cpp",
            "#include <iostream>\nint main() { std::cerr << \"Permission denied\"; return 1; }",
        )],
    );
    class.add(
        "java-reads",
        Held("settings.txt"),
        &[("Total.java", &java(&format!("new java.io.FileReader(\"{outside}/settings.txt\");")))],
    );
    class.add("java-listens", Held("use the network"), &[("Total.java", &java("new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress()).close();"))]);
    class.add(
        "java-own-crash",
        ZERO,
        &[(
            "Total.java",
            &format!(
                "// See https://example.edu/lab1\n{}",
                java("java.nio.file.Files.readString(java.nio.file.Path.of(\"in.txt\"));")
            ),
        )],
    );
    class.assert_right();
}
