//! Lists the optimizations that speed up grading without changing any result. Each can be turned
//! off, to verify that the results stay the same.

use serde::Serialize;

/// The environment variable that turns optimizations off. Its value is `none`, or a list such as
/// `no-forking,no-headers,no-probes,no-objects`.
const VARIABLE: &str = "GRADEKIT_SHORTCUTS";

#[derive(Debug, Clone, Copy, Serialize)]
pub struct EnabledSpeedOptimizations {
    /// Whether a Python test case starts by forking a running interpreter that has not loaded any
    /// student code.
    pub forking: bool,
    /// Whether the system headers that many C++ sources include first are compiled only once.
    pub headers: bool,
    /// Whether CMake's compiler detection runs only once, on the instructor's copy of the lab.
    pub probes: bool,
    /// Whether a source file shared by several programs in a student's lab is compiled only once.
    pub objects: bool,
}

impl EnabledSpeedOptimizations {
    pub fn from_environment() -> Self {
        let setting = std::env::var(VARIABLE).unwrap_or_default();
        let allows = |name: &str| {
            !setting
                .split(',')
                .map(str::trim)
                .any(|word| word == "none" || word.strip_prefix("no-") == Some(name))
        };
        Self {
            forking: allows("forking"),
            headers: allows("headers"),
            probes: allows("probes"),
            objects: allows("objects"),
        }
    }
}
