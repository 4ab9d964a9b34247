//! Finds the student's programs that can start by themselves: source files with a `main`, scripts
//! and executables.

use std::path::{Path, PathBuf};

use super::names::FileNameMatch;
use super::search::{PartialCandidateProgram, StudentProgramSearchInputs};
use super::{MAX_CANDIDATES, ProgramLaunchMethod, parent};
use crate::languages::source::{LanguageScanningRules, is_python_library};
use crate::languages::{File, FileKind, LANGUAGES, strip_path_suffix};
use crate::text::list;

/// Scripts that build or test tools run. They are not normally the student's program.
pub const TOOL_SCRIPTS: [&str; 3] = ["setup.py", "conftest.py", "build.rs"];

impl StudentProgramSearchInputs<'_> {
    pub fn standalone_drafts(&self) -> Vec<PartialCandidateProgram> {
        let mut drafts = Vec::new();
        let mut built_by_project = Vec::new();
        for (order, entry) in self.entries().into_iter().enumerate() {
            if order > MAX_CANDIDATES {
                // This program is over the limit and will not be tried, so only its name is needed.
                drafts.push(PartialCandidateProgram::new(
                    entry,
                    PathBuf::new(),
                    ProgramLaunchMethod::Entry,
                    Vec::new(),
                ));
                continue;
            }
            for draft in self.drafts_from(entry) {
                let draft = self.with_nearest_build_file(draft, &mut built_by_project);
                drafts.extend(self.with_wanted_files(draft));
            }
        }
        if drafts.is_empty() {
            drafts.extend(self.build_files_without_sources());
        }
        drafts
    }

    /// Whether gradekit must work out how to start this file, because the course has no command,
    /// driver or build file that does so.
    pub fn needs_start_detection(&self, file: &File) -> bool {
        let convention = self.requirements.calling_convention(file.language());
        !self.requirements.has_own_commands()
            && convention.driver.is_none()
            && convention.build_tool.is_none()
    }

    /// Returns the indices of the files that could be a program's entry point.
    fn entries(&self) -> Vec<usize> {
        let files = &self.graph.files;
        let sources = self
            .eligible_files(|file| file.language().is_some() && self.needs_start_detection(file));
        let is_own = |index: &usize| self.name_matches[*index].is_for_this_exercise();
        let mut entries: Vec<usize> =
            sources.iter().copied().filter(|it| self.may_start(*it)).collect();
        if !entries.iter().any(is_own) {
            // No file for this exercise has a `main`, perhaps through a typo. Try one anyway, so
            // that the student sees the compiler's error or the failed tests.
            let own = sources.iter().copied().filter(is_own);
            let is_in_exercise_folder =
                |index: &usize| self.name_matches[*index] == FileNameMatch::InFolder;
            let unused = own.clone().find(|index| !self.graph.is_used(*index));
            entries.splice(0..0, unused.or(own.clone().find(is_in_exercise_folder)));
        }
        let has_own_sources = self.eligible_files(File::is_code).iter().any(is_own);
        let has_no_sources = !files.iter().any(File::is_code);
        for index in self.eligible_files(|file| {
            file.kind == FileKind::Script && self.needs_start_detection(file)
        }) {
            let is_only_kind = if is_own(&index) { !has_own_sources } else { has_no_sources };
            entries.extend((is_only_kind || self.is_named_as_the_work(index)).then_some(index));
        }
        // Use an executable only if there is no source code. Otherwise an old build could earn
        // points that the current source does not.
        if !has_own_sources && !entries.iter().any(is_own) {
            let built = self.eligible_files(|it| {
                it.kind == FileKind::Executable && self.needs_start_detection(it)
            });
            entries.extend(built.into_iter().filter(|index| is_own(index) || has_no_sources));
        }
        entries
    }

    /// Whether this source file could be a program's entry point.
    fn may_start(&self, index: usize) -> bool {
        let (file, source) = (&self.graph.files[index], self.graph.source(index));
        let is_named = self.name_matches[index] == FileNameMatch::Exact;
        if self.packaging.is_lone_file {
            return true;
        }
        if !is_named && (source.is_a_suite() || TOOL_SCRIPTS.contains(&&*file.name())) {
            return false;
        }
        // Any JavaScript file can be run. So an imported file counts as an entry point only if it
        // reads input.
        if source.syntax == LanguageScanningRules::JAVASCRIPT {
            return source.reads_input() || !self.graph.is_used(index);
        }
        let looks_like_the_work = || self.is_named_as_the_work(index) || source.reads_input();
        source.can_start() || looks_like_the_work() && !self.graph.is_used(index)
    }

    /// Returns the possible programs that start at the file `entry`. There are several if the file
    /// has several classes with a `main`, or if a file that it needs exists in several versions.
    fn drafts_from(&self, entry: usize) -> Vec<PartialCandidateProgram> {
        let parts = self.graph.parts(&[entry]);
        let folder = self.working_folder(entry, &parts);
        let first = PartialCandidateProgram {
            is_main_the_entry: true,
            ..PartialCandidateProgram::new(entry, folder, ProgramLaunchMethod::Entry, parts)
        };
        let mut drafts = Vec::new();
        let classes = self.main_classes(entry);
        for (order, class) in classes.iter().enumerate() {
            let detail = (order > 0).then(|| format!("class {class}"));
            drafts.push(PartialCandidateProgram {
                main_class: Some(class.clone()),
                detail,
                ..first.clone()
            });
        }
        if drafts.is_empty() {
            drafts.push(first);
        }
        let first = drafts[0].clone();
        for version in self.other_versions(&first.parts[1..]) {
            let replaced = first.parts.iter().find(|it| self.graph.rivals(**it).contains(&version));
            drafts[0].detail = replaced.map(|part| format!("with {}", self.graph.labels[*part]));
            drafts.push(PartialCandidateProgram {
                parts: self.graph.parts(&[entry, version]),
                detail: Some(format!("with {}", self.graph.labels[version])),
                ..first.clone()
            });
        }
        drafts.extend(self.without_shadowing_scripts(&first));
        drafts
    }

    /// Returns the same program without the student's scripts that shadow a Python standard module,
    /// such as a dice game called `random.py`. A script stays if the program uses its functions.
    /// Returns `None` if there is nothing to remove.
    fn without_shadowing_scripts(
        &self,
        draft: &PartialCandidateProgram,
    ) -> Option<PartialCandidateProgram> {
        let is_used_by_others = |index: usize, name: &str| {
            let mut others = draft.parts.iter().filter(|other| **other != index);
            others.any(|other| self.graph.source(*other).words().contains(name))
        };
        let shadows_a_module = |index: &usize| {
            let file = &self.graph.files[*index];
            if LanguageScanningRules::of(file) != LanguageScanningRules::PYTHON
                || !is_python_library(&file.stem())
            {
                return false;
            }
            let source = self.graph.source(*index);
            source.reads_input()
                && !source.python_names().iter().any(|name| is_used_by_others(*index, name))
        };
        let left_out: Vec<usize> =
            draft.parts[1..].iter().copied().filter(shadows_a_module).collect();
        if left_out.is_empty() {
            return None;
        }
        let names = list(left_out.iter().map(|index| &self.graph.labels[*index]));
        let mut parts = draft.parts.clone();
        parts.retain(|index| !left_out.contains(index));
        Some(PartialCandidateProgram {
            parts,
            left_out,
            detail: Some(format!("without {names}")),
            ..draft.clone()
        })
    }

    /// Returns the files that could replace one of the files in `parts`, such as `list_old.c` for
    /// `list.c`. A replacement must be in the same folder.
    pub fn other_versions(&self, parts: &[usize]) -> Vec<usize> {
        let files = &self.graph.files;
        let mut versions = Vec::new();
        for &part in parts {
            for rival in self.graph.rivals(part) {
                let is_beside = files[rival].path.parent() == files[part].path.parent();
                let is_alike =
                    self.graph.source(rival).can_start() == self.graph.source(part).can_start();
                let is_free = self.name_matches[rival] != FileNameMatch::OtherExercise;
                if is_beside
                    && is_alike
                    && is_free
                    && !parts.contains(&rival)
                    && !versions.contains(&rival)
                {
                    versions.push(rival);
                }
            }
        }
        versions.truncate(MAX_CANDIDATES);
        versions
    }

    /// Returns the Java classes in a file that have a `main` method. The public class, or the one
    /// that the file is named after, comes first.
    fn main_classes(&self, entry: usize) -> Vec<String> {
        let file = &self.graph.files[entry];
        if LanguageScanningRules::of(file) != LanguageScanningRules::JAVA {
            return Vec::new();
        }
        let mut classes = self.graph.source(entry).java_classes();
        classes.retain(|class| class.has_main);
        classes.sort_by_key(|it| (it.name.contains('$'), !it.is_public, it.name != file.stem()));
        classes.into_iter().map(|class| class.name).collect()
    }

    /// Chooses the folder in which the program runs. This is normally the folder that contains all
    /// its code, or the parent of `src`. If the program opens a data file by a relative path, a
    /// folder from which that path works is preferred.
    fn working_folder(&self, entry: usize, parts: &[usize]) -> PathBuf {
        let files = &self.graph.files;
        let entry_folder = parent(&files[entry].path);
        let top = self.own_folder(entry).unwrap_or(entry_folder.clone());
        let mut folder = entry_folder.clone();
        for part in parts.iter().map(|index| &files[*index]).filter(|file| file.is_code()) {
            while part.path.starts_with(&top) && !part.path.starts_with(&folder) {
                folder.pop();
            }
        }
        let below_top = folder.ancestors().take_while(|it| *it != top);
        if let Some(src) = below_top.filter(|it| it.ends_with("src")).last() {
            folder = parent(src);
        }
        let data_folders = self.folders_with_data(parts);
        if data_folders.contains(&folder) {
            return folder;
        }
        let with_data =
            entry_folder.ancestors().find(|it| data_folders.iter().any(|data| data == it));
        with_data.map_or(folder, Path::to_owned)
    }

    /// Returns the working folders from which a relative path in the program's source code leads to
    /// a data file in the submission.
    fn folders_with_data(&self, parts: &[usize]) -> Vec<PathBuf> {
        let files = &self.graph.files;
        let (code, data): (Vec<usize>, Vec<usize>) =
            parts.iter().partition(|it| files[**it].is_code());
        let mut folders = Vec::new();
        for index in code.into_iter().filter(|_| !data.is_empty()) {
            for reference in self.graph.source(index).references() {
                let path = reference.file();
                let path = Path::new(path.trim_start_matches("./"));
                folders
                    .extend(data.iter().filter_map(|it| strip_path_suffix(&files[*it].path, path)));
            }
        }
        folders
    }

    /// Changes the program so that the nearest build file, such as a `Makefile`, builds it. `taken`
    /// lists the build files that are already assigned to another program.
    fn with_nearest_build_file(
        &self,
        mut draft: PartialCandidateProgram,
        taken: &mut Vec<usize>,
    ) -> PartialCandidateProgram {
        let files = &self.graph.files;
        let Some(build_file) = self.build_file_of(draft.main) else { return draft };
        let FileKind::BuildFile(tool) = files[build_file].kind else { return draft };
        let folder = parent(&files[build_file].path);
        let has_own_folder = self.own_folder(draft.main).is_some_and(|own| folder.starts_with(own));
        let builds_main_file =
            files[draft.main].language().is_some_and(|it| it.built_by.contains(&tool.key));
        if !has_own_folder && !builds_main_file {
            return draft;
        }
        let is_shared = !has_own_folder
            || taken.contains(&build_file)
            || self.builds_another_entry(build_file, draft.main);
        if !is_shared {
            taken.push(build_file);
            draft.parts.push(build_file);
        } else if !builds_main_file || draft.detail.is_some() {
            return draft;
        }
        PartialCandidateProgram {
            folder,
            start: ProgramLaunchMethod::Project { tool, is_shared },
            ..draft
        }
    }

    /// Whether the build file does not mention `entry`, but does mention another source file that
    /// has a `main`.
    fn builds_another_entry(&self, build_file: usize, entry: usize) -> bool {
        let files = &self.graph.files;
        let folder = parent(&files[build_file].path);
        let is_built = |index: usize| {
            let (build, path) = (self.graph.source(build_file), &files[index].path);
            build.mentions(path)
                || build.mentions(&path.with_extension("o"))
                || *path == folder.join("src/main.rs")
        };
        let others =
            self.eligible_files(|file| file.language().is_some() && file.path.starts_with(&folder));
        !is_built(entry)
            && others.iter().any(|&it| is_built(it) && self.graph.source(it).can_start())
    }

    /// Returns the nearest build file in a file's parent folders. If an outer build file refers to
    /// that folder as a subproject, returns the outer build file.
    fn build_file_of(&self, index: usize) -> Option<usize> {
        let files = &self.graph.files;
        let mut above: Vec<usize> = (0..files.len())
            .filter(|it| matches!(files[*it].kind, FileKind::BuildFile(_)))
            .collect();
        above.retain(|it| files[index].path.starts_with(parent(&files[*it].path)));
        above.sort_by_key(|it| {
            let tool =
                LANGUAGES.iter().position(|tool| files[*it].kind == FileKind::BuildFile(tool));
            (std::cmp::Reverse(files[*it].path.iter().count()), tool)
        });
        let mut nearest = *above.first()?;
        for &outer in &above[1..] {
            let is_further_up =
                files[outer].path.iter().count() < files[nearest].path.iter().count();
            if is_further_up && self.graph.source(outer).mentions(&parent(&files[nearest].path)) {
                nearest = outer;
            }
        }
        Some(nearest)
    }

    /// Returns a program for each build file, for use when gradekit recognises no source file. The
    /// build file may compile a language that gradekit does not know.
    fn build_files_without_sources(&self) -> Vec<PartialCandidateProgram> {
        let mut drafts = Vec::new();
        if self.graph.files.iter().any(|file| file.is_code() && !self.needs_start_detection(file)) {
            return drafts;
        }
        for index in self.eligible_files(|it| {
            matches!(it.kind, FileKind::BuildFile(_)) && self.needs_start_detection(it)
        }) {
            let file = &self.graph.files[index];
            if let (FileKind::BuildFile(tool), Some(_)) = (file.kind, self.own_folder(index))
                && self.build_file_of(index) == Some(index)
            {
                let start = ProgramLaunchMethod::Project { tool, is_shared: false };
                drafts.push(PartialCandidateProgram::new(
                    index,
                    parent(&file.path),
                    start,
                    vec![index],
                ));
            }
        }
        drafts
    }
}
