//! Classes of small programs with many small cases.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::support::{RIGHT_C, Room, repository};
use crate::timing::{medians, on_each_core};
use crate::{Row, grade_cold, succeed};

const STUDENTS: usize = 20;

pub fn with_cases(cases: usize) -> Room {
    let room = Room::doubling();
    for case in 1..=cases {
        room.case(&format!("small/{case}"), format!("{case}\n"), format!("{}\n", 2 * case));
    }
    room
}

/// Executables that differ from one another, and 100 cases.
pub fn executables(students: usize) -> Room {
    let room = with_cases(100);
    let program = fs::read(room.compile(RIGHT_C, "program").path("program")).unwrap();
    let permissions = fs::metadata(room.path("program")).unwrap().permissions();
    for student in 0..students {
        let name = format!("class/{student}");
        room.write(&name, [&program[..], name.as_bytes()].concat());
        fs::set_permissions(room.path(&name), permissions.clone()).unwrap();
    }
    room
}

fn each_student(students: usize, work: impl Fn(usize) + Sync) {
    on_each_core(&Vec::from_iter(0..students), |student| work(*student));
}

/// The interpreter itself, since a version manager's shim would slow the peers down.
pub fn interpreter() -> String {
    let said = Command::new("python3")
        .env("PATH", &*crate::support::PATH)
        .args(["-c", "import sys; print(sys.executable)"])
        .output();
    String::from_utf8(said.unwrap().stdout).unwrap().trim().into()
}

fn runner(room: &Room, python: &str) -> Command {
    let mut command = Command::new(python);
    command.arg(repository("benches/speed/runner.py")).arg(room.path("course/small"));
    command
}

pub fn compiled() -> Row {
    let (room, python) = (executables(STUDENTS), interpreter());
    let program = |student| room.path(&format!("class/{student}"));
    let bare = |student| {
        for case in 1..=100 {
            let input = File::open(room.path(&format!("course/small/{case}.in"))).unwrap();
            let mut command = Command::new(program(student));
            assert!(
                command.env_clear().stdin(input).stdout(Stdio::null()).status().unwrap().success()
            );
        }
    };
    let run = |student| succeed(runner(&room, &python).arg(program(student)));
    let [ours, bare, run] = medians(
        9,
        [&|| grade_cold(&room), &|| each_student(STUDENTS, bare), &|| each_student(STUDENTS, run)],
    );
    room.grade("").assert_all_full_marks(STUDENTS);
    let peers = vec![("starting them, judging nothing", bare), ("a Python runner", run)];
    Row { ours, peers, note: format!("{STUDENTS} executables, 100 cases") }
}

pub fn regrade() -> Row {
    let room = executables(STUDENTS);
    let [first, ours] =
        medians(9, [&|| grade_cold(&room), &|| succeed(&mut room.grade_command(""))]);
    Row { ours, peers: vec![("the first run", first)], note: "nothing changed".into() }
}

pub fn python() -> Row {
    const CASES: usize = 50;
    let (room, python) = (with_cases(CASES), interpreter());
    for student in 0..STUDENTS {
        // One in four is wrong, and so is also run in a fresh interpreter.
        let factor = if student % 4 == 0 { 3 } else { 2 };
        let source = format!(
            "import sys\n\ndef solve_{student}(words):\n    return [{factor} * int(word) for word in words]\n\n\
             if __name__ == '__main__':\n    print(*solve_{student}(sys.stdin.read().split()))\n"
        );
        room.write(&format!("class/{student}.py"), source);
    }
    let run = |student| {
        succeed(runner(&room, &python).arg(&python).arg(room.path(&format!("class/{student}.py"))));
    };
    let [ours, run] = medians(3, [&|| grade_cold(&room), &|| each_student(STUDENTS, run)]);
    room.grade("").assert_scores(&[("0", 0.0), ("1", 10.0)]);
    let note = format!("{STUDENTS} scripts, {CASES} cases, {python}");
    Row { ours, peers: vec![("a Python runner", run)], note }
}

pub struct Language {
    file: &'static str,
    /// `ID` stands for the student's number.
    source: &'static str,
    build: &'static str,
    run: &'static str,
}

pub const C: Language = Language {
    file: "main.c",
    source: "#include <stdio.h>\nint id = ID;\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }",
    build: "cc -O2 -w $0 -o program -lm",
    run: "./program",
};
pub const CPP: Language = Language {
    file: "main.cpp",
    source: "#include <iostream>\n#include <vector>\nint id = ID;\nint main() {
        std::vector<int> all; for (int n; std::cin >> n;) all.push_back(2 * n);
        for (int n : all) std::cout << n << '\\n'; }",
    build: "c++ -std=gnu++20 -O2 -w $0 -o program",
    run: "./program",
};
pub const RUST: Language = Language {
    file: "main.rs",
    source:
        "fn main() { let _id = ID; let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!(\"{}\", 2 * text.trim().parse::<i32>().unwrap()); }",
    build: "rustc -O $0 -o program",
    run: "./program",
};
pub const JAVA: Language = Language {
    file: "Main.java",
    source: "public class Main { static int id = ID; public static void main(String[] args) {
        int twice = 2 * new java.util.Scanner(System.in).nextInt();
        if (id % 2 == 0) System.out.println(twice); else System.out.print(twice + \"\\n\"); } }",
    build: "javac -d . $0",
    run: "java Main",
};

pub fn sources(language: &Language) -> Row {
    const CASES: usize = 20;
    let room = with_cases(CASES);
    let source = |student| format!("class/{student}/{}", language.file);
    for student in 0..STUDENTS {
        room.write(&source(student), language.source.replace("ID", &student.to_string()));
    }
    let script = format!(
        "set -e; {}; for case in $1/*.in; do timeout 2 {} < $case | cmp - ${{case%.in}}.out; done",
        language.build, language.run
    );
    let run = |student| {
        let folder = tempfile::tempdir_in(room.path("")).unwrap();
        let paths = [room.path(&source(student)), room.path("course/small")];
        succeed(Command::new("sh").args(["-c", &script]).args(paths).current_dir(&folder));
    };
    let [ours, run] = medians(3, [&|| grade_cold(&room), &|| each_student(STUDENTS, run)]);
    room.grade("").assert_all_full_marks(STUDENTS);
    let note = format!("{STUDENTS} sources, {CASES} cases");
    Row { ours, peers: vec![("a compile-and-run loop", run)], note }
}
