//! Finds the programs in a submission that could solve one exercise, and sorts them so that the
//! most likely one is tried first.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::expected::ExpectedSubmissionFiles;
use super::names::{self, FileNameMatch, has_main_name};
use super::{
    CandidateProgram, CandidatePrograms, GradeHoldReason, MAX_CANDIDATES, ProgramLaunchMethod,
    StudentProgramSearchResult, SubmissionFolderLayout, parent,
};
use crate::course::TestEntryPoint;
use crate::languages::source::LanguageScanningRules;
use crate::languages::{
    DraftOrFinalFileName, File, FileDependencyGraph, FileKind, Language, version_hint,
};
use crate::text::path_from;

/// The inputs for searching one submission for its solution to one exercise.
pub struct StudentProgramSearchInputs<'a> {
    pub graph: &'a FileDependencyGraph,
    pub requirements: &'a ExpectedSubmissionFiles<'a>,
    /// How well each file's name matches the exercise, in the same order as `graph.files`.
    pub name_matches: Vec<FileNameMatch>,
    pub is_only_exercise: bool,
    pub packaging: SubmissionFolderLayout<'a>,
}

/// An early form of [`CandidateProgram`] that is used during the search. It refers to the student's
/// files by their indices in the [`FileDependencyGraph`].
#[derive(Debug, Clone)]
pub struct PartialCandidateProgram {
    /// The index of the program's main file. The program is named and ranked after this file.
    pub main: usize,
    /// Text that distinguishes two programs with the same main file, such as `class Box`.
    pub detail: Option<String>,
    pub folder: PathBuf,
    pub start: ProgramLaunchMethod,
    /// Whether the main file starts the program. If not, the instructor's driver, a command or a
    /// build tool starts it.
    pub is_main_the_entry: bool,
    pub main_class: Option<String>,
    /// The indices of the student's files that the program needs.
    pub parts: Vec<usize>,
    /// The indices of the files to exclude from the build.
    pub left_out: Vec<usize>,
    /// Files to rename to the names that the course expects. Each entry is a file's index and its
    /// new path, relative to `folder`.
    pub renamed: Vec<(usize, PathBuf)>,
}

/// A sort key for how likely a file is to be the solution, judging by its name and contents. The
/// lowest key is tried first. Fields are compared in order, so the first field matters most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SolutionFileSortKey {
    matches_no_exercise: bool,
    pub is_earlier_version: bool,
    lacks_the_exercises_name: bool,
    is_helper: bool,
    ignores_its_input: bool,
    lacks_main_name: bool,
    name_match: FileNameMatch,
    depth: usize,
}

impl PartialCandidateProgram {
    pub fn new(
        main: usize,
        folder: PathBuf,
        start: ProgramLaunchMethod,
        parts: Vec<usize>,
    ) -> Self {
        Self {
            main,
            detail: None,
            folder,
            start,
            is_main_the_entry: false,
            main_class: None,
            parts,
            left_out: Vec::new(),
            renamed: Vec::new(),
        }
    }
}

impl StudentProgramSearchInputs<'_> {
    /// Runs the search, and returns the programs to try for the exercise.
    pub fn run(&self) -> StudentProgramSearchResult {
        let mut drafts = match &self.requirements.exercise.protected {
            Some(lab) => self.lab_drafts(lab),
            None => {
                let mut drafts = [self.standalone_drafts(), self.called_drafts()].concat();
                drafts.sort_by_cached_key(|draft| self.rank(draft.main));
                drafts
            }
        };
        self.drop_unnamed_in_other_folders(&mut drafts);
        let (mut to_try, mut names_over_limit) = (Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        for draft in &drafts {
            if to_try.len() == MAX_CANDIDATES {
                // Programs over the limit can send the grade to the instructor for review. Do not
                // count a program that is named after no exercise, if another program is named
                // after this one.
                if self.name_matches[draft.main] != FileNameMatch::Unmatched
                    || self.rank(drafts[0].main).matches_no_exercise
                {
                    names_over_limit.push(self.graph.labels[draft.main].clone());
                }
                continue;
            }
            let candidate = self.candidate(draft);
            if drafts.len() == 1 || seen.insert((draft.folder.clone(), candidate.fingerprint())) {
                to_try.push(Arc::new(candidate));
            }
        }
        super::drop_abandoned_starters(&mut to_try);
        let doubts = self.unrunnable_file_doubts(&to_try);
        if to_try.is_empty() {
            return doubts
                .into_iter()
                .next()
                .map_or(StudentProgramSearchResult::Missing, |doubt| {
                    StudentProgramSearchResult::Held(doubt.hold)
                });
        }
        StudentProgramSearchResult::Found(CandidatePrograms { to_try, names_over_limit, doubts })
    }

    /// If some program is named after the exercise, removes the programs that are not in the same
    /// folder as such a program.
    fn drop_unnamed_in_other_folders(&self, drafts: &mut Vec<PartialCandidateProgram>) {
        let matches_no_exercise = |draft: &PartialCandidateProgram| {
            self.name_matches[draft.main] == FileNameMatch::Unmatched
        };
        let folder = |draft: &PartialCandidateProgram| parent(&self.graph.files[draft.main].path);
        let own: HashSet<PathBuf> =
            drafts.iter().filter(|it| !matches_no_exercise(it)).map(folder).collect();
        drafts.retain(|draft| own.is_empty() || own.contains(&folder(draft)));
    }

    /// Returns the indices of the files that pass `is_wanted` and could be the solution, with the
    /// most likely first.
    pub fn eligible_files(&self, is_wanted: impl Fn(&File) -> bool) -> Vec<usize> {
        let mut indices = Vec::new();
        for (index, file) in self.graph.files.iter().enumerate() {
            if !is_wanted(file) {
                continue;
            }
            let is_eligible = match self.name_matches[index] {
                FileNameMatch::OtherExercise => false,
                // If another file imports this one, it is probably a library for another exercise.
                FileNameMatch::Unmatched => !self.graph.is_used(index),
                _ => true,
            };
            if is_eligible {
                indices.push(index);
            }
        }
        indices.sort_by_cached_key(|index| self.rank(*index));
        indices
    }

    pub fn rank(&self, index: usize) -> SolutionFileSortKey {
        let (file, name_match) = (&self.graph.files[index], self.name_matches[index]);
        // A single test's command may name a file that is not the program for the other tests. Such
        // a file must not rank as high as one that has the exercise's name.
        let is_for_one_test = self.needs_start_detection(file)
            && crate::text::normalize_name(&file.stem()) != self.requirements.normalized_name
            && !has_main_name(file);
        SolutionFileSortKey {
            matches_no_exercise: name_match == FileNameMatch::Unmatched,
            is_earlier_version: version_hint(&file.path) == DraftOrFinalFileName::Earlier,
            lacks_the_exercises_name: name_match != FileNameMatch::Exact || is_for_one_test,
            is_helper: file.is_helper(),
            ignores_its_input: file.is_code() && !self.graph.source(index).reads_input(),
            lacks_main_name: !has_main_name(file),
            name_match,
            depth: file.path.iter().count(),
        }
    }

    /// Whether a file's name marks it as the solution: the name is like the exercise's name, or is
    /// a name such as `main` in the exercise's folder.
    pub fn is_named_as_the_work(&self, index: usize) -> bool {
        let name_match = self.name_matches[index];
        name_match < FileNameMatch::InFolder
            || name_match == FileNameMatch::InFolder && has_main_name(&self.graph.files[index])
    }

    /// Returns the folder that contains only this exercise's files, if the given file is in such a
    /// folder.
    pub fn own_folder(&self, index: usize) -> Option<PathBuf> {
        let is_named = self.packaging.folder_name.is_some_and(|name| {
            crate::text::normalize_name(name) == self.requirements.normalized_name
        });
        if self.is_only_exercise || is_named {
            return Some(PathBuf::new());
        }
        names::folder_of(&self.graph.files[index].path, self.requirements)
    }

    /// Returns the language of the program made of these files. A mix of C and C++ counts as C++.
    pub fn language(&self, main: usize, parts: &[usize]) -> Option<&'static Language> {
        let files = &self.graph.files;
        let mut languages = [&main].into_iter().chain(parts).filter_map(|it| files[*it].language());
        let first = languages.next()?;
        Some(
            languages
                .find(|other| *other != first && other.links_with(first) && other.key == "cpp")
                .unwrap_or(first),
        )
    }

    /// Converts a draft into a complete program description, with paths in place of file indices.
    fn candidate(&self, draft: &PartialCandidateProgram) -> CandidateProgram {
        let graph = self.graph;
        let language = self.language(draft.main, &draft.parts);
        let paths = self.build_paths(draft);
        let at = |index: usize, path: &Path| File {
            path: path.to_owned(),
            ..graph.files[index].clone()
        };
        let paths_of = |indices: &[usize]| -> Vec<PathBuf> {
            let wanted: HashSet<&usize> = indices.iter().collect();
            paths
                .iter()
                .filter(|(index, _)| wanted.contains(index))
                .map(|it| it.1.clone())
                .collect()
        };
        let entry = if draft.is_main_the_entry {
            paths_of(&[draft.main]).into_iter().next()
        } else {
            self.requirements.calling_convention(language).driver.clone()
        };
        let mut rivals: Vec<usize> = draft.parts.iter().flat_map(|it| graph.rivals(*it)).collect();
        rivals.retain(|index| !draft.parts.contains(index));
        let own = self.own_file_indices(draft);
        let is_unmodified_course_file =
            |index: &usize| self.requirements.is_unmodified_course_file(&graph.files[*index]);
        let mut programs = draft.parts.iter().filter(|it| graph.files[**it].kind.is_program());
        let mut name = self.label(draft);
        name.extend(draft.detail.iter().map(|detail| format!(" ({detail})")));
        CandidateProgram {
            name,
            folder: draft.folder.clone(),
            start: draft.start.clone(),
            entry,
            main_class: draft.main_class.clone(),
            language,
            parts: paths_of(&draft.parts),
            rivals: paths_of(&rivals),
            own_files: (own.iter())
                .map(|&index| at(index, &path_from(&draft.folder, graph.labels[index].as_ref())))
                .collect(),
            matches_no_exercise: self.name_matches[draft.main] == FileNameMatch::Unmatched,
            is_untouched_starter: is_unmodified_course_file(&draft.main)
                && programs.all(is_unmodified_course_file),
            is_named_as_the_work: self.is_named_as_the_work(draft.main),
            may_be_newer: version_hint(&graph.files[draft.main].path)
                == DraftOrFinalFileName::Later,
            is_uncommitted: false,
            rank: self.rank(draft.main),
            doubts: self.doubts_about(draft),
            files: paths.iter().map(|(index, path)| at(*index, path)).collect(),
        }
    }

    fn label(&self, draft: &PartialCandidateProgram) -> String {
        match draft.start {
            ProgramLaunchMethod::Lab => format!("./{}", draft.folder.display()),
            _ => self.graph.labels[draft.main].clone(),
        }
    }

    /// Returns the indices of the student's files for this program. If the exercise has its own
    /// folder, these are all the files in the program's folder. Otherwise they are only the files
    /// that the program needs.
    fn own_file_indices(&self, draft: &PartialCandidateProgram) -> Vec<usize> {
        let has_folder = self.own_folder(draft.main).is_some_and(|it| draft.folder.starts_with(it));
        let parts: HashSet<&usize> = draft.parts.iter().collect();
        let is_own = |index: &usize| {
            let is_in_program_folder = self.graph.files[*index].path.starts_with(&draft.folder);
            is_in_program_folder && (has_folder || parts.contains(index))
        };
        (0..self.graph.files.len()).filter(is_own).collect()
    }

    /// Returns the index of each file to copy into the build, with its path in the build folder. A
    /// renamed script may appear twice, under its old and its new name.
    fn build_paths(&self, draft: &PartialCandidateProgram) -> Vec<(usize, PathBuf)> {
        let parts: HashSet<&usize> = draft.parts.iter().collect();
        let mut paths = Vec::new();
        for (index, file) in self.graph.files.iter().enumerate() {
            let is_in_program_folder = file.path.starts_with(&draft.folder);
            let may_be_needed = file.is_build_input();
            let is_taken = is_in_program_folder
                || draft.start != ProgramLaunchMethod::Lab
                    && (may_be_needed || parts.contains(&index));
            if is_taken && !draft.left_out.contains(&index) {
                paths.push((index, path_from(&draft.folder, &file.path)));
            }
        }
        let mut renamed = draft.renamed.clone();
        for (index, path) in paths.iter().filter(|_| draft.start != ProgramLaunchMethod::Lab) {
            let Some(name) = self.required_name(*index, draft) else { continue };
            let is_free = !paths.iter().any(|(_, other)| *other == path.with_file_name(&name));
            if is_free || parts.contains(index) {
                renamed.push((*index, path.with_file_name(name)));
            }
        }
        for (index, new_path) in renamed {
            // Keep a renamed script under its old name too, since another script may import it by
            // that name.
            let keeps_its_name = !self.packaging.is_lone_file
                && self.graph.files[index].language().is_some_and(|it| it.is_interpreted);
            paths.retain(|(other, path)| *path != new_path && (keeps_its_name || *other != index));
            paths.push((index, new_path));
        }
        paths
    }

    /// Returns a new name for a file that cannot be built under its current name. For example, a
    /// Java file must be named after its public class.
    fn required_name(&self, index: usize, draft: &PartialCandidateProgram) -> Option<String> {
        let file = &self.graph.files[index];
        if LanguageScanningRules::of(file) == LanguageScanningRules::JAVA {
            let name = format!("{}.java", self.graph.source(index).public_class()?);
            return Some(name).filter(|name| *name != file.name());
        }
        let is_renamed = draft.renamed.iter().any(|(other, _)| *other == index);
        let is_runnable =
            matches!(file.kind, FileKind::Source(_) | FileKind::Script | FileKind::Executable);
        if !self.packaging.is_lone_file || is_renamed || !is_runnable {
            return None;
        }
        // A single-file submission is named after the student. Rename it, because that name could
        // shadow a library or be rejected by the compiler.
        let exercise = self.requirements.exercise;
        let is_called = !exercise.provided.is_empty()
            || exercise.tests.iter().any(|test| test.entry != TestEntryPoint::Main);
        let stem = if is_called && file.is_code() { &exercise.name } else { "main" };
        let extension = match file.kind {
            FileKind::Source(language) => file
                .extension()
                .filter(|it| language.extensions.contains(&&**it))
                .or(Some(language.extensions[0].into())),
            FileKind::Script => file.extension(),
            _ => None,
        };
        Some(extension.map_or(stem.into(), |extension| format!("{stem}.{extension}")))
    }

    /// Returns reasons why the program may fail in the grader even though it works for the student:
    /// a source file is not UTF-8, or it uses a file that only hidden tests get.
    fn doubts_about(&self, draft: &PartialCandidateProgram) -> Vec<GradeHoldReason> {
        let overlays = &self.requirements.exercise.provided;
        let mut withheld: Vec<&PathBuf> = overlays.iter().flat_map(|it| &it.withheld).collect();
        withheld.retain(|path| !self.graph.files.iter().any(|own| own.path.ends_with(path)));
        let mut holds = Vec::new();
        for &index in draft.parts.iter().filter(|it| self.graph.files[**it].is_code()) {
            let (source, file) = (self.graph.source(index), self.graph.labels[index].clone());
            holds
                .extend(source.unreadable_line.map(|line| GradeHoldReason::NotUtf8 { file, line }));
            let hidden = withheld.iter().find(|path| source.mentions(path));
            holds.extend(
                hidden
                    .map(|it| GradeHoldReason::NeedsHiddenFile { file: it.display().to_string() }),
            );
        }
        holds
    }
}
