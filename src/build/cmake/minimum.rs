//! Lets this machine's CMake try a project that asks for a newer one.
//!
//! An IDE writes its own CMake's version into each new project, which seldom needs it.

use crate::languages::source::pattern;

/// Version ranges, which the new line uses, exist since this version.
const OLDEST: (u32, u32) = (3, 12);

/// A `CMakeLists.txt` that accepts an older CMake. It then prints what CMake itself would have
/// said, so that a configuration which fails is still blamed on this machine.
pub fn lowered(text: &str) -> Option<String> {
    let call = pattern!(
        r"(?m)^[ \t]*(?i-u:cmake_minimum_required)[ ]*\([ ]*VERSION[ ]+([0-9]+)\.([0-9]+)[^)\n]*\)"
    );
    let found = call.captures(text)?;
    let asked @ (major, minor): (u32, u32) = (found[1].parse().ok()?, found[2].parse().ok()?);
    let lenient = format!(
        "cmake_minimum_required(VERSION {}.{}...{major}.{minor})\n\
         if(CMAKE_VERSION VERSION_LESS {major}.{minor})\n\
         message(STATUS \"CMake {major}.{minor} or higher is required.  You are running version ${{CMAKE_VERSION}}\")\n\
         endif()",
        OLDEST.0, OLDEST.1
    );
    // Debian 11 and Ubuntu 20.04 have at least 3.16, so an older demand is left as it is.
    (asked > (3, 16)).then(|| text.replacen(&found[0], &lenient, 1))
}
