//! How long a student waits for `check`: with nothing changed, and after an edit.
//!
//! `cargo bench --bench check`

#[path = "../tests/support/mod.rs"]
mod support;
mod timing;

use std::cell::Cell;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use support::{Room, repository};

const ROUNDS: usize = 15;
const EXERCISES: [&str; 5] = ["trie", "soup", "wordsearch", "boggle", "life"];

fn main() {
    let room = Room::empty();
    for exercise in EXERCISES {
        let solution = repository(&format!("exercises/{exercise}/solution/{exercise}.py"));
        room.write(&format!("all/{exercise}/{exercise}.py"), fs::read(solution).unwrap());
    }
    let check = |folder: &str| {
        let mut command = room.command("check");
        let status = command.current_dir(room.path(folder)).stdout(Stdio::null()).status().unwrap();
        assert!(status.success());
    };
    let edits = Cell::new(0);
    let edit = |file: &str, source: &str, comment: &str| {
        edits.set(edits.get() + 1);
        let source = fs::read_to_string(repository(source)).unwrap();
        room.write(file, format!("{source}{comment} {}\n", edits.get()));
    };
    let in_c = || edit("c/life.c", "examples/class/right-c/lab1/life/main.c", "//");
    let in_python = || edit("python/life.py", "exercises/life/solution/life.py", "#");
    in_c();
    in_python();
    ["all", "c", "python"].into_iter().for_each(check);

    let inputs = life_inputs(&room);
    let python = Command::new("python3")
        .env("PATH", &*crate::support::PATH)
        .args(["-c", "import sys; print(sys.executable)"])
        .output();
    let python = String::from_utf8(python.unwrap().stdout).unwrap();
    let run_all = |folder: &str, words: &[&str]| {
        timing::on_each_core(&inputs, |input| {
            let mut program = Command::new(words[0]);
            program.args(&words[1..]).current_dir(room.path(folder)).stdout(Stdio::null());
            assert!(program.stdin(File::open(input).unwrap()).status().unwrap().success());
        });
    };
    let compile = || {
        let mut cc = Command::new("cc");
        cc.args(["-O2", "life.c", "-o", "../life", "-lm"]).current_dir(room.path("c"));
        assert!(cc.status().unwrap().success());
    };
    let [one, five, c, bare_c, python, bare_python] = timing::medians(
        ROUNDS,
        [
            &|| check("c"),
            &|| check("all"),
            &|| (in_c(), check("c")).1,
            &|| (compile(), run_all("c", &[room.path("life").to_str().unwrap()])).1,
            &|| (in_python(), check("python")).1,
            &|| run_all("python", &[python.trim(), "life.py"]),
        ],
    )
    .map(|seconds| seconds * 1000.0);
    println!("unchanged, one exercise    {one:4.0} ms");
    println!("unchanged, five exercises  {five:4.0} ms");
    for (language, whole, bare) in [("C", c, bare_c), ("Python", python, bare_python)] {
        let added = whole - bare;
        println!("edited, {language:18} {whole:4.0} ms; build and runs {bare:.0}, so {added:+.0}");
    }
}

/// The inputs that `check` gives Life: the course's files, and those that it generated.
fn life_inputs(room: &Room) -> Vec<PathBuf> {
    let mut inputs = std::collections::BTreeMap::new();
    for file in walkdir::WalkDir::new(room.path("cache")).into_iter().flatten() {
        let (name, path) = (file.file_name().to_string_lossy(), file.path());
        let is_life = name.starts_with("life-") || path.ancestors().any(|it| it.ends_with("life"));
        if is_life && name.ends_with(".in") {
            let test = path.parent().filter(|_| !name.starts_with("life-")).map(PathBuf::from);
            inputs.insert((test, name.into_owned()), path.to_owned());
        }
    }
    assert_eq!(inputs.len(), 35);
    inputs.into_values().collect()
}
