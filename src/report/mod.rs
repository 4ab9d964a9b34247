//! [`Results`], written out for people, spreadsheets and other systems. Each report is a plain
//! function of the results.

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
pub mod submission;
mod summary;
pub mod terminal;
mod unpassed;

pub use self::checkup::{Checkup, checkup_report};
pub use self::class::class_table;
pub use self::submission::submission_report;
pub use self::summary::{changes_report, summary};
pub use self::unpassed::unpassed_report;
use crate::input::InputError;
use crate::results::{FEEDBACK, GRADES, REPORT, Results, Store};

/// Stores the results, with all the reports that go in their folder.
pub fn write_folder(store: &Store, results: &Results) -> Result<(), InputError> {
    store.finish(results)?;
    store.write(GRADES.as_ref(), |out| csv::grades_csv(results, out))?;
    store.update(REPORT.as_ref(), html::class_page(results).as_bytes())?;
    results.submissions.iter().try_for_each(|submission| {
        let page = html::feedback_page(&results.course, submission, false);
        store.write_feedback(&submission.student, &page)
    })
}

pub fn written(store: &Store) -> String {
    format!("Wrote {GRADES}, {REPORT}, {FEEDBACK}/ and more in {}\n", store.folder().display())
}
