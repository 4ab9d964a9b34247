//! Gathers what the open tests use and what the hidden ones use, through every key.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::claims::{Claims, Precision, RealPaths, Way};
use super::course_paths::NamedPath;
use super::offers::{self, Key, Offer};
use super::words::{Found, Words};
use super::{Secrets, real_paths, secret_programs, shown};
use crate::course::json::Place;
use crate::course::{Course, CourseProgram, Exercise, MISTAKES_FILE, TESTS_FILE, Test, Text};
use crate::input::InputError;
use crate::intake::{File, Kind};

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
        for (place, exercise) in course.exercises.iter().enumerate() {
            uses.add_keys(exercise);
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

    fn side(&mut self, is_hidden: bool) -> &mut Claims {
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

    fn add_cases(
        &mut self,
        course: &Course,
        real: &mut RealPaths,
        top: &Place,
    ) -> Result<(), InputError> {
        let mut borrowed = HashSet::new();
        let mut open_files = Vec::new();
        for exercise in &course.exercises {
            for test in &exercise.tests {
                let Some(folder) = cases_folder(test) else { continue };
                if test.hidden {
                    self.hidden.add(folder, Precision::FOLDER);
                }
                let depth = folder.iter().count();
                for case in &test.cases {
                    let input = case.input.as_ref().and_then(Text::path);
                    for path in case.texts().filter_map(Text::path) {
                        let real = real.of(path);
                        let precision =
                            Precision { steps: path.iter().count() - depth, way: Way::Case };
                        self.side(test.hidden).add(&real, precision);
                        let is_a_link = real.as_os_str() != path.as_os_str();
                        if !test.hidden {
                            open_files.push((exercise, test, real, input == Some(path), is_a_link));
                            continue;
                        }
                        self.answers.add(&real, precision);
                        borrowed.extend(is_a_link.then_some(real));
                    }
                }
            }
        }
        for path in &borrowed {
            self.offers.extend(offers::readable(course, 0, path));
        }
        for (exercise, test, path, is_input, is_a_link) in &open_files {
            let is_lent = !is_a_link && borrowed.contains(path);
            if *is_input && !is_lent && self.hidden_claim(path).is_some() {
                return Err(holds_hidden_cases(course, exercise, test, path, top));
            }
        }
        // From here on, no word of a hidden test can take a file from an open case.
        for (_, _, path, ..) in &open_files {
            self.open.add(path, Precision::EXACT);
        }
        Ok(())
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
            let named = Words::of_test(test).find(&self.offers, &files);
            for found in &named {
                let side = if test.hidden { &mut self.hidden } else { &mut self.open };
                side.add(&self.offers[found.offer].file.origin, found.precision);
            }
            self.named.insert((place, number), named);
        }
    }

    /// A backup is as secret as its original, and `test_hard.json` is as secret as `test_hard.py`.
    fn add_companions(&mut self) {
        let mut originals: HashMap<PathBuf, Vec<&Offer>> = HashMap::new();
        for offer in &self.offers {
            if self.hidden_claim(&offer.file.origin) == Some(Precision::EXACT) {
                originals.entry(without_extensions(&offer.file.origin)).or_default().push(offer);
            }
        }
        for offer in &self.offers {
            let file = &offer.file;
            let is_its_companion = |original: &&Offer| {
                let ending = file.name().strip_prefix(&original.file.name()).map(str::to_owned);
                let is_a_backup = ending.is_some_and(|ending| ending.starts_with(['.', '~']));
                is_a_backup || (file.kind != Kind::Header && original.is_a_suite())
            };
            let alike = originals.get(&without_extensions(&file.origin));
            if alike.into_iter().flatten().any(|original| is_its_companion(&original)) {
                self.hidden.add(&file.origin, Precision::EXACT);
            }
        }
    }
}

/// The folder in which `path` has the path `name`.
fn folder_of<'a>(path: &'a Path, name: &str) -> &'a Path {
    path.ancestors().nth(Path::new(name).iter().count()).unwrap_or(path)
}

fn cases_folder(test: &Test) -> Option<&Path> {
    let case = test.cases.first()?;
    Some(folder_of(case.input.as_ref()?.path()?, &case.name))
}

fn without_extensions(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(name.split(['.', '~']).next().unwrap_or_default())
}

fn holds_hidden_cases(
    course: &Course,
    exercise: &Exercise,
    open: &Test,
    input: &Path,
    top: &Place,
) -> InputError {
    let has_the_input = |test: &&Test| {
        test.hidden && test.paths().any(|path| path.canonicalize().is_ok_and(|it| it == input))
    };
    let hidden = course.exercises.iter().flat_map(|it| &it.tests).find(has_the_input);
    let cause = format!(
        "the open test `{}` holds the cases of the hidden `{}`, such as `{}`",
        open.name,
        hidden.map_or("test", |test| &test.name),
        shown(course, input)
    );
    let at = top.key("exercises").key(&exercise.name).key("tests").key(&open.name).key("cases");
    at.error(cause, "move the hidden cases out of the open test's folder")
}
