//! The search for one exercise's candidates: which files count, and in which order to try them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::expected::ExerciseRequirements;
use super::names::{self, FileNameMatch, has_main_name};
use super::{
    CandidateProgram, CandidatePrograms, ExerciseWork, GradeHoldReason, MAX_CANDIDATES,
    ProgramStart, SubmissionPackaging, parent,
};
use crate::course::TestEntryPoint;
use crate::languages::source::SyntaxRules;
use crate::languages::{File, FileGraph, FileKind, FileVersionHint, Language, age_of};
use crate::text::path_from;

pub struct CandidateSearch<'a> {
    pub graph: &'a FileGraph,
    pub expectations: &'a ExerciseRequirements<'a>,
    /// One for each file.
    pub namings: Vec<FileNameMatch>,
    pub is_only_exercise: bool,
    pub wrapping: SubmissionPackaging<'a>,
}

/// A candidate whose files are still places in the graph.
#[derive(Debug, Clone)]
pub struct DraftCandidate {
    /// The student's file after which it is called and ranked.
    pub main: usize,
    /// What tells it from another candidate with that file, such as `class Box`.
    pub detail: Option<String>,
    pub folder: PathBuf,
    pub start: ProgramStart,
    /// Whether `main` starts the program. Otherwise a driver, a command or a build tool does.
    pub is_main_the_entry: bool,
    pub main_class: Option<String>,
    pub parts: Vec<usize>,
    /// Files that the build does not get.
    pub left_out: Vec<usize>,
    /// Files that get the names which the course asks for, as paths from `folder`.
    pub renamed: Vec<(usize, PathBuf)>,
}

/// How likely a file is to be the work, by its name and looks. The lowest is tried first, and
/// each field outweighs all those below it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NameRank {
    is_stray: bool,
    pub is_earlier_version: bool,
    lacks_the_exercises_name: bool,
    is_helper: bool,
    ignores_its_input: bool,
    lacks_main_name: bool,
    naming: FileNameMatch,
    depth: usize,
}

impl DraftCandidate {
    pub fn new(main: usize, folder: PathBuf, start: ProgramStart, parts: Vec<usize>) -> Self {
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

impl CandidateSearch<'_> {
    pub fn work(&self) -> ExerciseWork {
        let mut drafts = match &self.expectations.exercise.protected {
            Some(lab) => self.lab_drafts(lab),
            None => {
                let mut drafts = [self.standalone_drafts(), self.called_drafts()].concat();
                drafts.sort_by_cached_key(|draft| self.rank(draft.main));
                drafts
            }
        };
        self.drop_distant_strays(&mut drafts);
        let (mut to_try, mut too_many) = (Vec::new(), Vec::new());
        let mut seen = HashSet::new();
        for draft in &drafts {
            if to_try.len() == MAX_CANDIDATES {
                // Beside the exercise's own work, many strays are no reason to hold it.
                if self.namings[draft.main] != FileNameMatch::Stray
                    || self.rank(drafts[0].main).is_stray
                {
                    too_many.push(self.graph.labels[draft.main].clone());
                }
                continue;
            }
            let candidate = self.candidate(draft);
            if drafts.len() == 1 || seen.insert((draft.folder.clone(), candidate.fingerprint())) {
                to_try.push(Arc::new(candidate));
            }
        }
        super::drop_abandoned_starters(&mut to_try);
        let doubts = self.untried(&to_try);
        if to_try.is_empty() {
            return doubts
                .into_iter()
                .next()
                .map_or(ExerciseWork::Missing, |doubt| ExerciseWork::Held(doubt.hold));
        }
        ExerciseWork::Found(CandidatePrograms { to_try, too_many, doubts })
    }

    /// Where an exercise has work under its own name, only the strays beside that work are tried.
    fn drop_distant_strays(&self, drafts: &mut Vec<DraftCandidate>) {
        let is_stray = |draft: &DraftCandidate| self.namings[draft.main] == FileNameMatch::Stray;
        let folder = |draft: &DraftCandidate| parent(&self.graph.files[draft.main].path);
        let own: HashSet<PathBuf> = drafts.iter().filter(|it| !is_stray(it)).map(folder).collect();
        drafts.retain(|draft| own.is_empty() || own.contains(&folder(draft)));
    }

    /// The files that may be the work, with the likeliest first.
    pub fn eligible(&self, is_wanted: impl Fn(&File) -> bool) -> Vec<usize> {
        let mut places = Vec::new();
        for (place, file) in self.graph.files.iter().enumerate() {
            let is_eligible = is_wanted(file)
                && match self.namings[place] {
                    FileNameMatch::OtherExercise => false,
                    // It would be a library of another exercise.
                    FileNameMatch::Stray => !self.graph.is_used(place),
                    _ => true,
                };
            places.extend(is_eligible.then_some(place));
        }
        places.sort_by_cached_key(|place| self.rank(*place));
        places
    }

    pub fn rank(&self, place: usize) -> NameRank {
        let (file, naming) = (&self.graph.files[place], self.namings[place]);
        // One test's own command may name a file that is not the program of the other tests.
        let is_for_one_test = self.needs_starting(file)
            && crate::text::normalize_name(&file.stem()) != self.expectations.normalized_name
            && !has_main_name(file);
        NameRank {
            is_stray: naming == FileNameMatch::Stray,
            is_earlier_version: age_of(&file.path) == FileVersionHint::Earlier,
            lacks_the_exercises_name: naming != FileNameMatch::Exact || is_for_one_test,
            is_helper: file.is_helper(),
            ignores_its_input: file.is_code() && !self.graph.source(place).reads_input(),
            lacks_main_name: !has_main_name(file),
            naming,
            depth: file.path.iter().count(),
        }
    }

    pub fn is_named_as_the_work(&self, place: usize) -> bool {
        let naming = self.namings[place];
        naming < FileNameMatch::InFolder
            || naming == FileNameMatch::InFolder && has_main_name(&self.graph.files[place])
    }

    /// The folder that holds only this exercise's work, if the file is in one.
    pub fn own_folder(&self, place: usize) -> Option<PathBuf> {
        let is_named = self.wrapping.folder_name.is_some_and(|name| {
            crate::text::normalize_name(name) == self.expectations.normalized_name
        });
        if self.is_only_exercise || is_named {
            return Some(PathBuf::new());
        }
        names::folder_of(&self.graph.files[place].path, self.expectations)
    }

    /// The language of a draft. C that is linked with C++ counts as C++.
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

    fn candidate(&self, draft: &DraftCandidate) -> CandidateProgram {
        let graph = self.graph;
        let language = self.language(draft.main, &draft.parts);
        let paths = self.build_paths(draft);
        let at = |place: usize, path: &Path| File {
            path: path.to_owned(),
            ..graph.files[place].clone()
        };
        let paths_of = |places: &[usize]| -> Vec<PathBuf> {
            let wanted: HashSet<&usize> = places.iter().collect();
            paths
                .iter()
                .filter(|(place, _)| wanted.contains(place))
                .map(|it| it.1.clone())
                .collect()
        };
        let entry = if draft.is_main_the_entry {
            paths_of(&[draft.main]).into_iter().next()
        } else {
            self.expectations.interface(language).driver.clone()
        };
        let mut rivals: Vec<usize> = draft.parts.iter().flat_map(|it| graph.rivals(*it)).collect();
        rivals.retain(|place| !draft.parts.contains(place));
        let own = self.own_places(draft);
        let is_as_given = |place: &usize| self.expectations.is_as_given(&graph.files[*place]);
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
                .map(|&place| at(place, &path_from(&draft.folder, graph.labels[place].as_ref())))
                .collect(),
            is_stray: self.namings[draft.main] == FileNameMatch::Stray,
            is_untouched_starter: is_as_given(&draft.main) && programs.all(is_as_given),
            is_named_as_the_work: self.is_named_as_the_work(draft.main),
            may_be_newer: age_of(&graph.files[draft.main].path) == FileVersionHint::Later,
            is_uncommitted: false,
            rank: self.rank(draft.main),
            doubts: self.doubts_about(draft),
            files: paths.iter().map(|(place, path)| at(*place, path)).collect(),
        }
    }

    fn label(&self, draft: &DraftCandidate) -> String {
        match draft.start {
            ProgramStart::Lab => format!("./{}", draft.folder.display()),
            _ => self.graph.labels[draft.main].clone(),
        }
    }

    /// The draft's parts, and where it has a folder to itself, all else in that folder.
    fn own_places(&self, draft: &DraftCandidate) -> Vec<usize> {
        let has_folder = self.own_folder(draft.main).is_some_and(|it| draft.folder.starts_with(it));
        let parts: HashSet<&usize> = draft.parts.iter().collect();
        let is_own = |place: &usize| {
            let is_inside = self.graph.files[*place].path.starts_with(&draft.folder);
            is_inside && (has_folder || parts.contains(place))
        };
        (0..self.graph.files.len()).filter(is_own).collect()
    }

    /// Each file of the build with its path there. A script may be there under two names.
    fn build_paths(&self, draft: &DraftCandidate) -> Vec<(usize, PathBuf)> {
        let parts: HashSet<&usize> = draft.parts.iter().collect();
        let mut paths = Vec::new();
        for (place, file) in self.graph.files.iter().enumerate() {
            let is_inside = file.path.starts_with(&draft.folder);
            let may_be_needed = file.is_build_input();
            let is_taken = is_inside
                || draft.start != ProgramStart::Lab && (may_be_needed || parts.contains(&place));
            if is_taken && !draft.left_out.contains(&place) {
                paths.push((place, path_from(&draft.folder, &file.path)));
            }
        }
        let mut renamed = draft.renamed.clone();
        for (place, path) in paths.iter().filter(|_| draft.start != ProgramStart::Lab) {
            let Some(name) = self.required_name(*place, draft) else { continue };
            let is_free = !paths.iter().any(|(_, other)| *other == path.with_file_name(&name));
            if is_free || parts.contains(place) {
                renamed.push((*place, path.with_file_name(name)));
            }
        }
        for (place, new_path) in renamed {
            // Another script may import it by its own name.
            let keeps_its_name = !self.wrapping.is_lone_file
                && self.graph.files[place].language().is_some_and(|it| it.is_interpreted);
            paths.retain(|(other, path)| *path != new_path && (keeps_its_name || *other != place));
            paths.push((place, new_path));
        }
        paths
    }

    /// The name that a file needs in order to build at all, if it has another.
    fn required_name(&self, place: usize, draft: &DraftCandidate) -> Option<String> {
        let file = &self.graph.files[place];
        if SyntaxRules::of(file) == SyntaxRules::JAVA {
            let name = format!("{}.java", self.graph.source(place).public_class()?);
            return Some(name).filter(|name| *name != file.name());
        }
        let is_renamed = draft.renamed.iter().any(|(other, _)| *other == place);
        let is_runnable =
            matches!(file.kind, FileKind::Source(_) | FileKind::Script | FileKind::Executable);
        if !self.wrapping.is_lone_file || is_renamed || !is_runnable {
            return None;
        }
        // The student's id could hide a library, or be no name that a compiler takes.
        let exercise = self.expectations.exercise;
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

    /// What may make this program fail here, though it works for the student.
    fn doubts_about(&self, draft: &DraftCandidate) -> Vec<GradeHoldReason> {
        let overlays = &self.expectations.exercise.provided;
        let mut withheld: Vec<&PathBuf> = overlays.iter().flat_map(|it| &it.withheld).collect();
        withheld.retain(|path| !self.graph.files.iter().any(|own| own.path.ends_with(path)));
        let mut holds = Vec::new();
        for &place in draft.parts.iter().filter(|it| self.graph.files[**it].is_code()) {
            let (source, file) = (self.graph.source(place), self.graph.labels[place].clone());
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
