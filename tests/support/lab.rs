//! A small CMake lab in the flat form.

use std::process::Command;

use super::Room;

pub const LISTS: &str = r#"cmake_minimum_required(VERSION 3.10)
project(numbers CXX)
enable_testing()
find_package(Python 3 COMPONENTS Interpreter)
include_directories(${CMAKE_SOURCE_DIR})
add_executable(test_sum test_sum.cpp)
add_test(NAME TestSum COMMAND ${Python_EXECUTABLE} run_tests.py ${CMAKE_BINARY_DIR}//test_sum sums
  WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
add_test(NAME TestUsage COMMAND test_sum)
set_tests_properties(TestUsage PROPERTIES PASS_REGULAR_EXPRESSION "usage")
add_subdirectory(max)
"#;
const MAX_LISTS: &str = r#"add_executable(test_max test_max.cpp)
add_test(NAME TestMax COMMAND ${Python_EXECUTABLE} ../run_tests.py $<TARGET_FILE:test_max> cases
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
"#;
const DRIVER: &str = r#"#include <cassert>
#include <cstdio>
#include <cstdlib>
static char *case_file;
#include "NAME.hpp"
int main(int count, char **args) {
  if (count < 2) return puts("usage");
  int a, b;
  fscanf(fopen(case_file = args[1], "r"), "%d %d", &a, &b);
  printf("%d\n", NAME(a, b));
}
"#;
const SUM: &str = "int sum(int a, int b) { return a + b; }";
const MAX: &str = "int max(int a, int b) { return a > b ? a : b; }";

/// Writes the lab, solved, into `folder`.
pub fn write_lab(room: &Room, folder: &str) {
    let protected = [
        ("TESTS.json", r#"{"TestSum": 0.5, "TestUsage": 0.1, "TestMax": 0.4}"#),
        ("CMakeLists.txt", LISTS),
        ("max/CMakeLists.txt", MAX_LISTS),
        ("run_tests.py", include_str!("run_tests.py")),
        ("test_sum.cpp", &DRIVER.replace("NAME", "sum")),
        ("max/test_max.cpp", &DRIVER.replace("NAME", "max")),
        ("sums/01", "1 2"),
        ("sums/01.a", "3\r\n"),
        ("sums/02", "-5 2"),
        ("sums/02.a", "-3\n"),
        ("sums/02b", "0 0"),
        ("sums/02b.a", "never run"),
        ("max/cases/01", "1 2"),
        ("max/cases/01.a", "2\n"),
    ];
    for (name, text) in protected.iter().chain(&[("sum.hpp", SUM), ("max.hpp", MAX)]) {
        room.write(&format!("{folder}/{name}"), text);
    }
    let sums = Command::new("md5sum")
        .args(protected.map(|(name, _)| format!("./{name}")))
        .current_dir(room.path(folder))
        .output();
    room.write(&format!("{folder}/DO_NOT_MODIFY.TXT"), sums.unwrap().stdout);
}
