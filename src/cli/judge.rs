//! Implements `gradekit judge`, which checks a program's output for the built-in exercises that
//! have many correct answers. It follows the Kattis convention for output validators.

use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::Context;

use super::GradekitExitCode;
use crate::puzzles::{boggle, wordsearch};

#[derive(clap::Args)]
pub struct Args {
    exercise: JudgeExerciseArg,
    input: PathBuf,
    /// The expected output file, which is ignored because the exercise has many correct outputs
    answer: PathBuf,
    feedback: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum JudgeExerciseArg {
    Wordsearch,
    Boggle,
}

pub fn run(args: Args) -> anyhow::Result<GradekitExitCode> {
    let named = || args.input.display().to_string();
    let input = fs::read_to_string(&args.input).with_context(named)?;
    let mut output = Vec::new();
    io::stdin().read_to_end(&mut output)?;
    let check = match args.exercise {
        JudgeExerciseArg::Wordsearch => wordsearch::check,
        JudgeExerciseArg::Boggle => boggle::check,
    };
    let Err(reason) = check(&input, &String::from_utf8_lossy(&output)).with_context(named)? else {
        return Ok(GradekitExitCode::Accepted);
    };
    fs::write(args.feedback.join("teammessage.txt"), reason)?;
    Ok(GradekitExitCode::Rejected)
}
