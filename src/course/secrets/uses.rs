//! Collects which files the open tests use and which files the hidden tests use.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::claims::{CanonicalPathCache, FileNameMatchRank, FileReferenceKind, FilesUsedByTests};
use super::course_paths::PathInCommand;
use super::offers::{self, FileGivenToStudents, ProvidedFileConfigKey};
use super::words::{self, CommandLineTokens, FileReferencedByCommand};
use super::{SecretCourseFiles, real_paths, secret_programs};
use crate::course::json::JsonLocation;
use crate::course::{Course, Exercise, InstructorProgram, MISTAKES_FILE, TESTS_FILE, Test};
use crate::input::InputError;
use crate::languages::{File, FileKind};

#[derive(Default)]
pub struct CourseFileReferences {
    /// Every file that the course gives to students or their programs.
    pub offers: Vec<FileGivenToStudents>,
    pub open: FilesUsedByTests,
    pub hidden: FilesUsedByTests,
    /// The files that each test names, keyed by exercise index and test index.
    pub named: HashMap<(usize, usize), Vec<FileReferencedByCommand>>,
    /// The positions in `offers` of the files that an exercise's `build` command names.
    pub built: HashSet<usize>,
    /// The files of hidden cases and hidden checkers. They reveal answers, so a student's program
    /// must not read them even during a hidden test.
    pub answers: FilesUsedByTests,
}

impl CourseFileReferences {
    pub fn find(
        course: &Course,
        secrets: &SecretCourseFiles,
        named_paths: &[PathInCommand],
        top: &JsonLocation,
    ) -> Result<Self, InputError> {
        let mut real = CanonicalPathCache::default();
        let offers = offers::list(course, named_paths, &mut real);
        let mut uses = Self { offers, ..Self::default() };
        for test in course.exercises.iter().flat_map(|exercise| &exercise.tests) {
            uses.add_test_files(test, &mut real);
            uses.add_checker(test);
        }
        if course.exercises.iter().flat_map(|it| &it.tests).any(|test| test.hidden) {
            uses.add_cases(course, &mut real, top)?;
        }
        for exercise in &course.exercises {
            uses.add_exercise_files(exercise);
        }
        for (exercise_index, exercise) in course.exercises.iter().enumerate() {
            uses.add_files_named_in_commands(exercise_index, exercise, secrets);
        }
        for readable in &course.readable {
            uses.open.add(readable, FileNameMatchRank::FOLDER);
        }
        for named in named_paths {
            for path in &named.matches {
                let is_searched = *path != named.path;
                let found = FileNameMatchRank { steps: 1, method: FileReferenceKind::Search };
                uses.claims_mut(named.is_hidden)
                    .add(path, if is_searched { found } else { FileNameMatchRank::EXACT });
            }
        }
        for name in [TESTS_FILE, MISTAKES_FILE] {
            uses.hidden.add(&course.root.join(name), FileNameMatchRank::EXACT);
        }
        uses.add_companions();
        Ok(uses)
    }

    /// Returns how precisely hidden tests name `file`, but only if that is more precise than any
    /// open test names it.
    pub fn hidden_claim(&self, file: &Path) -> Option<FileNameMatchRank> {
        self.hidden.on(file).filter(|hidden| self.open.on(file).is_none_or(|open| *hidden < open))
    }

    /// Returns the files that one test names in its command, arguments or inputs.
    pub fn named_by(&self, exercise: usize, test: usize) -> &[FileReferencedByCommand] {
        self.named.get(&(exercise, test)).map_or(&[], Vec::as_slice)
    }

    /// Returns the claims of either the hidden tests or the open tests.
    pub fn claims_mut(&mut self, is_hidden: bool) -> &mut FilesUsedByTests {
        if is_hidden { &mut self.hidden } else { &mut self.open }
    }

    /// Claims the statement, starters and provided files as open, and the instructor's programs as
    /// hidden.
    fn add_exercise_files(&mut self, exercise: &Exercise) {
        let overlays = exercise.starters.iter().chain(&exercise.provided);
        for path in overlays.map(|overlay| &overlay.folder).chain(&exercise.statement) {
            self.open.add_whole(path);
        }
        for program in secret_programs(exercise) {
            for path in real_paths(program) {
                // A program given as a command line may name a data file that students' programs
                // read too. Such a file is not claimed as hidden.
                let is_data = !File::at(&path, path.clone()).kind.is_program();
                if !(is_data && matches!(program, InstructorProgram::Command(_))) {
                    self.hidden.add_whole(&path);
                }
            }
        }
    }

    fn add_checker(&mut self, test: &Test) {
        for path in test.checker().into_iter().flat_map(real_paths) {
            self.claims_mut(test.hidden).add_whole(&path);
            if test.hidden {
                self.answers.add_whole(&path);
            }
        }
    }

    fn add_test_files(&mut self, test: &Test, real: &mut CanonicalPathCache) {
        for (name, text) in &test.files {
            let Some(path) = text.path() else { continue };
            self.claims_mut(test.hidden).add(folder_of(path, name), FileNameMatchRank::FOLDER);
            // A symlink in a hidden test's folder gets only a very weak claim on its target, so
            // that open tests can still use the target.
            let real = real.of(path);
            if real != path {
                let steps =
                    if test.hidden { usize::MAX / 2 } else { Path::new(name).iter().count() };
                self.claims_mut(test.hidden)
                    .add(&real, FileNameMatchRank { steps, method: FileReferenceKind::Folder });
            }
        }
    }

    /// Claims the files that the exercise's and its tests' commands name.
    fn add_files_named_in_commands(
        &mut self,
        exercise_index: usize,
        exercise: &Exercise,
        secrets: &SecretCourseFiles,
    ) {
        let mut provided = Vec::new();
        let mut own_files = vec![Vec::new(); exercise.tests.len()];
        for (index, offer) in self.offers.iter().enumerate() {
            if offer.exercise != exercise_index {
                continue;
            }
            match offer.key {
                ProvidedFileConfigKey::Provided(_) if !offer.has_a_students_name(exercise) => {
                    provided.push(index)
                }
                ProvidedFileConfigKey::Files(test) if !offer.has_a_students_name(exercise) => {
                    own_files[test].push(index);
                }
                _ => {}
            }
        }

        let build = CommandLineTokens::of_command(exercise.build.as_deref().unwrap_or_default());
        for found in build.find(&self.offers, &provided) {
            self.built.insert(found.offer);
            let offer = &self.offers[found.offer];
            if !offer.is_a_suite() && !secrets.is_a_program(&offer.file.origin) {
                self.open.add(&offer.file.origin, found.precision);
            }
        }

        let run = CommandLineTokens::of_command(exercise.run.as_deref().unwrap_or_default());
        for (test_index, test) in exercise.tests.iter().enumerate() {
            let files = [&provided[..], &own_files[test_index]].concat();
            if test.entry.needs_the_program() {
                for found in run.find(&self.offers, &files) {
                    // Skip hidden tests' own files: the shared `run` command may name a suite of
                    // which each test has its own version in `files`.
                    if !self.offers[found.offer].is_hidden
                        && found.precision == FileNameMatchRank::EXACT
                    {
                        self.open.add(&self.offers[found.offer].file.origin, found.precision);
                    }
                }
            }
            let mut named = CommandLineTokens::of_test(test).find(&self.offers, &files);
            if test.hidden {
                named.extend(self.named_in_inputs(test, &files));
            }
            for found in &named {
                let claims_mut = if test.hidden { &mut self.hidden } else { &mut self.open };
                claims_mut.add(&self.offers[found.offer].file.origin, found.precision);
            }
            self.named.insert((exercise_index, test_index), named);
        }
    }

    /// Returns the data files whose paths appear in the inputs of a test's cases.
    fn named_in_inputs(&self, test: &Test, files: &[usize]) -> Vec<FileReferencedByCommand> {
        let mut data = files.to_vec();
        data.retain(|offer| {
            let file = &self.offers[*offer].file;
            let is_open =
                self.open.on(&file.origin).is_some() && self.answers.on(&file.origin).is_none();
            is_open
                && file.path.extension().is_some()
                && !matches!(file.kind, FileKind::Source(_) | FileKind::Header)
        });
        // Most courses have no data files to look for, so avoid reading the cases' inputs.
        if data.is_empty() {
            return Vec::new();
        }
        let words = words::in_inputs(test);
        data.retain(|offer| words.contains(&*self.offers[*offer].file.path.to_string_lossy()));
        let found = |offer| FileReferencedByCommand {
            offer,
            precision: FileNameMatchRank::EXACT,
            is_discovered: false,
        };
        data.into_iter().map(found).collect()
    }
}

/// Removes the relative path `name` from the end of `path`. For example, `a/b/c` and `b/c` give
/// `a`.
pub fn folder_of<'a>(path: &'a Path, name: &str) -> &'a Path {
    path.ancestors().nth(Path::new(name).iter().count()).unwrap_or(path)
}
