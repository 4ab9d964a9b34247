//! The results folder: what it stores, and how it is read, written and merged.

mod changes;
mod earlier;
mod file_names;
mod format;
mod merge;
mod origin;
mod out_folder;
mod replacing;
mod store;

pub use self::changes::{Change, changes};
pub use self::earlier::read_earlier;
pub use self::file_names::FileNames;
pub use self::format::*;
pub use self::merge::read_shards;
pub use self::origin::{Origin, is_named_as_a_roster};
pub use self::out_folder::is_part_of_results;
pub use self::store::{CACHE, FEEDBACK, GRADES, REPORT, RESULTS, Store};
