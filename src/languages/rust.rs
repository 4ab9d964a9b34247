//! Rust, as plain source files and as a Cargo project.

use super::recipe::{Attempt, EXECUTABLE, Recipe, Run, words};
use super::sources::{Sources, argument};
use super::{BASE, Language, Tool};

pub const RUST: Language = Language {
    key: "rust",
    name: "Rust",
    extensions: &["rs"],
    built_by: &["cargo"],
    tools: &[Tool::Rust, Tool::Cc],
    smallest_program: "fn main() {}\n",
    recipe: rust,
    ..BASE
};

pub const CARGO: Language = Language {
    key: "cargo",
    name: "Cargo",
    build_files: &["Cargo.toml"],
    tools: &[Tool::Rust, Tool::Cc],
    recipe: cargo,
    ..BASE
};

fn rust(sources: &Sources) -> Recipe {
    let entry = argument(sources.entry()?);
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

fn cargo(_: &Sources) -> Recipe {
    let build = words("cargo build --release --offline --keep-going --target-dir {out}", []);
    Ok(vec![Attempt::new(vec![build], Run::Discover)])
}
