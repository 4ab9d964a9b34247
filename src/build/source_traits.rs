//! Scans a program's source code for reasons why it might work for its author but fail in the
//! grader, such as absolute paths.
//!
//! Rerunning a failed test case to diagnose it takes time, so the grader skips the rerun when the
//! scan shows that it cannot help.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;

use crate::languages::source::{LanguageScanningRules, ParsedSourceFile, pattern};
use crate::languages::{File, FileKind};
use crate::sandbox::{
    DeniedOperation, GradingMachineError, ProgramTermination, SandboxedRunResult,
};

/// Fragments of the error messages that programs print when they are not allowed to open a file.
const DENIAL_MESSAGES: [&str; 7] = [
    "ermission denied",
    "PermissionDenied",
    "EACCES",
    "AccessDenied",
    "UnauthorizedAccess",
    "Read-only file system",
    "peration not permitted",
];
/// The sandbox lets every program read these paths, so using one does not explain a failure.
const ALWAYS_READABLE_PATHS: [&str; 7] =
    ["/usr/", "/lib", "/bin/", "/proc/", "/dev/std", "/dev/null", "/dev/urandom"];
/// The maximum number of sandbox denials that are reported for one failure.
const MAX_REPORTED_DENIALS: usize = 3;

/// The operations that the sandbox denied and that may have caused a program to fail.
#[derive(Debug, Clone, Default)]
pub struct SuspectedSandboxDenials {
    pub refusals: Vec<DeniedOperation>,
    /// Whether there is no evidence that the sandbox's denials caused the failure. A language
    /// runtime may trigger the same denials every time it starts.
    pub is_a_guess: bool,
}

/// Facts from a program's source code that help to diagnose why it failed.
#[derive(Debug, Default)]
pub struct SourceCodeFailureClues {
    /// Whether the program may read stdin through more than one buffer. Such a program loses input
    /// unless the lines arrive one at a time.
    pub may_lose_input: bool,
    /// The text of all the program's files, in lower case.
    text: String,
    /// The paths in the source code that lead outside the program's folder.
    outside_paths: BTreeSet<String>,
    file_names: Vec<String>,
    /// Whether the program is built or run by custom commands, which may use tools that gradekit
    /// does not know.
    has_unknown_tools: bool,
}

impl SourceCodeFailureClues {
    pub fn of(files: &[File], has_unknown_tools: bool) -> Self {
        let mut traits = Self { has_unknown_tools, ..Self::default() };
        // Two files may each create their own stdin buffer, so also check the concatenated code of
        // each language.
        let mut code_by_syntax: HashMap<&str, (&LanguageScanningRules, String)> = HashMap::new();
        for file in
            files.iter().filter(|file| file.kind.is_program() && file.kind != FileKind::Archive)
        {
            let bytes = fs::read(&file.origin).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes).into_owned();
            traits.outside_paths.extend(outside_paths(&text));
            traits.text += &text.to_lowercase();
            traits.file_names.push(file.name());
            if !matches!(file.kind, FileKind::BuildFile(_)) {
                let ParsedSourceFile { syntax, code, .. } =
                    ParsedSourceFile::parse(LanguageScanningRules::of(file), text);
                traits.may_lose_input |= (syntax.may_lose_input)(&code);
                code_by_syntax.entry(syntax.name).or_insert((syntax, String::new())).1 += &code;
            }
        }
        for (syntax, code) in code_by_syntax.values() {
            traits.may_lose_input |= (syntax.may_lose_input)(code);
        }
        if ["tmpnam", "p_tmpdir"].iter().any(|name| traits.text.contains(name)) {
            traits.outside_paths.insert("/tmp".into());
        }
        traits
    }

    /// Returns the sandbox denials that may have caused a run to fail. `given` is the run's
    /// arguments and input.
    ///
    /// The kernel does not report denied file accesses. If there are signs of one, this calls
    /// `audit`, which reruns the program and lists them.
    pub fn suspected_denials(
        &self,
        outcome: &SandboxedRunResult,
        given: &str,
        audit: impl FnOnce() -> Result<Vec<DeniedOperation>, GradingMachineError>,
    ) -> Result<SuspectedSandboxDenials, GradingMachineError> {
        let end = &outcome.stdout[outcome.stdout.len().saturating_sub(16 << 10)..];
        let output = String::from_utf8_lossy(&[end, &outcome.stderr].concat()).into_owned();
        let mut paths = outside_paths(given);
        paths.extend(self.outside_paths.iter().cloned());
        // A working compiler or interpreter names the student's file in its errors. If the output
        // names no such file, the tool itself may have failed.
        let has_tool_failed = self.has_unknown_tools
            && outcome.ending != ProgramTermination::Exited(0)
            && !matches!(outcome.ending, ProgramTermination::Exceeded(_))
            && !output.contains("Traceback (most recent call last)")
            && !self.file_names.iter().any(|name| output.contains(name));
        let is_denied = DENIAL_MESSAGES.iter().any(|sign| output.contains(sign));
        let blames_any_file = has_tool_failed || is_denied;
        let mut refusals = outcome.refused.clone();
        if blames_any_file || !paths.is_empty() || !outside_paths(&output).is_empty() {
            refusals.extend(audit()?.into_iter().filter(|it| it.path().is_some()));
        }
        let is_named = |path: &PathBuf| {
            let path = path.to_string_lossy();
            output.contains(&*path) || paths.iter().any(|named| path.starts_with(named))
        };
        let lowercase_output = output.to_lowercase();
        // Language runtimes try some denied calls at every start, and work without them. Keep only
        // the denials that the source code or the output points to.
        refusals.retain(|refusal| match (refusal.path(), refusal.intent_keywords()) {
            (Some(path), _) => blames_any_file || is_named(path),
            (None, []) => true,
            (None, words) => {
                words.iter().any(|it| self.text.contains(it) || lowercase_output.contains(it))
            }
        });
        let has_evidence = |refusal: &DeniedOperation| refusal.path().is_none_or(is_named);
        let is_a_guess = !refusals.iter().any(has_evidence);
        refusals.retain(|refusal| is_a_guess || has_evidence(refusal));
        refusals.truncate(MAX_REPORTED_DENIALS);
        Ok(SuspectedSandboxDenials { refusals, is_a_guess: is_a_guess && !is_denied })
    }
}

/// Returns the absolute paths and `../` paths in a text, except those that every program may read.
/// For a path with a variable part, such as `/tmp/%d`, returns the fixed prefix.
fn outside_paths(text: &str) -> Vec<String> {
    if !text.contains('/') {
        return Vec::new();
    }
    let path =
        pattern!(r#"(?:^|[\x00"'` >=\n])(/[a-zA-Z]{3}[-a-zA-Z0-9_./]*|\.\./[-a-zA-Z0-9_./]*)"#);
    let mut paths: Vec<String> =
        path.captures_iter(text).map(|found| found[1].to_owned()).collect();
    paths.retain(|path| !ALWAYS_READABLE_PATHS.iter().any(|open| path.starts_with(open)));
    paths
}
