//! Finds submitted files that look like a solution but that gradekit cannot run.

use std::sync::Arc;

use super::names::FileNameMatch;
use super::search::StudentProgramSearchInputs;
use super::{CandidateProgram, GradeHoldIfPointsLost, GradeHoldReason, ProgramLaunchMethod};
use crate::languages::{File, FileKind};

impl StudentProgramSearchInputs<'_> {
    /// Returns a reason for the instructor's review for each file that may be the solution but
    /// cannot be run, such as a notebook or a Word document.
    pub fn unrunnable_file_doubts(
        &self,
        candidates: &[Arc<CandidateProgram>],
    ) -> Vec<GradeHoldIfPointsLost> {
        let has_own_program =
            candidates.iter().any(|it| !it.is_untouched_starter && !it.matches_no_exercise);
        let may_build_anything = candidates.iter().any(|it| it.start != ProgramLaunchMethod::Entry);
        let mut doubts = Vec::new();
        for index in self.eligible_files(|file| !file.is_code() && file.kind != FileKind::Product) {
            let file = &self.graph.files[index];
            let label = self.graph.labels[index].clone();
            let is_named = self.is_named_as_the_work(index);
            let is_built = matches!(file.extension().as_deref(), Some("exe" | "jar"));
            let hold = match file.kind {
                FileKind::Foreign if self.is_a_notebook_to_export(file) => {
                    GradeHoldReason::Notebook { file: label }
                }
                FileKind::Foreign if may_build_anything || is_built && has_own_program => continue,
                FileKind::Foreign => GradeHoldReason::OtherLanguage { file: label },
                // If the student wrote a program, the remaining files are usually its data or a
                // report.
                _ if has_own_program => continue,
                FileKind::Archive if candidates.is_empty() => {
                    GradeHoldReason::NestedArchive { file: label }
                }
                FileKind::Unknown if self.name_matches[index] != FileNameMatch::Unmatched => {
                    GradeHoldReason::UnknownKind { file: label }
                }
                FileKind::Report | FileKind::Document if self.may_contain_code(index) => {
                    GradeHoldReason::Document { file: label }
                }
                _ => continue,
            };
            if self.requirements.is_unmodified_course_file(file) {
                continue;
            }
            let hold = match self.name_matches[index] {
                FileNameMatch::Unmatched => GradeHoldReason::MayBeTheWork {
                    file: self.graph.labels[index].clone(),
                    exercise: self.requirements.exercise.name.clone(),
                },
                _ => hold,
            };
            doubts.push(GradeHoldIfPointsLost { hold, is_weak: !is_named });
        }
        let programs = self.graph.files.iter().filter(|file| file.kind.is_program());
        let files: Vec<String> = programs.take(3).map(File::name).collect();
        if self.requirements.exercise.protected.is_some()
            && candidates.is_empty()
            && !files.is_empty()
        {
            doubts.push(GradeHoldReason::NotTheLab { files }.into());
        }
        doubts
    }

    fn is_a_notebook_to_export(&self, file: &File) -> bool {
        let mut words = self.requirements.exercise.command_words();
        file.extension().as_deref() == Some("ipynb")
            && !words.any(|word| word.contains("ipynb") || word.contains("jupyter"))
    }

    /// Whether the student may have pasted source code into this document.
    fn may_contain_code(&self, index: usize) -> bool {
        let (file, exercise) = (&self.graph.files[index], self.requirements.exercise);
        let mut overlays = exercise.starters.iter().chain(&exercise.provided);
        let is_given = exercise.statement.as_ref().is_some_and(|it| it.ends_with(file.name()))
            || overlays.any(|overlay| overlay.folder.join(file.name()).exists());
        let is_named = self.name_matches[index] == FileNameMatch::Exact;
        let is_own = self.name_matches[index].is_for_this_exercise();
        let may_contain_code = match file.extension().as_deref() {
            Some("doc" | "docx" | "odt" | "rtf") => is_own,
            Some("pdf") => is_named,
            Some("txt") if is_own => {
                // A text file with no parenthesis is a sample input or a note, and not code.
                let source = self.graph.source(index);
                source.text.contains('(') && (is_named || source.reads_input())
            }
            _ => false,
        };
        may_contain_code && !is_given
    }
}
