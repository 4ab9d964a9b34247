//! Every sentence that students read, in one place so that it can be translated.
//!
//! Each is a function of what it mentions, so that a language can put those in its own order.

/// Declares sentences as `name(argument: Type) = "Text with {argument}."`.
macro_rules! sentences {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $kind:ty),*) = $text:literal;)*) => {
        $($(#[$doc])* pub fn $name($($argument: $kind),*) -> String {
            format!($text)
        })*
    };
}

pub mod commands;
pub mod endings;
mod outcomes;
pub mod outputs;
pub mod report;

pub use self::outcomes::{describe_ending, describe_refusal};
