//! Implements `gradekit doctor`, which checks that this computer's compilers and sandbox work.

use super::GradekitExitCode;
use super::output::show;
use crate::build::{InstalledToolchains, ProgramBuilder};
use crate::languages::LANGUAGES;
use crate::limits::ResourceLimits;
use crate::report::{self, ToolchainAndSandboxReport};
use crate::sandbox::SharedSandboxState;

pub fn run() -> anyhow::Result<GradekitExitCode> {
    let mut host = SharedSandboxState::new()?;
    let trials = host.confine();
    let toolchains = InstalledToolchains::default();
    let builder = ProgramBuilder::new(&host, &toolchains, ResourceLimits::BUILD, &[]);
    let mut sandbox = host.sandbox();
    let languages =
        LANGUAGES.iter().map(|language| (language.name, builder.examine(language, &mut sandbox)));
    let checkup = ToolchainAndSandboxReport {
        languages: languages.collect(),
        protections: host.protections(),
        trials,
    };
    show(&report::checkup_report(&checkup))?;
    Ok(if checkup.trials.is_ok() {
        GradekitExitCode::Done
    } else {
        GradekitExitCode::FoundFailures
    })
}
