//! [`Results`](crate::grade::Results), written out for people and spreadsheets. Each report is a
//! plain function of the results.

mod author;
mod checkup;
mod class;
mod csv;
mod failure;
mod student;
mod submission;
mod summary;
mod terminal;

pub use self::author::{blessing_report, verification_report};
pub use self::checkup::{Checkup, checkup_report};
pub use self::class::class_table;
pub use self::csv::grades_csv;
pub use self::student::{case_report, check_report, list_report, pack_report};
pub use self::submission::submission_report;
pub use self::summary::{changes_report, summary};
