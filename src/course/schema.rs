//! The structure of `TESTS.json` as it is deserialized, before its values are validated.
//!
//! The doc comments here go into `schemas/TESTS.schema.json`, so editors show them to course
//! authors.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::json::JsonFile;
use super::shapes::{JsonArrayOrObject, OrderedMap, StringOrCollection};
use super::{CaseGenerationSettings, DialogueStep, OutputComparison, TestScoringRule};
use crate::input::InputError;

/// One of the instructor's programs in `TESTS.json`: a source path, or a command as an array of
/// arguments.
pub type ScriptPathOrCommandJson = StringOrCollection<Vec<String>>;
/// A folder's path, or an object that maps each language to a folder's path.
pub type FolderPathByLanguageJson = StringOrCollection<OrderedMap<String>>;
/// Text in `TESTS.json`, written as one string or as an array of lines.
pub type StringOrLinesJson = StringOrCollection<Vec<String>>;
/// A test's cases in `TESTS.json`: the path of a folder of case files, or the cases written inline.
pub type CasesJson = StringOrCollection<JsonArrayOrObject<CaseJson>>;

/// The `TESTS.json` settings that can be given for the whole course, for an exercise or for a test.
pub struct SettingsJson<'a> {
    pub limits: &'a LimitsJson,
    pub compare: &'a Option<OutputComparison<ScriptPathOrCommandJson>>,
    pub checker_args: &'a Option<Vec<String>>,
    pub args: &'a Option<Vec<String>>,
    pub score: Option<TestScoringRule>,
    pub exit: Option<ExpectedExitCodeJson>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a struct for a JSON object whose keys are all optional. Keys with default values are
/// omitted when it is serialized.
macro_rules! object {
    ($name:ident $expecting:literal { $($(#[$meta:meta])* $field:ident: $kind:ty,)* }) => {
        #[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(default, deny_unknown_fields, expecting = $expecting)]
        pub struct $name {
            $($(#[$meta])* #[serde(skip_serializing_if = "is_default")] pub $field: $kind,)*
        }
    };
}

/// Declares the struct for a course, exercise or test, adding the settings that all three share.
/// This is a macro because `#[serde(flatten)]` would accept unknown keys.
macro_rules! level {
    ($name:ident { $($first:tt)* } { $($last:tt)* }) => {
        object!($name "an object" {
            $($first)*
            /// The limits on time, memory and other resources for each test case.
            limits: LimitsJson,
            /// How the program's output is compared with the expected output. The default is
            /// "lines".
            compare: Option<OutputComparison<ScriptPathOrCommandJson>>,
            /// Extra arguments for the checker or interactor, which is your program that judges the
            /// output.
            checker_args: Option<Vec<String>>,
            /// The command-line arguments for the student's program. `{input}` is replaced by the
            /// path of the input file.
            args: Option<Vec<String>>,
            /// How a test is scored. With "each", the default, every passed case earns points. With
            /// "all", every case must pass.
            score: Option<TestScoringRule>,
            /// The exit status that the program must return, or "any". The default is 0.
            exit: Option<ExpectedExitCodeJson>,
            $($last)*
        });

        impl $name {
            pub fn settings(&self) -> SettingsJson<'_> {
                let Self { limits, compare, checker_args, args, score, exit, .. } = self;
                SettingsJson { limits, compare, checker_args, args, score: *score, exit: *exit }
            }
        }
    };
}

level!(CourseJson {
    /// The path of the JSON schema, which editors use to check this file.
    #[serde(rename = "$schema")]
    schema: Option<String>,
    /// The version of this file format. It must be 1.
    version: Option<u32>,
    /// The course's title, which is shown in reports.
    title: Option<String>,
    /// The score for full marks. The default is 100.
    scale: Option<f64>,
    /// The number from which the random seeds of generated test cases are derived.
    seed: u64,
    /// The resource limits for each build step, and for the instructor's programs such as checkers.
    build_limits: LimitsJson,
    /// Extra files and folders that programs may read, such as a data set.
    readable: Vec<String>,
} {
    /// The course's exercises. Each key is an exercise's name.
    exercises: OrderedMap<ExerciseJson>,
});

level!(ExerciseJson {
    /// How much this exercise counts, relative to the other exercises. The default is 1.
    weight: Option<f64>,
    /// The path of the file that describes the exercise to students.
    statement: Option<String>,
    /// The folder of starter code for students, or an object with one folder for each language.
    starters: Option<FolderPathByLanguageJson>,
    /// A folder of files that are copied over the submission before it is built, or an object with
    /// one folder for each language.
    provided: Option<FolderPathByLanguageJson>,
    /// The command that builds the student's program. It replaces automatic language detection.
    build: Option<Vec<String>>,
    /// The command that starts the student's program. It replaces automatic language detection.
    run: Option<Vec<String>>,
    /// The reference solution, which is a correct program for this exercise.
    reference: Option<ScriptPathOrCommandJson>,
    /// A program that generates test inputs. It gets the arguments SEED and SIZE, and prints one
    /// input.
    generator: Option<ScriptPathOrCommandJson>,
    /// Deliberately wrong solutions. Each key is the path of a source or a diff. Its value is the
    /// hint for students who make the same mistake.
    mistakes: OrderedMap<String>,
    /// Grades by deduction: the exercise starts with this total, and each failed test subtracts its
    /// weight.
    deduct_from: Option<f64>,
    /// The total weight of the hidden tests. `gradekit course publish` writes this in the students'
    /// copy, which omits those tests.
    hidden_weight: Option<f64>,
    /// Whether the instructor grades with different generated inputs. `gradekit course publish`
    /// writes this in the students' copy.
    graded_on_other_inputs: bool,
    /// The hint for each wrong solution that is recorded in MISTAKES.json.
    /// `gradekit course publish` writes this in the students' copy.
    hints: OrderedMap<String>,
} {
    /// The exercise's tests. Each key is a test's name.
    tests: OrderedMap<TestJson>,
});

level!(TestJson {
    /// How much this test counts, relative to the exercise's other tests. The default is 1.
    weight: Option<f64>,
    /// The command that this test runs. `{program}` stands for the student's program.
    run: Option<Vec<String>>,
    /// A folder whose files are copied into the working folder of every case of this test.
    files: Option<String>,
    /// The path of the JUnit XML report that the `run` command writes. Each unit test in the report
    /// is one test case.
    junit: Option<String>,
    /// The names of the unit tests to grade. The default is all that the reference solution passes.
    unit_tests: Vec<String>,
    /// A hint that students see with this test's first failure.
    hint: Option<String>,
    /// If true, this test gives extra points, which make up for points lost elsewhere.
    bonus: bool,
    /// If true, students see only this test's name and their score on it.
    hidden: bool,
    /// Set this to true if a correct program prints different output on each run.
    random: bool,
} {
    /// Generates test cases. The generator writes the inputs, and the reference solution writes the
    /// expected outputs.
    generate: Option<CaseGenerationSettings>,
    /// The path of a folder of case files, or the cases written inline.
    cases: Option<CasesJson>,
});

object!(CaseJson "an object, such as {\"input\": \"2\", \"output\": \"4\"}," {
    /// The program's standard input, as a string or an array of lines.
    input: Option<StringOrLinesJson>,
    /// The expected output, as a string or an array of lines.
    output: Option<StringOrLinesJson>,
    /// Other outputs that are also accepted as correct.
    alternatives: Vec<String>,
    /// Command-line arguments for this case. They are added after the test's arguments.
    args: Vec<String>,
    /// Files to put in the program's working folder. Each key is a path, and its value is the
    /// file's contents.
    files: OrderedMap<StringOrLinesJson>,
    /// Files that the program must write. Each key is a path, and its value is the expected
    /// contents.
    writes: OrderedMap<StringOrLinesJson>,
    /// A list of lines to send to the program and texts to expect from it. Use this instead of
    /// `input` and `output`.
    dialogue: Vec<DialogueStep>,
});

object!(LimitsJson "an object, such as {\"cpu_seconds\": 2}," {
    /// The limit on the total CPU time of the program's processes, in seconds.
    cpu_seconds: Option<f64>,
    /// The limit on the time that the program spends sleeping or blocked, in seconds.
    wall_seconds: Option<f64>,
    /// The limit on the total memory of the program's processes, in megabytes.
    memory_mb: Option<f64>,
    /// The limit on the size of standard output, in megabytes. Standard error has the same limit.
    output_mb: Option<f64>,
    /// The limit on how many processes and threads the program may have at once.
    processes: Option<u32>,
    /// The limit on how much data the program may add to its working folder, in megabytes.
    scratch_mb: Option<f64>,
    /// The limit on how many files and folders the program may create.
    scratch_files: Option<u32>,
});

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "this is not an exit status, expected a whole number from 0 to 255 or \"any\""
)]
/// The exit status that a test requires: a number, or "any".
pub enum ExpectedExitCodeJson {
    Status(u8),
    Any(AcceptAnyExitCodeJson),
}

/// The string "any", which accepts every exit status.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum AcceptAnyExitCodeJson {
    Any,
}

impl CourseJson {
    pub fn read(folder: &std::path::Path) -> Result<Self, InputError> {
        JsonFile::read(&folder.join(super::TESTS_FILE))?.parse()
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}

/// Whether `TESTS.json` is in the short format, a plain list of test weights such as
/// `{"TestQueue": 0.05}`.
pub(super) fn is_flat(file: &JsonFile) -> Result<bool, InputError> {
    const FULL_FORM: [&str; 4] = ["$schema", "version", "title", "scale"];
    let top: OrderedMap<&RawValue> = file.parse()?;
    let nested = top.0.iter().any(|(_, value)| value.get().starts_with(['{', '[']));
    Ok(!nested && top.0.iter().any(|(key, _)| !FULL_FORM.contains(&key.as_str())))
}
