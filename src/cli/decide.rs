//! The `gradekit decide` command.

use std::path::{Path, PathBuf};

use clap::ArgGroup;

use super::output::show;
use crate::exact;
use crate::grade::{DecisionRequest, decide};
use crate::results::RESULTS;

const EXAMPLES: &str = "\
Examples:
  gradekit decide --student ana --accept        give a score that was held
  gradekit decide --student ana --score 7.5     set the score yourself
  gradekit decide --student ana --adjust -1 --note 'No comments in the code'
  gradekit decide --student ana --undo          withdraw all of that
  gradekit decide                               apply other markers' files in decisions/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("decision").multiple(true).requires("student")))]
pub struct Args {
    /// The folder that `grade` wrote [default: gradekit-results, or this folder if it is one]
    #[arg(value_name = "RESULTS_DIR")]
    results: Option<PathBuf>,
    /// The student's id, email or name
    #[arg(long, value_name = "ID", requires = "decision")]
    student: Option<String>,
    /// Lift the student's holds, so that they get the score that the tests give
    #[arg(long, group = "decision")]
    accept: bool,
    /// Set the score, whatever the tests give
    #[arg(long, value_name = "N", group = "decision", value_parser = points, allow_hyphen_values = true)]
    score: Option<f64>,
    /// Add these points to the score, or take them if the number is negative
    #[arg(long, value_name = "N", group = "decision", value_parser = points, allow_hyphen_values = true)]
    adjust: Option<f64>,
    /// A note that the student reads in their feedback
    #[arg(long, value_name = "TEXT", group = "decision", allow_hyphen_values = true)]
    note: Option<String>,
    /// Withdraw all earlier decisions about the student or their team
    #[arg(long, group = "decision")]
    undo: bool,
    /// Your name, which names your file in decisions/ [default: your login]
    #[arg(long, value_name = "NAME", value_parser = marker)]
    marker: Option<String>,
}

fn points(text: &str) -> Result<f64, &'static str> {
    let text = text.trim().replace(',', ".").replace('\u{2212}', "-");
    exact::parse(&text).and(text.parse().ok()).ok_or("write a number of points, such as 7.5 or -1")
}

fn marker(text: &str) -> Result<String, &'static str> {
    let is_a_name = text.starts_with(char::is_alphanumeric);
    is_a_name.then(|| text.trim().into()).ok_or("start the name with a letter or a digit")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let is_in_results = Path::new(RESULTS).is_file() && !Path::new("gradekit-results").exists();
    let default = if is_in_results { "." } else { "gradekit-results" };
    let login = || marker(&std::env::var("USER").ok()?).ok();
    let request = args.student.map(|student| DecisionRequest {
        student,
        marker: args.marker.or_else(login).unwrap_or("marker".into()),
        accept: args.accept,
        score: args.score,
        adjust: args.adjust,
        note: args.note,
        undo: args.undo,
    });
    show(&decide(&args.results.unwrap_or(default.into()), request)?.text())
}
