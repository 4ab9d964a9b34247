//! Guesses in which of the student's folders the instructor's commands must start.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::expected::StudentCodeRequirements;
use super::parent;
use super::search::StudentProgramSearchInputs;
use crate::languages::source::LanguageScanningRules;
use crate::languages::{File, FileKind, strip_path_suffix};

impl StudentProgramSearchInputs<'_> {
    /// Returns the working folder to use if this file is the one that the course calls. Returns
    /// `None` if the file cannot be that one.
    pub(super) fn folder_for(
        &self,
        index: usize,
        convention: &StudentCodeRequirements,
        is_likeliest: bool,
    ) -> Option<PathBuf> {
        let file = &self.graph.files[index];
        let base_folder =
            convention.wanted.iter().find_map(|wanted| base_folder_of(file, &wanted.path));
        if let Some(base_folder) = base_folder {
            return Some(self.outside_entered_folders(&base_folder));
        }
        let rename_target =
            convention.wanted.iter().find(|wanted| self.may_rename_to(index, wanted));
        if let Some(wanted) = rename_target {
            let folder = parent(&file.path);
            let folder = strip_path_suffix(&folder, &parent(&wanted.path)).unwrap_or(folder);
            return Some(self.outside_entered_folders(&folder));
        }
        let top = self.own_folder(index).unwrap_or(parent(&file.path));
        if is_likeliest {
            return Some(self.skip_wrapper_folders(top, convention));
        }
        // The student may keep another version of the whole program in a separate folder.
        let is_another_version = matches!(file.kind, FileKind::BuildFile(_))
            || LanguageScanningRules::of(file) != LanguageScanningRules::WORDS
                && !self.graph.rivals(index).is_empty();
        let folder = parent(&file.path);
        let is_project_subfolder = self.is_project_subfolder(&folder, convention);
        let folder = if is_project_subfolder { parent(&folder) } else { folder };
        (is_another_version && convention.wanted.is_empty()).then_some(folder)
    }

    /// Returns `folder`, or its nearest parent that the instructor's commands do not `cd` into. The
    /// commands must start outside such folders.
    pub(super) fn outside_entered_folders(&self, folder: &Path) -> PathBuf {
        let is_entered = |folder: &&Path| self.requirements.exercise.enters(folder);
        folder.ancestors().find(|folder| !is_entered(folder)).unwrap_or(folder).to_owned()
    }

    /// Skips wrapper folders: descends from `folder` for as long as a single subfolder contains all
    /// of the program's files.
    fn skip_wrapper_folders(
        &self,
        mut folder: PathBuf,
        convention: &StudentCodeRequirements,
    ) -> PathBuf {
        let files = self.graph.files.iter();
        let mut inside: Vec<&File> = files.filter(|file| file.path.starts_with(&folder)).collect();
        let best_rank = inside.iter().map(|file| file.rank()).min();
        inside.retain(|it| {
            Some(it.rank()) == best_rank || matches!(it.kind, FileKind::Header | FileKind::Foreign)
        });
        loop {
            let depth = folder.iter().count();
            let steps: BTreeSet<_> =
                inside.iter().map(|it| it.path.parent()?.iter().nth(depth)).collect();
            match (steps.first(), steps.len()) {
                (Some(Some(step)), 1)
                    if !self.is_project_subfolder(&folder.join(step), convention) =>
                {
                    folder.push(step)
                }
                _ => return folder,
            }
        }
    }

    /// Whether the course expects this folder inside the project, as with `src`. If so, the
    /// instructor's commands must run in its parent.
    fn is_project_subfolder(&self, folder: &Path, convention: &StudentCodeRequirements) -> bool {
        let exercise = self.requirements.exercise;
        let Some(name) = folder.file_name().map(|name| name.to_string_lossy()) else {
            return false;
        };
        let mut words = exercise.command_words().flat_map(|word| word.split_whitespace());
        let is_named =
            words.any(|word| word.trim_start_matches("./").starts_with(&format!("{name}/")));
        // The instructor's source files must end up beside the student's. So `src` stays a
        // subfolder only if the instructor's files or commands can work with it.
        let keeps_src = convention.provided.is_empty()
            || convention.build_tool.is_some()
            || convention.provided.iter().any(|path| path.starts_with("src"))
            || exercise.command_words().any(|word| word.contains("src"));
        is_named || exercise.enters(folder) || name == "src" && keeps_src
    }
}

/// Returns the folder from which the relative path `wanted` leads to `file`. For example,
/// `a/src/x.py` and `src/x.py` give `a`. A Python package `x/__init__.py` also matches `x.py`.
pub(super) fn base_folder_of(file: &File, wanted: &Path) -> Option<PathBuf> {
    let as_package = || strip_path_suffix(&parent(&file.path), &wanted.with_extension(""));
    strip_path_suffix(&file.path, wanted)
        .or_else(|| as_package().filter(|_| file.name() == "__init__.py"))
}
