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

pub use self::cmake::{CMAKE_BUILD_COMMAND, CMAKE_CONFIGURE_COMMAND};
pub use self::file::{File, FileKind, SubmittedFilePriority};
pub use self::graph::{FileDependencyGraph, strip_path_suffix};
use self::recipe::BuildAttemptsToTry;
pub use self::recipe::{BuildAttempt, HowToStartProgram, words};
pub use self::rust::cargo_downloads;
use self::source::{LanguageScanningRules, ParsedSourceFile};
pub use self::sources::{BuildSources, argument};
pub use self::tool::{BuildTool, ToolSandboxRequirements};
pub use self::versions::{DraftOrFinalFileName, version_hint, words_of};

/// All supported languages and build tools. If a folder has build files for several tools, the tool
/// that is listed first is used.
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

/// Describes how to recognize, build and run one programming language, or one build tool such as
/// Make.
#[derive(Debug)]
pub struct Language {
    /// The language's identifier in `TESTS.json` and on the command line, such as `cpp`.
    pub key: &'static str,
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// The file names that mark a folder as a project of this build tool, such as `Makefile`.
    pub build_files: &'static [&'static str],
    /// The keys of the build tools that can build this language, such as `make` for C.
    pub built_by: &'static [&'static str],
    /// Whether the language is interpreted, so that any source file can be run even without a
    /// `main`.
    pub is_interpreted: bool,
    pub syntax: &'static LanguageScanningRules,
    pub tools: &'static [&'static BuildTool],
    /// Whether this build tool runs commands that the student wrote, and so may need any tool.
    pub may_run_any_tool: bool,
    /// Returns whether a folder in a submission has only generated files, as Cargo's `target` does.
    pub is_build_output: fn(&Path) -> bool,
    /// The substrings that mark a line of the compiler's output as an error, in addition to
    /// `error:`.
    pub error_signs: &'static [&'static str],
    /// The messages that a program in this language prints when it runs out of memory.
    pub out_of_memory_signs: &'static [&'static str],
    /// A minimal valid program, which is compiled to check that the installed compiler works.
    pub smallest_program: &'static str,
    pub recipe: fn(&BuildSources) -> BuildAttemptsToTry,
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Language {
    /// Returns whether source files of the two languages can be linked into one program, as C and
    /// C++ can.
    pub fn links_with(&self, other: &Self) -> bool {
        self == other || [self.key, other.key].iter().all(|key| ["c", "cpp"].contains(key))
    }
}

/// The default values for the fields that a language's definition omits.
const BASE: Language = Language {
    key: "",
    name: "",
    extensions: &[],
    build_files: &[],
    built_by: &[],
    is_interpreted: false,
    syntax: LanguageScanningRules::WORDS,
    tools: &[],
    may_run_any_tool: false,
    is_build_output: |_| false,
    error_signs: &[],
    out_of_memory_signs: &[],
    smallest_program: "",
    recipe: |_| Ok(Vec::new()),
};
