//! The table of languages and build tools.

use super::plan::Attempt;
use super::project::Project;
use super::{Tool, recipes};
use crate::sandbox::Fault;

#[derive(Debug)]
pub struct Language {
    /// Its name in `TESTS.json` and on the command line.
    pub key: &'static str,
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Files that make a folder a project of this build tool.
    pub build_files: &'static [&'static str],
    /// The keys of the build tools whose projects may hold its sources.
    pub built_by: &'static [&'static str],
    /// Any source can be started, whether or not it has a `main`.
    pub is_interpreted: bool,
    pub(super) tools: &'static [Tool],
    pub(super) smallest_program: &'static str,
    pub(super) recipe: fn(&Project) -> Result<Vec<Attempt>, Fault>,
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Language {
    /// Whether sources of the two languages can be in one program.
    pub fn links_with(&self, other: &Self) -> bool {
        self == other || [self.key, other.key].iter().all(|key| ["c", "cpp"].contains(key))
    }
}

const BASE: Language = Language {
    key: "",
    name: "",
    extensions: &[],
    build_files: &[],
    built_by: &[],
    is_interpreted: false,
    tools: &[],
    smallest_program: "",
    recipe: |_| Ok(Vec::new()),
};

/// Where a folder has the files of several build tools, the first here wins.
pub static LANGUAGES: [Language; 9] = [
    Language {
        key: "python",
        name: "Python",
        extensions: &["py"],
        is_interpreted: true,
        tools: &[Tool::Python],
        recipe: recipes::python,
        ..BASE
    },
    Language {
        key: "c",
        name: "C",
        extensions: &["c"],
        built_by: &["cmake", "make"],
        tools: &[Tool::Cc],
        smallest_program: "#include <stdio.h>\nint main(void) { return 0; }\n",
        recipe: recipes::c,
        ..BASE
    },
    Language {
        key: "cpp",
        name: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        built_by: &["cmake", "make"],
        tools: &[Tool::Cxx],
        smallest_program: "#include <cstdio>\nint main() {}\n",
        recipe: recipes::cpp,
        ..BASE
    },
    Language {
        key: "rust",
        name: "Rust",
        extensions: &["rs"],
        built_by: &["cargo"],
        tools: &[Tool::Rust, Tool::Cc],
        smallest_program: "fn main() {}\n",
        recipe: recipes::rust,
        ..BASE
    },
    Language {
        key: "java",
        name: "Java",
        extensions: &["java"],
        tools: &[Tool::Java],
        smallest_program: "class Main { public static void main(String[] args) {} }\n",
        recipe: recipes::java,
        ..BASE
    },
    Language {
        key: "javascript",
        name: "JavaScript",
        extensions: &["js", "mjs", "cjs"],
        is_interpreted: true,
        tools: &[Tool::Node],
        recipe: recipes::javascript,
        ..BASE
    },
    Language {
        key: "cargo",
        name: "Cargo",
        build_files: &["Cargo.toml"],
        tools: &[Tool::Rust, Tool::Cc],
        recipe: recipes::cargo,
        ..BASE
    },
    Language {
        key: "cmake",
        name: "CMake",
        build_files: &["CMakeLists.txt"],
        tools: &[Tool::CMake, Tool::Make],
        recipe: recipes::cmake,
        ..BASE
    },
    Language {
        key: "make",
        name: "Make",
        build_files: &["Makefile", "makefile", "GNUmakefile"],
        tools: &[Tool::Make],
        recipe: recipes::make,
        ..BASE
    },
];
