//! [`Results`], written out for people, spreadsheets and other systems. Each report is a plain
//! function of the results.

mod author;
mod checkup;
mod class;
mod csv;
mod excerpt;
pub mod export;
mod failure;
mod grades;
mod html;
mod lateness;
mod patterns;
mod student;
mod submission;
mod summary;
mod terminal;
mod unpassed;

pub use self::author::{blessing_report, import_report, publication_report, verification_report};
pub use self::checkup::{Checkup, checkup_report};
pub use self::class::class_table;
pub use self::student::{case_report, check_report, list_report, pack_report};
pub use self::submission::submission_report;
pub use self::summary::{changes_report, summary};
pub use self::unpassed::unpassed_report;
use crate::grade::{FEEDBACK, GRADES, REPORT, Results, Store};
use crate::input::InputError;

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
