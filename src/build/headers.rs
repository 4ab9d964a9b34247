//! Speeds up C++ builds by sharing a precompiled header among source files that start with the same
//! `#include <…>` lines.
//!
//! The header is compiled from those lines and the compiler's options only, without access to any
//! student's files. If a build fails with a precompiled header, it is retried without one.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use regex::Regex;

use super::build_dir::BuildDir;
use super::plan::BuildMethod;
use super::{BuildPlan, ProgramBuilder};
use crate::languages::{BuildAttempt, HowToStartProgram, words};
use crate::sandbox::{GradingMachineError, Sandbox, TempFolder};

/// A header is precompiled only after this many source files have asked for it, because
/// precompiling takes about as long as two ordinary compilations.
const MIN_REQUESTS: usize = 3;
/// The maximum number of precompiled headers. Each one takes up to 200 MB of temporary disk space.
const MAX_HEADERS: usize = 12;
const HEADER_NAME: &str = "system.hpp";

/// Identifies a precompiled header by the compiler command and the `#include` lines.
type PrecompiledHeaderKey = (Vec<String>, String);

#[derive(Default)]
pub struct PrecompiledHeaderCache(
    Mutex<HashMap<PrecompiledHeaderKey, PrecompiledHeaderCacheEntry>>,
);

/// The number of source files that have asked for a precompiled header, and the header itself once
/// it has been compiled.
type PrecompiledHeaderCacheEntry = (usize, Arc<OnceLock<PrecompiledHeader>>);

struct PrecompiledHeader {
    path: PathBuf,
    /// The names of all system headers that were precompiled. If a student has a file with one of
    /// these names, it could shadow the system header, so the precompiled header is not used.
    included_names: HashSet<String>,
    _folder: TempFolder,
}

impl ProgramBuilder<'_> {
    /// Tries a build with a precompiled header, and returns the command that starts the program.
    /// Returns `None` if no such header is available or the build fails.
    pub(super) fn build_with_precompiled_header(
        &self,
        attempt: &BuildAttempt,
        plan: &BuildPlan,
        build_dir: &BuildDir,
        sandbox: &mut Sandbox,
    ) -> Result<Option<Vec<String>>, GradingMachineError> {
        let (Some((compiler, source)), HowToStartProgram::Command(command)) =
            (&attempt.single_cpp_compilation, &attempt.run)
        else {
            return Ok(None);
        };
        let Some(header) = self.precompiled_header_for(compiler, source, plan, sandbox) else {
            return Ok(None);
        };
        let step =
            [attempt.steps.concat(), words("-include", [header.display().to_string()])].concat();
        Ok(build_dir
            .run_steps_with_headers(&[header], &[step], sandbox)?
            .ok()
            .map(|()| command.clone()))
    }

    /// Returns the precompiled header to pass to `-include` when compiling `source`, or `None` if
    /// none is available yet.
    pub(super) fn precompiled_header_for(
        &self,
        compiler: &[String],
        source: &Path,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Option<PathBuf> {
        let lines = leading_includes(&String::from_utf8_lossy(&fs::read(source).ok()?));
        if lines.is_empty() || !self.host.shortcuts.headers {
            return None;
        }
        let (should_compile, header) = {
            let mut known = self.headers.0.lock().unwrap_or_else(PoisonError::into_inner);
            let has_room =
                known.values().filter(|(uses, _)| *uses >= MIN_REQUESTS).count() < MAX_HEADERS;
            let (uses, header) = known.entry((compiler.to_vec(), lines.clone())).or_default();
            *uses += usize::from(has_room);
            (has_room && *uses == MIN_REQUESTS, Arc::clone(header))
        };
        if should_compile {
            let _ = header.set(self.precompile(compiler, &lines, plan, sandbox)?);
        }
        let is_shadowed = |it: &&PrecompiledHeader| {
            plan.files.iter().any(|file| it.included_names.contains(&file.name()))
        };
        header.get().filter(|it| !is_shadowed(it)).map(|it| it.path.clone())
    }

    fn precompile(
        &self,
        compiler: &[String],
        lines: &str,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Option<PrecompiledHeader> {
        let empty = BuildPlan::bare(BuildMethod::Attempts(Vec::new()), plan.environment.clone());
        let build_dir = BuildDir::new(self, &empty).ok()?;
        let path = build_dir.sources().join(HEADER_NAME);
        fs::write(&path, lines).ok()?;
        let rest =
            format!("-x c++-header {HEADER_NAME} -MD -MF {{out}}/files -o {HEADER_NAME}.gch");
        build_dir.run_steps(&[[compiler, &words(&rest, [])].concat()], sandbox).ok()?.ok()?;
        let files = fs::read_to_string(build_dir.out().join("files")).ok()?;
        let included_names = files.split_whitespace().filter_map(|it| it.rsplit('/').next());
        Some(PrecompiledHeader {
            path,
            included_names: included_names.map(String::from).collect(),
            _folder: build_dir.into_folder(),
        })
    }
}

/// Returns the `#include <…>` lines at the top of a source file. Skips comments, and stops at any
/// other code, since a `#define` could change what a header means.
fn leading_includes(mut source: &str) -> String {
    static NEXT: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"\A\s*(?://[^\n\\]*\n|/\*(?s:.*?)\*/|#[ \t]*include[ \t]*<((?:[a-z]+/)?[a-z0-9_+]+(?:\.h)?)>)";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let mut lines = String::new();
    while let Some(found) = NEXT.captures(source) {
        lines.extend(found.get(1).map(|name| format!("#include <{}>\n", name.as_str())));
        source = &source[found[0].len()..];
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_leading_system_includes_are_precompiled() {
        let source = "/* a */ // b\n#include <map> // c\n# include<bits/stdc++.h>\n#define NDEBUG\n#include <cassert>";
        assert_eq!(super::leading_includes(source), "#include <map>\n#include <bits/stdc++.h>\n");
        for source in
            ["// \\\n#include <map>", "#include <../x>", "#include \"a.h\"\n#include <map>"]
        {
            assert_eq!(super::leading_includes(source), "");
        }
    }
}
