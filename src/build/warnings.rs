//! Collects compiler warnings for a C or C++ program. They often explain why a program that
//! compiles still fails its tests.

use super::build_dir::BuildDir;
use super::plan::BuildMethod;
use super::{BuildPlan, ProgramBuilder};
use crate::languages::words;
use crate::sandbox::Sandbox;
use crate::text::start_of;

const MAX_WARNINGS: usize = 3;
/// The compiler's warning options. `-Werror` is needed because a build's output is returned only on
/// failure. The disabled warnings rarely point to a real bug.
const OPTIONS: &str = "-Wall -Werror -Wno-unused -Wno-unused-result -Wno-sign-compare \
                       -Wno-unknown-pragmas -Wno-char-subscripts";

impl ProgramBuilder<'_> {
    /// Recompiles the program with warnings enabled, and returns the first few warnings. They do
    /// not affect the score.
    pub fn warnings(&self, plan: &BuildPlan, sandbox: &mut Sandbox) -> Option<String> {
        let BuildMethod::Attempts(attempts) = &plan.method else { return None };
        let steps = attempts.iter().filter_map(|attempt| attempt.steps.first());
        // Use the last build attempt. It compiles the fewest files, so it leaves out unused files
        // that the student also submitted.
        let step = steps
            .rev()
            .find(|step| step.contains(&"-w".into()) && ["cc", "c++"].contains(&&*step[0]))?;
        let kept = step.iter().filter(|word| *word != "-w" && !word.starts_with("-Wno-error"));
        let step = kept
            .cloned()
            .chain(words(OPTIONS, (step[0] == "c++").then(|| "-Wno-reorder".into())))
            .collect();
        let printed = BuildDir::new(self, plan).ok()?.run_steps(&[step], sandbox).ok()?.err()?;
        let warnings = printed.lines().filter_map(|line| Some(line.rsplit_once(" [-Werror")?.0));
        let shown = warnings.map(|it| start_of(it.replacen(" error:", "", 1).as_bytes(), 200));
        Some(shown.take(MAX_WARNINGS).collect::<Vec<_>>().join("\n"))
    }
}
