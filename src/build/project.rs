//! The files of one build: a candidate's, with the course's laid over them.

use std::path::PathBuf;

use crate::languages::{File, Sources};
use crate::resolve::Candidate;

pub struct Project<'a> {
    pub candidate: &'a Candidate,
    pub files: Vec<File>,
    /// The paths in `files` that are the course's.
    pub provided: Vec<PathBuf>,
}

impl Project<'_> {
    pub fn sources(&self) -> Sources<'_> {
        Sources {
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
