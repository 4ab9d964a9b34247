//! The raw data in `results.json` from which scores are computed, stored as exact fractions.
//!
//! `score::score_all` recomputes the rounded scores in that file from this data, the verdicts of
//! the test cases and the manual grading decisions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::course::TestScoringRule;
use crate::exact::Fraction;
use crate::resolve::GradeHoldReason;

/// The exact number of points that each exercise and each test of a course is worth.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CourseWeights {
    /// The maximum score for the whole course.
    pub scale: Fraction,
    /// The points of each exercise, keyed by the exercise's name. The map is empty in results that
    /// were upgraded from file format 1.
    pub exercises: BTreeMap<String, ExerciseWeights>,
}

/// The exact number of points that one exercise and each of its tests is worth.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ExerciseWeights {
    pub points: Fraction,
    /// The points that a program earns just by running. They are 0 unless the course sets
    /// `deduct_from`.
    pub base_points: Fraction,
    /// The points and scoring rule of each test, keyed by the test's name.
    pub tests: BTreeMap<String, TestWeight>,
}

/// The exact number of points that one test is worth, and the rule for scoring its cases.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestWeight {
    pub points: Fraction,
    pub scoring: TestScoringRule,
}

/// The inputs to a student's score that do not belong to any one exercise.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SubmissionScoringInputs {
    /// A hash of the files that the student handed in. A manual grading decision applies only to
    /// the version of the work that it was made about.
    pub work_version: String,
    /// A score set by hand in the class roster. It overrides the score from the tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_score: Option<Fraction>,
    /// The points that the class roster adds to the student's score. They may be negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_adjust: Option<Fraction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_note: Option<String>,
    /// Warnings from grading that the instructor may want to look at.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub migrated: Option<ScoreFromOldResultsFormat>,
}

/// A score carried over from a results file of format 1. That format had no exact weights, so the
/// score cannot be recomputed. It is kept until the student is graded again.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ScoreFromOldResultsFormat {
    /// The student's score after the late penalty and before any manual adjustment.
    pub score: Fraction,
    /// The messages in the old results file that explain why the student had no score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}

/// The inputs to a student's score for one exercise, other than the verdicts of its test cases.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ExerciseScoringInputs {
    /// The fraction of the earned points that is deducted for late submission, from 0 to 1.
    pub late_penalty: Fraction,
    #[serde(skip_serializing_if = "num_traits::Zero::is_zero")]
    pub free_days_used: u32,
    /// The reason why the late penalty is uncertain. When this is set, `late_penalty` is the lowest
    /// penalty that could apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<serde_json::Value>"))]
    pub unknown_lateness: Option<GradeHoldReason>,
    /// The reasons why some test cases could not be judged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Vec<serde_json::Value>"))]
    pub faults: Vec<GradeHoldReason>,
    /// The reasons to suspect that lost points are not the student's fault. They are ignored if the
    /// student has full marks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Vec<serde_json::Value>"))]
    pub doubts: Vec<GradeHoldReason>,
}
