//! The command-line interface. Each command has its own file, which parses the arguments, calls the
//! rest of the crate and prints the result.

mod completions;
mod course;
mod decide;
mod doctor;
mod export;
mod generate;
mod grade;
mod judge;
mod merge;
mod output;
mod play;
mod running;
mod seed;
mod solve;
mod source;
mod student;
mod wordsearch;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::report::GradingRunSummary;
use crate::results::ReportAudience;
use crate::sandbox;
use crate::text::printable;

const EXAMPLES: &str = "\
Examples:
  gradekit start life                      start an exercise, as a student
  gradekit check                           test your work and see what is wrong
  gradekit grade handed-in --course lab1   grade a class, as an instructor
  gradekit course new lab1                 create a course

Each command has examples of its own: gradekit COMMAND --help";

/// Grade students' programs in any language against weighted tests, or check your own work
#[derive(Parser)]
#[command(name = "gradekit", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: TopLevelSubcommand,
}

// The public subcommands, plus the hidden ones that gradekit runs as its own child processes.
#[derive(Subcommand)]
enum TopLevelSubcommand {
    #[command(flatten)]
    Users(UserFacingSubcommand),
    #[command(hide = true)]
    Judge(judge::Args),
    #[command(name = sandbox::PROBE_COMMAND, hide = true)]
    Probe { foreign: std::path::PathBuf, grader: i32 },
    #[command(name = sandbox::WARDEN_COMMAND, hide = true)]
    Warden,
}

#[derive(Subcommand)]
enum UserFacingSubcommand {
    /// List the exercises, with your progress and the deadlines
    #[command(after_help = "Examples:\n  gradekit list\n  gradekit list --course handout")]
    List(student::CourseFolderOption),
    /// Start an exercise: copy its instructions and starter code into a folder named after it
    Start(student::start::Args),
    /// Run the tests on your work, and show what is wrong
    Check(student::check::Args),
    /// Pack your work into an archive to hand in, and show the score that it gets
    Pack(student::pack::Args),
    /// Grade the work of a whole class, or one submission
    Grade(Box<grade::Args>),
    /// Change a student's score, approve a score that needs review, or add a note
    Decide(decide::Args),
    /// Export the results for Moodle, Canvas, Gradescope, CI or a spreadsheet
    Export(export::Args),
    /// Join the results of a class that was graded in parts with `grade --shard`
    Merge(merge::Args),
    /// Create, check and publish a course of your own
    Course(course::Args),
    /// Run the reference solution of a built-in exercise
    Solve(solve::Args),
    /// Generate a random input for an exercise, or a word search puzzle
    Generate(generate::Args),
    /// Play a game in the terminal
    Play(play::Args),
    /// Check that the compilers and the sandbox work on this computer
    #[command(after_help = "Example:\n  gradekit doctor")]
    Doctor,
    /// Print a script that lets your shell complete gradekit's commands with the Tab key
    Completions(completions::Args),
}

/// The exit codes of the gradekit process. Users' scripts rely on these numbers.
#[derive(Debug, Clone, Copy)]
enum GradekitExitCode {
    Done = 0,
    FoundFailures = 1,
    /// The command could not run, for example because of wrong arguments or an invalid course.
    Refused = 2,
    SomeoneNotGraded = 3,
    /// `gradekit judge` found the output correct. The Kattis convention sets this code and the
    /// next.
    Accepted = 42,
    Rejected = 43,
}

impl GradekitExitCode {
    fn after(run: &GradingRunSummary) -> Self {
        if run.has_ungraded_student() { Self::SomeoneNotGraded } else { Self::Done }
    }
}

/// Returns whether a report is for a student or the instructor, given the `--show-hidden` flag.
fn audience(show_hidden: bool) -> ReportAudience {
    if show_hidden { ReportAudience::Instructor } else { ReportAudience::Student }
}

/// Parses the command line, runs the command and returns the exit code.
pub fn main() -> ExitCode {
    let ended = match Cli::try_parse().unwrap_or_else(|error| exit_with_usage_error(&error)).command
    {
        TopLevelSubcommand::Users(command) => run(command),
        TopLevelSubcommand::Judge(args) => judge::run(args),
        TopLevelSubcommand::Probe { foreign, grader } => {
            output::show(&sandbox::probe(&foreign, grader)).map(|()| GradekitExitCode::Done)
        }
        TopLevelSubcommand::Warden => {
            sandbox::serve_warden().map(|()| GradekitExitCode::Done).map_err(Into::into)
        }
    };
    let exit = ended.unwrap_or_else(|error| {
        let message = output::escape_ci_commands(&printable(format!("{error:#}").as_bytes()));
        // `eprintln!` would panic if the terminal has closed.
        let _ = writeln!(std::io::stderr(), "error: {message}");
        GradekitExitCode::Refused
    });
    ExitCode::from(exit as u8)
}

/// Prints a command-line usage error and exits. If an argument is missing or unknown, also prints
/// the usage examples of the subcommand that the user typed.
fn exit_with_usage_error(error: &clap::Error) -> ! {
    use clap::error::ErrorKind::{InvalidSubcommand, MissingRequiredArgument, UnknownArgument};
    let _ = error.print();
    let gradekit = Cli::command();
    let words = std::env::args_os().skip(1);
    let subcommand =
        words.fold(&gradekit, |command, word| command.find_subcommand(word).unwrap_or(command));
    if let (InvalidSubcommand | MissingRequiredArgument | UnknownArgument, Some(examples)) =
        (error.kind(), subcommand.get_after_help())
    {
        eprintln!("\n{examples}");
    }
    std::process::exit(error.exit_code())
}

fn run(command: UserFacingSubcommand) -> anyhow::Result<GradekitExitCode> {
    let done = |()| GradekitExitCode::Done;
    match command {
        UserFacingSubcommand::List(course) => student::list::run(&course).map(done),
        UserFacingSubcommand::Start(args) => student::start::run(&args).map(done),
        UserFacingSubcommand::Check(args) => student::check::run(&args),
        UserFacingSubcommand::Pack(args) => student::pack::run(&args),
        UserFacingSubcommand::Grade(args) => grade::run(*args),
        UserFacingSubcommand::Decide(args) => decide::run(args).map(done),
        UserFacingSubcommand::Export(args) => export::run(args),
        UserFacingSubcommand::Merge(args) => merge::run(&args),
        UserFacingSubcommand::Course(args) => course::run(args),
        UserFacingSubcommand::Solve(args) => solve::run(args).map(done),
        UserFacingSubcommand::Generate(args) => generate::run(args).map(done),
        UserFacingSubcommand::Play(args) => play::run(args).map(done),
        UserFacingSubcommand::Doctor => doctor::run(),
        UserFacingSubcommand::Completions(args) => completions::run(&args).map(done),
    }
}
