//! Gathers what the open tests use and what the hidden ones use, through every key.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::claims::{Claims, Precision, RealPaths, Way};
use super::course_paths::NamedPath;
use super::offers::{self, Key, Offer};
use super::words::{self, Found, Words};
use super::{Secrets, real_paths, secret_programs};
use crate::course::json::Place;
use crate::course::{Course, CourseProgram, Exercise, MISTAKES_FILE, TESTS_FILE, Test};
use crate::input::InputError;
use crate::languages::{File, Kind};

#[derive(Default)]
pub struct Uses {
    pub offers: Vec<Offer>,
    pub open: Claims,
    pub hidden: Claims,
    /// What the words of each test name, by the places of its exercise and of the test.
    pub named: HashMap<(usize, usize), Vec<Found>>,
    /// The offers that an exercise's own `build` names.
    pub built: HashSet<usize>,
    /// Hidden cases' files and hidden checkers. Hidden tests' programs must not read them either.
    pub answers: Claims,
}

impl Uses {
    pub fn find(
        course: &Course,
        secrets: &Secrets,
        named_paths: &[NamedPath],
        top: &Place,
    ) -> Result<Self, InputError> {
        let mut real = RealPaths::default();
        let offers = offers::list(course, named_paths, &mut real);
        let mut uses = Self { offers, ..Self::default() };
        for test in course.exercises.iter().flat_map(|exercise| &exercise.tests) {
            uses.add_files(test, &mut real);
            uses.add_checker(test);
        }
        if course.exercises.iter().flat_map(|it| &it.tests).any(|test| test.hidden) {
            uses.add_cases(course, &mut real, top)?;
        }
        for exercise in &course.exercises {
            uses.add_keys(exercise);
        }
        for (place, exercise) in course.exercises.iter().enumerate() {
            uses.add_words(place, exercise, secrets);
        }
        for readable in &course.readable {
            uses.open.add(readable, Precision::FOLDER);
        }
        for named in named_paths {
            for path in &named.matches {
                let is_searched = *path != named.path;
                let found = Precision { steps: 1, way: Way::Search };
                uses.side(named.is_hidden)
                    .add(path, if is_searched { found } else { Precision::EXACT });
            }
        }
        for name in [TESTS_FILE, MISTAKES_FILE] {
            uses.hidden.add(&course.root.join(name), Precision::EXACT);
        }
        uses.add_companions();
        Ok(uses)
    }

    /// The hidden side's claim on a file, if it is more precise than the open side's.
    pub fn hidden_claim(&self, file: &Path) -> Option<Precision> {
        self.hidden.on(file).filter(|hidden| self.open.on(file).is_none_or(|open| *hidden < open))
    }

    pub fn named_by(&self, exercise: usize, test: usize) -> &[Found] {
        self.named.get(&(exercise, test)).map_or(&[], Vec::as_slice)
    }

    pub fn side(&mut self, is_hidden: bool) -> &mut Claims {
        if is_hidden { &mut self.hidden } else { &mut self.open }
    }

    fn add_keys(&mut self, exercise: &Exercise) {
        let overlays = exercise.starters.iter().chain(&exercise.provided);
        for path in overlays.map(|overlay| &overlay.folder).chain(&exercise.statement) {
            self.open.add_whole(path);
        }
        for program in secret_programs(exercise) {
            for path in real_paths(program) {
                // An argument array may also name a data file that students' programs read too.
                let is_data = !File::at(&path, path.clone()).kind.is_program();
                if !(is_data && matches!(program, CourseProgram::Command(_))) {
                    self.hidden.add_whole(&path);
                }
            }
        }
    }

    fn add_checker(&mut self, test: &Test) {
        for path in test.checker().into_iter().flat_map(real_paths) {
            self.side(test.hidden).add_whole(&path);
            if test.hidden {
                self.answers.add_whole(&path);
            }
        }
    }

    fn add_files(&mut self, test: &Test, real: &mut RealPaths) {
        for (name, text) in &test.files {
            let Some(path) = text.path() else { continue };
            self.side(test.hidden).add(folder_of(path, name), Precision::FOLDER);
            // A link in a hidden folder borrows a file. It does not take the file from open tests.
            let real = real.of(path);
            if real != path {
                let steps =
                    if test.hidden { usize::MAX / 2 } else { Path::new(name).iter().count() };
                self.side(test.hidden).add(&real, Precision { steps, way: Way::Folder });
            }
        }
    }

    fn add_words(&mut self, place: usize, exercise: &Exercise, secrets: &Secrets) {
        let mut provided = Vec::new();
        let mut own_files = vec![Vec::new(); exercise.tests.len()];
        for (number, offer) in self.offers.iter().enumerate().filter(|it| it.1.exercise == place) {
            match offer.key {
                Key::Provided(_) if !offer.has_a_students_name(exercise) => provided.push(number),
                Key::Files(test) if !offer.has_a_students_name(exercise) => {
                    own_files[test].push(number);
                }
                _ => {}
            }
        }
        let build = Words::of_command(exercise.build.as_deref().unwrap_or_default());
        for found in build.find(&self.offers, &provided) {
            self.built.insert(found.offer);
            let offer = &self.offers[found.offer];
            if !offer.is_a_suite() && !secrets.is_a_program(&offer.file.origin) {
                self.open.add(&offer.file.origin, found.precision);
            }
        }
        let run = Words::of_command(exercise.run.as_deref().unwrap_or_default());
        for (number, test) in exercise.tests.iter().enumerate() {
            let files = [&provided[..], &own_files[number]].concat();
            if test.entry.needs_the_program() {
                for found in run.find(&self.offers, &files) {
                    // The same word may mean a suite that each test has in its own `files`.
                    if !self.offers[found.offer].is_hidden && found.precision == Precision::EXACT {
                        self.open.add(&self.offers[found.offer].file.origin, found.precision);
                    }
                }
            }
            let mut named = Words::of_test(test).find(&self.offers, &files);
            if test.hidden {
                named.extend(self.named_in_inputs(test, &files));
            }
            for found in &named {
                let side = if test.hidden { &mut self.hidden } else { &mut self.open };
                side.add(&self.offers[found.offer].file.origin, found.precision);
            }
            self.named.insert((place, number), named);
        }
    }

    /// The data files whose paths stand in a test's inputs.
    fn named_in_inputs(&self, test: &Test, files: &[usize]) -> Vec<Found> {
        let mut data = files.to_vec();
        data.retain(|offer| {
            let file = &self.offers[*offer].file;
            let is_open =
                self.open.on(&file.origin).is_some() && self.answers.on(&file.origin).is_none();
            is_open
                && file.path.extension().is_some()
                && !matches!(file.kind, Kind::Source(_) | Kind::Header)
        });
        // Most courses have no such file, and need no case read.
        if data.is_empty() {
            return Vec::new();
        }
        let words = words::in_inputs(test);
        data.retain(|offer| words.contains(&*self.offers[*offer].file.path.to_string_lossy()));
        let found = |offer| Found { offer, precision: Precision::EXACT, is_discovered: false };
        data.into_iter().map(found).collect()
    }
}

/// The folder in which `path` has the path `name`.
pub fn folder_of<'a>(path: &'a Path, name: &str) -> &'a Path {
    path.ancestors().nth(Path::new(name).iter().count()).unwrap_or(path)
}
