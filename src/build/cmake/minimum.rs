//! Relaxes `cmake_minimum_required`, so that the installed CMake can try a project that asks for a
//! newer version.
//!
//! IDEs write their own CMake version into each new project, though few projects need it.

use crate::languages::source::pattern;

/// The first CMake version that understands a range such as `3.12...3.28` in
/// `cmake_minimum_required`.
const FIRST_VERSION_WITH_RANGES: (u32, u32) = (3, 12);

/// Rewrites a `CMakeLists.txt` to accept an older CMake, or returns `None` if there is no need. The
/// new file still prints CMake's "or higher is required" message, so that a failure is blamed on
/// the old CMake and not on the student.
pub fn lowered(text: &str) -> Option<String> {
    let call = pattern!(
        r"(?m)^[ \t]*(?i-u:cmake_minimum_required)[ ]*\([ ]*VERSION[ ]+([0-9]+)\.([0-9]+)[^)\n]*\)"
    );
    let found = call.captures(text)?;
    let required @ (major, minor): (u32, u32) = (found[1].parse().ok()?, found[2].parse().ok()?);
    let lenient = format!(
        "cmake_minimum_required(VERSION {}.{}...{major}.{minor})\n\
         if(CMAKE_VERSION VERSION_LESS {major}.{minor})\n\
         message(STATUS \"CMake {major}.{minor} or higher is required.  You are running version ${{CMAKE_VERSION}}\")\n\
         endif()",
        FIRST_VERSION_WITH_RANGES.0, FIRST_VERSION_WITH_RANGES.1
    );
    // Debian 11 and Ubuntu 20.04 have at least CMake 3.16, so leave a requirement of 3.16 or lower
    // unchanged.
    (required > (3, 16)).then(|| text.replacen(&found[0], &lenient, 1))
}
