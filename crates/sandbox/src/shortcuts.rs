//! Ways to grade faster that change no result. Each can be turned off, to show that.

use serde::Serialize;

/// Turns shortcuts off: `no-forking,no-headers,no-probes,no-objects`, or `none`.
const VARIABLE: &str = "GRADEKIT_SHORTCUTS";

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Shortcuts {
    /// A Python case starts as a fork of an interpreter that has loaded no student's code.
    pub forking: bool,
    /// The system headers that many C++ sources start with are compiled once.
    pub headers: bool,
    /// CMake examines the compilers once, for the instructor's lab.
    pub probes: bool,
    /// A source that is in several programs of one student's lab is compiled once.
    pub objects: bool,
}

impl Shortcuts {
    pub fn from_environment() -> Self {
        let said = std::env::var(VARIABLE).unwrap_or_default();
        let allows = |name: &str| {
            !said
                .split(',')
                .map(str::trim)
                .any(|it| it == "none" || it.strip_prefix("no-") == Some(name))
        };
        Self {
            forking: allows("forking"),
            headers: allows("headers"),
            probes: allows("probes"),
            objects: allows("objects"),
        }
    }
}
