//! Finds the student's code when the instructor's commands, driver or build file call it.
//!
//! This module guesses which of the student's files to use for each file name that the course
//! expects. `working_folder.rs` guesses where the commands start.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::expected::{RequiredStudentFile, StudentCodeRequirements};
use super::names::FileNameMatch;
use super::search::{PartialCandidateProgram, StudentProgramSearchInputs};
use super::working_folder::base_folder_of;
use super::{MAX_CANDIDATES, ProgramLaunchMethod, parent};
use crate::languages::source::LanguageScanningRules;
use crate::languages::{File, FileKind, SubmittedFilePriority};

/// For each file name that the course expects, the index of the student's file to use, if any.
type RequiredFileMatches = Vec<Option<usize>>;

impl StudentProgramSearchInputs<'_> {
    /// Returns the possible programs whose code is started by the instructor's commands, driver or
    /// build file.
    pub fn called_drafts(&self) -> Vec<PartialCandidateProgram> {
        let has_commands = self.requirements.exercise.command_words().next().is_some();
        let may_be_work = |file: &File| {
            let is_work = match file.kind {
                FileKind::Archive => false,
                FileKind::Document => has_commands,
                kind => kind.is_program(),
            };
            is_work && !self.needs_start_detection(file)
        };
        let mut files = self.eligible_files(may_be_work);
        // Try documents and old build outputs last, since source code is more likely to be the
        // solution.
        let is_own = |index: &usize| self.name_matches[*index].is_for_this_exercise();
        files.retain(|index| {
            is_own(index)
                || self.graph.files[*index].rank() < SubmittedFilePriority::Unsure
                || self.packaging.is_lone_file
        });
        files.sort_by_key(|index| (!is_own(index), self.graph.files[*index].rank()));
        let mut drafts = Vec::new();
        let mut seen = BTreeSet::new();
        for (order, &index) in files.iter().enumerate() {
            let language = self.graph.files[index].language();
            let convention = self.requirements.calling_convention(language);
            let Some(folder) = self.folder_for(index, convention, order == 0) else { continue };
            // A student's folder is a candidate solution together with the files that the course adds
            // to it. Two languages may add the same files, so skip a pair that was already listed.
            if seen.insert((folder.clone(), convention.provided.clone()))
                && seen.len() <= MAX_CANDIDATES + 1
            {
                drafts.extend(self.drafts_in(folder, index, convention));
            }
        }
        if drafts.iter().any(|draft| {
            !draft.renamed.is_empty() && self.name_matches[draft.main] != FileNameMatch::Unmatched
        }) {
            drafts.retain(|draft| !draft.renamed.is_empty());
        }
        drafts
    }

    /// Whether the student's file may be renamed to the file name that the course expects.
    pub(super) fn may_rename_to(&self, index: usize, wanted: &RequiredStudentFile) -> bool {
        let file = &self.graph.files[index];
        let is_a_suite = || file.is_code() && self.graph.source(index).is_a_suite();
        let provided = &self.requirements.calling_convention(file.language()).provided;
        let is_course_file = || {
            provided.iter().any(|it| file.path.ends_with(it))
                && self.requirements.is_unmodified_course_file(file)
        };
        wanted.accepts_other_names
            && file.extension() == File::named(wanted.path.clone()).extension()
            && LanguageScanningRules::of(file) != LanguageScanningRules::JAVA
            && (self.packaging.is_lone_file
                || file.kind.is_program()
                    && file.stem() != "__init__"
                    && !is_course_file()
                    && (!is_a_suite() || !file.is_a_test()))
    }

    /// Returns the possible programs in one working folder. There is one for each way to give the
    /// student's files the names that the course expects.
    fn drafts_in(
        &self,
        folder: PathBuf,
        likeliest: usize,
        convention: &StudentCodeRequirements,
    ) -> Vec<PartialCandidateProgram> {
        let inside =
            self.eligible_files(|file| file.kind.is_program() && file.path.starts_with(&folder));
        let cargo = inside.iter().find_map(|index| match self.graph.files[*index].kind {
            FileKind::BuildFile(tool)
                if self.graph.files[*index].path == folder.join("Cargo.toml") =>
            {
                Some(tool)
            }
            _ => None,
        });
        // The student's own Makefile is not used, because it might not compile the instructor's
        // driver.
        let start = match convention.build_tool.or(cargo) {
            _ if self.requirements.has_own_commands() => ProgramLaunchMethod::CourseCommands,
            Some(tool) => ProgramLaunchMethod::Project { tool, is_shared: false },
            None => ProgramLaunchMethod::Entry,
        };
        let whole = PartialCandidateProgram::new(
            likeliest,
            folder,
            start,
            self.parts_without_rivals(likeliest, &inside),
        );
        let renamable_files = self.renamable_files(&whole.folder, convention);
        let mut drafts = Vec::new();
        for assignment in self.assignments(&whole.folder, convention, &renamable_files) {
            let mut filled: Vec<usize> = assignment.iter().flatten().copied().collect();
            filled
                .retain(|index| self.graph.files[*index].kind.is_program() || *index == likeliest);
            // Name the program after the file that had to be renamed, if there is one.
            let renamed = filled.iter().find(|index| renamable_files.contains(index));
            let mut draft = match renamed.or(filled.first()) {
                Some(&main) => PartialCandidateProgram {
                    main,
                    parts: self.graph.parts(&filled),
                    ..whole.clone()
                },
                None => whole.clone(),
            };
            draft.renamed = renames(convention, &assignment, self.graph, &draft.folder);
            drafts.push(draft);
        }
        let versions = self.with_other_versions(&drafts[0], &inside);
        [drafts, versions].concat()
    }

    /// Returns `first` and the exercise's other files from `inside`. If a file exists in several
    /// versions, only one version is included.
    fn parts_without_rivals(&self, first: usize, inside: &[usize]) -> Vec<usize> {
        let mut parts = vec![first];
        let mut ruled_out = BTreeSet::from_iter(self.graph.rivals(first));
        for &index in inside
            .iter()
            .filter(|it| **it != first && self.name_matches[**it] != FileNameMatch::Unmatched)
        {
            if !ruled_out.contains(&index) {
                ruled_out.extend(self.graph.rivals(index));
                parts.push(index);
            }
        }
        parts
    }

    /// Returns one more program for each version of a file, with the other versions removed. A
    /// command such as `cc *.c` fails if two versions of a file are present.
    fn with_other_versions(
        &self,
        first: &PartialCandidateProgram,
        inside: &[usize],
    ) -> Vec<PartialCandidateProgram> {
        let is_filled = |index: &usize| first.renamed.iter().any(|(other, _)| other == index);
        let free: Vec<usize> = first.parts.iter().copied().filter(|it| !is_filled(it)).collect();
        let mut versions = self.other_versions(&free);
        if first.start != ProgramLaunchMethod::Entry && !versions.is_empty() {
            versions.insert(0, first.main);
        }
        let mut drafts = Vec::new();
        for main in versions {
            let mut parts = self.parts_without_rivals(main, inside);
            let left_out: Vec<usize> =
                inside.iter().copied().filter(|it| !parts.contains(it) && !is_filled(it)).collect();
            parts.retain(|index| !left_out.contains(index));
            let detail = (main == first.main).then(|| "without other versions".into());
            drafts.push(PartialCandidateProgram { main, detail, parts, left_out, ..first.clone() });
        }
        drafts
    }

    /// Returns the student's files that could be renamed to a name that the course expects, with
    /// the most likely first.
    fn renamable_files(&self, folder: &Path, convention: &StudentCodeRequirements) -> Vec<usize> {
        let already_named: Vec<usize> =
            self.already_named(folder, convention).into_iter().flatten().collect();
        let needed = self.graph.parts(&already_named);
        let is_beside = |file: &File| {
            let mut folders = convention.wanted.iter().map(|it| parent(&folder.join(&it.path)));
            parent(&file.path) == folder || folders.any(|wanted| parent(&file.path) == wanted)
        };
        let mut renamable_files = self.eligible_files(is_beside);
        renamable_files.retain(|index| {
            !needed.contains(index)
                && !super::standalone::TOOL_SCRIPTS.contains(&&*self.graph.files[*index].name())
                && convention.wanted.iter().any(|it| self.may_rename_to(*index, it))
        });
        renamable_files.truncate(MAX_CANDIDATES + 1);
        renamable_files
    }

    /// For each file name that the course expects, finds the student's file that already has that
    /// name, ignoring letter case.
    fn already_named(
        &self,
        folder: &Path,
        convention: &StudentCodeRequirements,
    ) -> RequiredFileMatches {
        let files = &self.graph.files;
        let find = |wanted: &RequiredStudentFile| {
            let has_wanted_name = |index: &usize| {
                base_folder_of(&files[*index], &wanted.path)
                    .is_some_and(|it| self.outside_entered_folders(&it) == folder)
            };
            (0..files.len())
                .filter(has_wanted_name)
                .min_by_key(|it| !files[*it].path.ends_with(&wanted.path))
        };
        convention.wanted.iter().map(find).collect()
    }

    /// Returns the ways to assign the student's files to the file names that the course expects, in
    /// the order to try them. The first renames nothing, if any name already matches. The next
    /// fills each missing name with the most similar file. The rest try each spare file under each
    /// name. The result is never empty.
    fn assignments(
        &self,
        folder: &Path,
        convention: &StudentCodeRequirements,
        renamable_files: &[usize],
    ) -> Vec<RequiredFileMatches> {
        let without_renaming = self.already_named(folder, convention);
        let mut guessed = without_renaming.clone();
        for (slot, wanted) in convention.wanted.iter().enumerate() {
            let likeness = |index: &usize| {
                let name = self.graph.files[*index].name().to_lowercase();
                (strsim::jaro(&name, &wanted.path.to_string_lossy()) * -1000.0) as i32
            };
            let free = renamable_files.iter().copied().filter(|it| !guessed.contains(&Some(*it)));
            let best = free.filter(|it| self.may_rename_to(*it, wanted)).min_by_key(likeness);
            guessed[slot] = guessed[slot].or(best);
        }
        let mut assignments = vec![guessed.clone()];
        if without_renaming.iter().any(Option::is_some) {
            assignments.insert(0, without_renaming);
        }
        for (slot, wanted) in convention.wanted.iter().enumerate() {
            for &renamable in
                renamable_files.iter().filter(|renamable| self.may_rename_to(**renamable, wanted))
            {
                let mut assignment = guessed.clone();
                if let Some(other) = guessed.iter().position(|it| *it == Some(renamable)) {
                    assignment[other] = guessed[slot].filter(|it| renamable_files.contains(it));
                }
                assignment[slot] = Some(renamable);
                assignments.push(assignment);
            }
        }
        let mut seen = BTreeSet::new();
        assignments.retain(|assignment| seen.insert(assignment.clone()));
        assignments
    }

    /// Takes a program with its own `main`, and adds the file names that the exercise's other tests
    /// expect. Returns one program for each way to assign those names.
    pub fn with_wanted_files(
        &self,
        draft: PartialCandidateProgram,
    ) -> Vec<PartialCandidateProgram> {
        let convention =
            self.requirements.calling_convention(self.graph.files[draft.main].language());
        if convention.wanted.is_empty() {
            return vec![draft];
        }
        let mut renamable_files = self.renamable_files(&draft.folder, convention);
        renamable_files
            .retain(|index| draft.parts.contains(index) || !self.graph.source(*index).can_start());
        let mut assignments = self.assignments(&draft.folder, convention, &renamable_files);
        assignments.sort_by_key(|assignment| !assignment.contains(&Some(draft.main)));
        let mut drafts = Vec::new();
        for assignment in assignments {
            let mut next = PartialCandidateProgram {
                renamed: renames(convention, &assignment, self.graph, &draft.folder),
                ..draft.clone()
            };
            next.parts
                .extend(assignment.iter().flatten().filter(|index| !draft.parts.contains(index)));
            drafts.push(next);
        }
        drafts
    }
}

/// Returns the index of each assigned file, with the path that the file gets in the build.
fn renames(
    convention: &StudentCodeRequirements,
    assignment: &RequiredFileMatches,
    graph: &super::FileDependencyGraph,
    folder: &Path,
) -> Vec<(usize, PathBuf)> {
    let mut renamed = Vec::new();
    for (wanted, index) in convention.wanted.iter().zip(assignment) {
        let Some(index) = *index else { continue };
        let file = &graph.files[index];
        // Do not move a Python package, or a file in a folder that the instructor's commands `cd`
        // into.
        let stays = base_folder_of(file, &wanted.path).is_some_and(|it| it != folder)
            || file.name() == "__init__.py";
        let path =
            if stays { crate::text::path_from(folder, &file.path) } else { wanted.path.clone() };
        renamed.push((index, path));
    }
    renamed
}
