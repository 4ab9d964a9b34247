//! Builds Rust programs, either from plain source files or as a Cargo project.

use std::env;
use std::path::PathBuf;

use super::recipe::{BuildAttempt, BuildAttemptsToTry, EXECUTABLE, HowToStartProgram, words};
use super::source::{FileReference, LanguageScanningRules, pattern};
use super::sources::{BuildSources, argument};
use super::tool::OPENSSL_SETTINGS;
use super::{BASE, BuildTool, Language, ToolSandboxRequirements};

pub const RUST: Language = Language {
    key: "rust",
    name: "Rust",
    extensions: &["rs"],
    built_by: &["cargo"],
    tools: &[BuildTool::RUSTC, BuildTool::CC],
    smallest_program: "fn main() {}\n",
    syntax: LanguageScanningRules::RUST,
    out_of_memory_signs: &["memory allocation of"],
    recipe: rust,
    ..BASE
};

pub const CARGO: Language = Language {
    key: "cargo",
    name: "Cargo",
    build_files: &["Cargo.toml"],
    tools: &[BuildTool::RUSTC, BuildTool::CC],
    is_build_output: |folder| {
        folder.ends_with("target") && folder.with_file_name("Cargo.toml").exists()
    },
    recipe: cargo,
    ..BASE
};

impl BuildTool {
    pub const RUSTC: &'static Self = &Self {
        names: &["rustc"],
        commands: &["rustc"],
        siblings: &["cargo"],
        package: "Rust, with rustup",
        system_files: OPENSSL_SETTINGS,
        locate,
    };
}

impl LanguageScanningRules {
    pub const RUST: &'static Self = &Self {
        name: "rust",
        imports: |source| {
            let declared = pattern!(r"(?-u:\b)mod[ \t]+([^ \t;{\n]+);").captures_iter(&source.code);
            declared.map(|found| FileReference::to_module(&found[1], "rs")).collect()
        },
        can_start: |source| pattern!(r"fn[ \t\n]+main(?-u:\b)").is_match(&source.code),
        input_signs: &["stdin", "args("],
        may_lose_input: |code| code.contains("BufReader") || code.contains(".read("),
        exiting_at_once: |source| format!("{}{EXIT_AT_START}", source.text),
        ..*Self::BRACES
    };
}

/// Code that makes a Rust program exit before its `main`.
const EXIT_AT_START: &str = r#"
#[used]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_os = "macos"), unsafe(link_section = ".init_array"))]
static GRADEKIT_EXITS: extern "C" fn() = { extern "C" fn exits() { std::process::exit(0) } exits };
"#;

fn locate(found: PathBuf, setup: &mut ToolSandboxRequirements) -> Option<PathBuf> {
    setup.readable.extend(cargo_downloads().map(|(download, _)| download));
    setup.set("CARGO_NET_OFFLINE", "true");
    setup.set("CARGO_BUILD_JOBS", "2");
    Some((setup.ask)(&found, &["--print", "sysroot"])?[0].join("bin/rustc"))
}

/// Returns the folders in which Cargo caches downloaded crates, each with its path relative to
/// `CARGO_HOME`.
pub fn cargo_downloads() -> impl Iterator<Item = (PathBuf, &'static str)> {
    let home = env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or(env::home_dir().map(|home| home.join(".cargo")));
    let subfolders = ["registry/index", "registry/cache", "git/db"].into_iter();
    subfolders.filter_map(move |name| Some((home.as_ref()?.join(name).canonicalize().ok()?, name)))
}

fn rust(sources: &BuildSources) -> BuildAttemptsToTry {
    let entry = argument(sources.entry()?);
    let in_edition = |edition: &str| {
        let compile = format!(
            "rustc -O -A warnings --crate-name program --edition {edition} -o {EXECUTABLE}"
        );
        BuildAttempt::new(
            vec![words(&compile, [entry.clone()])],
            HowToStartProgram::Command(vec![EXECUTABLE.into()]),
        )
    };
    // Without a `Cargo.toml`, the Rust edition is unknown. Try 2021, and retry with 2024 if the
    // compiler mentions that edition or reports an unstable feature (E0658).
    let should_try = |failure: Option<&str>| {
        failure.is_some_and(|log| log.contains("2024") || log.contains("E0658"))
    };
    Ok(vec![in_edition("2021"), BuildAttempt { should_try, ..in_edition("2024") }])
}

fn cargo(_: &BuildSources) -> BuildAttemptsToTry {
    let build = words("cargo build --release --offline --keep-going --target-dir {out}", []);
    Ok(vec![BuildAttempt::new(vec![build], HowToStartProgram::Discover)])
}
