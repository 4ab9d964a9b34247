//! Implements `gradekit decide`, with which an instructor changes or approves a score by hand.

use std::path::{Path, PathBuf};

use clap::ArgGroup;

use super::output::show;
use crate::exact;
use crate::grade::{ManualGradeChangeRequest, decide};
use crate::results::RESULTS;

const EXAMPLES: &str = "\
Examples:
  gradekit decide --student ana --accept        approve a score that needs review
  gradekit decide --student ana --score 7.5     set the score yourself
  gradekit decide --student ana --adjust -1 --note 'No comments in the code'
  gradekit decide --student ana --undo          withdraw every decision about ana
  gradekit decide                               apply the files that others put in decisions/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group(ArgGroup::new("decision").multiple(true).requires("student")))]
pub struct Args {
    /// The results folder that `gradekit grade` wrote [default: gradekit-results, or the current
    /// folder if it has results]
    #[arg(value_name = "RESULTS_DIR")]
    results: Option<PathBuf>,
    /// The id, email or name of the student that the decision is about
    #[arg(long, value_name = "ID", requires = "decision")]
    student: Option<String>,
    /// Give a student who was left "not graded" the score from the tests, despite the reported
    /// problems
    #[arg(long, group = "decision")]
    accept: bool,
    /// Set the student's score to this number, in place of the score from the tests
    #[arg(long, value_name = "N", group = "decision", value_parser = points, allow_hyphen_values = true)]
    score: Option<f64>,
    /// Add this many points to the student's score; a negative number subtracts points
    #[arg(long, value_name = "N", group = "decision", value_parser = points, allow_hyphen_values = true)]
    adjust: Option<f64>,
    /// A note to show to the student in their feedback
    #[arg(long, value_name = "TEXT", group = "decision", allow_hyphen_values = true)]
    note: Option<String>,
    /// Withdraw all earlier decisions about the student or their team
    #[arg(long, group = "decision")]
    undo: bool,
    /// Your name; your decisions are saved under it in decisions/ [default: your login]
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
    let request = args.student.map(|student| ManualGradeChangeRequest {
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
