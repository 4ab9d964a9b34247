//! `TESTS.json` as it is written, before any check but its shape. These comments are what editors
//! show, through `schemas/TESTS.schema.json`.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::json::JsonFile;
use super::shapes::{ListOrObject, OrderedMap, StringOr};
use super::{CaseGenerationSettings, DialogueStep, OutputComparison, TestScoringRule};
use crate::input::InputError;

/// A path, or an argument array.
pub type ProgramJson = StringOr<Vec<String>>;
/// A folder, or one for each language.
pub type OverlaysJson = StringOr<OrderedMap<String>>;
/// A text, or its lines.
pub type TextJson = StringOr<Vec<String>>;
/// A folder, or the cases themselves.
pub type CasesJson = StringOr<ListOrObject<CaseJson>>;

/// The keys that may stand at course, exercise or test level.
pub struct SettingsJson<'a> {
    pub limits: &'a LimitsJson,
    pub compare: &'a Option<OutputComparison<ProgramJson>>,
    pub checker_args: &'a Option<Vec<String>>,
    pub args: &'a Option<Vec<String>>,
    pub score: Option<TestScoringRule>,
    pub exit: Option<ExitJson>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares an object whose keys may all be left out, and are when it is written.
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

/// Declares one level, with the shared keys. `#[serde(flatten)]` would let unknown keys through.
macro_rules! level {
    ($name:ident { $($first:tt)* } { $($last:tt)* }) => {
        object!($name "an object" {
            $($first)*
            /// What one case may use.
            limits: LimitsJson,
            /// How output is judged. The default is "lines".
            compare: Option<OutputComparison<ProgramJson>>,
            /// Further arguments for a checker or interactor.
            checker_args: Option<Vec<String>>,
            /// The program's arguments. `{input}` passes the input as a file's path.
            args: Option<Vec<String>>,
            /// Whether each case earns its share, which is the default, or only all together.
            score: Option<TestScoringRule>,
            /// The exit status that a case needs, or "any". The default is 0.
            exit: Option<ExitJson>,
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
    /// This schema's path, for editors.
    #[serde(rename = "$schema")]
    schema: Option<String>,
    /// The format's version, which is 1.
    version: Option<u32>,
    /// Shown in reports.
    title: Option<String>,
    /// Full marks. The default is 100.
    scale: Option<f64>,
    /// What the seeds of generated cases derive from.
    seed: u64,
    /// Limits for each step of a build, and for the course's own programs.
    build_limits: LimitsJson,
    /// Further files and folders that programs may read.
    readable: Vec<String>,
} {
    /// The exercises, by name.
    exercises: OrderedMap<ExerciseJson>,
});

level!(ExerciseJson {
    /// Its share of the scale, relative to the other exercises. The default is 1.
    weight: Option<f64>,
    /// The file that describes the exercise.
    statement: Option<String>,
    /// A folder of starting code, or one for each language.
    starters: Option<OverlaysJson>,
    /// A folder to lay over the submission before it is built, or one for each language.
    provided: Option<OverlaysJson>,
    /// The command that builds the program, in place of language detection.
    build: Option<Vec<String>>,
    /// The command that starts the program, in place of language detection.
    run: Option<Vec<String>>,
    /// A right solution.
    reference: Option<ProgramJson>,
    /// A program that gets SEED and SIZE, and prints one input.
    generator: Option<ProgramJson>,
    /// The path of each known-wrong solution or diff, with its hint.
    mistakes: OrderedMap<String>,
    /// Makes the tests' weights deductions from this total.
    deduct_from: Option<f64>,
    /// In a published course, the weight of the tests that were left out.
    hidden_weight: Option<f64>,
    /// In a published course, whether generated cases differ from the graded ones.
    graded_on_other_inputs: bool,
    /// In a published course, the hint of each mistake in MISTAKES.json.
    hints: OrderedMap<String>,
} {
    /// The tests, by name.
    tests: OrderedMap<TestJson>,
});

level!(TestJson {
    /// Its share of the exercise, relative to the other tests. The default is 1.
    weight: Option<f64>,
    /// The command for this test alone. `{program}` is the exercise's program.
    run: Option<Vec<String>>,
    /// A folder whose files each case of this test finds in its working folder.
    files: Option<String>,
    /// The JUnit XML file that `run` writes. Each unit test in it is a case.
    junit: Option<String>,
    /// The unit tests that count. The default is those that the reference passes.
    unit_tests: Vec<String>,
    /// Shown with the test's first failure.
    hint: Option<String>,
    /// Its points make up for those lost elsewhere.
    bonus: bool,
    /// Students get its name and score, and nothing else.
    hidden: bool,
    /// Right output differs from run to run.
    random: bool,
} {
    /// Cases from the generator, answered by the reference.
    generate: Option<CaseGenerationSettings>,
    /// A folder of cases, or the cases themselves.
    cases: Option<CasesJson>,
});

object!(CaseJson "an object, such as {\"input\": \"2\", \"output\": \"4\"}," {
    /// Standard input: a text, or an array of lines.
    input: Option<TextJson>,
    /// The expected output: a text, or an array of lines.
    output: Option<TextJson>,
    /// Other outputs that are right too.
    alternatives: Vec<String>,
    /// Arguments after the test's.
    args: Vec<String>,
    /// Files for the working folder, by path.
    files: OrderedMap<TextJson>,
    /// Files that the program has to write, by path.
    writes: OrderedMap<TextJson>,
    /// Lines to send and texts to expect, in place of `input` and `output`.
    dialogue: Vec<DialogueStep>,
});

object!(LimitsJson "an object, such as {\"cpu_seconds\": 2}," {
    /// CPU time of all the program's processes.
    cpu_seconds: Option<f64>,
    /// Time asleep or blocked.
    wall_seconds: Option<f64>,
    /// Memory in use by all its processes.
    memory_mb: Option<f64>,
    /// Standard output and standard error, each.
    output_mb: Option<f64>,
    /// Processes and threads at once.
    processes: Option<u32>,
    /// What it may add to its folder.
    scratch_mb: Option<f64>,
    /// The files and folders that it may add.
    scratch_files: Option<u32>,
});

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "this is no exit status, expected a whole number from 0 to 255 or \"any\""
)]
pub enum ExitJson {
    Status(u8),
    Any(AnyKeyword),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum AnyKeyword {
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

/// Whether the file is a plain list of weights, such as `{"TestQueue": 0.05}`.
pub(super) fn is_flat(file: &JsonFile) -> Result<bool, InputError> {
    const FULL_FORM: [&str; 4] = ["$schema", "version", "title", "scale"];
    let top: OrderedMap<&RawValue> = file.parse()?;
    let nested = top.0.iter().any(|(_, value)| value.get().starts_with(['{', '[']));
    Ok(!nested && top.0.iter().any(|(key, _)| !FULL_FORM.contains(&key.as_str())))
}
