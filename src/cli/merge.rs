//! Implements `gradekit merge`, which joins the results of a class that was graded in parts.

use std::path::PathBuf;

use super::GradekitExitCode;
use super::output::show;
use crate::grade::merge;
use crate::results::ReportAudience;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradekit merge shards/* --out gradekit-results")]
pub struct Args {
    /// The results folder of each part of the class, from `gradekit grade --shard I/N --out DIR`
    #[arg(required = true, value_name = "RESULTS_DIR")]
    shards: Vec<PathBuf>,
    /// The folder to write the whole class's results to
    #[arg(long, value_name = "DIR", default_value = "gradekit-results")]
    out: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<GradekitExitCode> {
    let summary = merge(&args.shards, &args.out)?;
    let exit = GradekitExitCode::after(&summary);
    show(&summary.into_text(ReportAudience::Student))?;
    Ok(exit)
}
