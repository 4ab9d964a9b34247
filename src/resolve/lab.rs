//! Finds the student's copies of the instructor's CMake project in a submission, by comparing file
//! names.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::ProgramLaunchMethod;
use super::search::{PartialCandidateProgram, StudentProgramSearchInputs};
use crate::course::CmakeAssignment;

impl StudentProgramSearchInputs<'_> {
    /// Returns one possible program for each folder that looks like a copy of the instructor's
    /// CMake project. The folder with the most matching files comes first.
    pub fn lab_drafts(&self, lab: &CmakeAssignment) -> Vec<PartialCandidateProgram> {
        // For each folder, collect the files that also exist in the instructor's project. Keep the
        // files that students edit apart from the files that they must not modify.
        let mut written: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
        let mut given: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
        for (index, file) in self.graph.files.iter().enumerate() {
            for folder in file.path.ancestors().skip(1).filter(|_| file.kind.is_program()) {
                let inside = file.path.strip_prefix(folder).unwrap_or(&file.path);
                if lab.root().join(inside).is_file() {
                    let list = if lab.contains(inside) { &mut given } else { &mut written };
                    list.entry(folder).or_default().push(index);
                }
            }
        }
        let mut copies = Vec::from_iter(if written.is_empty() { given } else { written });
        copies.sort_by_key(|(_, files)| (Reverse(files.len()), self.rank(files[0])));
        let draft = |(folder, files): (&Path, Vec<usize>)| {
            PartialCandidateProgram::new(
                files[0],
                folder.to_owned(),
                ProgramLaunchMethod::Lab,
                files,
            )
        };
        copies.into_iter().map(draft).collect()
    }
}
