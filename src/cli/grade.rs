//! Implements `gradekit grade`, which grades a whole class or a single submission.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;
use jiff::tz::TimeZone;
use num_traits::Signed;

use super::output::show;
use super::running::{GradingProgressBar, grader};
use super::{GradekitExitCode, audience};
use crate::course::{CommandLineCourseOverrides, LatePenaltyOverride, TestScoringRule, time_zone};
use crate::exact::{self, RationalNumber};
use crate::grade::{GradeCommandOptions, GradingRun};
use crate::intake::{StudentSelection, StudentShardSelector};
use crate::run::CacheSigningKey;

const EXAMPLES: &str = "\
Examples:
  gradekit grade examples/class            the example class, from a clone of gradekit
  gradekit grade handed-in --course lab1   a folder with an entry for each student
  gradekit grade handed-in --course lab1 --student ana
  gradekit grade moodle.zip --course lab1 --roster worksheet.csv --roster groups.xlsx";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The work to grade: a folder or archive with an entry for each student, or one submission
    path: Option<PathBuf>,
    /// The course folder, which has TESTS.json [default: the nearest at or above the current
    /// folder, else the built-in course]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
    /// The folder to write the results to
    #[arg(long, value_name = "DIR", default_value = "gradekit-results")]
    out: PathBuf,
    /// A list of students, or a grade sheet from a site such as Moodle; repeat the option to
    /// combine several [default: roster.csv in the class folder]
    #[arg(long, value_name = "FILE")]
    roster: Vec<PathBuf>,
    /// Grade only this exercise; repeat the option for several. The chosen exercises then add up to
    /// full marks
    #[arg(long, value_name = "NAME")]
    exercise: Vec<String>,
    /// Grade and show only this student or their team, and keep the other students' results
    #[arg(long, value_name = "ID")]
    student: Vec<String>,
    /// Split the class into N parts and grade only part I; `gradekit merge` joins the parts
    #[arg(long, value_name = "I/N", conflicts_with = "student")]
    shard: Option<StudentShardSelector>,
    /// Grade each git repository at its last commit before the student's deadline, instead of HEAD
    #[arg(long)]
    at_deadline: bool,
    /// The score for full marks, in place of the course's setting
    #[arg(long, value_name = "N", value_parser = scale)]
    scale: Option<RationalNumber>,
    /// The rule for scoring every test, in place of the course's setting
    #[arg(long)]
    score: Option<TestScoringRule>,
    /// The penalty for late work: none (accept), all points (zero), or this percentage for each day
    #[arg(long, value_name = "accept|zero|PERCENT")]
    late: Option<LatePenaltyOverride>,
    /// The results folder of an earlier assignment, to count the free late days already used;
    /// repeat the option for each
    #[arg(long, value_name = "RESULTS_DIR")]
    earlier: Vec<PathBuf>,
    /// The time zone for dates that are written without one, such as Europe/Madrid
    #[arg(long, value_name = "ZONE", value_parser = time_zone)]
    timezone: Option<TimeZone>,
    /// The number of programs to run at once [default: as many as the CPU cores and memory allow]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Show the cases of hidden tests, and the messages that checker programs write for the
    /// instructor
    #[arg(long)]
    show_hidden: bool,
    /// Run every test again, instead of reusing the results of earlier runs
    #[arg(long)]
    fresh: bool,
    /// Turn off the sandbox and keep only resource limits; students' programs can then do anything
    /// that you can
    #[arg(long)]
    no_sandbox: bool,
}

fn scale(text: &str) -> Result<RationalNumber, &'static str> {
    exact::parse(text).filter(Signed::is_positive).ok_or("write a number above 0, such as 10")
}

pub fn run(args: Args) -> anyhow::Result<GradekitExitCode> {
    let Some(path) = args.path else {
        let example = "cargo run -- grade examples/class";
        bail!("say what to grade: gradekit grade FOLDER\n\n{EXAMPLES}\n\nWith Cargo: {example}");
    };
    let Args { exercise: exercises, scale, score: scoring, late, timezone, .. } = args;
    let request = GradeCommandOptions {
        path,
        course: args.course,
        out: args.out,
        rosters: args.roster,
        overrides: CommandLineCourseOverrides { exercises, scale, scoring, late, timezone },
        part: match args.shard {
            Some(shard) => StudentSelection::Shard(shard),
            None if args.student.is_empty() => StudentSelection::Everyone,
            None => StudentSelection::Students(args.student),
        },
        at_deadline: args.at_deadline,
        earlier: args.earlier,
        jobs: args.jobs,
        is_fresh: args.fresh,
    };
    let run = GradingRun::open(grader(args.no_sandbox)?, request)?;
    let key = CacheSigningKey::load().inspect_err(|cause| {
        eprintln!("warning: results will not be stored for reuse: {cause}; set XDG_STATE_HOME to a folder of yours");
    });
    show(&format!("{}\n\n", run.announcement()))?;

    let progress = GradingProgressBar::start();
    let mut summary = run.finish(key.ok(), &|event| progress.show(event))?;
    summary.reused_cases = progress.finish();
    let exit = GradekitExitCode::after(&summary);
    show(&summary.into_text(audience(args.show_hidden)))?;
    Ok(exit)
}
