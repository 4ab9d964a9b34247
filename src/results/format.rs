//! `results.json`: all that any report needs. Scores here are rounded, so only `share` is computed with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::exact::{Exact, round};
use crate::intake::{Lms, Shard};
use crate::judge::{Failure, Verdict};
use crate::sandbox::Protections;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Results {
    pub version: u32,
    pub course: CourseOutline,
    /// What was in force while programs were built and run.
    pub protections: Protections,
    /// What the instructor should know about the run as a whole.
    pub notes: Vec<String>,
    /// The rosters and options that bear on grades, which a student who is graded again needs too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardStamp>,
    pub submissions: Vec<SubmissionResult>,
}

impl Results {
    pub const VERSION: u32 = 1;

    /// Whether each student has the course's exercises and tests, as every report counts on.
    pub fn fits_its_course(&self) -> bool {
        let shape = || self.course.exercises.iter().map(|it| it.tests.len());
        let fits = |it: &SubmissionResult| it.exercises.iter().map(|it| it.tests.len()).eq(shape());
        self.submissions.iter().all(|it| it.exercises.is_empty() || fits(it))
    }
}

/// Which part of a class these results are, and hashes of what all its parts have in common.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ShardStamp {
    #[serde(flatten)]
    pub shard: Shard,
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
    pub late: LateOutline,
    pub exercises: Vec<ExerciseOutline>,
}

/// What `DATES.json` and the options say of lateness.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct LateOutline {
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
pub struct FreeDays {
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    /// Nothing was handed in.
    Missing,
    /// Something that is not the student's fault stands in the way; `problems` says what.
    NotGraded,
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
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
    pub status: Status,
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
    pub free_days: Option<FreeDays>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<String>,
    /// `submitted` is a commit's date, which the student can set freely.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_timed_by_git: bool,
    /// The roster's adjustment, such as `-1` or `=7.5`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<String>,
    /// What the adjustment added, if the scale left room for less than it asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust_applied: Option<f64>,
    /// The roster's note.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Why there is no score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    /// What else the instructor may want to look at.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// In the course's order; empty if nothing was handed in.
    pub exercises: Vec<ExerciseResult>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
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
    pub tests: Vec<TestResult>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestResult {
    pub name: String,
    pub score: Option<f64>,
    pub cases: Vec<CaseResult>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    /// Two wrong outputs share it if they differ only in what the comparison ignores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// Kept for the first few failures of each test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Box<Failure>>,
}

impl SubmissionResult {
    /// The score where full marks are `most`.
    pub fn score_out_of(&self, most: &Exact) -> Option<f64> {
        Some(round(&(self.share.as_ref()?.parse::<Exact>().ok()? * most), most))
    }

    /// The id, and then each other name that the student goes by.
    pub fn names(&self) -> Vec<&str> {
        let others = self.logins.iter().chain(&self.email).chain(&self.name);
        [&self.student].into_iter().chain(others).map(String::as_str).collect()
    }

    /// Drops the cases of hidden tests, and what checkers wrote for the instructor.
    pub fn keep_for_the_student(&mut self, course: &CourseOutline) {
        for (exercise, outline) in self.exercises.iter_mut().zip(&course.exercises) {
            for (test, outline) in exercise.tests.iter_mut().zip(&outline.tests) {
                test.cases.retain(|_| !outline.hidden);
                test.cases
                    .iter_mut()
                    .filter_map(|case| case.failure.as_mut())
                    .for_each(|failure| failure.judge_message.clear());
            }
        }
    }
}

impl ExerciseResult {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult> {
        self.tests.iter().flat_map(|test| &test.cases)
    }

    pub fn is_missing(&self) -> bool {
        self.cases().all(|case| case.verdict == Verdict::Missing)
    }
}

impl TestResult {
    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Pass).count()
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict != Verdict::Pass)
    }
}
