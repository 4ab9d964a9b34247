//! `MISTAKES.json`: what each mistake prints, by which the same fault is known in a student's work.

use std::collections::BTreeMap;
use std::fs;

use serde::{Deserialize, Serialize};

use super::{Course, MISTAKES_FILE};

/// For each `TEST/CASE` that a program fails, the hash of its wrong output, or else its verdict.
pub type FailureFingerprints = BTreeMap<String, String>;

/// Follows the name of a random test, whose cases stand together since chance picks which fail.
pub const RANDOM_CASES: &str = "/*";

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MistakeFingerprints {
    version: u32,
    /// By exercise, and then by the mistake's path.
    exercises: BTreeMap<String, BTreeMap<String, FailureFingerprints>>,
}

impl Default for MistakeFingerprints {
    fn default() -> Self {
        Self { version: 1, exercises: BTreeMap::new() }
    }
}

impl MistakeFingerprints {
    /// The course's. Without them there are no hints, and `course verify` says so.
    pub fn read(course: &Course) -> Self {
        let bytes = fs::read(course.root.join(MISTAKES_FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes)
            .ok()
            .filter(|stored: &Self| stored.version == 1)
            .unwrap_or_default()
    }

    pub fn add(&mut self, exercise: &str, mistake: String, failures: FailureFingerprints) {
        self.exercises.entry(exercise.to_owned()).or_default().insert(mistake, failures);
    }

    pub fn of(&self, exercise: &str, mistake: &str) -> Option<&FailureFingerprints> {
        self.exercises.get(exercise)?.get(mistake)
    }

    /// Whether the course's file says the same, where chance has no part in it.
    pub fn are_stored(&self, course: &Course) -> bool {
        let steady = |all: &Self| {
            let mut exercises = all.exercises.clone();
            for failures in exercises.values_mut().flat_map(BTreeMap::values_mut) {
                failures.retain(|key, _| !key.ends_with(RANDOM_CASES));
            }
            exercises
        };
        steady(self) == steady(&Self::read(course))
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }
}
