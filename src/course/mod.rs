//! Reads a course's `TESTS.json` and `DATES.json` into a validated [`Course`].

mod builtin;
mod case;
mod cases;
mod cmake_lab;
mod commands;
mod compare;
mod dates;
mod diff;
mod fingerprints;
mod flat;
mod json;
mod kind;
mod moment;
mod overrides;
mod program;
pub(crate) mod schema;
mod secrets;
pub(crate) mod shapes;
mod validate;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use builtin::{cached_builtin, write_builtin};
pub use case::{DialogueStep, FileOrInlineText, TestCase};
pub use cases::{GIVEN_FOLDER, WRITTEN_FOLDER};
pub use cmake_lab::CmakeAssignment;
pub use compare::{GitHubClassroomComparison, KattisOutputValidatorOptions, OutputComparison};
#[cfg(test)]
pub(crate) use dates::DeadlinesFileJson;
pub use dates::{DeadlinesAndLatePolicy, LatePolicy, time_zone};
pub use diff::apply as apply_diff;
pub use fingerprints::{FailureHashesByCase, KnownBugFailureHashes, RANDOM_CASES};
pub use flat::UnconfiguredCmakeAssignment;
pub(crate) use json::JsonFile;
pub use kind::TestKind;
pub use moment::DateTimeWithPrecision;
pub use overrides::{CommandLineCourseOverrides, LatePenaltyOverride};
pub use program::InstructorProgram;
pub use secrets::SecretCourseFiles;

use crate::exact::{RationalNumber, whole};
use crate::input::InputError;
use crate::languages::File;
use crate::limits::ResourceLimits;
use crate::sandbox::ProgramTermination;

pub const TESTS_FILE: &str = "TESTS.json";
pub const DATES_FILE: &str = "DATES.json";
pub const MISTAKES_FILE: &str = "MISTAKES.json";
/// The placeholder in a test's `args` that is replaced by the path of the input file.
pub const INPUT: &str = "{input}";
/// The placeholder in a test's `run` that is replaced by the command that starts the student's
/// program.
pub const PROGRAM: &str = "{program}";

/// A validated set of exercises, with their tests and deadlines.
#[derive(Debug, Clone)]
pub struct Course {
    /// The folder that contains `TESTS.json`. All paths in this struct are absolute.
    pub root: PathBuf,
    pub title: String,
    /// The score for full marks, such as 100.
    pub scale: RationalNumber,
    /// The number from which the random seeds of generated test cases are derived.
    pub seed: u64,
    pub build_limits: ResourceLimits,
    /// Extra files and folders that the sandbox lets programs read.
    pub readable: Vec<PathBuf>,
    /// The files that students must never see, through visible tests, handouts or feedback.
    pub secrets: SecretCourseFiles,
    pub exercises: Vec<Exercise>,
    /// Exercises that are not graded in this run. They are kept so that their files are still
    /// recognised as the instructor's.
    pub ungraded_exercises: Vec<Exercise>,
    pub deadlines: DeadlinesAndLatePolicy,
}

#[derive(Debug, Clone, Default)]
pub struct Exercise {
    pub name: String,
    pub weight: RationalNumber,
    pub statement: Option<PathBuf>,
    /// The starter code that students begin from.
    pub starters: Vec<InstructorFilesFolder>,
    /// The instructor's files that are copied over the submission before it is built.
    pub provided: Vec<InstructorFilesFolder>,
    /// If the exercise is a CMake project, the instructor's files that students must not modify.
    pub protected: Option<CmakeAssignment>,
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    /// The instructor's correct solution.
    pub reference: Option<InstructorProgram>,
    /// The instructor's program that generates test inputs.
    pub generator: Option<InstructorProgram>,
    /// Deliberately wrong solutions, each with the hint to show to a student who makes the same
    /// mistake.
    pub mistakes: Vec<(InstructorProgram, String)>,
    /// The name and hint of each deliberately wrong solution. This is set only in the students'
    /// copy of a course, which omits the source code of those solutions.
    pub hints: Vec<(String, String)>,
    /// The total weight of the hidden tests. This is set only in the students' copy of a course,
    /// which omits those tests.
    pub hidden_weight: RationalNumber,
    /// Whether the instructor grades with different generated inputs. This is set only in the
    /// students' copy of a course.
    pub is_graded_on_other_inputs: bool,
    /// If set, the exercise starts with this total, and each failed test subtracts its weight.
    pub deduct_from: Option<RationalNumber>,
    pub tests: Vec<Test>,
}

/// A folder of the instructor's files, such as starter code, for one language or for all languages.
#[derive(Debug, Clone)]
pub struct InstructorFilesFolder {
    pub language: Option<String>,
    pub folder: PathBuf,
    /// The secret files in this folder, which students never get. The paths are relative to
    /// `folder`.
    pub withheld: Vec<PathBuf>,
}

impl InstructorFilesFolder {
    /// Returns the files in the folder, except the secret ones.
    pub fn files(&self) -> Result<Vec<File>, String> {
        let mut files = File::list(&self.folder)?;
        let withheld: HashSet<&PathBuf> = self.withheld.iter().collect();
        files.retain(|file| !withheld.contains(&file.path));
        Ok(files)
    }
}

/// A named group of test cases that share a weight and settings.
#[derive(Debug, Clone)]
pub struct Test {
    pub name: String,
    pub kind: TestKind,
    pub weight: RationalNumber,
    pub hint: Option<String>,
    pub bonus: bool,
    pub hidden: bool,
    /// Whether a correct program prints different output on each run.
    pub random: bool,
    pub scoring: TestScoringRule,
    pub limits: ResourceLimits,
    pub compare: OutputComparison,
    pub entry: TestEntryPoint,
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// The exit status that the program must return. `None` accepts any exit status.
    pub exit: Option<i32>,
    /// The files to put in the working folder of every case, each as a relative path and contents.
    pub files: Vec<(String, FileOrInlineText)>,
    /// Secret files that the sandbox lets this test read, because the test's commands name them.
    pub readable_secrets: Vec<PathBuf>,
    pub cases: Vec<TestCase>,
    /// The settings for generating more cases. The generated cases are added to `cases` later.
    pub generate: Option<CaseGenerationSettings>,
}

/// The program or command that a test runs.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub enum TestEntryPoint {
    /// The test runs the student's main program.
    Main,
    /// The test runs its own command. `{program}` in the command stands for the student's program.
    Command(Vec<String>),
    /// The test runs a CMake target. `program` is a path in the build folder, and `folder` is the
    /// source folder to run it in.
    Target { program: PathBuf, folder: PathBuf },
    /// The test is run through `ctest`. `program` is the CMake target that the test starts, if any.
    Ctest { name: String, program: Option<PathBuf> },
}

/// How many test cases to generate, and the size to pass to the generator.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `count` and `size`")]
pub struct CaseGenerationSettings {
    pub count: u32,
    pub size: u32,
}

/// How a test's score is calculated from the results of its cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TestScoringRule {
    /// Each case earns its share of the test
    Each,
    /// A test scores only when all its cases pass
    All,
}

impl TestScoringRule {
    /// Returns the fraction of a test's points that a student earns, from 0 to 1. `cases` is the
    /// number of cases, and `passed` is the number with full credit. `partial` lists the credit of
    /// each partly correct case.
    pub fn share(self, cases: usize, passed: usize, partial: &[&RationalNumber]) -> RationalNumber {
        match self {
            Self::Each => {
                (whole(passed) + partial.iter().copied().sum::<RationalNumber>())
                    / whole(cases.max(1))
            }
            Self::All if passed + partial.len() < cases => whole(0),
            Self::All => partial.iter().copied().min().cloned().unwrap_or(whole(1)),
        }
    }
}

/// The parsed contents of a `TESTS.json`, in either of its two formats.
#[derive(Debug)]
pub enum ParsedCourseFile {
    /// The full format, which describes exercises and their tests.
    Full(Box<Course>),
    /// A plain list of test weights for a CMake project. It becomes a [`Course`] after CMake has
    /// listed the project's tests.
    Flat(Box<UnconfiguredCmakeAssignment>),
}

/// Whether reading a course fails when a test case has no expected output.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MissingExpectedOutputPolicy {
    Required,
    /// Expected outputs may be missing, because gradekit is about to write them by running the
    /// reference solution.
    MayBeMissing,
}

/// Reads the course in `folder`.
pub fn read(
    folder: &Path,
    answers: MissingExpectedOutputPolicy,
) -> Result<ParsedCourseFile, InputError> {
    let path = folder.join(TESTS_FILE);
    if !path.is_file() {
        let help = format!("give --course the folder that contains the instructor's {TESTS_FILE}");
        return Err(InputError::new(folder, format!("contains no {TESTS_FILE}"), help));
    }
    let root = folder.canonicalize().map_err(|cause| InputError::unreadable(folder, cause))?;
    let file = json::JsonFile::read(&path)?;
    if schema::is_flat(&file)? {
        Ok(ParsedCourseFile::Flat(Box::new(UnconfiguredCmakeAssignment::read(file, root)?)))
    } else {
        Ok(ParsedCourseFile::Full(Box::new(validate::course(&file, root, answers)?)))
    }
}

/// Returns the nearest folder at or above `start` that contains a `TESTS.json`.
pub fn nearest(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(TESTS_FILE).is_file())
}

impl TestEntryPoint {
    /// Whether the test runs the student's built program. This is false for a command that does not
    /// contain `{program}`, such as `pytest`.
    pub fn needs_the_program(&self) -> bool {
        !matches!(self, Self::Command(words) if !words.iter().any(|word| word == PROGRAM))
    }
}

impl Course {
    /// Returns how many of the course's points an exercise is worth.
    pub fn points_of(&self, exercise: &Exercise) -> RationalNumber {
        &self.scale * &exercise.weight
            / self.exercises.iter().map(|it| &it.weight).sum::<RationalNumber>()
    }

    /// Returns the files and folders that belong to the course, so that they are never taken for a
    /// student's work.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.secret_paths();
        let tests = self.exercises.iter().chain(&self.ungraded_exercises).flat_map(|it| &it.tests);
        paths.extend(tests.flat_map(|test| &test.readable_secrets).cloned());
        paths.extend([DATES_FILE, "README.md"].map(|name| self.root.join(name)));
        paths.extend(self.readable.iter().filter(|path| path.starts_with(&self.root)).cloned());
        for exercise in self.exercises.iter().chain(&self.ungraded_exercises) {
            paths.extend(exercise.statement.clone());
            let overlays = exercise.starters.iter().chain(&exercise.provided);
            paths.extend(overlays.map(|overlay| overlay.folder.clone()));
            paths.extend(exercise.protected.iter().flat_map(CmakeAssignment::paths));
        }
        paths
    }

    /// Returns the files that would reveal answers, such as reference solutions and test cases.
    pub fn secret_paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.root.join(TESTS_FILE), self.root.join(MISTAKES_FILE)];
        for exercise in self.exercises.iter().chain(&self.ungraded_exercises) {
            let mistakes = exercise.mistakes.iter().map(|(program, _)| program);
            for program in exercise.programs().chain(mistakes) {
                paths.extend(program.paths());
            }
            paths.extend(exercise.tests.iter().flat_map(Test::paths));
        }
        paths.extend(self.secrets.files().cloned());
        paths
    }
}

impl Exercise {
    pub fn cases(&self) -> impl Iterator<Item = (&Test, &TestCase)> {
        self.tests.iter().flat_map(|test| test.cases.iter().map(move |case| (test, case)))
    }

    /// Returns the share of the exercise's points that a program earns just by running. It is 0,
    /// unless the course takes the weights of failed tests from a total (`deduct_from`).
    pub fn base_share(&self) -> RationalNumber {
        let Some(total) = &self.deduct_from else { return whole(0) };
        // The students' copy of a course omits hidden tests, so those tests deduct nothing.
        (total - self.weight_of_tests() + &self.hidden_weight) / total
    }

    /// Returns the total test weight that corresponds to full marks on this exercise.
    pub fn required_weight(&self) -> RationalNumber {
        self.deduct_from.clone().unwrap_or_else(|| self.weight_of_tests())
    }

    /// Returns the total weight of the tests, including hidden tests but not bonus tests.
    pub fn weight_of_tests(&self) -> RationalNumber {
        self.tests
            .iter()
            .filter(|test| !test.bonus)
            .map(|test| &test.weight)
            .sum::<RationalNumber>()
            + &self.hidden_weight
    }

    pub fn case_count(&self) -> usize {
        self.tests.iter().map(|test| test.cases.len()).sum()
    }

    fn programs(&self) -> impl Iterator<Item = &InstructorProgram> {
        let checkers = self.tests.iter().filter_map(Test::checker);
        self.reference.iter().chain(&self.generator).chain(checkers)
    }
}

impl Test {
    /// Returns the test's own `run` command, if it has one.
    pub fn command(&self) -> Option<&[String]> {
        if let TestEntryPoint::Command(words) = &self.entry { Some(words) } else { None }
    }

    pub fn is_a_suite(&self) -> bool {
        self.kind.is_a_suite()
    }

    /// Whether the program gets the input file's path as an argument. Its stdin is then empty.
    pub fn passes_input_as_path(&self) -> bool {
        self.args.iter().any(|arg| arg.contains(INPUT))
    }

    /// Returns the instructor's program that judges this test (a checker or an interactor), if any.
    pub fn checker(&self) -> Option<&InstructorProgram> {
        self.compare.program()
    }

    pub fn is_interactive(&self) -> bool {
        self.kind == TestKind::Interactive
    }

    /// Whether the program exited with a status that this test accepts.
    pub fn accepts_exit(&self, ending: ProgramTermination) -> bool {
        matches!(ending, ProgramTermination::Exited(status) if self.exit.is_none_or(|exit| exit == status))
    }

    /// Returns every input, expected output and data file of the test and its cases.
    pub fn texts(&self) -> impl Iterator<Item = &FileOrInlineText> {
        self.files.iter().map(|(_, text)| text).chain(self.cases.iter().flat_map(TestCase::texts))
    }

    /// Returns the paths of the test's input, expected output and data files.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.texts().filter_map(FileOrInlineText::path).map(Path::to_owned)
    }
}
