//! `gradekit course`: commands for a course's author.

use std::path::PathBuf;

use anyhow::bail;

use super::ExitStatusCode;
use super::output::show;
use super::running::{GradingProgressBar, grader};
use crate::author::{self, CheckStatus};
use crate::course::{Course, ExpectedOutputRequirement};
use crate::grade::CourseChoice;
use crate::run::Grader;
use crate::text::{one_line, shell_word};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit course new lab1
  gradekit course verify --course lab1")]
pub struct Args {
    #[command(subcommand)]
    action: CourseSubcommand,
}

#[derive(clap::Args)]
struct CourseOptions {
    /// The folder with TESTS.json [default: the nearest at or above here]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
    /// Apply limits alone to the course's programs
    #[arg(long)]
    no_sandbox: bool,
}

#[derive(clap::Subcommand)]
enum CourseSubcommand {
    /// Write a small working course to start from
    #[command(after_help = "Example:\n  gradekit course new lab1")]
    New {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Write out the built-in course instead
        #[arg(long)]
        builtin: bool,
    },
    /// Write missing expected outputs from the reference, and record what each mistake prints
    #[command(after_help = "Example:\n  gradekit course bless --course lab1")]
    Bless {
        /// Also rewrite the expected outputs that the reference disagrees with
        #[arg(long)]
        accept: bool,
        #[command(flatten)]
        which: CourseOptions,
    },
    /// Prove that the reference passes, the starters do not, and each mistake is caught
    #[command(after_help = "Example:\n  gradekit course verify --course lab1")]
    Verify(CourseOptions),
    /// Write the students' copy, without hidden cases or solutions
    #[command(after_help = "Example:\n  gradekit course publish handout --course lab1")]
    Publish {
        /// A new folder, or one that was published to before
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        which: CourseOptions,
    },
    /// Make a course from Kattis, GitHub Classroom or Moodle VPL files, or from inputs and outputs
    #[command(after_help = "Example:\n  gradekit course import lab1-template --out lab1")]
    Import {
        /// A problem package, a Classroom repository, vpl_evaluate.cases, or a folder
        source: PathBuf,
        /// A new or empty folder for the course
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

impl CourseOptions {
    fn choose(self) -> anyhow::Result<(Grader, CourseChoice)> {
        let grader = grader(self.no_sandbox)?;
        let choice = CourseChoice::new(self.course, &grader.host, None)?;
        Ok((grader, choice))
    }

    /// For a command that the built-in course is not a likely object of.
    fn choose_own(self) -> anyhow::Result<(Grader, CourseChoice)> {
        let (grader, choice) = self.choose()?;
        if matches!(choice, CourseChoice::BuiltIn { .. }) {
            bail!(
                "there is no TESTS.json at or above this folder\n  help: say which course: --course DIR"
            );
        }
        Ok((grader, choice))
    }
}

fn open(grader: &mut Grader, choice: &CourseChoice) -> anyhow::Result<Course> {
    let course = grader.open_course(choice.folder(), None, ExpectedOutputRequirement::Required)?;
    grader.configure_for_course(&course, []);
    Ok(course)
}

pub fn run(args: Args) -> anyhow::Result<ExitStatusCode> {
    let progress = GradingProgressBar::start();
    let on_event = &|event: crate::run::GradingEvent| progress.show(event);
    let verify_next = |folder: &PathBuf| {
        one_line(&format!(
            "Next: gradekit course verify --course {}",
            shell_word(&folder.to_string_lossy())
        )) + "\n"
    };
    let (report, is_sound) = match args.action {
        CourseSubcommand::New { folder, builtin } => {
            author::new_course(&folder, builtin)?;
            (
                format!("Wrote a course. Its tests are in TESTS.json.\n{}", verify_next(&folder)),
                true,
            )
        }
        CourseSubcommand::Bless { accept, which } => {
            let (mut grader, choice) = which.choose_own()?;
            let blessing = author::bless(&mut grader, choice.folder(), accept, on_event)?;
            (author::blessing_report(&blessing, accept), accept || blessing.revisions.is_empty())
        }
        CourseSubcommand::Verify(which) => {
            let (mut grader, choice) = which.choose()?;
            let course = open(&mut grader, &choice)?;
            let opening = format!("Verifying {}\n\n", one_line(&choice.describe(&course.title)));
            let verification = author::verify(&grader, &grader.prepare(course)?, on_event)?;
            let is_sound = verification.checks().all(|check| check.standing != CheckStatus::Failed);
            (opening + &author::verification_report(&verification), is_sound)
        }
        CourseSubcommand::Publish { folder, which } => {
            let (mut grader, choice) = which.choose_own()?;
            let course = open(&mut grader, &choice)?;
            let publication = author::publish(&grader, &course, &folder, on_event)?;
            (author::publication_report(&publication, &folder), true)
        }
        CourseSubcommand::Import { source, out } => {
            let import = author::import(&source, &out)?;
            (author::import_report(&import, &out), !import.is_incomplete)
        }
    };
    drop(progress);
    show(&report)?;
    Ok(if is_sound { ExitStatusCode::Done } else { ExitStatusCode::FoundFailures })
}
