//! Reads and writes `MISTAKES.json`, which records how each of the instructor's deliberately wrong
//! solutions fails. A student whose program fails in the same way gets that solution's hint.

use std::collections::BTreeMap;
use std::fs;

use serde::{Deserialize, Serialize};

use super::{Course, MISTAKES_FILE};

/// Maps each `TEST/CASE` that a program fails to the hash of its wrong output, or to its verdict
/// for other kinds of failure.
pub type FailureHashesByCase = BTreeMap<String, String>;

/// The suffix that replaces `/CASE` in the key of a test with random output. All cases of such a
/// test share one key, because which cases fail changes from run to run.
pub const RANDOM_CASES: &str = "/*";

/// The recorded failures of all the deliberately wrong solutions in a course.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct KnownBugFailureHashes {
    version: u32,
    /// The recorded failures, keyed by the exercise's name and then by the wrong solution's path.
    exercises: BTreeMap<String, BTreeMap<String, FailureHashesByCase>>,
}

impl Default for KnownBugFailureHashes {
    fn default() -> Self {
        Self { version: 1, exercises: BTreeMap::new() }
    }
}

impl KnownBugFailureHashes {
    /// Reads the course's `MISTAKES.json`. A missing or invalid file gives an empty result, so
    /// students get no hints from it. `gradekit course verify` reports that problem.
    pub fn read(course: &Course) -> Self {
        let bytes = fs::read(course.root.join(MISTAKES_FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes)
            .ok()
            .filter(|stored: &Self| stored.version == 1)
            .unwrap_or_default()
    }

    pub fn add(&mut self, exercise: &str, mistake: String, failures: FailureHashesByCase) {
        self.exercises.entry(exercise.to_owned()).or_default().insert(mistake, failures);
    }

    pub fn of(&self, exercise: &str, mistake: &str) -> Option<&FailureHashesByCase> {
        self.exercises.get(exercise)?.get(mistake)
    }

    /// Whether the course's `MISTAKES.json` already has these failures. Tests with random output
    /// are ignored.
    pub fn are_stored(&self, course: &Course) -> bool {
        let without_random_tests = |all: &Self| {
            let mut exercises = all.exercises.clone();
            for failures in exercises.values_mut().flat_map(BTreeMap::values_mut) {
                failures.retain(|key, _| !key.ends_with(RANDOM_CASES));
            }
            exercises
        };
        without_random_tests(self) == without_random_tests(&Self::read(course))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}
