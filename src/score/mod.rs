//! Turns the verdicts of cases into scores, with the weights and the deadlines. It runs no program.

mod diagnosis;
mod lateness;
mod lms_lateness;
mod outdated;
mod scorer;

pub use self::diagnosis::hints;
pub use self::lateness::is_on_time;
pub use self::outdated::outdated;
pub use self::scorer::Scorer;
