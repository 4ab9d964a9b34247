//! Implements `gradekit pack`, which builds the archive that a student hands in.

use super::CourseFolderOption;
use crate::cli::GradekitExitCode;
use crate::cli::output::show;
use crate::cli::running::GradingProgressBar;
use crate::student::{self, PackCommandOutcome, StudentCommandContext};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gradekit pack --name ana")]
pub struct Args {
    /// Your login, used as the name of the archive and of the folder in it [default: submission]
    #[arg(long, value_name = "LOGIN")]
    name: Option<String>,
    #[command(flatten)]
    course: CourseFolderOption,
}

pub fn run(args: &Args) -> anyhow::Result<GradekitExitCode> {
    let (session, _course) = args.course.open(StudentCommandContext::move_to_work_root)?;
    let progress = GradingProgressBar::start();
    let packed = student::pack(&session, args.name.as_deref(), &|event| progress.show(event))?;
    drop(progress);
    show(&student::pack_report(&packed))?;
    Ok(match packed {
        PackCommandOutcome::ChangedProtected(_)
        | PackCommandOutcome::Done { score_with_omitted_files: Some(_), .. } => {
            GradekitExitCode::FoundFailures
        }
        PackCommandOutcome::Done { results, .. }
            if results.submissions.iter().any(|it| it.score.is_none()) =>
        {
            GradekitExitCode::SomeoneNotGraded
        }
        PackCommandOutcome::Done { .. } => GradekitExitCode::Done,
    })
}
