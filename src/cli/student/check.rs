//! `gradekit check`.

use std::io::IsTerminal;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use super::CourseArg;
use crate::cli::Exit;
use crate::cli::output::{print, show};
use crate::cli::running::Progress;
use crate::digest::Digest;
use crate::judge::Verdict;
use crate::sentences::commands as say;
use crate::student::{self, Checked, StudentSession, Target};
use crate::text::printable;

/// How often a watch looks at the files. Looking works on every file system, as events do not.
const LOOK_EVERY: Duration = Duration::from_millis(150);

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit check                         all that you have started
  gradekit check life/borders            one test
  gradekit check life/borders/last-row   one case, in full
  gradekit check --watch                 again each time that you save")]
pub struct Args {
    /// What to check [default: every exercise that you have started]
    #[arg(value_name = "EXERCISE[/TEST[/CASE]]")]
    target: Option<String>,
    /// Check again whenever a file is saved
    #[arg(long)]
    watch: bool,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    course: CourseArg,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let (session, _course) = args.course.open(StudentSession::go_to_the_exercise)?;
    if !args.watch {
        let (report, exit) = once(&session, args)?;
        return show(&report).map(|()| exit);
    }
    args.target.as_deref().map(|target| Target::read(target, &session.course)).transpose()?;
    loop {
        let checked_state = state(&session);
        let report = once(&session, args).map_or_else(
            |error| printable(format!("error: {error:#}\n").as_bytes()),
            |(report, _)| report,
        );
        if std::io::stdout().is_terminal() && !args.json {
            print(|out| std::io::Write::write_all(out, b"\x1b[2J\x1b[H"))?;
        }
        show(&report)?;
        eprintln!("\n{}", say::watching());
        // An editor saves in several steps, so wait for the files to be at rest again.
        let mut seen = checked_state.clone();
        loop {
            sleep(LOOK_EVERY);
            let before = std::mem::replace(&mut seen, state(&session));
            if seen == before && seen != checked_state {
                break;
            }
        }
    }
}

/// Something that changes whenever the work does, or the instructor's files in a lab.
fn state(session: &StudentSession) -> String {
    let mut digest = Digest::default();
    let own = session.work().map(|work| work.files).unwrap_or_default().into_iter();
    let own = own
        .filter(|file| !file.name().starts_with(['.', '#']) && !file.name().ends_with('~'))
        .map(|file| file.origin);
    for path in own.chain(
        session.course.exercises.iter().flat_map(|it| &it.protected).flat_map(|lab| lab.paths()),
    ) {
        digest.stamp(&path);
    }
    digest.finish()
}

fn once(session: &StudentSession, args: &Args) -> anyhow::Result<(String, Exit)> {
    let target = args
        .target
        .as_deref()
        .map(|target| Target::read(target, &session.course))
        .transpose()?
        .flatten();
    let exit = |has_passed| if has_passed { Exit::Done } else { Exit::FoundFailures };
    if let Some((target, Some(case))) = target {
        let case = student::check_case(session, target, case)?;
        let report =
            if args.json { format!("{:#}\n", json!(case)) } else { student::case_report(&case) };
        return Ok((report, exit(case.verdict == Verdict::Pass)));
    }
    let progress = Progress::start();
    let checked =
        student::check(session, target.map(|(target, _)| target), !args.json, &|event| {
            progress.show(event)
        })?;
    let exit = if checked.result.problems.is_empty() {
        exit(checked.has_passed)
    } else {
        Exit::SomeoneNotGraded
    };
    Ok((
        if args.json { as_json(checked) } else { student::check_report(&checked, args.watch) },
        exit,
    ))
}

/// The shape of `results.json`, for one submission.
fn as_json(mut checked: Checked) -> String {
    if let Some(only) = checked.only_test {
        let (result, outline) = (&mut checked.result, &mut checked.course.exercises[0]);
        outline.tests = vec![outline.tests.swap_remove(only)];
        result.exercises[0].tests = vec![result.exercises[0].tests.swap_remove(only)];
        (result.score, result.raw_score, result.exercises[0].score) = (None, None, None);
    }
    let report = json!({
        "version": crate::results::Results::VERSION,
        "passed": checked.has_passed,
        "course": checked.course,
        "submissions": [checked.result],
        "changed_files": checked.changed_protected,
    });
    format!("{report:#}\n")
}
