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
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux confines programs"))]
pub mod endings;
pub mod outputs;
pub mod report;
