//! Projects with a `CMakeLists.txt`.

use super::recipe::{Attempt, Recipe, Run, words};
use super::sources::Sources;
use super::{BASE, Language, Tool};

pub const CMAKE: Language = Language {
    key: "cmake",
    name: "CMake",
    build_files: &["CMakeLists.txt"],
    tools: &[Tool::CMake, Tool::Make],
    recipe: cmake,
    ..BASE
};

pub const CONFIGURE: &str = "cmake -S . -B {out}";
pub const MAKE_IN_OUT: &str = "make -k --no-print-directory -C {out}";

fn cmake(_: &Sources) -> Recipe {
    Ok(vec![Attempt::new(vec![words(CONFIGURE, []), words(MAKE_IN_OUT, [])], Run::Discover)])
}
