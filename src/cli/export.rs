//! `gradekit export`.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::Exit;
use super::output::{inert, print};
use crate::grade::{FileNames, Origin, Results, Store};
use crate::input::{InputError, write_file};
use crate::intake::{Layout, find_student};
use crate::report::export;
use crate::text::one_line;

const EXAMPLES: &str = "\
Examples:
  gradekit export moodle gradekit-results --template worksheet.csv --output upload.csv
  gradekit export xlsx gradekit-results --output grades.xlsx";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Your grading worksheet, with grades and feedback filled in
    Moodle,
    /// Your gradebook export, with one assignment filled in
    Canvas,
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

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to write
    format: Format,
    /// The folder that `grade` wrote
    #[arg(value_name = "RESULTS_DIR", default_value = "gradekit-results")]
    results: PathBuf,
    /// For Moodle and Canvas: the sheet that you downloaded
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// Where to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// For Canvas: the assignment's name or number [default: the only one, or the course's title]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Export only this student; repeat it for several
    #[arg(long, value_name = "ID")]
    student: Vec<String>,
    /// For Moodle and Canvas: also change grades that may have been given by hand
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
            is_lms_sheet: matches!(args.format, Format::Moodle | Format::Canvas),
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
    let bytes = match args.format {
        Format::Moodle | Format::Canvas => {
            if let Some(stamp) = &results.shard {
                bail!(
                    "these results are only shard {}\n  help: join the shards first: gradekit merge",
                    stamp.shard
                );
            }
            if args.output.as_ref().is_some_and(|it| it.extension().is_some_and(|it| it == "xlsx"))
            {
                bail!("an LMS takes its sheet back as CSV\n  help: end --output with .csv");
            }
            let help = "there is no sheet to fill in\n  help: give the one that you downloaded from the LMS: --template FILE";
            let layout =
                if args.format == Format::Moodle { Layout::Moodle } else { Layout::Canvas };
            let template = args.template.as_deref().context(help)?;
            let filled = export::lms_sheet(
                &results,
                layout,
                template,
                args.assignment.as_deref(),
                args.replace,
            )?;
            filled.remarks.iter().for_each(|remark| eprintln!("{}", inert(&one_line(remark))));
            filled.text.into_bytes()
        }
        Format::Gradescope => match &results.submissions[..] {
            [only] => export::gradescope(&results.course, only, args.show_hidden).into_bytes(),
            _ => {
                bail!("Gradescope takes one submission at a time\n  help: say whose: --student ID")
            }
        },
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
        // A sheet keeps every byte. The rest may be going to a CI log.
        None if matches!(args.format, Format::Moodle | Format::Canvas | Format::Xlsx) => {
            print(|out| out.write_all(&bytes))?
        }
        None => print(|out| out.write_all(inert(&String::from_utf8_lossy(&bytes)).as_bytes()))?,
    }
    // Without a score, Gradescope should show a failed run rather than a grade.
    Ok(if args.format == Format::Gradescope { Exit::after(&results) } else { Exit::Done })
}

/// Applies `--student` and `--zeros`.
fn select(mut results: Results, args: &Args) -> Result<Results, InputError> {
    if !args.student.is_empty() {
        let names: Vec<_> = results.submissions.iter().map(|it| it.names()).collect();
        let unknown = |(cause, help)| InputError::new(Path::new(&args.results), cause, help);
        let places =
            args.student.iter().map(|wanted| find_student(wanted, &names).map_err(unknown));
        let places: Vec<usize> = places.collect::<Result<_, _>>()?;
        let mut all = 0..;
        results.submissions.retain(|_| all.next().is_some_and(|place| places.contains(&place)));
    }
    if args.zeros {
        export::give_zeros(&mut results);
    }
    Ok(results)
}
