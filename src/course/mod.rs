//! `TESTS.json` and `DATES.json`, read into a validated [`Course`].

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
pub use cmake_lab::CmakeLab;
pub use compare::{ClassroomRule, KattisRules, OutputComparison};
#[cfg(test)]
pub(crate) use dates::DatesJson;
pub use dates::{Deadlines, LatePolicy, time_zone};
pub use diff::apply as apply_diff;
pub use fingerprints::{FailureFingerprints, MistakeFingerprints, RANDOM_CASES};
pub use flat::UnconfiguredCmakeLab;
pub(crate) use json::JsonFile;
pub use kind::TestKind;
pub use moment::WrittenDateTime;
pub use overrides::{CourseOverrides, LatePenaltyOverride};
pub use program::CourseProgram;
pub use secrets::SecretCourseFiles;

use crate::exact::{ExactNumber, whole};
use crate::input::InputError;
use crate::languages::File;
use crate::limits::ResourceLimits;
use crate::sandbox::ProgramTermination;

pub const TESTS_FILE: &str = "TESTS.json";
pub const DATES_FILE: &str = "DATES.json";
pub const MISTAKES_FILE: &str = "MISTAKES.json";
/// In a test's `args`, the path of the case's input.
pub const INPUT: &str = "{input}";
/// In a test's `run`, the command that starts the exercise's program.
pub const PROGRAM: &str = "{program}";

#[derive(Debug, Clone)]
pub struct Course {
    /// The folder that holds `TESTS.json`. Every path below is absolute.
    pub root: PathBuf,
    pub title: String,
    pub scale: ExactNumber,
    pub seed: u64,
    pub build_limits: ResourceLimits,
    /// Further paths that programs may read.
    pub readable: Vec<PathBuf>,
    /// What open tests, handouts and feedback must not reach.
    pub secrets: SecretCourseFiles,
    pub exercises: Vec<Exercise>,
    /// Exercises that are not being graded. Their files are still the course's.
    pub set_aside: Vec<Exercise>,
    pub deadlines: Deadlines,
}

#[derive(Debug, Clone, Default)]
pub struct Exercise {
    pub name: String,
    pub weight: ExactNumber,
    pub statement: Option<PathBuf>,
    pub starters: Vec<FileOverlay>,
    /// Laid over the submission before it is built.
    pub provided: Vec<FileOverlay>,
    /// The instructor's files in a CMake lab.
    pub protected: Option<CmakeLab>,
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub reference: Option<CourseProgram>,
    pub generator: Option<CourseProgram>,
    /// Each known-wrong solution, with its hint.
    pub mistakes: Vec<(CourseProgram, String)>,
    /// In a published course, the name and hint of each mistake, whose source is not there.
    pub hints: Vec<(String, String)>,
    /// In a published course, the weight of the hidden tests, which are not there.
    pub hidden_weight: ExactNumber,
    /// In a published course, whether generated cases differ from the graded ones.
    pub is_graded_on_other_inputs: bool,
    /// The total that failed tests' weights are taken from, where that is not their sum.
    pub deduct_from: Option<ExactNumber>,
    pub tests: Vec<Test>,
}

/// A folder of files for one language, or for all of them.
#[derive(Debug, Clone)]
pub struct FileOverlay {
    pub language: Option<String>,
    pub folder: PathBuf,
    /// The secret files in it, by their paths from `folder`. No student gets them.
    pub withheld: Vec<PathBuf>,
}

impl FileOverlay {
    /// The files that students and their programs get.
    pub fn files(&self) -> Result<Vec<File>, String> {
        let mut files = File::list(&self.folder)?;
        let withheld: HashSet<&PathBuf> = self.withheld.iter().collect();
        files.retain(|file| !withheld.contains(&file.path));
        Ok(files)
    }
}

#[derive(Debug, Clone)]
pub struct Test {
    pub name: String,
    pub kind: TestKind,
    pub weight: ExactNumber,
    pub hint: Option<String>,
    pub bonus: bool,
    pub hidden: bool,
    /// Right output differs from run to run.
    pub random: bool,
    pub scoring: TestScoringRule,
    pub limits: ResourceLimits,
    pub compare: OutputComparison,
    pub entry: TestEntryPoint,
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// `None` accepts any.
    pub exit: Option<i32>,
    /// What every case finds in its working folder, by path.
    pub files: Vec<(String, FileOrInlineText)>,
    /// Secret files that this test's programs may read, because its commands name them.
    pub readable_secrets: Vec<PathBuf>,
    pub cases: Vec<TestCase>,
    /// Cases that have yet to be generated and added to `cases`.
    pub generate: Option<CaseGenerationSettings>,
}

/// Which program of a build a test runs.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize)]
pub enum TestEntryPoint {
    /// The exercise's one program.
    Main,
    /// The test's own command, in which `{program}` is the exercise's program.
    Command(Vec<String>),
    /// A CMake target, as a path in the build folder, started in a folder of the sources.
    Target { program: PathBuf, folder: PathBuf },
    /// A CTest test that CTest itself runs, and the target that it starts, if any.
    Ctest { name: String, program: Option<PathBuf> },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "an object with `count` and `size`")]
pub struct CaseGenerationSettings {
    pub count: u32,
    pub size: u32,
}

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
    /// Returns the share of a test's points that its cases earn, from 0 to 1. Of the test's `cases`,
    /// `passed` earned all their credit, `partial` has the credits of those that earned a part, and
    /// the rest earned nothing.
    pub fn share(self, cases: usize, passed: usize, partial: &[&ExactNumber]) -> ExactNumber {
        match self {
            Self::Each => {
                (whole(passed) + partial.iter().copied().sum::<ExactNumber>()) / whole(cases.max(1))
            }
            Self::All if passed + partial.len() < cases => whole(0),
            Self::All => partial.iter().copied().min().cloned().unwrap_or(whole(1)),
        }
    }
}

/// What a `TESTS.json` holds. A lab becomes a course once CMake has listed its tests.
#[derive(Debug)]
pub enum ParsedCourseFile {
    Full(Box<Course>),
    Flat(Box<UnconfiguredCmakeLab>),
}

/// Whether every case needs its expected output already.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ExpectedOutputRequirement {
    Required,
    /// A reference is about to write them.
    MayBeMissing,
}

/// Reads the course in `folder`.
pub fn read(
    folder: &Path,
    answers: ExpectedOutputRequirement,
) -> Result<ParsedCourseFile, InputError> {
    let path = folder.join(TESTS_FILE);
    if !path.is_file() {
        let help = format!("give --course the folder that holds the instructor's {TESTS_FILE}");
        return Err(InputError::new(folder, format!("holds no {TESTS_FILE}"), help));
    }
    let root = folder.canonicalize().map_err(|cause| InputError::unreadable(folder, cause))?;
    let file = json::JsonFile::read(&path)?;
    if schema::is_flat(&file)? {
        Ok(ParsedCourseFile::Flat(Box::new(UnconfiguredCmakeLab::read(file, root)?)))
    } else {
        Ok(ParsedCourseFile::Full(Box::new(validate::course(&file, root, answers)?)))
    }
}

/// The nearest folder at or above `start` that holds a `TESTS.json`.
pub fn nearest(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(TESTS_FILE).is_file())
}

impl TestEntryPoint {
    /// Whether it starts what a build makes, rather than being a command that stands alone.
    pub fn needs_the_program(&self) -> bool {
        !matches!(self, Self::Command(words) if !words.iter().any(|word| word == PROGRAM))
    }
}

impl Course {
    /// An exercise's share of the scale.
    pub fn points_of(&self, exercise: &Exercise) -> ExactNumber {
        &self.scale * &exercise.weight
            / self.exercises.iter().map(|it| &it.weight).sum::<ExactNumber>()
    }

    /// The files and folders that make up the course, which are never a student's work.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.secret_paths();
        let tests = self.exercises.iter().chain(&self.set_aside).flat_map(|it| &it.tests);
        paths.extend(tests.flat_map(|test| &test.readable_secrets).cloned());
        paths.extend([DATES_FILE, "README.md"].map(|name| self.root.join(name)));
        paths.extend(self.readable.iter().filter(|path| path.starts_with(&self.root)).cloned());
        for exercise in self.exercises.iter().chain(&self.set_aside) {
            paths.extend(exercise.statement.clone());
            let overlays = exercise.starters.iter().chain(&exercise.provided);
            paths.extend(overlays.map(|overlay| overlay.folder.clone()));
            paths.extend(exercise.protected.iter().flat_map(CmakeLab::paths));
        }
        paths
    }

    /// The files that would give answers away.
    pub fn secret_paths(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.root.join(TESTS_FILE), self.root.join(MISTAKES_FILE)];
        for exercise in self.exercises.iter().chain(&self.set_aside) {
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
    pub fn base_share(&self) -> ExactNumber {
        let Some(total) = &self.deduct_from else { return whole(0) };
        // A hidden test that is not in a published course takes nothing away.
        (total - self.weight_of_tests() + &self.hidden_weight) / total
    }

    /// The weight that earns the exercise's points.
    pub fn required_weight(&self) -> ExactNumber {
        self.deduct_from.clone().unwrap_or_else(|| self.weight_of_tests())
    }

    /// The weight of the tests that are not a bonus.
    pub fn weight_of_tests(&self) -> ExactNumber {
        self.tests.iter().filter(|test| !test.bonus).map(|test| &test.weight).sum::<ExactNumber>()
            + &self.hidden_weight
    }

    pub fn case_count(&self) -> usize {
        self.tests.iter().map(|test| test.cases.len()).sum()
    }

    fn programs(&self) -> impl Iterator<Item = &CourseProgram> {
        let checkers = self.tests.iter().filter_map(Test::checker);
        self.reference.iter().chain(&self.generator).chain(checkers)
    }
}

impl Test {
    /// The test's own `run`.
    pub fn command(&self) -> Option<&[String]> {
        if let TestEntryPoint::Command(words) = &self.entry { Some(words) } else { None }
    }

    pub fn is_a_suite(&self) -> bool {
        self.kind.is_a_suite()
    }

    /// Whether the input is a file that an argument names, and standard input empty.
    pub fn passes_a_path(&self) -> bool {
        self.args.iter().any(|arg| arg.contains(INPUT))
    }

    /// The checker or interactor.
    pub fn checker(&self) -> Option<&CourseProgram> {
        self.compare.program()
    }

    pub fn is_interactive(&self) -> bool {
        self.kind == TestKind::Interactive
    }

    pub fn ends_well(&self, ending: ProgramTermination) -> bool {
        matches!(ending, ProgramTermination::Exited(status) if self.exit.is_none_or(|exit| exit == status))
    }

    pub fn texts(&self) -> impl Iterator<Item = &FileOrInlineText> {
        self.files.iter().map(|(_, text)| text).chain(self.cases.iter().flat_map(TestCase::texts))
    }

    /// The files that its cases are made of.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.texts().filter_map(FileOrInlineText::path).map(Path::to_owned)
    }
}
