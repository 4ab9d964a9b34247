//! Implements the instructor's commands: `grade`, `merge`, `decide` and `export`.

mod class;
mod course_choice;
mod decide;
mod earlier;
mod export;
mod grading;
mod merge;
mod stamp;

use std::path::Path;

pub use self::course_choice::{SelectedCourseLocation, working_folder};
pub use self::decide::{ManualGradeChangeRequest, decide};
pub use self::export::{ExportFormat, ExportRequest, ExportedFileAndMessages, export};
pub use self::grading::{GradeCommandOptions, GradingRun};
pub use self::merge::merge;
use crate::input::InputError;
use crate::results::{GradingResults, ResultsFolder, read_decisions};
use crate::score::score_all;

/// Reads a results folder and recomputes its scores. As a result, a file of manual grading
/// decisions takes effect as soon as it is copied into the folder.
pub fn read_scored(path: &Path) -> Result<GradingResults, InputError> {
    let mut results = ResultsFolder::results_in(path)?;
    score_all(&mut results, &read_decisions(ResultsFolder::folder_named(path))?);
    Ok(results)
}
