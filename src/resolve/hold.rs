//! Reasons to withhold a score until the instructor reviews it. Each message gives the cause and
//! the next step.

use serde::{Deserialize, Serialize};

use crate::sandbox::GradingMachineError;
use crate::sentences::DeniedOperationMessage;
use crate::text::list;

/// A reason why a student has no score until the instructor decides. `results.json` stores the
/// names of these variants and fields, so do not rename them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum GradeHoldReason {
    /// The grading machine or one of the instructor's programs failed. The string is the full error
    /// message, including what to do next.
    #[error("{0}")]
    Fault(String),
    #[error("the hidden test `{test}` could not be judged: report.html has the cause")]
    FaultInHiddenTest { test: String },
    #[error("{0}")]
    Lateness(UnknownLatePenaltyReason),
    /// The submission's archive, repository or folder cannot be read. The string is the full error
    /// message, including what to do next.
    #[error("{0}")]
    Unreadable(String),
    #[error("the submission contains no program")]
    NoProgram,
    #[error("the submission contains {}, and none of the lab's own files: rename the student's files to match the lab", list(.files))]
    NotTheLab { files: Vec<String> },
    #[error(
        "gradekit cannot build {file}: use another language, or give the exercise its own `build` and `run`"
    )]
    OtherLanguage { file: String },
    #[error(
        "gradekit cannot build {file}: add its language's file extension, such as .py, or give the exercise its own `build` and `run`"
    )]
    UnknownKind { file: String },
    #[error("{file} is a notebook: export its program as a .py file")]
    Notebook { file: String },
    #[error(
        "{file} is a document, and may contain the program: save the program as a source file, or remove the document"
    )]
    Document { file: String },
    #[error("{file} is inside too many archives: unpack it")]
    NestedArchive { file: String },
    #[error(
        "{file} may be the program for `{exercise}`, but gradekit cannot run it: replace or remove it"
    )]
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
        "{file} may be the program for `{exercise}`, which has no open case to confirm this: name the file after its exercise"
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
        "the program uses {file}, which only hidden tests get: if open tests need it, name it in the statement"
    )]
    NeedsHiddenFile { file: String },
    #[error("the program imports {name}, which is neither in the submission nor installed: add it")]
    MissingLibrary { name: String },
    #[error("the program uses {name}, which only Windows has: replace it in the source code")]
    WindowsOnly { name: String },
    #[error("the sandbox stopped the program when it tried to {0}: {next_step}", next_step = .0.next_step())]
    Refused(DeniedOperationMessage),
    #[error(
        "the sandbox stopped the program in the hidden test `{test}`: report.html has the cause"
    )]
    RefusedInHiddenTest { test: String },
}

const OWN_TIME: &str =
    "or put the time under `submitted` on a roster of your own, and give that roster last";

/// A reason why gradekit cannot calculate a student's late penalty.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum UnknownLatePenaltyReason {
    #[error("the score depends on when the work was handed in: fill in `submitted` on the roster")]
    NoTime,
    #[error("Canvas marks the work late and gives no time: fill in `submitted` on the roster")]
    MarkedLateWithoutTime,
    #[error("the score depends on the student's group: fill in `group` on the roster")]
    NoGroup,
    #[error(
        "the group `{group}` has no deadline: correct it on the roster, or add it to DATES.json"
    )]
    GroupWithoutDeadline { group: String },
    #[error("the score depends on the time zone: add `timezone` to DATES.json, or give --timezone")]
    NoTimeZone,
    #[error(
        "the score depends on the time of day: add it to `submitted` ({submitted}) on the roster"
    )]
    NoTimeOfDay { submitted: String },
    #[error(
        "`submitted` ({submitted}) or its deadline can be read in ways that score differently: add seconds, or an offset such as +01:00 where the clocks change"
    )]
    AmbiguousTime { submitted: String },
    #[error("the score depends on the free late days that are left, and {cause}")]
    FreeDaysLeft { cause: String },
    #[error(
        "{lms} gives its time in {lms_zone}, and the course's clock is on {course_zone}: correct `timezone` in DATES.json; {OWN_TIME}"
    )]
    OtherTimeZone { lms: String, lms_zone: String, course_zone: String },
    #[error(
        "the work would lose points for lateness, but {lms} {}: give {lms} the course's deadline, set your profile there to the course's time zone, and download the worksheet again; {OWN_TIME}",
        how_less_late(*.is_marked_late)
    )]
    LessLateOnLms { lms: String, is_marked_late: bool },
}

/// Returns the part of a message that says how the learning management system (LMS) disagrees with
/// gradekit: it counts fewer late days, or does not mark the work late at all.
pub fn how_less_late(is_marked_late: bool) -> &'static str {
    if is_marked_late {
        "counts fewer late days than DATES.json does"
    } else {
        "does not mark it late"
    }
}

impl From<GradingMachineError> for GradeHoldReason {
    fn from(GradingMachineError(cause): GradingMachineError) -> Self {
        Self::Fault(crate::text::printable(cause.as_bytes()))
    }
}

impl From<GradeHoldReason> for GradingMachineError {
    fn from(hold: GradeHoldReason) -> Self {
        Self(hold.to_string())
    }
}

/// A reason to withhold a grade for the instructor's review. It takes effect only if the student
/// loses points on the exercise.
#[derive(Debug, Clone, PartialEq)]
pub struct GradeHoldIfPointsLost {
    pub hold: GradeHoldReason,
    /// Whether the problem probably does not concern the student's real solution. If so, the grade
    /// is withheld only when the graded program passes no test case or is unmodified starter code.
    pub is_weak: bool,
}

impl From<GradeHoldReason> for GradeHoldIfPointsLost {
    fn from(hold: GradeHoldReason) -> Self {
        Self { hold, is_weak: false }
    }
}
