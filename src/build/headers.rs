//! Precompiled system headers, for C++ sources that start with the same `#include` lines.
//!
//! A header is made from those names and the compiler's options alone, with no student's file in
//! reach. A build that fails with one is done again without it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use regex::Regex;

use super::build_dir::BuildDir;
use super::plan::BuildMethod;
use super::{BuildPlan, ProgramBuilder};
use crate::languages::{BuildAttempt, HowToStartProgram, words};
use crate::sandbox::{GraderFault, Sandbox, TempFolder};

/// Making one costs about two compilations, so it waits for this many.
const WORTH_IT: usize = 3;
/// Each takes up to 200 MB of the temporary folder.
const MOST: usize = 12;
const NAME: &str = "system.hpp";

/// The compiler with its options, and the lines.
type PrecompiledHeaderKey = (Vec<String>, String);

#[derive(Default)]
pub struct PrecompiledHeaderCache(Mutex<HashMap<PrecompiledHeaderKey, PrecompiledHeaderSlot>>);

/// How many sources have asked for a header, and the header once it is made.
type PrecompiledHeaderSlot = (usize, Arc<OnceLock<PrecompiledHeader>>);

struct PrecompiledHeader {
    path: PathBuf,
    /// The names of all the files in it. A student's file of such a name could stand in for one.
    holds: HashSet<String>,
    _folder: TempFolder,
}

impl ProgramBuilder<'_> {
    /// The command of the program, if the attempt builds it with such a header.
    pub(super) fn with_a_precompiled_header(
        &self,
        attempt: &BuildAttempt,
        plan: &BuildPlan,
        build_dir: &BuildDir,
        sandbox: &mut Sandbox,
    ) -> Result<Option<Vec<String>>, GraderFault> {
        let (Some((compiler, source)), HowToStartProgram::Command(command)) =
            (&attempt.compiles, &attempt.run)
        else {
            return Ok(None);
        };
        let Some(header) = self.precompiled(compiler, source, plan, sandbox) else {
            return Ok(None);
        };
        let step =
            [attempt.steps.concat(), words("-include", [header.display().to_string()])].concat();
        Ok(build_dir.run_steps_with(&[header], &[step], sandbox)?.ok().map(|()| command.clone()))
    }

    /// The file to `-include` when `compiler` compiles `source` for this plan, if there is one yet.
    pub(super) fn precompiled(
        &self,
        compiler: &[String],
        source: &Path,
        plan: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Option<PathBuf> {
        let lines = opening_includes(&String::from_utf8_lossy(&fs::read(source).ok()?));
        if lines.is_empty() || !self.host.shortcuts.headers {
            return None;
        }
        let (is_due, header) = {
            let mut known = self.headers.0.lock().unwrap_or_else(PoisonError::into_inner);
            let has_room = known.values().filter(|(uses, _)| *uses >= WORTH_IT).count() < MOST;
            let (uses, header) = known.entry((compiler.to_vec(), lines.clone())).or_default();
            *uses += usize::from(has_room);
            (has_room && *uses == WORTH_IT, Arc::clone(header))
        };
        if is_due {
            let _ = header.set(self.precompile(compiler, &lines, plan, sandbox)?);
        }
        let is_shadowed =
            |it: &&PrecompiledHeader| plan.files.iter().any(|file| it.holds.contains(&file.name()));
        header.get().filter(|it| !is_shadowed(it)).map(|it| it.path.clone())
    }

    fn precompile(
        &self,
        compiler: &[String],
        lines: &str,
        like: &BuildPlan,
        sandbox: &mut Sandbox,
    ) -> Option<PrecompiledHeader> {
        let empty = BuildPlan::bare(BuildMethod::Attempts(Vec::new()), like.environment.clone());
        let build_dir = BuildDir::new(self, &empty).ok()?;
        let path = build_dir.sources().join(NAME);
        fs::write(&path, lines).ok()?;
        let rest = format!("-x c++-header {NAME} -MD -MF {{out}}/files -o {NAME}.gch");
        build_dir.run_steps(&[[compiler, &words(&rest, [])].concat()], sandbox).ok()?.ok()?;
        let files = fs::read_to_string(build_dir.out().join("files")).ok()?;
        let holds = files.split_whitespace().filter_map(|it| it.rsplit('/').next());
        Some(PrecompiledHeader {
            path,
            holds: holds.map(String::from).collect(),
            _folder: build_dir.into_folder(),
        })
    }
}

/// The `#include <…>` lines that come before anything else but comments.
fn opening_includes(mut source: &str) -> String {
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
    fn only_what_nothing_can_have_changed_is_taken() {
        let source = "/* a */ // b\n#include <map> // c\n# include<bits/stdc++.h>\n#define NDEBUG\n#include <cassert>";
        assert_eq!(super::opening_includes(source), "#include <map>\n#include <bits/stdc++.h>\n");
        for source in
            ["// \\\n#include <map>", "#include <../x>", "#include \"a.h\"\n#include <map>"]
        {
            assert_eq!(super::opening_includes(source), "");
        }
    }
}
