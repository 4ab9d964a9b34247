//! The types of `results.json`, which holds all that any report needs. Its scores are rounded.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CourseWeights, ExerciseEvidence, HiddenTestSummary, SubmissionEvidence};
use crate::digest::ContentHasher;
use crate::exact::{ExactNumber, Fraction, round};
use crate::intake::{ClassShard, Lms};
use crate::judge::{CaseFailure, Verdict};
use crate::sandbox::SandboxProtections;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GradingResults {
    pub version: u32,
    pub course: CourseOutline,
    pub weights: CourseWeights,
    /// What was in force while programs were built and run.
    pub protections: SandboxProtections,
    /// What the instructor should know about the run as a whole.
    pub notes: Vec<String>,
    /// The students whom a marker decided about, but who are not in these results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decided_but_absent: Vec<String>,
    /// The rosters and options that bear on grades, which a student who is graded again needs too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardStamp>,
    pub submissions: Vec<SubmissionResult>,
}

impl GradingResults {
    pub const VERSION: u32 = 2;

    /// Whether each student has the course's exercises and tests in order, as every report expects.
    pub fn fits_its_course(&self) -> bool {
        let exercises = &self.course.exercises;
        self.submissions.iter().all(|submission| {
            let mut pairs = submission.exercises.iter().zip(exercises);
            submission.exercises.is_empty()
                || submission.exercises.len() == exercises.len()
                    && pairs.all(|(result, outline)| result.fits(outline))
        })
    }
}

/// Which part of a class these results are, and hashes of what all its parts have in common.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ShardStamp {
    #[serde(flatten)]
    pub shard: ClassShard,
    pub gradekit: String,
    pub course: String,
    pub class: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CourseOutline {
    pub title: String,
    pub scale: f64,
    #[serde(default)]
    pub has_late_policy: bool,
    #[serde(default)]
    pub late: LatePolicySummary,
    pub exercises: Vec<ExerciseOutline>,
}

/// What `DATES.json` and the options say of lateness.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LatePolicySummary {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grace: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub percent_per_day: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cutoff: Option<String>,
    /// Each student's free late days for the whole term.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_days: Option<u32>,
    /// How many earlier results were named, to count the free days that were used before.
    #[serde(default, skip_serializing_if = "num_traits::Zero::is_zero")]
    pub earlier_results: usize,
}

/// One student's free late days. A count is `null` while it is not known.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FreeLateDayUsage {
    /// On earlier assignments.
    pub used_before: Option<u32>,
    /// On this assignment.
    pub used: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ExerciseOutline {
    pub name: String,
    pub points: f64,
    /// In a published course, the points of the tests that were left out.
    #[serde(default)]
    pub hidden_points: f64,
    /// In a published course, whether generated cases differ from the graded ones.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_graded_on_other_inputs: bool,
    pub tests: Vec<TestOutline>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestOutline {
    pub name: String,
    pub points: f64,
    pub bonus: bool,
    pub hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum GradingStatus {
    Graded,
    /// Nothing was handed in.
    #[default]
    Missing,
    /// Something that is not the student's fault stands in the way; `problems` says what.
    NotGraded,
}

impl std::fmt::Display for GradingStatus {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SubmissionResult {
    pub student: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// The LMS that the student's work or row came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lms: Option<Lms>,
    /// The name under which that LMS hands a file to the student, or to their whole team.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_file: Option<String>,
    /// `student` is the id on an LMS's sheet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_from_lms: bool,
    /// The student's other ids on the rosters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logins: Vec<String>,
    pub status: GradingStatus,
    /// Before lateness and any adjustment.
    pub raw_score: Option<f64>,
    pub score: Option<f64>,
    /// The score's exact share of the scale, such as `2/3`, so that another scale is rounded once too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<String>,
    /// The most that any exercise is late.
    pub late_days: u32,
    /// It is there if the course gives free late days.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_days: Option<FreeLateDayUsage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<String>,
    /// `submitted` is a commit's date, which the student can set freely.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_timed_by_git: bool,
    /// How a roster or a marker changed the score, such as `-1` or `=7.5`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<String>,
    /// What the adjustment added, if the scale left room for less than it asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust_applied: Option<f64>,
    /// The note for the student, from a roster or a marker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Why there is no score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    /// For a student who has no score: the score that `gradekit decide --accept` would give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_if_accepted: Option<f64>,
    /// The problems that a marker accepted, so that the student has a score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    /// What else the instructor may want to look at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<SubmissionEvidence>,
    /// In the course's order; empty if nothing was handed in.
    pub exercises: Vec<ExerciseResult>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ExerciseResult {
    pub name: String,
    /// Before lateness. A bonus can take it past the exercise's points.
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The deadline that was applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<String>,
    /// The group whose deadline that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_for_group: Option<String>,
    /// It is the student's own extension.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_extended: bool,
    pub late_days: u32,
    /// The share of `score` that lateness took.
    pub late_percent: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// How many commits came after that one, and too late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub later_commits: Option<usize>,
    /// The program that was graded, and then the other candidates. It is empty where there was no
    /// question which program is meant.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<String>,
    /// The hints of the known mistakes that the work looks like.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<String>,
    /// The hash of each source that the student wrote, which names its copy in `sources/`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The snapshot's hash.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub snapshot: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<ExerciseEvidence>,
    pub tests: Vec<TestResult>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestResult {
    pub name: String,
    pub score: Option<f64>,
    pub cases: Vec<CaseResult>,
    /// In a student's view of a hidden test, this takes the place of the cases.
    #[serde(skip)]
    pub hidden_summary: Option<HiddenTestSummary>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    /// The part of the case's credit that a checker gave to a partly right output, such as `1/2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Fraction>,
    /// Two wrong outputs share it if they differ only in what the comparison ignores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// Kept for the first few failures of each test.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "crate::judge::serialize_with_sentences")]
    #[cfg_attr(test, schemars(with = "Option<crate::judge::FailureJson<'static>>"))]
    pub failure: Option<Box<CaseFailure>>,
}

impl SubmissionResult {
    /// The score where full marks are `most`.
    pub fn score_out_of(&self, most: &ExactNumber) -> Option<f64> {
        Some(round(&(self.share.as_ref()?.parse::<ExactNumber>().ok()? * most), most))
    }

    /// The id, and then each other name that the student goes by.
    pub fn names(&self) -> Vec<&str> {
        let others = self.logins.iter().chain(&self.email).chain(&self.name);
        [&self.student].into_iter().chain(others).map(String::as_str).collect()
    }

    /// Returns a hash of the student's graded sources. It identifies the version of the work in
    /// results of format 1, which did not store one.
    pub fn version_of_sources(&self) -> String {
        let files: Vec<_> = self.exercises.iter().map(|exercise| &exercise.files).collect();
        format!("sources-{:.12}", ContentHasher::default().value(&files).finish())
    }
}

impl ExerciseResult {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.tests.iter().flat_map(|test| &test.cases)
    }

    pub fn is_missing(&self) -> bool {
        self.tests.iter().all(TestResult::is_missing)
    }

    fn fits(&self, outline: &ExerciseOutline) -> bool {
        let names = self.tests.iter().map(|test| &test.name);
        self.name == outline.name && names.eq(outline.tests.iter().map(|test| &test.name))
    }
}

impl TestResult {
    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Pass).count()
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict != Verdict::Pass)
    }

    pub fn is_passed(&self) -> bool {
        match &self.hidden_summary {
            Some(summary) => summary.is_passed,
            None => self.first_failure().is_none(),
        }
    }

    /// Whether the student handed in no program for this test.
    pub fn is_missing(&self) -> bool {
        match &self.hidden_summary {
            Some(summary) => summary.is_missing,
            None => self.cases.iter().all(|case| case.verdict == Verdict::Missing),
        }
    }

    /// Returns the first failed case, if its details were kept and the reader may see them.
    pub fn failure_to_show(&self) -> Option<FailedCase<'_>> {
        if let Some(summary) = &self.hidden_summary {
            let failure = summary.build_failure.as_deref()?;
            return Some(FailedCase { name: "", verdict: Verdict::BuildFailed, failure });
        }
        self.first_failure()?.as_failed()
    }
}

/// A test case that did not pass, with the details that a report shows.
#[derive(Clone, Copy)]
pub struct FailedCase<'a> {
    pub name: &'a str,
    pub verdict: Verdict,
    pub failure: &'a CaseFailure,
}

impl CaseResult {
    pub fn as_failed(&self) -> Option<FailedCase<'_>> {
        let failure = self.failure.as_deref()?;
        Some(FailedCase { name: &self.name, verdict: self.verdict, failure })
    }
}
