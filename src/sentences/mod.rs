//! Every sentence that students read, in one place so that it can be translated.
//!
//! A sentence is a function or an enum variant with named values, so that a translation can put the
//! values in its own order.

/// Declares sentences as `name(argument: Type) = "Text with {argument}."`.
macro_rules! sentences {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $kind:ty),*) = $text:literal;)*) => {
        $($(#[$doc])* pub fn $name($($argument: $kind),*) -> String {
            format!($text)
        })*
    };
}

pub mod builds;
pub mod commands;
mod explanation;
mod outcomes;
mod reason;
pub mod report;

pub use self::explanation::FailureExplanation;
pub use self::outcomes::{RefusedAction, RunEnding};
pub use self::reason::{FailureReason, name_of_invisible};
