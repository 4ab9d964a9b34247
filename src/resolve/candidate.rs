//! One way to read a submission as a program.

use std::fs;
use std::path::{Path, PathBuf};

use super::GradeHoldReason;
use super::search::NameRank;
use crate::languages::{File, Language};
use crate::text::unix_line_ends;

#[derive(Debug, Clone)]
pub struct CandidateProgram {
    /// What reports call it. That is mostly the path of its first file in the submission.
    pub name: String,
    /// Where in the submission it is built and run. The paths below start from there.
    pub folder: PathBuf,
    /// What is copied for the build, under the names that the build needs. The path of a file
    /// from elsewhere in the submission starts with `..`.
    pub files: Vec<File>,
    pub start: ProgramStart,
    /// The file that starts the program, which may be a provided driver.
    pub entry: Option<PathBuf>,
    /// In Java, the class to start, without its package.
    pub main_class: Option<String>,
    /// It decides which provided files are used.
    pub language: Option<&'static Language>,
    /// The student's files that the program is known to need.
    pub parts: Vec<PathBuf>,
    /// Other versions of those files, which must not be compiled with them.
    pub rivals: Vec<PathBuf>,
    /// The files that are for this exercise, under the names that the student gave them.
    pub own_files: Vec<File>,
    /// In a course of several exercises, nothing says that it is for this one.
    pub is_stray: bool,
    pub is_untouched_starter: bool,
    /// Its name says that it is the work: it is like the exercise's, or is `main`.
    pub is_named_as_the_work: bool,
    /// Its name or place suggests that it is newer than the others.
    pub may_be_newer: bool,
    /// It is in the working folder of a git clone, and in no commit.
    pub is_uncommitted: bool,
    pub rank: NameRank,
    /// What may make it fail here, though it works for the student.
    pub doubts: Vec<GradeHoldReason>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ProgramStart {
    /// The entry is a source, script or executable, and its kind says how to start it.
    Entry,
    /// A build tool makes the program. If that makes none, the entry is built without it.
    Project {
        tool: &'static Language,
        /// The build file is mainly for another program, so only an executable that is named after
        /// the entry or the exercise counts.
        is_shared: bool,
    },
    CourseCommands,
    /// The instructor's CMake lab.
    Lab,
}

impl CandidateProgram {
    pub fn file(&self, path: &Path) -> Option<&File> {
        self.files.iter().find(|file| file.path == path)
    }

    /// Two candidates share it if they are copies of one program.
    pub(super) fn fingerprint(&self) -> (Option<String>, Vec<(Option<PathBuf>, blake3::Hash)>) {
        let mut contents = Vec::new();
        for file in self.parts.iter().filter_map(|path| self.file(path)) {
            let text = unix_line_ends(fs::read(&file.origin).unwrap_or_default());
            // The entry's name changes nothing, but the names of its parts do.
            let name = Some(file.path.clone()).filter(|path| Some(path) != self.entry.as_ref());
            contents.push((name, blake3::hash(&text)));
        }
        (self.main_class.clone(), contents)
    }
}
