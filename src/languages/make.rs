//! Projects with a Makefile.

use super::recipe::{Attempt, Recipe, Run, words};
use super::sources::Sources;
use super::{BASE, Language, Tool};

pub const MAKE: Language = Language {
    key: "make",
    name: "Make",
    build_files: &["Makefile", "makefile", "GNUmakefile"],
    tools: &[Tool::MAKE],
    may_run_any_tool: true,
    recipe: make,
    ..BASE
};

impl Tool {
    pub const MAKE: &'static Self = &Self {
        names: &["make", "gmake"],
        commands: &["make"],
        package: "the package make",
        system_files: &["/etc/perl"],
        ..Self::BASE
    };
}

fn make(_: &Sources) -> Recipe {
    Ok(vec![Attempt::new(vec![words("make -k", [])], Run::Discover)])
}
