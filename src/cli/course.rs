//! `gradekit course`: commands for a course's author.

use std::path::PathBuf;

use anyhow::bail;

use super::Exit;
use super::course_choice::CourseChoice;
use super::output::show;
use super::running::{Progress, grader};
use crate::author::{self, Standing};
use crate::course::Answers;
use crate::grade::Grader;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// The folder with TESTS.json [default: the nearest at or above here]
    #[arg(long, value_name = "DIR", global = true)]
    course: Option<PathBuf>,
    /// Apply limits alone to the course's programs
    #[arg(long, global = true)]
    no_sandbox: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write missing expected outputs from the reference, and record what each mistake prints
    Bless {
        /// Also rewrite the expected outputs that the reference disagrees with
        #[arg(long)]
        accept: bool,
    },
    /// Prove that the reference passes, the starters do not, and each mistake is caught
    Verify,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut grader = grader(args.no_sandbox)?;
    let choice = CourseChoice::new(args.course, &grader.host, None)?;
    let progress = Progress::start();
    let (report, is_sound) = match args.action {
        Action::Bless { .. } if matches!(choice, CourseChoice::BuiltIn { .. }) => {
            bail!(
                "there is no TESTS.json at or above this folder\n  help: say which course to bless: --course DIR"
            );
        }
        Action::Bless { accept } => {
            let blessing =
                author::bless(&mut grader, choice.folder(), accept, &|event| progress.show(event))?;
            (report::blessing_report(&blessing, accept), accept || blessing.revisions.is_empty())
        }
        Action::Verify => {
            let course = grader.open_course(choice.folder(), None, Answers::Required)?;
            grader.keep_secret(&course, []);
            grader.jobs = Grader::fitting_jobs(&course);
            let opening =
                format!("Verifying {}\n\n", crate::text::one_line(&choice.describe(&course.title)));
            let verification =
                author::verify(&grader, &grader.prepare(course)?, &|event| progress.show(event))?;
            let is_sound = verification.checks().all(|check| check.standing != Standing::Failed);
            (opening + &report::verification_report(&verification), is_sound)
        }
    };
    drop(progress);
    show(&report)?;
    Ok(if is_sound { Exit::Done } else { Exit::FoundFailures })
}
