//! Formats [`GradingResults`] as reports for people, spreadsheets and other systems. Each report is
//! a plain function of the results.

mod checkup;
mod class;
mod csv;
mod excerpt;
pub mod export;
pub mod failure;
mod grades;
mod html;
mod lateness;
mod patterns;
mod run;
pub mod submission;
mod summary;
pub mod terminal;
mod unpassed;

pub use self::checkup::{ToolchainAndSandboxReport, checkup_report};
pub use self::run::{GradingRunSummary, ManualGradeChangeSummary};
use crate::input::InputError;
use crate::results::{
    GRADES, GradingResults, REPORT, RedactedResults, ReportAudience, ResultsFolder,
};

/// Writes `results.json`, `grades.csv`, `report.html` and each student's feedback page.
pub fn write_folder(store: &ResultsFolder, results: &GradingResults) -> Result<(), InputError> {
    store.finish(results)?;
    store.write(GRADES.as_ref(), |out| csv::grades_csv(results, out))?;
    store.update(REPORT.as_ref(), html::class_page(results).as_bytes())?;
    for submission in &results.submissions {
        let visible = RedactedResults::submission(
            submission.clone(),
            &results.course,
            ReportAudience::Student,
        );
        let page = html::feedback_page(&results.course, visible.borrowed());
        store.write_feedback(&submission.student, &page)?;
    }
    Ok(())
}
