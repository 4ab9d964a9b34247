//! The input files of one build: the student's files, merged with the files that the course
//! provides.

use std::path::PathBuf;

use crate::languages::{BuildSources, File};
use crate::resolve::CandidateProgram;

/// The files to copy into a build directory, from both the student and the course.
pub struct BuildInputFiles<'a> {
    pub candidate: &'a CandidateProgram,
    pub files: Vec<File>,
    /// The paths in `files` that the course provides, rather than the student.
    pub provided: Vec<PathBuf>,
}

impl BuildInputFiles<'_> {
    pub fn sources(&self) -> BuildSources<'_> {
        BuildSources {
            files: &self.files,
            provided: &self.provided,
            folder: &self.candidate.folder,
            entry: self.candidate.entry.as_deref(),
            parts: &self.candidate.parts,
            rivals: &self.candidate.rivals,
            main_class: self.candidate.main_class.as_deref(),
            compiler: None,
        }
    }
}
