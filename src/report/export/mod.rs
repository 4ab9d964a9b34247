//! Converts grading results to the file formats of other systems, such as Moodle and Gradescope.

mod destination;
mod feedback_zip;
mod folders;
mod gradescope;
mod junit;
mod lms;
mod markdown;
mod team;
mod xlsx;

pub use self::destination::ExportDestination;
pub use self::feedback_zip::feedback_zip;
pub use self::folders::{feedback, sources};
pub use self::gradescope::gradescope;
pub use self::junit::junit;
pub use self::lms::{GradeSheetOptions, LmsUploadFile, lms_sheet};
pub use self::markdown::markdown;
pub use self::team::has_one_score;
pub use self::xlsx::xlsx;
use super::failure::FailedCaseTextLayout;
use super::submission::test_failure;
use super::terminal::plain;
use crate::results::{GradingResults, GradingStatus, TestOutline, TestResult};

/// Gives a score of 0 to each student who handed in nothing.
pub fn give_zeros(results: &mut GradingResults) {
    for missing in results.submissions.iter_mut().filter(|it| it.status == GradingStatus::Missing) {
        (missing.score, missing.share) = (Some(0.0), Some("0".into()));
    }
}

/// Returns a test's first failure as plain text, if the report's reader is allowed to see it.
fn failure_text(test: &TestResult, outline: &TestOutline) -> Option<String> {
    let options = FailedCaseTextLayout { margin: "", lines: 8 };
    test_failure(test, outline, options).map(|text| plain(&text))
}
