//! Finds the student's code when the instructor's commands, driver or build file call it.
//!
//! Two things must be guessed: the working folder, and which of the student's files to use for each
//! file name that the course expects.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::expected::{CallingConvention, WantedFile};
use super::names::FileNameMatch;
use super::search::{CandidateSearch, DraftCandidate};
use super::{MAX_CANDIDATES, ProgramStart, parent};
use crate::languages::source::SyntaxRules;
use crate::languages::{File, FileKind, SubmissionFileRank, root_of};

/// For each file name that the course expects, the index of the student's file to use, if any.
type WantedFileAssignment = Vec<Option<usize>>;

impl CandidateSearch<'_> {
    /// Returns the possible programs whose code is started by the instructor's commands, driver or
    /// build file.
    pub fn called_drafts(&self) -> Vec<DraftCandidate> {
        let has_commands = self.expectations.exercise.command_words().next().is_some();
        let may_be_work = |file: &File| {
            let is_work = match file.kind {
                FileKind::Archive => false,
                FileKind::Document => has_commands,
                kind => kind.is_program(),
            };
            is_work && !self.needs_starting(file)
        };
        let mut files = self.eligible(may_be_work);
        // Try documents and old build outputs last, since source code is more likely to be the
        // solution.
        let is_own = |place: &usize| self.namings[*place].is_for_this_exercise();
        files.retain(|place| {
            is_own(place)
                || self.graph.files[*place].rank() < SubmissionFileRank::Unsure
                || self.wrapping.is_lone_file
        });
        files.sort_by_key(|place| (!is_own(place), self.graph.files[*place].rank()));
        let mut drafts = Vec::new();
        let mut seen = BTreeSet::new();
        for (order, &place) in files.iter().enumerate() {
            let language = self.graph.files[place].language();
            let interface = self.expectations.interface(language);
            let Some(folder) = self.folder_for(place, interface, order == 0) else { continue };
            // Try each folder once for each set of instructor's files. The language matters only
            // because it selects that set.
            if seen.insert((folder.clone(), interface.provided.clone()))
                && seen.len() <= MAX_CANDIDATES + 1
            {
                drafts.extend(self.drafts_in(folder, place, interface));
            }
        }
        if drafts.iter().any(|draft| {
            !draft.renamed.is_empty() && self.namings[draft.main] != FileNameMatch::Stray
        }) {
            drafts.retain(|draft| !draft.renamed.is_empty());
        }
        drafts
    }

    /// Returns the working folder to use if this file is the one that the course calls. Returns
    /// `None` if the file cannot be that one.
    fn folder_for(
        &self,
        place: usize,
        interface: &CallingConvention,
        is_likeliest: bool,
    ) -> Option<PathBuf> {
        let file = &self.graph.files[place];
        let holder = interface.wanted.iter().find_map(|wanted| holder_of(file, &wanted.path));
        if let Some(holder) = holder {
            return Some(self.outside_entered_folders(&holder));
        }
        let stands_for = interface.wanted.iter().find(|wanted| self.may_stand_for(place, wanted));
        if let Some(wanted) = stands_for {
            let folder = parent(&file.path);
            let folder = root_of(&folder, &parent(&wanted.path)).unwrap_or(folder);
            return Some(self.outside_entered_folders(&folder));
        }
        let top = self.own_folder(place).unwrap_or(parent(&file.path));
        if is_likeliest {
            return Some(self.unwrapped(top, interface));
        }
        // The student may keep another version of the whole program in a separate folder.
        let is_another_version = matches!(file.kind, FileKind::BuildFile(_))
            || SyntaxRules::of(file) != SyntaxRules::WORDS && !self.graph.rivals(place).is_empty();
        let folder = parent(&file.path);
        let is_expected = self.is_expected(&folder, interface);
        let folder = if is_expected { parent(&folder) } else { folder };
        (is_another_version && interface.wanted.is_empty()).then_some(folder)
    }

    /// Returns `folder`, or its nearest parent that the instructor's commands do not `cd` into. The
    /// commands must start outside such folders.
    fn outside_entered_folders(&self, folder: &Path) -> PathBuf {
        let is_entered = |folder: &&Path| self.expectations.exercise.enters(folder);
        folder.ancestors().find(|folder| !is_entered(folder)).unwrap_or(folder).to_owned()
    }

    /// Skips wrapper folders: descends from `folder` for as long as a single subfolder contains all
    /// of the program's files.
    fn unwrapped(&self, mut folder: PathBuf, interface: &CallingConvention) -> PathBuf {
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
                (Some(Some(step)), 1) if !self.is_expected(&folder.join(step), interface) => {
                    folder.push(step)
                }
                _ => return folder,
            }
        }
    }

    /// Whether the course expects this folder inside the project, as with `src`. If so, the
    /// instructor's commands must run in its parent.
    fn is_expected(&self, folder: &Path, interface: &CallingConvention) -> bool {
        let exercise = self.expectations.exercise;
        let Some(name) = folder.file_name().map(|name| name.to_string_lossy()) else {
            return false;
        };
        let mut words = exercise.command_words().flat_map(|word| word.split_whitespace());
        let is_named =
            words.any(|word| word.trim_start_matches("./").starts_with(&format!("{name}/")));
        // The instructor's source files must end up beside the student's. So `src` stays a
        // subfolder only if the instructor's files or commands can work with it.
        let keeps_src = interface.provided.is_empty()
            || interface.build_tool.is_some()
            || interface.provided.iter().any(|path| path.starts_with("src"))
            || exercise.command_words().any(|word| word.contains("src"));
        is_named || exercise.enters(folder) || name == "src" && keeps_src
    }

    /// Whether the student's file may be renamed to the file name that the course expects.
    fn may_stand_for(&self, place: usize, wanted: &WantedFile) -> bool {
        let file = &self.graph.files[place];
        let is_a_suite = || file.is_code() && self.graph.source(place).is_a_suite();
        let provided = &self.expectations.interface(file.language()).provided;
        let is_the_courses = || {
            provided.iter().any(|it| file.path.ends_with(it)) && self.expectations.is_as_given(file)
        };
        wanted.accepts_other_names
            && file.extension() == File::named(wanted.path.clone()).extension()
            && SyntaxRules::of(file) != SyntaxRules::JAVA
            && (self.wrapping.is_lone_file
                || file.kind.is_program()
                    && file.stem() != "__init__"
                    && !is_the_courses()
                    && (!is_a_suite() || !file.is_a_test()))
    }

    /// Returns the possible programs in one working folder. There is one for each way to give the
    /// student's files the names that the course expects.
    fn drafts_in(
        &self,
        folder: PathBuf,
        likeliest: usize,
        interface: &CallingConvention,
    ) -> Vec<DraftCandidate> {
        let inside = self.eligible(|file| file.kind.is_program() && file.path.starts_with(&folder));
        let cargo = inside.iter().find_map(|place| match self.graph.files[*place].kind {
            FileKind::BuildFile(tool)
                if self.graph.files[*place].path == folder.join("Cargo.toml") =>
            {
                Some(tool)
            }
            _ => None,
        });
        // The student's own Makefile is not used, because it might not compile the instructor's
        // driver.
        let start = match interface.build_tool.or(cargo) {
            _ if self.expectations.has_own_commands() => ProgramStart::CourseCommands,
            Some(tool) => ProgramStart::Project { tool, is_shared: false },
            None => ProgramStart::Entry,
        };
        let whole = DraftCandidate::new(
            likeliest,
            folder,
            start,
            self.parts_without_rivals(likeliest, &inside),
        );
        let spares = self.spares(&whole.folder, interface);
        let mut drafts = Vec::new();
        for filling in self.fillings(&whole.folder, interface, &spares) {
            let mut filled: Vec<usize> = filling.iter().flatten().copied().collect();
            filled
                .retain(|place| self.graph.files[*place].kind.is_program() || *place == likeliest);
            // Name the program after the file that had to be renamed, if there is one.
            let renamed = filled.iter().find(|place| spares.contains(place));
            let mut draft = match renamed.or(filled.first()) {
                Some(&main) => {
                    DraftCandidate { main, parts: self.graph.parts(&filled), ..whole.clone() }
                }
                None => whole.clone(),
            };
            draft.renamed = renames(interface, &filling, self.graph, &draft.folder);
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
        for &place in
            inside.iter().filter(|it| **it != first && self.namings[**it] != FileNameMatch::Stray)
        {
            if !ruled_out.contains(&place) {
                ruled_out.extend(self.graph.rivals(place));
                parts.push(place);
            }
        }
        parts
    }

    /// Returns one more program for each version of a file, with the other versions removed. A
    /// command such as `cc *.c` fails if two versions of a file are present.
    fn with_other_versions(&self, first: &DraftCandidate, inside: &[usize]) -> Vec<DraftCandidate> {
        let is_filled = |place: &usize| first.renamed.iter().any(|(other, _)| other == place);
        let free: Vec<usize> = first.parts.iter().copied().filter(|it| !is_filled(it)).collect();
        let mut versions = self.other_versions(&free);
        if first.start != ProgramStart::Entry && !versions.is_empty() {
            versions.insert(0, first.main);
        }
        let mut drafts = Vec::new();
        for main in versions {
            let mut parts = self.parts_without_rivals(main, inside);
            let left_out: Vec<usize> =
                inside.iter().copied().filter(|it| !parts.contains(it) && !is_filled(it)).collect();
            parts.retain(|place| !left_out.contains(place));
            let detail = (main == first.main).then(|| "without other versions".into());
            drafts.push(DraftCandidate { main, detail, parts, left_out, ..first.clone() });
        }
        drafts
    }

    /// Returns the student's files that could be renamed to a name that the course expects, with
    /// the most likely first.
    fn spares(&self, folder: &Path, interface: &CallingConvention) -> Vec<usize> {
        let in_place: Vec<usize> = self.in_place(folder, interface).into_iter().flatten().collect();
        let needed = self.graph.parts(&in_place);
        let is_beside = |file: &File| {
            let mut places = interface.wanted.iter().map(|it| parent(&folder.join(&it.path)));
            parent(&file.path) == folder || places.any(|place| parent(&file.path) == place)
        };
        let mut spares = self.eligible(is_beside);
        spares.retain(|place| {
            !needed.contains(place)
                && !super::standalone::TOOL_SCRIPTS.contains(&&*self.graph.files[*place].name())
                && interface.wanted.iter().any(|it| self.may_stand_for(*place, it))
        });
        spares.truncate(MAX_CANDIDATES + 1);
        spares
    }

    /// For each file name that the course expects, finds the student's file that already has that
    /// name, ignoring letter case.
    fn in_place(&self, folder: &Path, interface: &CallingConvention) -> WantedFileAssignment {
        let files = &self.graph.files;
        let find = |wanted: &WantedFile| {
            let is_it = |place: &usize| {
                holder_of(&files[*place], &wanted.path)
                    .is_some_and(|it| self.outside_entered_folders(&it) == folder)
            };
            (0..files.len()).filter(is_it).min_by_key(|it| !files[*it].path.ends_with(&wanted.path))
        };
        interface.wanted.iter().map(find).collect()
    }

    /// Returns the ways to assign the student's files to the file names that the course expects, in
    /// the order to try them. The first renames nothing, if any name already matches. The next
    /// fills each missing name with the most similar file. The rest try each spare file under each
    /// name. The result is never empty.
    fn fillings(
        &self,
        folder: &Path,
        interface: &CallingConvention,
        spares: &[usize],
    ) -> Vec<WantedFileAssignment> {
        let as_they_are = self.in_place(folder, interface);
        let mut guessed = as_they_are.clone();
        for (slot, wanted) in interface.wanted.iter().enumerate() {
            let likeness = |place: &usize| {
                let name = self.graph.files[*place].name().to_lowercase();
                (strsim::jaro(&name, &wanted.path.to_string_lossy()) * -1000.0) as i32
            };
            let free = spares.iter().copied().filter(|it| !guessed.contains(&Some(*it)));
            let best = free.filter(|it| self.may_stand_for(*it, wanted)).min_by_key(likeness);
            guessed[slot] = guessed[slot].or(best);
        }
        let mut fillings = vec![guessed.clone()];
        if as_they_are.iter().any(Option::is_some) {
            fillings.insert(0, as_they_are);
        }
        for (slot, wanted) in interface.wanted.iter().enumerate() {
            for &spare in spares.iter().filter(|spare| self.may_stand_for(**spare, wanted)) {
                let mut filling = guessed.clone();
                if let Some(other) = guessed.iter().position(|it| *it == Some(spare)) {
                    filling[other] = guessed[slot].filter(|it| spares.contains(it));
                }
                filling[slot] = Some(spare);
                fillings.push(filling);
            }
        }
        let mut seen = BTreeSet::new();
        fillings.retain(|filling| seen.insert(filling.clone()));
        fillings
    }

    /// Takes a program with its own `main`, and adds the file names that the exercise's other tests
    /// expect. Returns one program for each way to assign those names.
    pub fn with_wanted_files(&self, draft: DraftCandidate) -> Vec<DraftCandidate> {
        let interface = self.expectations.interface(self.graph.files[draft.main].language());
        if interface.wanted.is_empty() {
            return vec![draft];
        }
        let mut spares = self.spares(&draft.folder, interface);
        spares
            .retain(|place| draft.parts.contains(place) || !self.graph.source(*place).can_start());
        let mut fillings = self.fillings(&draft.folder, interface, &spares);
        fillings.sort_by_key(|filling| !filling.contains(&Some(draft.main)));
        let mut drafts = Vec::new();
        for filling in fillings {
            let mut next = DraftCandidate {
                renamed: renames(interface, &filling, self.graph, &draft.folder),
                ..draft.clone()
            };
            next.parts
                .extend(filling.iter().flatten().filter(|place| !draft.parts.contains(place)));
            drafts.push(next);
        }
        drafts
    }
}

/// Returns the folder from which the relative path `wanted` leads to `file`. For example,
/// `a/src/x.py` and `src/x.py` give `a`. A Python package `x/__init__.py` also matches `x.py`.
fn holder_of(file: &File, wanted: &Path) -> Option<PathBuf> {
    let as_package = || root_of(&parent(&file.path), &wanted.with_extension(""));
    root_of(&file.path, wanted).or_else(|| as_package().filter(|_| file.name() == "__init__.py"))
}

/// Returns the index of each assigned file, with the path that the file gets in the build.
fn renames(
    interface: &CallingConvention,
    filling: &WantedFileAssignment,
    graph: &super::FileGraph,
    folder: &Path,
) -> Vec<(usize, PathBuf)> {
    let mut renamed = Vec::new();
    for (wanted, place) in interface.wanted.iter().zip(filling) {
        let Some(place) = *place else { continue };
        let file = &graph.files[place];
        // Do not move a Python package, or a file in a folder that the instructor's commands `cd`
        // into.
        let stays = holder_of(file, &wanted.path).is_some_and(|it| it != folder)
            || file.name() == "__init__.py";
        let path =
            if stays { crate::text::path_from(folder, &file.path) } else { wanted.path.clone() };
        renamed.push((place, path));
    }
    renamed
}
