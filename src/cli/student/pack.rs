//! `gradekit pack`.

use super::CourseArg;
use crate::cli::Exit;
use crate::cli::output::show;
use crate::cli::running::Progress;
use crate::student::{self, Packed, StudentSession};

#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gradekit pack --name ana")]
pub struct Args {
    /// Your login, which names the archive and the folder in it [default: submission]
    #[arg(long, value_name = "LOGIN")]
    name: Option<String>,
    #[command(flatten)]
    course: CourseArg,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let (session, _course) = args.course.open(StudentSession::go_to_all_the_work)?;
    let progress = Progress::start();
    let packed = student::pack(&session, args.name.as_deref(), &|event| progress.show(event))?;
    drop(progress);
    show(&student::pack_report(&packed))?;
    Ok(match packed {
        Packed::ChangedProtected(_) | Packed::Done { whole_score: Some(_), .. } => {
            Exit::FoundFailures
        }
        Packed::Done { results, .. } if results.submissions.iter().any(|it| it.score.is_none()) => {
            Exit::SomeoneNotGraded
        }
        Packed::Done { .. } => Exit::Done,
    })
}
