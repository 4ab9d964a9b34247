//! The exercise `total`, which adds the numbers on two lines, and tables of submissions for it.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{Room, Run};

pub const PY: &str = "print(int(input()) + int(input()))\n";
/// It passes the first of the two cases.
pub const HALF_PY: &str = "print(int(input()) * int(input()))\n";
pub const C: &str = "#include <stdio.h>
int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); return 0; }
";
pub const CPP: &str = "#include <iostream>
int main() { int a, b; std::cin >> a >> b; std::cout << a + b << std::endl; }
";
pub const HELLO_C: &str = "#include <stdio.h>\nint main(void) { puts(\"Hello\"); }\n";

/// A class with a `main` that has these statements.
pub fn java_main(declaration: &str, statements: &str) -> String {
    format!(
        "{declaration} {{\n  public static void main(String[] args) throws Exception {{\n    {statements}\n  }}\n}}\n"
    )
}

pub const JAVA_SUM: &str = "java.util.Scanner in = new java.util.Scanner(System.in); \
                            System.out.println(in.nextInt() + in.nextInt());";
pub const JAVA_HELLO: &str = "System.out.println(\"Hello\");";

/// A course that is out of 10, with further keys on the exercise.
pub fn room_with(mut exercise: Value) -> Room {
    let room = Room::empty();
    room.case("small/1", "2\n2\n", "4\n").case("small/2", "20\n22\n", "42\n");
    exercise
        .as_object_mut()
        .unwrap()
        .entry("tests")
        .or_insert(json!({"small": {"cases": "small"}}));
    room.tests(json!({"scale": 10, "exercises": {"total": exercise}}));
    room
}

pub fn room() -> Room {
    room_with(json!({}))
}

#[derive(Debug, Clone, Copy)]
pub enum Right {
    Score(f64),
    /// The cause has these words.
    Held(&'static str),
}

pub const FULL: Right = Right::Score(10.0);
pub const HALF: Right = Right::Score(5.0);
pub const ZERO: Right = Right::Score(0.0);

/// Submissions, each with the result that it should get.
pub struct Examples {
    pub room: Room,
    /// A folder of programs to put first on the path.
    pub tools: Option<PathBuf>,
    /// The search path, in place of the usual one.
    pub path: Option<String>,
    expected: Vec<(String, Right)>,
}

impl Examples {
    pub fn new(room: Room) -> Self {
        Self { room, tools: None, path: None, expected: Vec::new() }
    }

    pub fn add(&mut self, student: &str, right: Right, files: &[(&str, &str)]) -> &mut Self {
        for (path, text) in files {
            self.room.write(&format!("class/{student}/{path}"), text);
        }
        self.expected.push((student.into(), right));
        self
    }

    /// Grades them all, and names every one that got another result.
    #[track_caller]
    pub fn assert_right(&self) -> Run {
        let mut command = self.room.grade_command("");
        if let Some(tools) = &self.tools {
            command.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
        }
        command.envs(self.path.iter().map(|path| ("PATH", path)));
        let run = self.room.finish(&mut command);
        let mut wrong = Vec::new();
        for (student, right) in &self.expected {
            let (score, problems) = (run.score(student), &run.student(student)["problems"]);
            let is_right = match right {
                Right::Score(points) => score == Some(*points),
                Right::Held(cause) => score.is_none() && problems.to_string().contains(cause),
            };
            if !is_right {
                wrong.push(format!("{student}: wanted {right:?}, got {score:?} {problems}"));
            }
        }
        assert!(wrong.is_empty(), "{}\n{}", wrong.join("\n"), run.stdout);
        run
    }
}
