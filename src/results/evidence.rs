//! The facts in `results.json` from which scores are computed. Its numbers are exact fractions.
//!
//! The rounded scores beside them are derived: `score::score_all` writes them again from these
//! facts, the verdicts of the cases and the markers' decisions.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::course::TestScoringRule;
use crate::exact::Fraction;
use crate::resolve::GradeHoldReason;

/// What each exercise and each test is worth.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CourseWeights {
    /// The score for full marks.
    pub scale: Fraction,
    /// By the exercise's name. It is empty in results that were migrated from format 1.
    pub exercises: BTreeMap<String, ExerciseWeights>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ExerciseWeights {
    pub points: Fraction,
    /// The points that a program earns just by running. They are 0 unless the course sets `deduct_from`.
    pub base_points: Fraction,
    /// By the test's name.
    pub tests: BTreeMap<String, TestWeight>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestWeight {
    pub points: Fraction,
    pub scoring: TestScoringRule,
}

/// The facts about one student that bear on their score, apart from their exercises.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SubmissionEvidence {
    /// A hash of the files that the student handed in. A marker's decision applies only to the
    /// version of the work that it was made about.
    pub work_version: String,
    /// The score that a roster sets, in place of the one from the tests.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_score: Option<Fraction>,
    /// The points that a roster adds to the score. They may be negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_adjust: Option<Fraction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_note: Option<String>,
    /// What grading noticed and the instructor may want to look at.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub migrated: Option<MigratedScore>,
}

/// A score from a results file of format 1. That format had no exact weights, so the score cannot
/// be computed again, and is kept until the student is graded again.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MigratedScore {
    /// The score after lateness, and before any adjustment.
    pub score: Fraction,
    /// Why the student had no score, in the words of that file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}

/// The facts about one student's exercise that bear on its score, apart from the verdicts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ExerciseEvidence {
    /// The share of the earned points that lateness takes, from 0 to 1.
    pub late_penalty: Fraction,
    #[serde(skip_serializing_if = "num_traits::Zero::is_zero")]
    pub free_days_used: u32,
    /// Why the late penalty is not certain. The penalty above is then the lowest possible one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<serde_json::Value>"))]
    pub unknown_lateness: Option<GradeHoldReason>,
    /// Why some test cases could not be judged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Vec<serde_json::Value>"))]
    pub faults: Vec<GradeHoldReason>,
    /// Why lost points may not be the student's fault. At full marks these do not matter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Vec<serde_json::Value>"))]
    pub doubts: Vec<GradeHoldReason>,
}
