//! What an instructor does with a class: grade it, join its shards, decide on scores and export them.

mod class;
mod course_choice;
mod decide;
mod earlier;
mod export;
mod grading;
mod merge;
mod stamp;

use std::path::Path;

pub use self::course_choice::{CourseChoice, working_folder};
pub use self::decide::{DecisionRequest, decide};
pub use self::export::{ExportFormat, ExportOutput, ExportRequest, export};
pub use self::grading::{GradeRequest, GradingRun};
pub use self::merge::merge;
use crate::input::InputError;
use crate::results::{GradingResults, ResultsFolder, read_decisions};
use crate::score::score_all;

/// Reads a results folder, and scores it again. So a marker's file that was copied into the folder
/// counts at once.
pub fn read_scored(path: &Path) -> Result<GradingResults, InputError> {
    let mut results = ResultsFolder::results_in(path)?;
    score_all(&mut results, &read_decisions(ResultsFolder::folder_named(path))?);
    Ok(results)
}
