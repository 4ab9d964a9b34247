//! The instructor's own programs: references, generators, checkers and mistakes.

use std::path::PathBuf;

use serde::Serialize;

use super::Course;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub enum CourseProgram {
    /// A source file or folder, built as a submission is.
    Source(PathBuf),
    /// The source `within`, with a diff applied to `base`, which is that file or lies in that folder.
    Diff { diff: PathBuf, base: PathBuf, within: PathBuf },
    /// The source file or folder, changed so that it exits with 0 before it does anything.
    Exiting(PathBuf),
    /// An argument array, in which `{gradekit}` is this binary.
    Command(Vec<String>),
}

impl CourseProgram {
    /// The files and folders that the program is made of.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Source(path) | Self::Exiting(path) => vec![path.clone()],
            Self::Diff { diff, within, .. } => vec![diff.clone(), within.clone()],
            Self::Command(words) => {
                // The first word may be an interpreter that students use as well.
                let is_tool = words.len() > 1 && !words[0].contains('.');
                let paths = words.iter().skip(is_tool.into()).map(PathBuf::from);
                paths.filter(|path| path.is_absolute() && path.exists()).collect()
            }
        }
    }

    /// Its file's name without the extension.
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
    /// A program as `TESTS.json` names it, which is the same on every machine.
    pub fn name_of(&self, program: &CourseProgram) -> String {
        let full = match program {
            CourseProgram::Source(path)
            | CourseProgram::Exiting(path)
            | CourseProgram::Diff { diff: path, .. } => path.to_string_lossy().into_owned(),
            CourseProgram::Command(words) => words.join(" "),
        };
        full.replace(&format!("{}/", self.root.display()), "")
    }
}
