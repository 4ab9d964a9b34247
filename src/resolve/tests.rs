//! Tests which programs gradekit finds in sample submissions, and which submissions need the
//! instructor's review. These tests run no student code.

use std::fs;

use super::{CandidateProgramFinder, StudentProgramSearchResult, SubmissionFolderLayout};
use crate::course::{self, MissingExpectedOutputPolicy, ParsedCourseFile};
use crate::languages::File;

const PYTHON: &str = "print(input())";
const C: &str = "int main(void) { return add(1, 2); }";
const C_LIBRARY: &str = "int add(int a, int b) { return a + b; }";
const GO: &str = "package main\nfunc main() { add() }";
const CSHARP: &str = "class Program { static void Main() { new Adder(); } }";

/// Searches `files` for the exercise `total`, in a course that also has the exercise `sort`.
/// Returns the programs found, most likely first, each written as its files joined by `+`.
fn resolved(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let exercise = r#"{"tests": {"small": {"cases": [{"input": "1", "output": "1"}]}}}"#;
    let tests = format!(r#"{{"exercises": {{"total": {exercise}, "sort": {exercise}}}}}"#);
    fs::write(folder.path().join("TESTS.json"), tests).unwrap();
    let Ok(ParsedCourseFile::Full(course)) =
        course::read(folder.path(), MissingExpectedOutputPolicy::Required)
    else {
        panic!()
    };
    let work = folder.path().join("work");
    for (path, text) in files {
        fs::create_dir_all(work.join(path).parent().unwrap()).unwrap();
        fs::write(work.join(path), text).unwrap();
    }
    let works = CandidateProgramFinder::new(&course)
        .resolve(&File::list(&work).unwrap(), SubmissionFolderLayout::default());
    match &works[0] {
        StudentProgramSearchResult::Missing => "missing".into(),
        StudentProgramSearchResult::Held(hold) => format!("held: {}", serde_json::json!(hold)),
        StudentProgramSearchResult::Found(found) => {
            let mut programs = Vec::new();
            for candidate in &found.to_try {
                let parts = candidate.parts.iter().map(|path| path.display().to_string());
                let mut parts: Vec<String> = parts.collect();
                parts.sort();
                programs.push(parts.join("+"));
            }
            programs.join(", ")
        }
    }
}

#[test]
fn each_submission_gives_its_programs_in_order() {
    let table: [(&[(&str, &str)], &str); 10] = [
        (&[("total.py", PYTHON), ("sort.py", PYTHON)], "total.py"),
        (&[("sort.py", PYTHON), ("notes.txt", "")], "missing"),
        (&[("total_old.py", "print(0)"), ("total.py", PYTHON)], "total.py, total_old.py"),
        (&[("TOTAL.py.txt", PYTHON)], "TOTAL.py"),
        (&[("total.py", "import util"), ("util.py", "def f(): pass")], "total.py+util.py"),
        (&[("total/main.c", C), ("total/add.c", C_LIBRARY)], "add.c+main.c"),
        (&[("total/main.c", C), ("total/Makefile", "all: main.c")], "Makefile+main.c"),
        (&[("total/a.go", GO), ("total/b.go", "package main\nfunc add() {}")], "a.go+b.go"),
        (&[("total/cmd/main.go", GO), ("total/go.mod", "module total")], "cmd/main.go+go.mod"),
        (&[("total/Program.cs", CSHARP), ("total/a/B.cs", "class Adder {}")], "Program.cs+a/B.cs"),
    ];
    for (files, programs) in table {
        assert_eq!(resolved(files), programs, "{files:?}");
    }
}

#[test]
fn work_that_cannot_be_run_is_held() {
    for (file, hold) in [
        ("total.hs", "other-language"),
        ("total.ipynb", "notebook"),
        ("total.docx", "document"),
        ("total.xyz", "unknown-kind"),
        ("unnamed.hs", "may-be-the-work"),
    ] {
        let result = resolved(&[(file, "x")]);
        assert!(result.starts_with(&format!("held: {{\"{hold}\"")), "{file}: {result}");
    }
}
