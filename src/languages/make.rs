//! Builds projects that have a Makefile.

use super::recipe::{BuildAttempt, BuildAttemptsToTry, HowToStartProgram, words};
use super::sources::BuildSources;
use super::{BASE, BuildTool, Language};

pub const MAKE: Language = Language {
    key: "make",
    name: "Make",
    build_files: &["Makefile", "makefile", "GNUmakefile"],
    tools: &[BuildTool::MAKE],
    may_run_any_tool: true,
    recipe: make,
    ..BASE
};

impl BuildTool {
    pub const MAKE: &'static Self = &Self {
        names: &["make", "gmake"],
        commands: &["make"],
        package: "the package make",
        system_files: &["/etc/perl"],
        ..Self::BASE
    };
}

fn make(_: &BuildSources) -> BuildAttemptsToTry {
    Ok(vec![BuildAttempt::new(vec![words("make -k", [])], HowToStartProgram::Discover)])
}
