//! Copies a course's files for students, and never one that is secret.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::course::schema::ProgramJson;
use crate::course::shapes::TextOr;
use crate::course::{
    Case, Course, CourseProgram, GIVEN_FOLDER, Named, TESTS_FILE, Test, Text, WRITTEN_FOLDER,
};
use crate::input::{InputError, unwritable, write_file};
use crate::intake::{File, Kind};
use crate::text::file_name;

/// Everything but the JSON files goes here, away from the folders that `start` makes.
pub const FILES: &str = "course-files";

pub struct Handout<'a> {
    course: &'a Course,
    folder: &'a Path,
    secrets: Vec<PathBuf>,
    /// The text of each reference that is one file.
    solutions: Vec<Vec<u8>>,
    /// The words that only hidden tests' commands have, such as the name of a hidden suite.
    hidden_words: Named,
    /// Secret files that lay among those to copy, by their paths in the course.
    pub left_out: BTreeSet<PathBuf>,
}

impl<'a> Handout<'a> {
    pub fn new(course: &'a Course, folder: &'a Path) -> Self {
        let tests = |hidden| {
            course.exercises.iter().flat_map(|it| &it.tests).filter(move |it| it.hidden == hidden)
        };
        let open: HashSet<PathBuf> = tests(false).flat_map(Test::paths).collect();
        let mut secrets: Vec<PathBuf> =
            tests(true).flat_map(Test::paths).filter(|it| !open.contains(it)).collect();
        let mut solutions = Vec::new();
        for exercise in &course.exercises {
            let mistakes = exercise.mistakes.iter().map(|(mistake, _)| mistake);
            let programs = exercise.reference.iter().chain(&exercise.generator).chain(mistakes);
            secrets.extend(programs.flat_map(CourseProgram::paths));
            solutions.extend(
                exercise.reference.iter().flat_map(CourseProgram::paths).flat_map(fs::read),
            );
        }
        let hidden_words = Named::only_by_hidden_tests(course);
        Self { course, folder, secrets, solutions, hidden_words, left_out: BTreeSet::new() }
    }

    fn is_secret(&self, path: &Path) -> bool {
        self.secrets.iter().any(|secret| path.starts_with(secret))
            || fs::read(path).is_ok_and(|text| self.solutions.contains(&text))
    }

    /// Refuses a hidden suite that cannot be told apart from what students get.
    pub fn check_hidden_suites(&self) -> Result<(), InputError> {
        for exercise in &self.course.exercises {
            for test in exercise.tests.iter().filter(|it| it.hidden && it.is_a_suite()) {
                let mut given = test.files.iter().filter_map(|(_, text)| text.path());
                let has_its_own = given.any(|path| self.is_secret(path));
                let words = Named::by(test);
                let has_shared = !(test.files.is_empty() && exercise.provided.is_empty());
                if has_shared && !has_its_own && !self.left_out.iter().any(|it| words.has(it)) {
                    let cause = format!(
                        "the hidden test {}/{} has only files that students get",
                        exercise.name, test.name
                    );
                    let help =
                        "give it a `files` folder of its own with its suite, or make it open";
                    return Err(InputError::new(&self.course.root.join(TESTS_FILE), cause, help));
                }
            }
        }
        Ok(())
    }

    /// Copies a file or folder, and gives its path in the handout.
    pub fn copy(&mut self, path: &Path) -> Result<String, InputError> {
        let inside =
            path.strip_prefix(&self.course.root).map(Path::to_owned).unwrap_or_else(|_| {
                let hash = blake3::hash(path.as_os_str().as_encoded_bytes()).to_hex();
                Path::new(&hash[..8]).join(path.file_name().unwrap_or_default())
            });
        if self.is_secret(path) || path == self.course.root {
            let cause = "is needed by students, but is or holds a reference, generator, mistake or hidden case";
            return Err(InputError::new(
                path,
                cause,
                "keep what students need in files and folders of its own",
            ));
        }
        let copy = self.folder.join(FILES).join(&inside);
        if path.is_dir() {
            fs::create_dir_all(&copy).map_err(|cause| unwritable(&copy, cause))?;
        }
        for file in File::list(path).map_err(|cause| InputError::unreadable(path, cause))? {
            let is_named = path.is_dir() && self.hidden_words.has(&file.path);
            if file.kind == Kind::EmptyFolder {
                continue;
            } else if is_named || self.is_secret(&file.origin) {
                self.left_out.insert(inside.join(&file.path));
            } else {
                let to = if path.is_dir() { copy.join(&file.path) } else { copy.clone() };
                self.write(&to, &Text::File(file.origin.clone()))?;
                let _ = fs::metadata(&file.origin)
                    .and_then(|it| fs::set_permissions(&to, it.permissions()));
            }
        }
        Ok(format!("{FILES}/{}", inside.display()))
    }

    /// The same for a path as `TESTS.json` has it.
    pub fn copy_written(&mut self, written: &str) -> Result<String, InputError> {
        let path = self.course.root.join(written.replace('\\', "/"));
        self.copy(&path.canonicalize().map_err(|cause| InputError::unreadable(&path, cause))?)
    }

    pub fn copy_program(&mut self, program: &CourseProgram) -> Result<ProgramJson, InputError> {
        match program {
            CourseProgram::Source(path)
            | CourseProgram::Exiting(path)
            | CourseProgram::Diff { diff: path, .. } => self.copy(path).map(TextOr::Text),
            CourseProgram::Command(words) => {
                let root = &self.course.root;
                let word = |word: &String| {
                    if Path::new(word).starts_with(root) {
                        self.copy(word.as_ref())
                    } else {
                        Ok(word.clone())
                    }
                };
                words.iter().map(word).collect::<Result<_, _>>().map(TextOr::Other)
            }
        }
    }

    /// Writes a test's cases as files, and gives their folder.
    pub fn write_cases(
        &self,
        exercise: &str,
        test: &str,
        cases: &[Case],
    ) -> Result<String, InputError> {
        let folder = format!("{FILES}/open-cases/{}/{}", file_name(exercise), file_name(test));
        for case in cases {
            let own = [(".in", &case.input), (".out", &case.answer)];
            let own = own
                .into_iter()
                .filter_map(|(ending, text)| Some((ending.to_owned(), text.as_ref()?)));
            let files = [(GIVEN_FOLDER, &case.files), (WRITTEN_FOLDER, &case.writes)].into_iter();
            let files = files.flat_map(|(kind, files)| {
                files.iter().map(move |(name, text)| (format!("{kind}/{name}"), text))
            });
            for (ending, text) in own.chain(files) {
                self.write(&self.folder.join(format!("{folder}/{}{ending}", case.name)), text)?;
            }
        }
        Ok(folder)
    }

    fn write(&self, to: &Path, text: &Text) -> Result<(), InputError> {
        write_file(
            to,
            &text.read().map_err(|cause| InputError::unreadable(&self.course.root, cause))?,
        )
    }
}
