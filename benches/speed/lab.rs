//! A class of CMake labs in the flat form. `LAB` may name a folder to use in place of ours.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Room, files_in};
use crate::timing::{medians, on_each_core};
use crate::{Row, grade_cold, succeed};

const STUDENTS: usize = 20;
const CONTAINERS: [(&str, &str); 5] = [
    ("stack", "vector"),
    ("queue", "list"),
    ("ring", "deque"),
    ("bag", "vector"),
    ("line", "list"),
];
const DRIVER: &str = r#"#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include "NAME.hpp"
int main(int, char **args) {
  std::ifstream script(args[1]);
  Container<int> items;
  for (std::string command; script >> command;) try {
    if (int item; command == "add" && script >> item) items.add(item);
    else std::cout << items.take() << std::endl;
  } catch (const std::exception &error) { std::cout << error.what() << std::endl; }
}
"#;
const SOLUTION: &str = r#"#include <BASE>
template <class T> class Container {
  std::BASE<T> items;
public:
  void add(T item) { items.push_back(item); }
  T take() {
    if (items.empty()) throw std::runtime_error("empty");
    T last = items.back();
    items.pop_back();
    return last;
  }
};
"#;

/// Five programs, each a driver of the instructor's around a template of the student's.
fn write_lab(room: &Room) {
    let mut lists = String::from(
        "cmake_minimum_required(VERSION 3.10)\nproject(containers CXX)\nset(CMAKE_CXX_STANDARD 17)\n\
         enable_testing()\nfind_package(Python 3 COMPONENTS Interpreter)\n",
    );
    for (name, _) in CONTAINERS {
        lists += &format!(
            "add_executable({name}_test {name}.cpp)\nadd_test(NAME {name} COMMAND ${{Python_EXECUTABLE}} run_tests.py \
             ${{CMAKE_BINARY_DIR}}/{name}_test cases WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}})\n"
        );
        room.write(&format!("course/{name}.cpp"), DRIVER.replace("NAME", name));
    }
    for case in 10..20 {
        room.write(&format!("course/cases/{case}"), format!("add {case} take take"));
        room.write(&format!("course/cases/{case}.a"), format!("{case}\nempty\n"));
    }
    room.write("course/CMakeLists.txt", lists);
    room.write("course/run_tests.py", include_str!("../../tests/support/run_tests.py"));
    room.tests(CONTAINERS.iter().map(|(name, _)| (*name, 0.2)).collect());
    let list = "md5sum *.* cases/* > DO_NOT_MODIFY.TXT";
    succeed(Command::new("sh").args(["-c", list]).current_dir(room.path("course")));
    for (name, base) in CONTAINERS {
        room.write(&format!("course/{name}.hpp"), SOLUTION.replace("BASE", base));
    }
}

pub fn class() -> Row {
    let (room, other) = (Room::empty(), std::env::var("LAB").ok());
    match &other {
        Some(lab) => succeed(Command::new("cp").args(["-r", lab]).arg(room.path("course"))),
        None => write_lab(&room),
    }
    let protected = room.read("course/DO_NOT_MODIFY.TXT");
    let students = Vec::from_iter((0..STUDENTS).map(|student| format!("class/{student}")));
    for (path, mut text) in files_in(&room.path("course")) {
        let is_theirs = path.extension().is_some_and(|it| it == "hpp" || it == "cpp")
            && !protected.contains(&*path.to_string_lossy());
        for student in &students {
            text.extend(format!("\n// {student}\n").bytes().filter(|_| is_theirs));
            room.write(&Path::new(student).join(&path).to_string_lossy(), &text);
        }
    }
    let python = crate::classes::interpreter();
    let run = |student: &String| {
        let out = tempfile::tempdir_in(room.path("")).unwrap();
        let mut cmake = Command::new("cmake");
        succeed(
            cmake
                .arg(format!("-DPython_EXECUTABLE={python}"))
                .arg(room.path(student))
                .current_dir(&out),
        );
        succeed(Command::new("make").current_dir(&out));
        let mut ctest = Command::new("ctest");
        let status = ctest.current_dir(&out).stdout(Stdio::null()).stderr(Stdio::null()).status();
        assert!(status.unwrap().success() || other.is_some());
    };
    let [ours, run] = medians(1, [&|| grade_cold(&room), &|| on_each_core(&students, run)]);
    if other.is_none() {
        room.grade("").assert_all_full_marks(STUDENTS);
    }
    Row { ours, peers: vec![("cmake, make and ctest", run)], note: format!("{STUDENTS} labs") }
}
