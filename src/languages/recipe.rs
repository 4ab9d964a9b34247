//! The types that describe how to build a program and how to start it.

use std::path::PathBuf;

use crate::sandbox::GradingMachineError;

/// The ways to build one program, in the order in which they are tried.
pub type BuildAttemptsToTry = Result<Vec<BuildAttempt>, GradingMachineError>;

/// The output path of a compiled program. `{out}` is a placeholder for the build's output folder.
pub const EXECUTABLE: &str = "{out}/program";

/// One way to build a program: the commands to run, and how to start the result.
#[derive(Debug, Clone)]
pub struct BuildAttempt {
    /// The files to write into the output folder before the build starts, as `(name, contents)`
    /// pairs.
    pub generated_files: Vec<(String, String)>,
    pub steps: Vec<Vec<String>>,
    pub run: HowToStartProgram,
    /// Decides whether to try this way of building, given the error output of the earlier attempts.
    pub should_try: fn(Option<&str>) -> bool,
    /// The compiler command and the source path, if the build compiles a single C++ file. Such a
    /// build can use a precompiled header.
    pub single_cpp_compilation: Option<(Vec<String>, PathBuf)>,
    /// The build errors that mean the grading machine lacks something, so the student is not at
    /// fault. Each pair is a substring of the compiler's output and the message for the instructor.
    /// The grade is withheld if one matches.
    pub machine_faults: Vec<(&'static str, String)>,
    /// The command that a student would type to build and run the program, if it differs from the
    /// grader's build steps. It is empty if the student has no simple command for that.
    pub repro_command: Option<String>,
    /// Why the program may behave differently here than on the student's machine. If it loses
    /// points, the grade is withheld with this message.
    pub doubt: Option<String>,
}

#[derive(Debug, Clone)]
pub enum HowToStartProgram {
    Command(Vec<String>),
    /// Runs whichever executable the build produces.
    Discover,
    /// Runs only an executable that is named after the exercise or its main file. The build's other
    /// executables belong to other exercises.
    Named,
}

impl BuildAttempt {
    pub fn new(steps: Vec<Vec<String>>, run: HowToStartProgram) -> Self {
        Self {
            generated_files: Vec::new(),
            steps,
            run,
            should_try: |_| true,
            single_cpp_compilation: None,
            machine_faults: Vec::new(),
            repro_command: None,
            doubt: None,
        }
    }
}

/// Builds an argument list by splitting `fixed` at whitespace and appending the arguments in `more`
/// unsplit.
pub fn words(fixed: &str, more: impl IntoIterator<Item = String>) -> Vec<String> {
    fixed.split_whitespace().map(String::from).chain(more).collect()
}
