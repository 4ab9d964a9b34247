//! Reasons why a score waits for a person. Each message gives the cause and the next step.

use crate::sandbox::Fault;
use crate::text::list;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Hold {
    /// The submission's archive, repository or folder cannot be read. The text has the next step.
    #[error("{0}")]
    Unreadable(String),
    #[error("it holds no program")]
    NoProgram,
    #[error("it holds {}, and none of the lab's own files: rename the work", list(.files))]
    NotTheLab { files: Vec<String> },
    #[error(
        "gradekit cannot build {file}: use another language, or give the exercise its own `build` and `run`"
    )]
    OtherLanguage { file: String },
    #[error(
        "gradekit cannot build {file}: end its name as its language does, as in .py, or give the exercise its own `build` and `run`"
    )]
    UnknownKind { file: String },
    #[error("{file} is a notebook: export its program as a .py file")]
    Notebook { file: String },
    #[error(
        "{file} is a document, and may hold the program: save that as a source file, or remove it"
    )]
    Document { file: String },
    #[error("{file} lies inside too many archives: unpack it")]
    NestedArchive { file: String },
    #[error("{file} may be `{exercise}`, and gradekit cannot run it: replace or remove it")]
    MayBeTheWork { file: String, exercise: String },
    #[error("{file} may be the work, but {cause}")]
    NotTried { file: String, cause: String },
    #[error("there are too many programs to try, such as {}: keep only the work", list(.files))]
    TooManyCandidates { files: Vec<String> },
    #[error("{} could each be the program, and no open case tells them apart: keep one of them", list(.files))]
    NoEvidence { files: Vec<String> },
    #[error("{file} does equally well on `{exercise}` and `{other}`: name it after its exercise")]
    WhichExercise { file: String, exercise: String, other: String },
    #[error(
        "{file} may be `{exercise}`, which has no open case to tell: name it after its exercise"
    )]
    NoOpenCase { file: String, exercise: String },
    #[error(
        "the changes to {files} are not committed, so their time is unknown: commit them, or remove them"
    )]
    Uncommitted { files: String },
    #[error(
        "the last attempt lacks {}, which an earlier attempt has: if it belongs to the work, add it to the last attempt",
        list(.files)
    )]
    InEarlierAttempt { files: Vec<String> },
    #[error("commit {commit:.10}, on another branch, has newer work: check that branch out")]
    NewerBranch { commit: String },
    #[error(
        "line {line} of {file} is not UTF-8 text, so its letters were lost: save the file as UTF-8"
    )]
    NotUtf8 { file: String, line: usize },
    #[error(
        "it uses {file}, which only hidden tests get: if open tests need it, name it in the statement"
    )]
    NeedsHiddenFile { file: String },
    #[error("it imports {name}, which is neither in the submission nor installed: add it")]
    MissingLibrary { name: String },
    #[error("it uses {name}, which only Windows has: replace that in the source")]
    WindowsOnly { name: String },
    #[error("the sandbox stopped it when it tried to {attempt}: {next_step}")]
    Refused { attempt: String, next_step: &'static str },
    #[error("the sandbox stopped it in the hidden test `{test}`: report.html has the cause")]
    RefusedInHiddenTest { test: String },
}

impl From<Hold> for Fault {
    fn from(hold: Hold) -> Self {
        Self(hold.to_string())
    }
}

/// A hold that applies only if the exercise loses points.
#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    pub hold: Hold,
    /// Little suggests that it is about the real work. So it applies only if the graded program
    /// passes no case, or is an untouched starter.
    pub is_weak: bool,
}

impl From<Hold> for Doubt {
    fn from(hold: Hold) -> Self {
        Self { hold, is_weak: false }
    }
}
