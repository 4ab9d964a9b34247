//! The instructor's own programs: reference solutions, input generators, output checkers and
//! deliberately wrong solutions.

use std::path::PathBuf;

use serde::Serialize;

use super::Course;

/// A program that the instructor wrote, such as a reference solution or an output checker.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub enum InstructorProgram {
    /// A source file or folder, which is built in the same way as a student's submission.
    Source(PathBuf),
    /// A program made by applying the patch `diff` to the file `base`. `within` is the source to
    /// build: either `base` itself or a folder that contains it.
    Diff { diff: PathBuf, base: PathBuf, within: PathBuf },
    /// A source file or folder, modified to exit at once with status 0. It is used to check that a
    /// program cannot pass tests just by exiting.
    Exiting(PathBuf),
    /// A command as a list of arguments. `{gradekit}` stands for the path of the gradekit
    /// executable.
    Command(Vec<String>),
}

impl InstructorProgram {
    /// Returns the files and folders that the program consists of.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Source(path) | Self::Exiting(path) => vec![path.clone()],
            Self::Diff { diff, within, .. } => vec![diff.clone(), within.clone()],
            Self::Command(words) => {
                // Skip the first word if it may be an interpreter such as `python3`, which students
                // also need.
                let is_tool = words.len() > 1 && !words[0].contains('.');
                let paths = words.iter().skip(is_tool.into()).map(PathBuf::from);
                paths.filter(|path| path.is_absolute() && path.exists()).collect()
            }
        }
    }

    /// Returns the program's file name without its extension, or the whole command line for a
    /// command.
    pub fn short_name(&self) -> String {
        match self {
            Self::Source(path) | Self::Exiting(path) | Self::Diff { diff: path, .. } => {
                path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
            }
            Self::Command(words) => words.join(" "),
        }
    }
}

impl Course {
    /// Returns a program's name with paths relative to the course's folder, so that the name is the
    /// same on every machine.
    pub fn name_of(&self, program: &InstructorProgram) -> String {
        let full = match program {
            InstructorProgram::Source(path)
            | InstructorProgram::Exiting(path)
            | InstructorProgram::Diff { diff: path, .. } => path.to_string_lossy().into_owned(),
            InstructorProgram::Command(words) => words.join(" "),
        };
        full.replace(&format!("{}/", self.root.display()), "")
    }
}
