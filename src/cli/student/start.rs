//! Implements `gradekit start`, which gives a student an exercise's instructions and starter code.

use super::CourseFolderOption;
use crate::cli::output::show;
use crate::sentences::commands as say;
use crate::student;
use crate::text::printable;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradekit start life
  gradekit start life --lang c")]
pub struct Args {
    /// The name of the exercise to start, as `gradekit list` shows it
    exercise: String,
    /// The programming language of the starter code [default: the first that the course offers]
    #[arg(long, value_name = "LANGUAGE", value_parser = language)]
    lang: Option<String>,
    #[command(flatten)]
    course: CourseFolderOption,
}

fn language(text: &str) -> Result<String, String> {
    let keys: Vec<&str> = crate::languages::LANGUAGES.iter().map(|language| language.key).collect();
    let text = text.to_lowercase();
    let meant = crate::languages::LANGUAGES
        .iter()
        .find(|it| it.key == text || it.extensions.contains(&&*text));
    meant.map(|language| language.key.into()).ok_or_else(|| crate::text::suggest(&text, &keys))
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let (session, _course) =
        args.course.open(|session| session.leave_other_exercise_folder(&args.exercise))?;
    let started = student::start(&session, &args.exercise, args.lang.as_deref())?;
    let mut files = String::new();
    for (path, is_new) in &started.files {
        let path = path.to_string_lossy();
        files += &if *is_new { say::wrote(&path) } else { say::kept(&path) };
        files.push('\n');
    }
    let next = match &started.statement {
        Some(statement) => say::after_start(&statement.to_string_lossy(), &started.exercise),
        None => say::no_statement(&format!("./{}", started.folder.display()), &started.exercise),
    };
    show(&printable(format!("{files}\n{next}\n").trim_start().as_bytes()))
}
