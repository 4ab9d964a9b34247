//! The commands that build and start a project, for each row of the table of languages.

mod c_family;
mod java;
mod python;

pub use self::c_family::{c, cpp};
pub use self::java::java;
pub use self::python::python;
use super::cmake::{CONFIGURE, MAKE_IN_OUT};
use super::plan::{Attempt, Run, words};
use super::project::{Project, argument};
use crate::sandbox::Fault;

type Recipe = Result<Vec<Attempt>, Fault>;

/// Where a compiled program is written. `{out}` is a folder beside the sources.
const EXECUTABLE: &str = "{out}/program";

pub fn javascript(project: &Project) -> Recipe {
    let entry = argument(project.entry()?);
    let run = Run::Command(words("node --stack-size=7000", [entry.clone()]));
    Ok(vec![Attempt::new(vec![words("node --check", [entry])], run)])
}

pub fn rust(project: &Project) -> Recipe {
    let entry = argument(project.entry()?);
    let in_edition = |edition: &str| {
        let compile = format!(
            "rustc -O -A warnings --crate-name program --edition {edition} -o {EXECUTABLE}"
        );
        Attempt::new(vec![words(&compile, [entry.clone()])], Run::Command(vec![EXECUTABLE.into()]))
    };
    // A lone file names no edition. The compiler asks for the newer, or calls a feature unstable.
    let follows = |failure: Option<&str>| {
        failure.is_some_and(|log| log.contains("2024") || log.contains("E0658"))
    };
    Ok(vec![in_edition("2021"), Attempt { follows, ..in_edition("2024") }])
}

pub fn cargo(_: &Project) -> Recipe {
    let build = words("cargo build --release --offline --keep-going --target-dir {out}", []);
    Ok(vec![Attempt::new(vec![build], Run::Discover)])
}

pub fn cmake(_: &Project) -> Recipe {
    Ok(vec![Attempt::new(vec![words(CONFIGURE, []), words(MAKE_IN_OUT, [])], Run::Discover)])
}

pub fn make(_: &Project) -> Recipe {
    Ok(vec![Attempt::new(vec![words("make -k", [])], Run::Discover)])
}
