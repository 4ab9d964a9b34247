//! A temporary course and class, graded through the binary.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

pub mod archives;
pub mod lab;
pub mod total;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::{Value, json};
use tempfile::TempDir;

pub const RIGHT_PY: &str = "print(int(input()) * 2)\n";
pub const WRONG_PY: &str = "print(int(input()) + 2)\n";
pub const RIGHT_C: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }\n";

/// The search path, with a version manager's shims last. A shim takes longer to start than most
/// tests take to run, so they use the system's own Python if there is one.
pub static PATH: LazyLock<String> = LazyLock::new(|| {
    let path = std::env::var("PATH").unwrap();
    let mut folders: Vec<&str> = path.split(':').collect();
    folders.sort_by_key(|folder| folder.contains("/shims") || folder.contains("/.pyenv/"));
    folders.join(":")
});

/// A folder that holds `course/`, `class/` and, after a run, `out/`.
pub struct Room {
    folder: TempDir,
}

impl Room {
    pub fn empty() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    /// A course whose one exercise is to double a number. `WRONG_PY` passes one case of the two.
    pub fn doubling() -> Self {
        Self::doubling_with(json!({}))
    }

    /// The same, with further keys on the exercise.
    pub fn doubling_with(mut exercise: Value) -> Self {
        let room = Self::empty();
        if exercise.get("tests").is_none() {
            exercise["tests"] = json!({"small": {"cases": "small"}});
        }
        room.tests(json!({"scale": 10, "exercises": {"double": exercise}}));
        room.case("small/1", "2\n", "4\n").case("small/2", "21\n", "42\n");
        room
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn tests(&self, tests: Value) -> &Self {
        self.write("course/TESTS.json", serde_json::to_string_pretty(&tests).unwrap())
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("course/{name}.in"), input).write(&format!("course/{name}.out"), answer)
    }

    pub fn compile(&self, source: &str, to: &str) -> &Self {
        self.write("to-compile.c", source).write(to, "");
        let mut cc = Command::new("cc");
        assert!(
            cc.args(["-w", "to-compile.c", "-o", to])
                .current_dir(self.path(""))
                .status()
                .unwrap()
                .success()
        );
        self
    }

    /// The binary, in this folder, with its state and temporary files kept here too.
    pub fn command(&self, args: &str) -> Command {
        fs::create_dir_all(self.path("tmp")).unwrap();
        let mut command = Command::new(assert_cmd::cargo::cargo_bin!("gradekit"));
        command.args(args.split_whitespace()).current_dir(self.path(""));
        command.env("TMPDIR", self.path("tmp")).env("XDG_STATE_HOME", self.path("state"));
        command.env("XDG_CACHE_HOME", self.path("cache")).env("PATH", &*PATH);
        command
    }

    /// A Bash script in this folder, with this build of gradekit on its path.
    pub fn script(&self, path: PathBuf) -> Command {
        let gradekit = self.command("");
        let folder = Path::new(gradekit.get_program()).parent().unwrap();
        let mut script = Command::new("bash");
        script.arg(path).current_dir(self.path(""));
        script.envs(gradekit.get_envs().filter_map(|(name, value)| Some((name, value?))));
        script.env("PATH", format!("{}:{}", folder.display(), *PATH));
        script
    }

    pub fn grade_command(&self, more: &str) -> Command {
        self.command(&format!("grade class --course course --out out {more}"))
    }

    pub fn grade(&self, more: &str) -> Run {
        self.finish(&mut self.grade_command(more))
    }

    pub fn run(&self, args: &str) -> Run {
        self.finish(&mut self.command(args))
    }

    pub fn run_in(&self, folder: &str, args: &str) -> Run {
        fs::create_dir_all(self.path(folder)).unwrap();
        self.finish(self.command(args).current_dir(self.path(folder)))
    }

    pub fn finish(&self, command: &mut Command) -> Run {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let root = self.folder.path().canonicalize().unwrap();
        let text =
            |bytes| String::from_utf8(bytes).unwrap().replace(&format!("{}/", root.display()), "");
        let results = fs::read(self.path("out/results.json"))
            .map(|bytes| serde_json::from_slice(&bytes).unwrap());
        Run {
            status: status.code().unwrap(),
            stdout: text(stdout),
            stderr: text(stderr),
            results: results.unwrap_or_default(),
        }
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
    pub results: Value,
}

impl Run {
    #[track_caller]
    pub fn student(&self, id: &str) -> &Value {
        let mut submissions = self.results["submissions"].as_array().into_iter().flatten();
        submissions
            .find(|it| it["student"] == id)
            .unwrap_or_else(|| panic!("no {id} in\n{}{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn score(&self, id: &str) -> Option<f64> {
        self.student(id)["score"].as_f64()
    }

    pub fn cases(&self, id: &str) -> Vec<&Value> {
        let tests =
            items(&self.student(id)["exercises"]).flat_map(|exercise| items(&exercise["tests"]));
        tests.flat_map(|test| items(&test["cases"])).collect()
    }

    pub fn verdicts(&self, id: &str) -> Vec<&str> {
        self.cases(id).iter().map(|case| case["verdict"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_scores(&self, expected: &[(&str, f64)]) {
        for (id, score) in expected {
            assert_eq!(
                self.score(id),
                Some(*score),
                "{id}: {:#}\n{}",
                self.student(id),
                self.stdout
            );
        }
    }

    #[track_caller]
    pub fn assert_all_full_marks(&self, students: usize) {
        assert_eq!(
            items(&self.results["submissions"]).count(),
            students,
            "{}{}",
            self.stdout,
            self.stderr
        );
        for submission in items(&self.results["submissions"]) {
            assert_eq!(submission["score"], self.results["course"]["scale"], "{submission:#}");
        }
    }

    #[track_caller]
    pub fn assert_not_graded(&self, id: &str, reason: &str) {
        let student = self.student(id);
        assert_eq!((self.status, &student["score"]), (3, &Value::Null), "{student:#}");
        assert!(student["problems"].to_string().contains(reason), "{student:#}");
        assert!(self.stdout.contains(reason), "{}", self.stdout);
    }

    /// Asserts that standard output has these words, however its lines are broken.
    #[track_caller]
    pub fn assert_says(&self, words: &str) -> &Self {
        let flowing = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (out, err) = (&self.stdout, &self.stderr);
        assert!(flowing(out).contains(&flowing(words)), "no `{words}` in\n{out}{err}");
        self
    }

    /// Asserts that standard error has these words.
    #[track_caller]
    pub fn assert_remarks(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "no `{words}` in\n{}{}", self.stderr, self.stdout);
        self
    }

    /// The ids of all the students in the results.
    pub fn ids(&self) -> Vec<&str> {
        items(&self.results["submissions"]).map(|it| it["student"].as_str().unwrap()).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, message: &str) {
        assert_eq!(self.status, 2, "{}{}", self.stdout, self.stderr);
        assert!(self.stderr.contains(message), "{}", self.stderr);
    }
}

/// The cells of a CSV text, a row at a time.
pub fn csv_rows(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    let records = reader.has_headers(false).from_reader(text.as_bytes()).into_records();
    records.map(|record| record.unwrap().iter().map(String::from).collect()).collect()
}

pub fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// Every file under `folder`, by its path from there.
pub fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|it| {
            (it.path().strip_prefix(folder).unwrap().to_owned(), fs::read(it.path()).unwrap())
        })
        .collect()
}

pub fn repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}
