//! What a program's own text says about why it may fail here and work for its author.
//!
//! A second run of a failed case costs time. These signs spare it where it cannot change anything.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;

use crate::languages::source::{ParsedSourceFile, SyntaxRules, pattern};
use crate::languages::{File, FileKind};
use crate::sandbox::{DeniedOperation, GraderFault, ProgramTermination, RunOutcome};

/// What runtimes print when they may not open a file.
const DENIALS: [&str; 7] = [
    "ermission denied",
    "PermissionDenied",
    "EACCES",
    "AccessDenied",
    "UnauthorizedAccess",
    "Read-only file system",
    "peration not permitted",
];
/// Every program may read what is here, so naming it is no sign.
const OPEN_PLACES: [&str; 7] =
    ["/usr/", "/lib", "/bin/", "/proc/", "/dev/std", "/dev/null", "/dev/urandom"];
/// A failure keeps at most this many causes.
const MAX_BLAMED: usize = 3;

/// The refusals that may have caused a failure.
#[derive(Debug, Clone, Default)]
pub struct SuspectedSandboxDenials {
    pub refusals: Vec<DeniedOperation>,
    /// Nothing links them to the failure. The runtime may meet them at every start.
    pub is_a_guess: bool,
}

#[derive(Debug, Default)]
pub struct SourceCodeTraits {
    /// It may keep input in more than one buffer, and so lose lines unless they come one by one.
    pub may_lose_input: bool,
    /// All its text, in lower case.
    text: String,
    /// The paths in it that lead out of its folder.
    outside_paths: BTreeSet<String>,
    file_names: Vec<String>,
    /// The course's commands run it, with tools that gradekit knows nothing about.
    has_unknown_tools: bool,
}

impl SourceCodeTraits {
    pub fn of(files: &[File], has_unknown_tools: bool) -> Self {
        let mut habits = Self { has_unknown_tools, ..Self::default() };
        // Two files of a program may each have their own buffer, so their code is also read together.
        let mut code_by_syntax: HashMap<&str, (&SyntaxRules, String)> = HashMap::new();
        for file in
            files.iter().filter(|file| file.kind.is_program() && file.kind != FileKind::Archive)
        {
            let bytes = fs::read(&file.origin).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes).into_owned();
            habits.outside_paths.extend(outside_paths(&text));
            habits.text += &text.to_lowercase();
            habits.file_names.push(file.name());
            if !matches!(file.kind, FileKind::BuildFile(_)) {
                let ParsedSourceFile { syntax, code, .. } =
                    ParsedSourceFile::parse(SyntaxRules::of(file), text);
                habits.may_lose_input |= (syntax.may_lose_input)(&code);
                code_by_syntax.entry(syntax.name).or_insert((syntax, String::new())).1 += &code;
            }
        }
        for (syntax, code) in code_by_syntax.values() {
            habits.may_lose_input |= (syntax.may_lose_input)(code);
        }
        if ["tmpnam", "p_tmpdir"].iter().any(|name| habits.text.contains(name)) {
            habits.outside_paths.insert("/tmp".into());
        }
        habits
    }

    /// What the sandbox did to a failed run. `given` is the run's arguments and input.
    ///
    /// The kernel refuses files without telling anyone. So where there are signs of that, `audit`
    /// runs the program again and lists them.
    pub fn refusals_behind(
        &self,
        outcome: &RunOutcome,
        given: &str,
        audit: impl FnOnce() -> Result<Vec<DeniedOperation>, GraderFault>,
    ) -> Result<SuspectedSandboxDenials, GraderFault> {
        let end = &outcome.stdout[outcome.stdout.len().saturating_sub(16 << 10)..];
        let said = String::from_utf8_lossy(&[end, &outcome.stderr].concat()).into_owned();
        let mut paths = outside_paths(given);
        paths.extend(self.outside_paths.iter().cloned());
        // A tool that works names the student's file in its errors.
        let has_tool_failed = self.has_unknown_tools
            && outcome.ending != ProgramTermination::Exited(0)
            && !matches!(outcome.ending, ProgramTermination::Exceeded(_))
            && !said.contains("Traceback (most recent call last)")
            && !self.file_names.iter().any(|name| said.contains(name));
        let is_denied = DENIALS.iter().any(|sign| said.contains(sign));
        let blames_any_file = has_tool_failed || is_denied;
        let mut refusals = outcome.refused.clone();
        if blames_any_file || !paths.is_empty() || !outside_paths(&said).is_empty() {
            refusals.extend(audit()?.into_iter().filter(|it| it.path().is_some()));
        }
        let is_named = |path: &PathBuf| {
            let path = path.to_string_lossy();
            said.contains(&*path) || paths.iter().any(|named| path.starts_with(named))
        };
        let lower_said = said.to_lowercase();
        // A runtime tries some calls by itself at every start, and does as well without them.
        refusals.retain(|refusal| match (refusal.path(), refusal.intent_keywords()) {
            (Some(path), _) => blames_any_file || is_named(path),
            (None, []) => true,
            (None, words) => {
                words.iter().any(|it| self.text.contains(it) || lower_said.contains(it))
            }
        });
        let is_telling = |refusal: &DeniedOperation| refusal.path().is_none_or(is_named);
        let is_a_guess = !refusals.iter().any(is_telling);
        refusals.retain(|refusal| is_a_guess || is_telling(refusal));
        refusals.truncate(MAX_BLAMED);
        Ok(SuspectedSandboxDenials { refusals, is_a_guess: is_a_guess && !is_denied })
    }
}

/// The paths in a text that start at the root or above the working folder, as far as each is fixed.
fn outside_paths(text: &str) -> Vec<String> {
    if !text.contains('/') {
        return Vec::new();
    }
    let path =
        pattern!(r#"(?:^|[\x00"'` >=\n])(/[a-zA-Z]{3}[-a-zA-Z0-9_./]*|\.\./[-a-zA-Z0-9_./]*)"#);
    let mut paths: Vec<String> =
        path.captures_iter(text).map(|found| found[1].to_owned()).collect();
    paths.retain(|path| !OPEN_PLACES.iter().any(|open| path.starts_with(open)));
    paths
}
