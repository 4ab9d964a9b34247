//! What a language's recipe gives: the commands that build a program, and how to start it.

use std::path::PathBuf;

use crate::sandbox::GraderFault;

/// The ways to build one program, in the order in which they are tried.
pub type BuildRecipe = Result<Vec<BuildAttempt>, GraderFault>;

/// Where a compiled program is written. `{out}` is a folder beside the sources.
pub const EXECUTABLE: &str = "{out}/program";

#[derive(Debug, Clone)]
pub struct BuildAttempt {
    /// Files to write into `{out}` before the first step, each with its name and its text.
    pub generated_files: Vec<(&'static str, String)>,
    pub steps: Vec<Vec<String>>,
    pub run: HowToStartProgram,
    /// Whether to try this, given the errors of the attempts before it.
    pub follows: fn(Option<&str>) -> bool,
    /// Where the one step compiles one C++ source: the compiler with its options, and that source.
    pub compiles: Option<(Vec<String>, PathBuf)>,
    /// Build errors that show a lack on this machine, and no mistake by the student. Each is a piece
    /// of the compiler's output, with the message that holds the score.
    pub machine_faults: Vec<(&'static str, String)>,
    /// The command that a student would type to build and run the program, if the steps are not that.
    pub repro_command: Option<String>,
}

#[derive(Debug, Clone)]
pub enum HowToStartProgram {
    Command(Vec<String>),
    /// Whichever executable the steps make.
    Discover,
    /// The one that is named after the exercise; the others are for other exercises.
    Named,
}

impl BuildAttempt {
    pub fn new(steps: Vec<Vec<String>>, run: HowToStartProgram) -> Self {
        Self {
            generated_files: Vec::new(),
            steps,
            run,
            follows: |_| true,
            compiles: None,
            machine_faults: Vec::new(),
            repro_command: None,
        }
    }
}

/// A command from its fixed words, written on one line, and further arguments.
pub fn words(fixed: &str, more: impl IntoIterator<Item = String>) -> Vec<String> {
    fixed.split_whitespace().map(String::from).chain(more).collect()
}
