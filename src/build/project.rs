//! The files of one build: a candidate's, with the course's laid over them.

use std::path::PathBuf;

use crate::languages::{BuildSources, File};
use crate::resolve::CandidateProgram;

pub struct BuildInputFiles<'a> {
    pub candidate: &'a CandidateProgram,
    pub files: Vec<File>,
    /// The paths in `files` that are the course's.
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
