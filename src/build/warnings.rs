//! What a C or C++ compiler suspects in a program that builds, which is often why it fails.

use super::build_dir::BuildDir;
use super::plan::BuildMethod;
use super::{BuildPlan, ProgramBuilder};
use crate::languages::words;
use crate::sandbox::Sandbox;
use crate::text::start_of;

const MOST_SHOWN: usize = 3;
/// As errors, so that a build prints them. Those left out seldom point at a fault.
const OPTIONS: &str = "-Wall -Werror -Wno-unused -Wno-unused-result -Wno-sign-compare \
                       -Wno-unknown-pragmas -Wno-char-subscripts";

impl ProgramBuilder<'_> {
    /// Compiles the plan again with warnings on. They have no part in the score.
    pub fn warnings(&self, plan: &BuildPlan, sandbox: &mut Sandbox) -> Option<String> {
        let BuildMethod::Attempts(attempts) = &plan.method else { return None };
        let steps = attempts.iter().filter_map(|attempt| attempt.steps.first());
        // The last attempt has the fewest files, and so no drafts.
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
        Some(shown.take(MOST_SHOWN).collect::<Vec<_>>().join("\n"))
    }
}
