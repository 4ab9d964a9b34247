//! Builds projects that have a `CMakeLists.txt`.

use std::path::PathBuf;

use super::recipe::{BuildAttempt, BuildAttemptsToTry, HowToStartProgram, words};
use super::sources::BuildSources;
use super::{BASE, BuildTool, File, FileKind, Language, ToolSandboxRequirements};

pub const CMAKE: Language = Language {
    key: "cmake",
    name: "CMake",
    build_files: &["CMakeLists.txt"],
    tools: &[BuildTool::CMAKE, BuildTool::MAKE],
    may_run_any_tool: true,
    recipe: cmake,
    ..BASE
};

impl BuildTool {
    pub const CMAKE: &'static Self = &Self {
        names: &["cmake"],
        commands: &["cmake"],
        siblings: &["ctest"],
        package: "the package cmake",
        system_files: &["/etc/os-release", "/etc/debian_version", "/usr/local/share"],
        locate,
    };
}

pub const CMAKE_CONFIGURE_COMMAND: &str = "cmake -S . -B {out}";
pub const CMAKE_BUILD_COMMAND: &str = "make -k --no-print-directory -C {out}";

fn cmake(_: &BuildSources) -> BuildAttemptsToTry {
    Ok(vec![BuildAttempt::new(
        vec![words(CMAKE_CONFIGURE_COMMAND, []), words(CMAKE_BUILD_COMMAND, [])],
        HowToStartProgram::Discover,
    )])
}

fn locate(found: PathBuf, setup: &mut ToolSandboxRequirements) -> Option<PathBuf> {
    setup.set("CMAKE_GENERATOR", "Unix Makefiles");
    // When CMake is installed with pip, `cmake` is a wrapper script. Ask Python where the real
    // executable is.
    let is_script = File::at(&found, "cmake".into()).kind == FileKind::Script;
    let script = ["-c", "import cmake; print(cmake.CMAKE_BIN_DIR + '/cmake')"];
    let real = || (setup.ask)(&(setup.on_path)("python3")?, &script)?.pop();
    Some(is_script.then(real).flatten().unwrap_or(found))
}
