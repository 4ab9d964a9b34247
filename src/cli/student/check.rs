//! Implements `gradekit check`, which runs the tests on a student's own work.

use std::io::IsTerminal;

use serde_json::json;

use super::CourseFolderOption;
use crate::cli::GradekitExitCode;
use crate::cli::output::{print, show};
use crate::cli::running::GradingProgressBar;
use crate::judge::Verdict;
use crate::sentences::commands as say;
use crate::student::{self, ExerciseOrTestSelection, StudentCommandContext};
use crate::text::printable;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit check                         every exercise that you have started
  gradekit check life/borders            one test
  gradekit check life/borders/last-row   one case, in full
  gradekit check --watch                 check again each time that you save")]
pub struct Args {
    /// The exercise, test or test case to check [default: every exercise that you have started]
    #[arg(value_name = "EXERCISE[/TEST[/CASE]]")]
    target: Option<String>,
    /// Keep running, and check your work again whenever you save a file
    #[arg(long)]
    watch: bool,
    /// Print the test results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    course: CourseFolderOption,
}

pub fn run(args: &Args) -> anyhow::Result<GradekitExitCode> {
    let (session, _course) = args.course.open(StudentCommandContext::move_to_exercise_folder)?;
    if !args.watch {
        let (report, exit) = check_once(&session, args)?;
        return show(&report).map(|()| exit);
    }
    args.target
        .as_deref()
        .map(|target| ExerciseOrTestSelection::read(target, &session.course))
        .transpose()?;
    loop {
        let checked_state = session.files_state();
        let report = check_once(&session, args).map_or_else(
            |error| printable(format!("error: {error:#}\n").as_bytes()),
            |(report, _)| report,
        );
        if std::io::stdout().is_terminal() && !args.json {
            print(|out| std::io::Write::write_all(out, b"\x1b[2J\x1b[H"))?;
        }
        show(&report)?;
        eprintln!("\n{}", say::watching());
        session.wait_for_change(&checked_state);
    }
}

fn check_once(
    session: &StudentCommandContext,
    args: &Args,
) -> anyhow::Result<(String, GradekitExitCode)> {
    let target = args
        .target
        .as_deref()
        .map(|target| ExerciseOrTestSelection::read(target, &session.course))
        .transpose()?
        .flatten();
    let exit = |has_passed| {
        if has_passed { GradekitExitCode::Done } else { GradekitExitCode::FoundFailures }
    };
    if let Some((target, Some(case))) = target {
        let case = student::check_case(session, target, case)?;
        let report =
            if args.json { format!("{:#}\n", json!(case)) } else { student::case_report(&case) };
        return Ok((report, exit(case.verdict == Verdict::Pass)));
    }
    let progress = GradingProgressBar::start();
    let checked =
        student::check(session, target.map(|(target, _)| target), !args.json, &|event| {
            progress.show(event)
        })?;
    let exit = if checked.result.problems.is_empty() {
        exit(checked.has_passed)
    } else {
        GradekitExitCode::SomeoneNotGraded
    };
    Ok((
        if args.json { checked.into_json() } else { student::check_report(&checked, args.watch) },
        exit,
    ))
}
