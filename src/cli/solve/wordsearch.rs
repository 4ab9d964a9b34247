//! Implements `gradekit solve wordsearch`, which reads JSON function calls and prints each result.

use std::io::Write;

use crate::cli::output::print;
use crate::cli::seed;
use crate::cli::source::InputFileOption;
use crate::puzzles::seeded::Random;
use crate::puzzles::wordsearch::Script;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: InputFileOption,
    /// The seed for the random generator, to get the same results on every run
    #[arg(long)]
    seed: Option<u32>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let script: Script = args.source.parse()?;
    let mut random = Random::new(args.seed.map_or_else(seed::random, Ok)?);

    // Each reply is printed as soon as it is computed, so that memory does not grow with the
    // output.
    let mut gave_up = None;
    print(|out| {
        script
            .replies(&mut random)
            .map_while(|reply| reply.map_err(|error| gave_up = Some(error)).ok())
            .try_for_each(|reply| writeln!(out, "{reply}"))
    })?;
    gave_up.map_or(Ok(()), |error| Err(args.source.locate(error)))
}
