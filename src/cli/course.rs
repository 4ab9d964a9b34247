//! Implements `gradekit course`, the commands for writing, checking and publishing a course.

use std::path::PathBuf;

use anyhow::bail;

use super::GradekitExitCode;
use super::output::show;
use super::running::{GradingProgressBar, grader};
use crate::author::{self, CourseVerificationStatus};
use crate::course::{Course, MissingExpectedOutputPolicy};
use crate::grade::SelectedCourseLocation;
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
    /// The course folder, which has TESTS.json [default: the nearest at or above the current
    /// folder]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
    /// Run the course's programs without the sandbox, with only resource limits such as time and
    /// memory
    #[arg(long)]
    no_sandbox: bool,
}

#[derive(clap::Subcommand)]
enum CourseSubcommand {
    /// Create a small working course that you can edit into your own
    #[command(after_help = "Example:\n  gradekit course new lab1")]
    New {
        /// The folder to create the course in; it must be new or empty
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Write a copy of the built-in course instead of the small example
        #[arg(long)]
        builtin: bool,
    },
    /// Create missing expected outputs by running the reference solution, and record what each
    /// sample wrong solution prints
    #[command(after_help = "Example:\n  gradekit course bless --course lab1")]
    Bless {
        /// Also overwrite the expected outputs that differ from the reference solution's output
        #[arg(long)]
        accept: bool,
        #[command(flatten)]
        options: CourseOptions,
    },
    /// Check that the reference solution passes the tests, and that the starter code and each
    /// sample wrong solution fail
    #[command(after_help = "Example:\n  gradekit course verify --course lab1")]
    Verify(CourseOptions),
    /// Write the students' copy of the course, without hidden test cases or solutions
    #[command(after_help = "Example:\n  gradekit course publish handout --course lab1")]
    Publish {
        /// The folder to write the students' copy to; it must be new, or one that you published to
        /// before
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        options: CourseOptions,
    },
    /// Create a course from Kattis, GitHub Classroom or Moodle VPL files, or from input and output
    /// files
    #[command(after_help = "Example:\n  gradekit course import lab1-template --out lab1")]
    Import {
        /// The tests to import: a Kattis problem package, a GitHub Classroom repository, a
        /// vpl_evaluate.cases file, or a folder of inputs and outputs
        source: PathBuf,
        /// The folder to create the course in; it must be new or empty
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

impl CourseOptions {
    fn choose(self) -> anyhow::Result<(Grader, SelectedCourseLocation)> {
        let grader = grader(self.no_sandbox)?;
        let choice = SelectedCourseLocation::new(self.course, &grader.host, None)?;
        Ok((grader, choice))
    }

    /// Chooses the course, but fails instead of falling back to the built-in course. Commands such
    /// as `publish` are meant for the user's own course.
    fn choose_except_builtin(self) -> anyhow::Result<(Grader, SelectedCourseLocation)> {
        let (grader, choice) = self.choose()?;
        if matches!(choice, SelectedCourseLocation::BuiltIn { .. }) {
            bail!(
                "there is no TESTS.json at or above this folder\n  help: say which course: --course DIR"
            );
        }
        Ok((grader, choice))
    }
}

fn open(grader: &mut Grader, choice: &SelectedCourseLocation) -> anyhow::Result<Course> {
    let course =
        grader.open_course(choice.folder(), None, MissingExpectedOutputPolicy::Required)?;
    grader.configure_for_course(&course, []);
    Ok(course)
}

pub fn run(args: Args) -> anyhow::Result<GradekitExitCode> {
    let progress = GradingProgressBar::start();
    let on_event = &|event: crate::run::GradingEvent| progress.show(event);
    let verify_next = |folder: &PathBuf| {
        one_line(&format!(
            "Next: gradekit course verify --course {}",
            shell_word(&folder.to_string_lossy())
        )) + "\n"
    };
    let (report, succeeded) = match args.action {
        CourseSubcommand::New { folder, builtin } => {
            author::new_course(&folder, builtin)?;
            (
                format!("Wrote a course. Its tests are in TESTS.json.\n{}", verify_next(&folder)),
                true,
            )
        }
        CourseSubcommand::Bless { accept, options } => {
            let (mut grader, choice) = options.choose_except_builtin()?;
            let blessing = author::bless(&mut grader, choice.folder(), accept, on_event)?;
            (
                author::output_update_report(&blessing, accept),
                accept || blessing.revisions.is_empty(),
            )
        }
        CourseSubcommand::Verify(options) => {
            let (mut grader, choice) = options.choose()?;
            let course = open(&mut grader, &choice)?;
            let opening = format!("Verifying {}\n\n", one_line(&choice.describe(&course.title)));
            let verification = author::verify(&grader, &grader.prepare(course)?, on_event)?;
            let succeeded = verification
                .checks()
                .all(|check| check.standing != CourseVerificationStatus::Failed);
            (opening + &author::verification_report(&verification), succeeded)
        }
        CourseSubcommand::Publish { folder, options } => {
            let (mut grader, choice) = options.choose_except_builtin()?;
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
    Ok(if succeeded { GradekitExitCode::Done } else { GradekitExitCode::FoundFailures })
}
