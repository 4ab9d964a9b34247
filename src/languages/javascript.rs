//! Runs JavaScript programs with Node.js.

use std::path::PathBuf;

use super::recipe::{BuildAttempt, BuildAttemptsToTry, HowToStartProgram, words};
use super::source::{FileReference, LanguageScanningRules, pattern};
use super::sources::{BuildSources, argument};
use super::tool::OPENSSL_SETTINGS;
use super::{BASE, BuildTool, Language, ToolSandboxRequirements};
use crate::sandbox::HEAP_MB;

pub const JAVASCRIPT: Language = Language {
    key: "javascript",
    name: "JavaScript",
    extensions: &["js", "mjs", "cjs"],
    is_interpreted: true,
    syntax: LanguageScanningRules::JAVASCRIPT,
    tools: &[NODE],
    out_of_memory_signs: &["heap out of memory", "Array buffer allocation failed"],
    recipe: javascript,
    ..BASE
};

const NODE: &BuildTool = &BuildTool {
    names: &["node", "nodejs"],
    commands: &["node"],
    package: "the package nodejs",
    system_files: OPENSSL_SETTINGS,
    locate,
    ..BuildTool::BASE
};

impl LanguageScanningRules {
    pub const JAVASCRIPT: &'static Self = &Self {
        name: "javascript",
        comments_and_literals: || {
            Some(pattern!(
                r#"(?s)//[^\n]*|/\*.*?\*/|`.*?`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#
            ))
        },
        imports: |source| {
            let local = source.literals.iter().filter(|path| path.starts_with('.'));
            local.map(|path| FileReference::to_module(path, "js")).collect()
        },
        can_start: |_| true,
        input_signs: &["stdin", "argv", "readFileSync"],
        test_frameworks: &["node:test"],
        may_lose_input: |code| !code.contains("readFileSync"),
        exiting_at_once: |source| {
            format!("process.exit(0);\n{}", source.text.trim_start_matches("#!"))
        },
        ..*Self::BRACES
    };
}

fn locate(found: PathBuf, setup: &mut ToolSandboxRequirements) -> Option<PathBuf> {
    setup.set("NODE_OPTIONS", format!("--max-old-space-size={HEAP_MB}"));
    if found.canonicalize().ok()?.starts_with("/usr") {
        return Some(found);
    }
    Some((setup.ask)(&found, &["-p", "process.execPath"])?.remove(0))
}

fn javascript(sources: &BuildSources) -> BuildAttemptsToTry {
    let entry = argument(sources.entry()?);
    let run = HowToStartProgram::Command(words("node --stack-size=7000", [entry.clone()]));
    Ok(vec![BuildAttempt::new(vec![words("node --check", [entry])], run)])
}
