//! The input from which each language derives its build commands: the files to build, and the main
//! file.

use std::path::{Path, PathBuf};

use super::{File, FileDependencyGraph};
use crate::sandbox::GradingMachineError;

/// The files of a program to build, and which of them is the main file.
pub struct BuildSources<'a> {
    pub files: &'a [File],
    /// The paths in `files` that the course provides, rather than the student.
    pub provided: &'a [PathBuf],
    /// The program's folder inside the submission. The other paths in this struct are relative to
    /// it.
    pub folder: &'a Path,
    pub entry: Option<&'a Path>,
    /// The paths in `files` that make up the program.
    pub parts: &'a [PathBuf],
    /// Alternative versions of the program's files, such as `list_old.c`. They define the same
    /// names, so they must not be compiled into the program.
    pub rivals: &'a [PathBuf],
    /// The Java class to run, when the main file has more than one class with a `main` method.
    pub main_class: Option<&'a str>,
    /// The path of the language's compiler or interpreter, if it is installed.
    pub compiler: Option<&'a Path>,
}

impl<'a> BuildSources<'a> {
    /// Returns the main file, which is the file that starts the program.
    pub fn entry(&self) -> Result<&'a File, GradingMachineError> {
        let entry = self.files.iter().find(|it| Some(&*it.path) == self.entry);
        entry.ok_or_else(|| {
            GradingMachineError(
                "one of the course's files replaces the program's main file: rename the main file"
                    .into(),
            )
        })
    }

    /// Returns the files that may be compiled with the main file. Alternative versions of the
    /// program's files are left out.
    fn usable(&self) -> impl Iterator<Item = &File> {
        let is_rival =
            |file: &File| self.rivals.contains(&file.path) && !self.provided.contains(&file.path);
        self.files.iter().filter(move |file| !is_rival(file))
    }

    /// Returns the other source files in the program's folder that can be linked with the main file
    /// `entry`.
    pub fn sources_beside(&self, entry: &File) -> Vec<&File> {
        let links = |file: &File| {
            file.language().zip(entry.language()).is_some_and(|(a, b)| a.links_with(b))
        };
        self.usable()
            .filter(|it| it.is_in_program_folder() && it.path != entry.path && links(it))
            .collect()
    }

    /// Returns the source files and headers that `entry` depends on, directly or indirectly,
    /// anywhere in the submission.
    pub fn needed_by(&self, entry: &File) -> Vec<&File> {
        let code: Vec<&File> = self.usable().filter(|file| file.is_code()).collect();
        let Some(start) = code.iter().position(|file| file.path == entry.path) else {
            return Vec::new();
        };
        if code.len() == 1 {
            return Vec::new();
        }
        let graph = FileDependencyGraph::new(&code.iter().copied().cloned().collect::<Vec<_>>());
        graph.parts(&[start])[1..].iter().map(|index| code[*index]).collect()
    }
}

/// Returns a file's path as a command-line argument. A path that starts with `-` or `@` gets a `./`
/// prefix, so that a compiler does not treat it as an option.
pub fn argument(file: &File) -> String {
    let path = file.path.to_string_lossy();
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.into_owned() }
}
