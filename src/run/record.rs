//! The test results of one submission on one exercise.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::case::UnscoredCaseResult;
use crate::build::FinishedBuild;
use crate::course::{Exercise, FailureHashesByCase, RANDOM_CASES, Test, TestCase};
use crate::exact::{RationalNumber, whole};
use crate::judge::Verdict;
use crate::resolve::{CandidateProgram, GradeHoldIfPointsLost, GradeHoldReason};

/// The number of failed cases in each test whose details are kept for the report.
const FAILURES_KEPT: usize = 3;

/// The test results of one submission on one exercise, before weights and late penalties are
/// applied.
#[derive(Debug, Clone, Default)]
pub struct UnscoredExerciseResult {
    pub language: Option<&'static str>,
    /// The files provided by the instructor that the student modified.
    pub changed: Vec<PathBuf>,
    /// The program that was graded, out of those found in the submission.
    pub candidate: Option<Arc<CandidateProgram>>,
    /// The names of the submission's other programs for this exercise, which were not graded.
    pub others: Vec<String>,
    /// Reasons why the score may be unfair. They matter only if the exercise loses points.
    pub doubts: Vec<GradeHoldIfPointsLost>,
    /// The result of each test case, indexed by test and then by case.
    pub tests: Vec<Vec<UnscoredCaseResult>>,
    /// The number of test cases that were skipped because the program seemed to loop forever.
    pub skipped_cases: usize,
    /// The problem that prevented every test case from running, if there was one.
    pub start_failure: Option<GradeHoldReason>,
    /// A hash of the program and the tests. It changes only when one of them changes.
    pub key: String,
    /// The hash of the stored snapshot, which is a text file of all the program's outputs.
    pub snapshot: String,
    /// Maps the path of each stored source file that the student wrote to the file's hash.
    pub files: BTreeMap<String, String>,
    /// The built program. It is kept only if [`super::GradingContext::keeps_builds`] is set.
    pub build: Option<Arc<FinishedBuild>>,
}

/// A program's score on the tests that are not hidden. Scores are compared by points first, and
/// then by the number of passed cases.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct VisibleTestsScore {
    weight: RationalNumber,
    pub passed: usize,
}

impl VisibleTestsScore {
    pub fn perfect(exercise: &Exercise) -> Self {
        let mut result = Self::default();
        for test in exercise.tests.iter().filter(|test| !test.hidden) {
            result.add(test, test.cases.len(), &[]);
        }
        result
    }

    fn add(&mut self, test: &Test, passed: usize, partial: &[&RationalNumber]) {
        self.weight += test.scoring.share(test.cases.len(), passed, partial) * &test.weight;
        self.passed += passed;
    }
}

impl UnscoredExerciseResult {
    /// Returns the best score that the program can still reach on the tests that are not hidden. A
    /// case that has not run yet counts as passed.
    pub fn best_visible_score(&self, exercise: &Exercise) -> VisibleTestsScore {
        let may_pass =
            |case: &&UnscoredCaseResult| matches!(case.verdict, Verdict::Pass | Verdict::Missing);
        let mut result = VisibleTestsScore::default();
        for (test, cases) in exercise.tests.iter().zip(&self.tests).filter(|(it, _)| !it.hidden) {
            result.add(test, cases.iter().filter(may_pass).count(), &partial_credits(cases));
        }
        result
    }

    /// Creates a record in which every test case has the result `with`.
    pub fn filled(exercise: &Exercise, with: &UnscoredCaseResult) -> Self {
        let tests = exercise.tests.iter().map(|test| vec![with.clone(); test.cases.len()]);
        Self { tests: tests.collect(), ..Self::default() }
    }

    pub fn passes_a_case(&self) -> bool {
        self.tests.iter().flatten().any(|case| case.verdict == Verdict::Pass)
    }

    /// Returns the name of the graded program, followed by the names of the student's other
    /// programs for this exercise. The list is empty if there was only one program, unless its name
    /// does not identify the exercise.
    pub fn versions(&self) -> Vec<String> {
        let graded =
            self.candidate.iter().filter(|it| it.matches_no_exercise || !self.others.is_empty());
        graded.flat_map(|it| [&it.name].into_iter().chain(&self.others)).cloned().collect()
    }

    /// Iterates over every test case, yielding its test, the case and its result.
    pub fn cases<'a>(
        &'a self,
        exercise: &'a Exercise,
    ) -> impl Iterator<Item = (&'a Test, &'a TestCase, &'a UnscoredCaseResult)> {
        exercise
            .cases()
            .zip(self.tests.iter().flatten())
            .map(|((test, case), record)| (test, case, record))
    }

    /// Returns a fingerprint (a hash of the wrong output, or else the verdict) for each failed
    /// case. A test with random output gets one entry: the most common fingerprint of its cases.
    pub fn failures(&self, exercise: &Exercise) -> FailureHashesByCase {
        let mut failures = FailureHashesByCase::new();
        for (test, records) in exercise.tests.iter().zip(&self.tests) {
            let mut failed = Vec::new();
            for (case, record) in test.cases.iter().zip(records) {
                if record.verdict != Verdict::Pass {
                    let fingerprint = record.fingerprint.clone();
                    failed.push((case, fingerprint.unwrap_or_else(|| record.verdict.to_string())));
                }
            }
            if test.random {
                let count =
                    |wanted: &String| failed.iter().filter(|(_, other)| other == wanted).count();
                let fingerprints = failed.iter().map(|(_, fingerprint)| fingerprint);
                if let Some(commonest) = fingerprints.max_by_key(|&hash| (count(hash), hash)) {
                    failures.insert(format!("{}{RANDOM_CASES}", test.name), commonest.clone());
                }
            } else {
                for (case, fingerprint) in failed {
                    failures.insert(format!("{}/{}", test.name, case.name), fingerprint);
                }
            }
        }
        failures
    }

    /// Returns the fraction of the exercise's points that were earned, including bonus tests.
    /// Returns `None` if a case could not be judged.
    pub fn share(&self, exercise: &Exercise) -> Option<RationalNumber> {
        let tests = exercise.tests.iter().zip(&self.tests);
        let earned: Option<RationalNumber> =
            tests.map(|(test, records)| Some(share_of(test, records)? * &test.weight)).sum();
        let has_run = self.tests.iter().flatten().any(|case| case.verdict.has_run());
        let base = if has_run { exercise.base_share() } else { whole(0) };
        Some((earned? / exercise.required_weight() + base).max(whole(0)))
    }

    /// Returns whether to skip the next test case, and counts the case if so. Skipping starts once
    /// at least two cases have exceeded the time or output limit, and such cases outnumber the
    /// passed ones.
    pub fn give_up_if_endless(&mut self) -> bool {
        let count_verdicts = |verdicts: &[Verdict]| {
            self.tests.iter().flatten().filter(|case| verdicts.contains(&case.verdict)).count()
        };
        let endless = count_verdicts(&[Verdict::TimeLimit, Verdict::OutputLimit]);
        let gives_up =
            self.skipped_cases > 0 || endless >= 2 && endless > count_verdicts(&[Verdict::Pass]);
        self.skipped_cases += usize::from(gives_up);
        gives_up
    }

    /// Discards the details of most failed cases, to keep results small. Each test keeps its first
    /// few failures, and its first failure with each verdict.
    pub fn keep_first_failures(&mut self) {
        for cases in &mut self.tests {
            let mut kept: Vec<Verdict> = Vec::new();
            for case in cases.iter_mut().filter(|case| case.failure.is_some()) {
                let has_room = kept.len() < FAILURES_KEPT && case.verdict.has_run();
                if has_room || !kept.contains(&case.verdict) {
                    kept.push(case.verdict);
                } else {
                    case.failure = None;
                }
            }
        }
    }
}

/// Returns the fraction of a test's points that its cases earned, or `None` if a case could not be
/// judged.
fn share_of(test: &Test, records: &[UnscoredCaseResult]) -> Option<RationalNumber> {
    let passed = records.iter().filter(|record| record.verdict == Verdict::Pass).count();
    let is_judged = records.iter().all(|record| record.verdict != Verdict::GraderError);
    is_judged.then(|| test.scoring.share(records.len(), passed, &partial_credits(records)))
}

fn partial_credits(records: &[UnscoredCaseResult]) -> Vec<&RationalNumber> {
    records.iter().filter_map(|record| record.credit.as_deref()).collect()
}
