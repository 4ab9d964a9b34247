//! The command line: one file for each command, which parses, calls the library and prints.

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

use crate::report::RunSummary;
use crate::results::ReportAudience;
use crate::sandbox;
use crate::text::printable;

const EXAMPLES: &str = "\
Examples:
  gradekit start life                      a student begins an exercise
  gradekit check                           and learns what is wrong
  gradekit grade handed-in --course lab1   an instructor grades a class
  gradekit course new lab1                 or begins a course

Each command has examples of its own: gradekit COMMAND --help";

/// Grade programs in any language against weighted tests, or check your own
#[derive(Parser)]
#[command(name = "gradekit", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: UserOrInternalCommand,
}

// With the commands that only gradekit itself runs.
#[derive(Subcommand)]
enum UserOrInternalCommand {
    #[command(flatten)]
    Users(UserCommand),
    #[command(hide = true)]
    Judge(judge::Args),
    #[command(name = sandbox::PROBE_COMMAND, hide = true)]
    Probe { foreign: std::path::PathBuf, grader: i32 },
    #[command(name = sandbox::WARDEN_COMMAND, hide = true)]
    Warden,
}

#[derive(Subcommand)]
enum UserCommand {
    /// Show the exercises, your progress and the deadlines
    #[command(after_help = "Examples:\n  gradekit list\n  gradekit list --course handout")]
    List(student::CourseFolderOption),
    /// Put an exercise's statement and starter in a folder of its name
    Start(student::start::Args),
    /// Test your work, and learn what is wrong
    Check(student::check::Args),
    /// Write the archive to hand in, and see what it scores
    Pack(student::pack::Args),
    /// Grade a class, or one submission
    Grade(Box<grade::Args>),
    /// Accept a held score, change a score, or add a note
    Decide(decide::Args),
    /// Write results for Moodle, Canvas, Gradescope, CI or a spreadsheet
    Export(export::Args),
    /// Join the results of a class that was graded in shards
    Merge(merge::Args),
    /// Write and prove a course
    Course(course::Args),
    /// Run an exercise's reference implementation
    Solve(solve::Args),
    /// Make an input for an exercise, or a word search
    Generate(generate::Args),
    /// Play a game in the terminal
    Play(play::Args),
    /// Check this machine's toolchains and sandbox
    #[command(after_help = "Example:\n  gradekit doctor")]
    Doctor,
    /// Print the script with which a shell completes gradekit's commands
    Completions(completions::Args),
}

/// The exit statuses, which scripts rely on.
#[derive(Debug, Clone, Copy)]
enum ExitStatusCode {
    Done = 0,
    FoundFailures = 1,
    /// Wrong usage, or a faulty course.
    Refused = 2,
    SomeoneNotGraded = 3,
    Accepted = 42,
    Rejected = 43,
}

impl ExitStatusCode {
    fn after(run: &RunSummary) -> Self {
        if run.has_held_student() { Self::SomeoneNotGraded } else { Self::Done }
    }
}

/// Returns who a report is for, given the `--show-hidden` flag.
fn audience(show_hidden: bool) -> ReportAudience {
    if show_hidden { ReportAudience::Instructor } else { ReportAudience::Student }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let ended = match Cli::try_parse().unwrap_or_else(|error| refuse(&error)).command {
        UserOrInternalCommand::Users(command) => run(command),
        UserOrInternalCommand::Judge(args) => judge::run(args),
        UserOrInternalCommand::Probe { foreign, grader } => {
            output::show(&sandbox::probe(&foreign, grader)).map(|()| ExitStatusCode::Done)
        }
        UserOrInternalCommand::Warden => {
            sandbox::serve_warden().map(|()| ExitStatusCode::Done).map_err(Into::into)
        }
    };
    let exit = ended.unwrap_or_else(|error| {
        let message = output::inert(&printable(format!("{error:#}").as_bytes()));
        // `eprintln!` would panic if the terminal has closed.
        let _ = writeln!(std::io::stderr(), "error: {message}");
        ExitStatusCode::Refused
    });
    ExitCode::from(exit as u8)
}

/// Ends as clap does, but follows a slip with the examples of the command that was meant.
fn refuse(error: &clap::Error) -> ! {
    use clap::error::ErrorKind::{InvalidSubcommand, MissingRequiredArgument, UnknownArgument};
    let _ = error.print();
    let gradekit = Cli::command();
    let words = std::env::args_os().skip(1);
    let meant =
        words.fold(&gradekit, |command, word| command.find_subcommand(word).unwrap_or(command));
    if let (InvalidSubcommand | MissingRequiredArgument | UnknownArgument, Some(examples)) =
        (error.kind(), meant.get_after_help())
    {
        eprintln!("\n{examples}");
    }
    std::process::exit(error.exit_code())
}

fn run(command: UserCommand) -> anyhow::Result<ExitStatusCode> {
    let done = |()| ExitStatusCode::Done;
    match command {
        UserCommand::List(course) => student::list::run(&course).map(done),
        UserCommand::Start(args) => student::start::run(&args).map(done),
        UserCommand::Check(args) => student::check::run(&args),
        UserCommand::Pack(args) => student::pack::run(&args),
        UserCommand::Grade(args) => grade::run(*args),
        UserCommand::Decide(args) => decide::run(args).map(done),
        UserCommand::Export(args) => export::run(args),
        UserCommand::Merge(args) => merge::run(&args),
        UserCommand::Course(args) => course::run(args),
        UserCommand::Solve(args) => solve::run(args).map(done),
        UserCommand::Generate(args) => generate::run(args).map(done),
        UserCommand::Play(args) => play::run(args).map(done),
        UserCommand::Doctor => doctor::run(),
        UserCommand::Completions(args) => completions::run(&args).map(done),
    }
}
