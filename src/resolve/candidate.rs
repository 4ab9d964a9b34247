//! Describes one program in a submission that could be the student's solution.

use std::fs;
use std::path::{Path, PathBuf};

use super::GradeHoldReason;
use super::search::SolutionFileSortKey;
use crate::languages::{File, Language};
use crate::text::unix_line_ends;

/// A program in a submission that could be the solution to an exercise, with the files needed to
/// build it.
#[derive(Debug, Clone)]
pub struct CandidateProgram {
    /// The program's name in reports. This is usually the path of its main file in the submission.
    pub name: String,
    /// The folder of the submission in which the program is built and run. The other paths in this
    /// struct are relative to this folder.
    pub folder: PathBuf,
    /// The files to copy into the build, under the names that the build needs. The path of a file
    /// from outside `folder` starts with `..`.
    pub files: Vec<File>,
    pub start: ProgramLaunchMethod,
    /// The file that starts the program. It may be a driver that the instructor provides.
    pub entry: Option<PathBuf>,
    /// The name of the Java class to start, without its package.
    pub main_class: Option<String>,
    /// The program's language. It selects which of the instructor's files are added to the build.
    pub language: Option<&'static Language>,
    /// The student's files that the program is known to need.
    pub parts: Vec<PathBuf>,
    /// Other versions of the program's source files, such as `list_old.c` beside `list.c`. They
    /// define the same names, so they must not be compiled into the program.
    pub rivals: Vec<PathBuf>,
    /// The student's files for this exercise, under the names that the student gave them.
    pub own_files: Vec<File>,
    /// Whether the course has several exercises, and no file or folder name ties this program to
    /// any of them.
    pub matches_no_exercise: bool,
    /// Whether the program is the instructor's starter code, with no changes by the student.
    pub is_untouched_starter: bool,
    /// Whether the main file's name marks it as the solution: the name is like the exercise's name,
    /// or is a usual one such as `main`.
    pub is_named_as_the_work: bool,
    /// Whether the program's path, or being uncommitted, suggests that it is newer than the
    /// student's other programs.
    pub may_be_newer: bool,
    /// Whether the program is only in the working tree of a git clone, and not in any commit.
    pub is_uncommitted: bool,
    pub rank: SolutionFileSortKey,
    /// Reasons why the program may fail in the grader even though it works on the student's
    /// machine.
    pub doubts: Vec<GradeHoldReason>,
}

/// How a student's program is built and started.
#[derive(Debug, Clone, PartialEq)]
pub enum ProgramLaunchMethod {
    /// gradekit builds and starts the entry file itself, in the usual way for that type of file.
    Entry,
    /// A build tool such as `make` builds the program. If the tool produces no program, gradekit
    /// builds the entry file directly.
    Project {
        tool: &'static Language,
        /// Whether the build file is mainly for another program. If so, gradekit runs only an
        /// executable that is named after the entry file or the exercise.
        is_shared: bool,
    },
    /// The commands in the course's `TESTS.json` build and start the program.
    CourseCommands,
    /// The student's files are built as part of the instructor's CMake project.
    Lab,
}

impl CandidateProgram {
    pub fn file(&self, path: &Path) -> Option<&File> {
        self.files.iter().find(|file| file.path == path)
    }

    /// Returns a value that is equal for two programs if they are copies of each other.
    pub(super) fn fingerprint(&self) -> (Option<String>, Vec<(Option<PathBuf>, blake3::Hash)>) {
        let mut contents = Vec::new();
        for file in self.parts.iter().filter_map(|path| self.file(path)) {
            let text = unix_line_ends(fs::read(&file.origin).unwrap_or_default());
            // Renaming the entry file does not change a program, but renaming an imported file
            // does.
            let name = Some(file.path.clone()).filter(|path| Some(path) != self.entry.as_ref());
            contents.push((name, blake3::hash(&text)));
        }
        (self.main_class.clone(), contents)
    }
}
