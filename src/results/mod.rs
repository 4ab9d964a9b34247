//! Defines the contents of the results folder, and reads, writes and merges them.

mod changes;
mod decisions;
mod evidence;
mod file_names;
mod format;
mod merge;
mod migrate;
mod origin;
mod out_folder;
mod replacing;
mod store;
mod visible;

pub use self::changes::{GradeChangeSinceLastRun, changes};
pub use self::decisions::{ManualGradingDecision, read_decisions};
pub use self::evidence::*;
pub use self::file_names::StudentFileNames;
pub use self::format::*;
pub use self::merge::read_shards;
pub use self::origin::{GradingInputsRecord, is_named_as_a_roster};
pub use self::out_folder::is_part_of_results;
pub use self::store::{CACHE, FEEDBACK, GRADES, REPORT, RESULTS, ResultsFolder};
pub use self::visible::{HiddenTestSummary, RedactedResults, ReportAudience};
