//! The types of `results.json`, the file from which every report is made. Its scores are rounded.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{CourseWeights, ExerciseScoringInputs, HiddenTestSummary, SubmissionScoringInputs};
use crate::digest::ContentHasher;
use crate::exact::{Fraction, RationalNumber, round};
use crate::intake::{Lms, StudentShardSelector};
use crate::judge::{CaseFailure, Verdict};
use crate::sandbox::SandboxProtections;

/// The results of grading a class, as stored in `results.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct GradingResults {
    pub version: u32,
    pub course: CourseOutline,
    pub weights: CourseWeights,
    /// The sandbox protections that were active while students' programs were built and run.
    pub protections: SandboxProtections,
    /// Messages for the instructor about the grading run as a whole.
    pub notes: Vec<String>,
    /// The ids of students who have a manual grading decision but do not appear in these results.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub decided_but_absent: Vec<String>,
    /// The command-line options that affected the grades, such as `--roster class.csv`. They must
    /// be given again when a single student is regraded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<ShardMergeMetadata>,
    pub submissions: Vec<SubmissionResult>,
}

impl GradingResults {
    pub const VERSION: u32 = 2;

    /// Returns whether each student's results list the course's exercises and tests in the course's
    /// order. The report code relies on that order.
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

/// Identifies one shard (a part of a class that was graded separately). Shards can be merged only
/// if they have the same gradekit version, course hash and class hash.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ShardMergeMetadata {
    #[serde(flatten)]
    pub shard: StudentShardSelector,
    pub gradekit: String,
    pub course: String,
    pub class: String,
}

/// A description of the course for reports: its title, maximum score, late policy and exercises.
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

/// The course's rules for late work, from `DATES.json` and the command-line options.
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
    /// The number of days that each student may be late without penalty over the whole term.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_days: Option<u32>,
    /// The number of earlier assignments that were passed with `--earlier`. Their results show how
    /// many free late days each student has already used.
    #[serde(default, skip_serializing_if = "num_traits::Zero::is_zero")]
    pub earlier_results: usize,
}

/// How many penalty-free late days one student has used. An unknown count is `null`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct FreeLateDayUsage {
    /// The number of free late days that the student used on earlier assignments.
    pub used_before: Option<u32>,
    /// The number of free late days that the student used on this assignment.
    pub used: Option<u32>,
}

/// A description of one exercise for reports: its name, points and tests.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ExerciseOutline {
    pub name: String,
    pub points: f64,
    /// The points of the hidden tests that were left out of the students' copy of the course.
    #[serde(default)]
    pub hidden_points: f64,
    /// Whether the students' copy of the course generates other test inputs than the ones that the
    /// instructor grades with.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_graded_on_other_inputs: bool,
    pub tests: Vec<TestOutline>,
}

/// A description of one test for reports: its name, points and hint.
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
    /// The student handed in nothing.
    #[default]
    Missing,
    /// The student has no score because of a problem that is not their fault. The submission's
    /// `problems` field describes it.
    NotGraded,
}

impl std::fmt::Display for GradingStatus {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// One student's score, with their details and their results for each exercise.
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
    /// The learning management system (LMS) that the student's work or roster row came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lms: Option<Lms>,
    /// The name that a feedback file must have for the LMS to deliver it to this student or team.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_file: Option<String>,
    /// Whether the `student` id was taken from a sheet that was downloaded from an LMS.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_from_lms: bool,
    /// The student's other ids, such as usernames, from the class rosters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub logins: Vec<String>,
    pub status: GradingStatus,
    /// The score from the tests, before the late penalty and any manual adjustment.
    pub raw_score: Option<f64>,
    pub score: Option<f64>,
    /// The score as an exact fraction of the maximum score, such as `2/3`. Exports use it to
    /// convert the score to another scale without rounding twice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<String>,
    /// The number of days by which the student's most overdue exercise was late.
    pub late_days: u32,
    /// The student's use of penalty-free late days. It is absent if the course gives none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub free_days: Option<FreeLateDayUsage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submitted: Option<String>,
    /// Whether the submission time is the date of a git commit, which a student can set freely.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_timed_by_git: bool,
    /// The manual change to the score, such as `-1` (subtract a point) or `=7.5` (set the score).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<String>,
    /// The points that a manual adjustment really added. It is set only if the adjustment was
    /// reduced to keep the score between 0 and the maximum.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust_applied: Option<f64>,
    /// A note for the student, written in the class roster or with `gradekit decide --note`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The reasons why the student has no score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    /// The score that this ungraded student would get if the instructor accepted the listed
    /// problems with `gradekit decide --accept`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_if_accepted: Option<f64>,
    /// The grading problems that the instructor accepted, so that they no longer block the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    /// Warnings for the instructor about this submission. They do not block the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<SubmissionScoringInputs>,
    /// The student's result for each exercise, in the course's order. The list is empty if the
    /// student handed in nothing.
    pub exercises: Vec<ExerciseResult>,
}

/// One student's result for one exercise.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ExerciseResult {
    pub name: String,
    /// The points earned before the late penalty. Bonus tests can raise them above the exercise's
    /// maximum.
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// The deadline that applied to this student for this exercise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<String>,
    /// The name of the student's group, if the deadline that applied is specific to that group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_for_group: Option<String>,
    /// Whether the deadline that applied is an extension granted to this student.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_extended: bool,
    pub late_days: u32,
    /// The percentage of the exercise's score that is deducted for late submission.
    pub late_percent: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The number of git commits after the graded commit. They were ignored for being late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub later_commits: Option<usize>,
    /// The name of the program that was graded, followed by the student's other programs that also
    /// matched the exercise. The list is empty if the choice of program was obvious.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<String>,
    /// The hint for each common mistake, as listed by the course's author, that the student's
    /// program seems to make.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<String>,
    /// Maps the path of each source file that the student wrote to the hash of its contents. A copy
    /// of the file is stored in `sources/` under that hash.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The hash of the snapshot, a text file that records the output of the student's program.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub snapshot: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<ExerciseScoringInputs>,
    pub tests: Vec<TestResult>,
}

/// One student's result for one test, which is a group of test cases.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TestResult {
    pub name: String,
    pub score: Option<f64>,
    pub cases: Vec<CaseResult>,
    /// A summary that replaces `cases` when a hidden test is shown to a student.
    #[serde(skip)]
    pub hidden_summary: Option<HiddenTestSummary>,
}

/// The result of running a student's program on one test case.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    /// The partial credit that a checker program gave to a partly correct output, such as `1/2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Fraction>,
    /// A hash of the program's wrong output. Two outputs get the same hash if they differ only in
    /// ways that the test's comparison ignores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// The details of the failure. They are stored only for the first few failed cases of a test.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "crate::judge::serialize_with_sentences")]
    #[cfg_attr(test, schemars(with = "Option<crate::judge::FailureJson<'static>>"))]
    pub failure: Option<Box<CaseFailure>>,
}

impl SubmissionResult {
    /// Returns the student's score, converted to a scale on which full marks are `maximum`.
    pub fn score_out_of(&self, maximum: &RationalNumber) -> Option<f64> {
        Some(round(&(self.share.as_ref()?.parse::<RationalNumber>().ok()? * maximum), maximum))
    }

    /// Returns the student's id, followed by their logins, email address and name.
    pub fn names(&self) -> Vec<&str> {
        let others = self.logins.iter().chain(&self.email).chain(&self.name);
        [&self.student].into_iter().chain(others).map(String::as_str).collect()
    }

    /// Returns a hash of the student's graded source files. It identifies the version of the work
    /// in results files of format 1, which did not store a version.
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

    /// Returns whether the student handed in no program for this test.
    pub fn is_missing(&self) -> bool {
        match &self.hidden_summary {
            Some(summary) => summary.is_missing,
            None => self.cases.iter().all(|case| case.verdict == Verdict::Missing),
        }
    }

    /// Returns the test's first failed case, if its details were stored and the report's reader is
    /// allowed to see them.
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
