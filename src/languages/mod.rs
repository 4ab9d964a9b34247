//! The languages and build tools that gradekit knows.
//!
//! Each language has one file here, with its extensions, tools, syntax and build recipe. To add a
//! language, write that file and name it in the two lists below.

mod c_family;
mod cmake;
mod csharp;
mod go;
mod java;
mod javascript;
mod make;
mod python;
mod rust;

mod file;
mod graph;
mod recipe;
pub mod source;
mod sources;
mod tool;
mod versions;

use std::path::Path;

pub use self::cmake::{CONFIGURE, MAKE_IN_OUT};
pub use self::file::{File, FileKind, SubmissionFileRank};
pub use self::graph::{FileGraph, root_of};
use self::recipe::BuildRecipe;
pub use self::recipe::{BuildAttempt, HowToStartProgram, words};
pub use self::rust::cargo_downloads;
use self::source::{ParsedSourceFile, SyntaxRules};
pub use self::sources::{BuildSources, argument};
pub use self::tool::{BuildTool, ToolSetup};
pub use self::versions::{FileVersionHint, age_of, words_of};

/// Where a folder has the files of several build tools, the first here wins.
pub static LANGUAGES: &[Language] = &[
    python::PYTHON,
    c_family::C,
    c_family::CPP,
    rust::RUST,
    java::JAVA,
    javascript::JAVASCRIPT,
    rust::CARGO,
    cmake::CMAKE,
    make::MAKE,
    go::GO,
    go::GO_MODULE,
    csharp::CSHARP,
];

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
    pub syntax: &'static SyntaxRules,
    pub tools: &'static [&'static BuildTool],
    /// Whether this build tool runs commands that the student wrote, and so may need any tool.
    pub may_run_any_tool: bool,
    /// Tells whether a folder in a submission holds only what this language's tools generated.
    pub is_build_output: fn(&Path) -> bool,
    /// Pieces of text that mark a line of the compiler's output as an error, besides `error:`.
    pub error_signs: &'static [&'static str],
    /// What a program in this language prints when it runs out of memory.
    pub out_of_memory_signs: &'static [&'static str],
    /// Compiling it shows whether the machine's compiler works at all.
    pub smallest_program: &'static str,
    pub recipe: fn(&BuildSources) -> BuildRecipe,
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

/// The values that a language gets for the fields that it leaves out.
const BASE: Language = Language {
    key: "",
    name: "",
    extensions: &[],
    build_files: &[],
    built_by: &[],
    is_interpreted: false,
    syntax: SyntaxRules::WORDS,
    tools: &[],
    may_run_any_tool: false,
    is_build_output: |_| false,
    error_signs: &[],
    out_of_memory_signs: &[],
    smallest_program: "",
    recipe: |_| Ok(Vec::new()),
};
