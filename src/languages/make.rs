//! Projects with a Makefile.

use super::recipe::{Attempt, Recipe, Run, words};
use super::sources::Sources;
use super::{BASE, Language, Tool};

pub const MAKE: Language = Language {
    key: "make",
    name: "Make",
    build_files: &["Makefile", "makefile", "GNUmakefile"],
    tools: &[Tool::Make],
    recipe: make,
    ..BASE
};

fn make(_: &Sources) -> Recipe {
    Ok(vec![Attempt::new(vec![words("make -k", [])], Run::Discover)])
}
