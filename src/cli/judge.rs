//! Implements `gradekit judge`, which checks a program's output for the built-in exercises that
//! have many correct answers. It follows the Kattis convention for output validators.

use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::Context;

use super::ExitStatusCode;
use crate::puzzles::{boggle, wordsearch};

#[derive(clap::Args)]
pub struct Args {
    exercise: ExerciseToJudge,
    input: PathBuf,
    /// The expected output file, which is ignored because the exercise has many correct outputs
    answer: PathBuf,
    feedback: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ExerciseToJudge {
    Wordsearch,
    Boggle,
}

pub fn run(args: Args) -> anyhow::Result<ExitStatusCode> {
    let named = || args.input.display().to_string();
    let input = fs::read_to_string(&args.input).with_context(named)?;
    let mut output = Vec::new();
    io::stdin().read_to_end(&mut output)?;
    let check = match args.exercise {
        ExerciseToJudge::Wordsearch => wordsearch::check,
        ExerciseToJudge::Boggle => boggle::check,
    };
    let Err(reason) = check(&input, &String::from_utf8_lossy(&output)).with_context(named)? else {
        return Ok(ExitStatusCode::Accepted);
    };
    fs::write(args.feedback.join("teammessage.txt"), reason)?;
    Ok(ExitStatusCode::Rejected)
}
