//! Formats the report of `gradekit doctor`: the installed compilers and the sandbox's self-tests.

use std::fmt::Write;

use super::terminal::{BAD, BOLD, ColumnAlignment, GOOD, MIXED, columns, indented, paint};
use crate::sandbox::{
    GradingMachineError, SandboxProtections, SandboxSelfTestResult, SandboxUnavailableError,
};
use crate::text::one_line;

/// The findings of `gradekit doctor` about a computer's compilers and sandbox.
pub struct ToolchainAndSandboxReport {
    /// Each language's name, with its toolchain's version and path, or the reason why it is
    /// unusable.
    pub languages: Vec<(&'static str, Result<String, GradingMachineError>)>,
    pub protections: SandboxProtections,
    pub trials: Result<Vec<SandboxSelfTestResult>, SandboxUnavailableError>,
}

pub fn checkup_report(checkup: &ToolchainAndSandboxReport) -> String {
    let row = |is_there: bool, name: &str, detail: &str| {
        vec![
            if is_there { paint(GOOD, "ok") } else { paint(MIXED, "no") },
            name.to_owned(),
            one_line(detail),
        ]
    };
    let section = |heading: &str, rows: Vec<Vec<String>>| {
        format!(
            "{}\n{}\n",
            paint(BOLD, heading),
            indented("  ", &columns(&rows, &[ColumnAlignment::Left; 3]).join("\n"))
        )
    };
    let languages = checkup.languages.iter().map(|(name, found)| match found {
        Ok(toolchain) => row(true, name, toolchain),
        Err(GradingMachineError(cause)) => {
            row(false, name, cause.lines().next().unwrap_or_default())
        }
    });
    let mut text = section("Toolchains", languages.collect());
    let trials = match &checkup.trials {
        Ok(trials) => trials,
        Err(SandboxUnavailableError { cause, fix }) => {
            let verdict = paint(BAD, "This machine cannot confine students' programs");
            let _ = writeln!(text, "{verdict}: {}.\nThe fix: {fix}.", one_line(cause));
            return text
                + "Until then `grade` runs only with --no-sandbox, which applies only resource limits.\n";
        }
    };
    let SandboxProtections { landlock, seccomp, namespaces, cgroups } = checkup.protections;
    let files = match landlock {
        Some(abi) if !checkup.protections.needs_view() => {
            format!("version {abi}: keeps a program to its own files")
        }
        _ => {
            "mounts are used instead, which is slower; Linux 6.2 or later has full Landlock".into()
        }
    };
    let extra = |is_there, name, does: &str, fix: &str| {
        row(
            is_there,
            name,
            &if is_there { does.into() } else { format!("not needed; to add them, {fix}") },
        )
    };
    text += &section(
        "Protections",
        vec![
            row(!checkup.protections.needs_view(), "Landlock", &files),
            row(seccomp, "seccomp", "keeps a program away from the network and other processes"),
            extra(
                namespaces,
                "namespaces",
                "hide all other processes from a program",
                "allow unprivileged user namespaces",
            ),
            extra(
                cgroups,
                "cgroups",
                "stop a program as soon as it is far over its memory or process limit",
                "grade inside `systemd-run --user --scope`",
            ),
        ],
    );
    text += &section(
        "Tried just now: a program",
        trials.iter().map(|trial| row(trial.held, trial.promise, "")).collect(),
    );
    text + "This machine can confine students' programs.\n"
}
