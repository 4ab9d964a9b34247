//! Holds every message that students read, in one module so that the messages can be translated.
//!
//! Each message is a function or an enum variant with named values, so that a translation can
//! reorder the values.

/// Defines a function that formats each message. A message is written as `name(argument: Type) =
/// "Text with {argument}."`.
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
pub use self::outcomes::{DeniedOperationMessage, ProgramTerminationMessage};
pub use self::reason::{FailureReason, name_of_invisible};
