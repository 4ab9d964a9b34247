//! Turns test results into scores. This module runs no programs.
//!
//! First the [`SubmissionResultBuilder`] gathers the facts that `results.json` stores, such as verdicts
//! and lateness. Then [`score_all`] computes the scores from only those facts and the decisions of
//! human markers.

mod change;
mod collector;
mod decided;
mod diagnosis;
mod lateness;
mod lms_lateness;
mod outdated;
mod outline;
mod scorer;
#[cfg(test)]
mod tests;

pub use self::collector::SubmissionResultBuilder;
pub use self::diagnosis::hints;
pub use self::lateness::is_on_time;
pub use self::outdated::outdated;
pub use self::outline::{outline_of, weights_of};
pub use self::scorer::{holds_of, score_all, score_submission};
