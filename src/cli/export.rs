//! `gradekit export`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::Exit;
use super::output::{inert, print};
use crate::input::{InputError, write_file};
use crate::intake::{Lms, find_student};
use crate::report::export;
use crate::results::{FileNames, Origin, Results, Store};
use crate::text::one_line;

const EXAMPLES: &str = "\
Examples:
  gradekit export moodle gradekit-results --template worksheet.csv --output upload.csv
  gradekit export moodle-feedback gradekit-results --output feedback.zip
  gradekit export xlsx gradekit-results --output grades.xlsx";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// The changes to your grading worksheet: grades and comments
    Moodle,
    /// A zip of feedback pages, for "Upload multiple feedback files in a zip"
    MoodleFeedback,
    /// The changes to one assignment of your gradebook export
    Canvas,
    /// A zip of feedback texts, for "Re-Upload Submissions"
    CanvasFeedback,
    /// The changes to one column of your Grade Center download
    Blackboard,
    /// The changes to one item of your export of Grades
    Brightspace,
    /// One submission's results.json for an autograder
    Gradescope,
    /// JUnit XML, for CI
    Junit,
    /// A workbook of grades
    Xlsx,
    /// A summary, for a CI job's page
    Markdown,
    /// A folder of the students' own sources, for JPlag or Dolos
    Sources,
    /// A folder with a page for each student
    Feedback,
}

impl Format {
    /// The LMS that takes this export as a sheet.
    fn sheet_for(self) -> Option<Lms> {
        match self {
            Self::Moodle => Some(Lms::Moodle),
            Self::Canvas => Some(Lms::Canvas),
            Self::Blackboard => Some(Lms::Blackboard),
            Self::Brightspace => Some(Lms::Brightspace),
            _ => None,
        }
    }

    /// The LMS that takes this export as a zip of feedback.
    fn feedback_for(self) -> Option<Lms> {
        match self {
            Self::MoodleFeedback => Some(Lms::Moodle),
            Self::CanvasFeedback => Some(Lms::Canvas),
            _ => None,
        }
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to write
    format: Format,
    /// The folder that `grade` wrote
    #[arg(value_name = "RESULTS_DIR", default_value = "gradekit-results")]
    results: PathBuf,
    /// For an LMS's sheet: the one that you downloaded
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Where to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// In a sheet with several assignments: its name or number [default: the only one, or the course's title]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Export only this student or their team; repeat it for several
    #[arg(long, value_name = "ID")]
    student: Vec<String>,
    /// For an LMS's sheet: also change grades that may have been given by hand
    #[arg(long)]
    replace: bool,
    /// Give 0 to those who handed in nothing. Those who were not graded stay blank
    #[arg(long)]
    zeros: bool,
    /// Include the cases of hidden tests, and what checkers write for the instructor
    #[arg(long)]
    show_hidden: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let results = Store::results_in(&args.results)?;
    let results_folder = Store::folder_named(&args.results);
    let origin = Origin::of_folder(results_folder, Some(&results));
    if let Some(output) = &args.output {
        let destination = export::Destination {
            output,
            is_folder: matches!(args.format, Format::Sources | Format::Feedback),
            is_lms_sheet: args.format.sheet_for().is_some(),
            template: args.template.as_deref(),
            results_folder,
            results: &results,
            origin: &origin,
        };
        destination.check()?;
    }
    let names = FileNames::of(&origin.students);
    let results = select(results, &args)?;
    let folder = || {
        args.output
            .as_deref()
            .context("this export is a folder\n  help: say where to write it: --output DIR")
    };
    let mut exit = Exit::Done;
    let bytes = match args.format {
        Format::Moodle
        | Format::MoodleFeedback
        | Format::Canvas
        | Format::CanvasFeedback
        | Format::Blackboard
        | Format::Brightspace => return export_to_lms(&results, &args),
        Format::Gradescope => {
            let members: Vec<_> = results.submissions.iter().collect();
            let is_one_team =
                members.iter().all(|it| it.team.is_some() && it.team == members[0].team);
            if members.is_empty() || members.len() > 1 && !is_one_team {
                bail!("Gradescope takes one submission at a time\n  help: say whose: --student ID");
            }
            // Without a score, Gradescope should show a failed run rather than a grade.
            let has_one_score = export::has_one_score(&members);
            exit = if has_one_score { Exit::after(&results) } else { Exit::SomeoneNotGraded };
            export::gradescope(&results.course, &members, args.show_hidden).into_bytes()
        }
        Format::Junit => export::junit(&results, args.show_hidden)?,
        Format::Markdown => export::markdown(&results, args.show_hidden).into_bytes(),
        Format::Xlsx if args.output.is_none() && std::io::stdout().is_terminal() => {
            bail!("a workbook is not text\n  help: say where to write it: --output grades.xlsx")
        }
        Format::Xlsx => export::xlsx(&results)?,
        Format::Sources => {
            export::sources(&results, &names, results_folder, folder()?)?;
            return Ok(Exit::Done);
        }
        Format::Feedback => {
            export::feedback(&results, &names, args.show_hidden, folder()?)?;
            return Ok(Exit::Done);
        }
    };
    match &args.output {
        Some(path) => write_file(path, &bytes)?,
        None if args.format == Format::Xlsx => print(|out| out.write_all(&bytes))?,
        // It may be going to a CI log.
        None => print(|out| out.write_all(inert(&String::from_utf8_lossy(&bytes)).as_bytes()))?,
    }
    Ok(exit)
}

fn export_to_lms(results: &Results, args: &Args) -> anyhow::Result<Exit> {
    if let Some(stamp) = &results.shard {
        let shard = stamp.shard;
        bail!(
            "these results are only shard {shard}\n  help: join the shards first: gradekit merge"
        );
    }
    let upload = if let Some(lms) = args.format.feedback_for() {
        if args.output.is_none() && std::io::stdout().is_terminal() {
            bail!("a zip is not text\n  help: say where to write it: --output feedback.zip");
        }
        export::feedback_zip(results, lms, args.show_hidden, &args.results)?
    } else {
        if args.output.as_ref().is_some_and(|it| it.extension().is_some_and(|it| it == "xlsx")) {
            bail!("an LMS takes its sheet back as CSV\n  help: end --output with .csv");
        }
        let help = "there is no sheet to fill in\n  help: give the one that you downloaded from the LMS: --template FILE";
        let (lms, template) =
            args.format.sheet_for().zip(args.template.as_deref()).context(help)?;
        let assignment = args.assignment.as_deref();
        let options = export::SheetOptions { template, assignment, may_replace: args.replace };
        export::lms_sheet(results, lms, options)?
    };
    match &args.output {
        Some(path) => write_file(path, &upload.bytes)?,
        None => print(|out| out.write_all(&upload.bytes))?,
    }
    for remark in &upload.remarks {
        eprintln!("{}", inert(&one_line(remark)));
    }
    Ok(Exit::Done)
}

/// Applies `--student` and `--zeros`.
fn select(mut results: Results, args: &Args) -> Result<Results, InputError> {
    if !args.student.is_empty() {
        let names: Vec<_> = results.submissions.iter().map(|it| it.names()).collect();
        let unknown = |(cause, help)| InputError::new(Path::new(&args.results), cause, help);
        let places =
            args.student.iter().map(|wanted| find_student(wanted, &names).map_err(unknown));
        let places: Vec<usize> = places.collect::<Result<_, _>>()?;
        let teams: Vec<String> =
            places.iter().filter_map(|place| results.submissions[*place].team.clone()).collect();
        let mut all = 0..;
        results.submissions.retain(|submission| {
            let is_named = all.next().is_some_and(|place| places.contains(&place));
            is_named || submission.team.as_ref().is_some_and(|team| teams.contains(team))
        });
    }
    if args.zeros {
        export::give_zeros(&mut results);
    }
    Ok(results)
}
