//! Implements `gradekit export`, which writes grades or feedback in another system's format.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::bail;

use super::output::{escape_ci_commands, print};
use super::{GradekitExitCode, audience};
use crate::grade::{ExportFormat, ExportRequest, ExportedFileAndMessages, export};
use crate::input::write_file;
use crate::text::one_line;

const EXAMPLES: &str = "\
Examples:
  gradekit export moodle gradekit-results --template worksheet.csv --output upload.csv
  gradekit export moodle-feedback gradekit-results --output feedback.zip
  gradekit export xlsx gradekit-results --output grades.xlsx";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The format to export the results in
    format: ExportFormat,
    /// The results folder that `gradekit grade` wrote
    #[arg(value_name = "RESULTS_DIR", default_value = "gradekit-results")]
    results: PathBuf,
    /// The grade sheet to fill in, which you downloaded from Moodle, Canvas, Blackboard or
    /// Brightspace
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    /// The file or folder to write the export to [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The name or number of the assignment to fill in, if the grade sheet has several [default:
    /// the only one, or the course's title]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// Export only this student or their team; repeat the option for several students
    #[arg(long, value_name = "ID")]
    student: Vec<String>,
    /// Also overwrite grades in the grade sheet that someone may have entered by hand
    #[arg(long)]
    replace: bool,
    /// Give 0 to students who handed in nothing; students who could not be graded stay blank
    #[arg(long)]
    zeros: bool,
    /// Include the cases of hidden tests, and the messages that checker programs write for the
    /// instructor
    #[arg(long)]
    show_hidden: bool,
}

pub fn run(args: Args) -> anyhow::Result<GradekitExitCode> {
    use ExportFormat::{CanvasFeedback, Gradescope, Junit, Markdown, MoodleFeedback, Xlsx};
    if args.output.is_none() && std::io::stdout().is_terminal() {
        let help = "help: say where to write it: --output";
        match args.format {
            Xlsx => bail!("a workbook is not text\n  {help} grades.xlsx"),
            MoodleFeedback | CanvasFeedback => bail!("a zip is not text\n  {help} feedback.zip"),
            _ => {}
        }
    }
    let request = ExportRequest {
        format: args.format,
        results: args.results,
        template: args.template,
        output: args.output,
        assignment: args.assignment,
        students: args.student,
        may_replace: args.replace,
        gives_zeros: args.zeros,
        audience: audience(args.show_hidden),
    };
    let ExportedFileAndMessages { bytes, remarks, lacks_a_score } = export(&request)?;
    match (bytes, &request.output) {
        (None, _) => {}
        (Some(bytes), Some(path)) => write_file(path, &bytes)?,
        // These formats often go to a CI log, so escape student text that CI would run as a
        // command.
        (Some(bytes), None) if matches!(request.format, Gradescope | Junit | Markdown) => {
            print(|out| {
                out.write_all(escape_ci_commands(&String::from_utf8_lossy(&bytes)).as_bytes())
            })?;
        }
        (Some(bytes), None) => print(|out| out.write_all(&bytes))?,
    }
    for remark in &remarks {
        eprintln!("{}", escape_ci_commands(&one_line(remark)));
    }
    // Exit with an error if there is no score, so that Gradescope shows a failed run and no grade.
    Ok(if lacks_a_score { GradekitExitCode::SomeoneNotGraded } else { GradekitExitCode::Done })
}
