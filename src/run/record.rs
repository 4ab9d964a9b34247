//! What the cases of one submission and exercise came to.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::case::CaseRecord;
use crate::build::FinishedBuild;
use crate::course::{Exercise, FailureFingerprints, RANDOM_CASES, Test, TestCase};
use crate::exact::{ExactNumber, whole};
use crate::judge::Verdict;
use crate::resolve::{CandidateProgram, GradeDoubt, GradeHoldReason};

/// How many failures of each test keep their details.
const FAILURES_KEPT: usize = 3;

/// How one submission did on one exercise, before any weight or date counts.
#[derive(Debug, Clone, Default)]
pub struct ExerciseRecord {
    pub language: Option<&'static str>,
    /// The instructor's files that the student changed.
    pub changed: Vec<PathBuf>,
    /// The program that was graded, and the names of the other candidates.
    pub candidate: Option<Arc<CandidateProgram>>,
    pub others: Vec<String>,
    pub doubts: Vec<GradeDoubt>,
    pub tests: Vec<Vec<CaseRecord>>,
    /// How many cases were not run, since the first ones never ended.
    pub given_up: usize,
    /// Why no test case could be run at all, if none could.
    pub start_failure: Option<GradeHoldReason>,
    /// It stays the same for as long as the program and the tests do.
    pub key: String,
    /// The snapshot's hash, and those of the student's own files, once they are stored.
    pub snapshot: String,
    pub files: BTreeMap<String, String>,
    /// The build, if there was one and the run keeps them.
    pub build: Option<Arc<FinishedBuild>>,
}

/// How a program does on the open cases. Points count first, and then passed cases.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct OpenTestsScore {
    weight: ExactNumber,
    pub passed: usize,
}

impl OpenTestsScore {
    pub fn perfect(exercise: &Exercise) -> Self {
        let mut result = Self::default();
        for test in exercise.tests.iter().filter(|test| !test.hidden) {
            result.add(test, test.cases.len(), &[]);
        }
        result
    }

    fn add(&mut self, test: &Test, passed: usize, partial: &[&ExactNumber]) {
        self.weight += test.scoring.share(test.cases.len(), passed, partial) * &test.weight;
        self.passed += passed;
    }
}

impl ExerciseRecord {
    /// A case that has not run counts as passed.
    pub fn open_result(&self, exercise: &Exercise) -> OpenTestsScore {
        let may_pass =
            |case: &&CaseRecord| matches!(case.verdict, Verdict::Pass | Verdict::Missing);
        let mut result = OpenTestsScore::default();
        for (test, cases) in exercise.tests.iter().zip(&self.tests).filter(|(it, _)| !it.hidden) {
            result.add(test, cases.iter().filter(may_pass).count(), &partial_credits(cases));
        }
        result
    }

    pub fn filled(exercise: &Exercise, with: &CaseRecord) -> Self {
        let tests = exercise.tests.iter().map(|test| vec![with.clone(); test.cases.len()]);
        Self { tests: tests.collect(), ..Self::default() }
    }

    pub fn passes_a_case(&self) -> bool {
        self.tests.iter().flatten().any(|case| case.verdict == Verdict::Pass)
    }

    /// The name of the candidate that was graded and then those of the others, if there are any.
    /// A program that is named after no exercise is named even if it is alone.
    pub fn versions(&self) -> Vec<String> {
        let graded = self.candidate.iter().filter(|it| it.is_stray || !self.others.is_empty());
        graded.flat_map(|it| [&it.name].into_iter().chain(&self.others)).cloned().collect()
    }

    /// Each record with its test and case.
    pub fn cases<'a>(
        &'a self,
        exercise: &'a Exercise,
    ) -> impl Iterator<Item = (&'a Test, &'a TestCase, &'a CaseRecord)> {
        exercise
            .cases()
            .zip(self.tests.iter().flatten())
            .map(|((test, case), record)| (test, case, record))
    }

    /// The fingerprint of each failed case, and for a random test the commonest of its cases'.
    pub fn failures(&self, exercise: &Exercise) -> FailureFingerprints {
        let mut failures = FailureFingerprints::new();
        for (test, records) in exercise.tests.iter().zip(&self.tests) {
            let failed = test
                .cases
                .iter()
                .zip(records)
                .filter(|(_, record)| record.verdict != Verdict::Pass);
            let prints: Vec<_> = failed
                .map(|(case, record)| {
                    (case, record.fingerprint.clone().unwrap_or_else(|| record.verdict.to_string()))
                })
                .collect();
            if test.random {
                let commonest = prints.iter().max_by_key(|(_, print)| {
                    (prints.iter().filter(|(_, other)| other == print).count(), print)
                });
                failures.extend(
                    commonest
                        .map(|(_, print)| (format!("{}{RANDOM_CASES}", test.name), print.clone())),
                );
            } else {
                failures.extend(
                    prints
                        .into_iter()
                        .map(|(case, print)| (format!("{}/{}", test.name, case.name), print)),
                );
            }
        }
        failures
    }

    /// The share of the exercise's points that were earned, bonus included.
    pub fn share(&self, exercise: &Exercise) -> Option<ExactNumber> {
        let tests = exercise.tests.iter().zip(&self.tests);
        let earned: Option<ExactNumber> =
            tests.map(|(test, records)| Some(share_of(test, records)? * &test.weight)).sum();
        let has_run = self.tests.iter().flatten().any(|case| case.verdict.has_run());
        let base = if has_run { exercise.base_share() } else { whole(0) };
        Some((earned? / exercise.required_weight() + base).max(whole(0)))
    }

    /// Counts a case as given up if two have run away, and more have than have passed.
    pub fn give_up_if_endless(&mut self) -> bool {
        let number = |verdicts: &[Verdict]| {
            self.tests.iter().flatten().filter(|case| verdicts.contains(&case.verdict)).count()
        };
        let endless = number(&[Verdict::TimeLimit, Verdict::OutputLimit]);
        let gives_up = self.given_up > 0 || endless >= 2 && endless > number(&[Verdict::Pass]);
        self.given_up += usize::from(gives_up);
        gives_up
    }

    /// Keeps the details of each test's first failures, and of the first with each verdict.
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

/// The share of a test's points that its cases earned. `None` if one could not be judged.
fn share_of(test: &Test, records: &[CaseRecord]) -> Option<ExactNumber> {
    let passed = records.iter().filter(|record| record.verdict == Verdict::Pass).count();
    let is_judged = records.iter().all(|record| record.verdict != Verdict::GraderError);
    is_judged.then(|| test.scoring.share(records.len(), passed, &partial_credits(records)))
}

fn partial_credits(records: &[CaseRecord]) -> Vec<&ExactNumber> {
    records.iter().filter_map(|record| record.credit.as_deref()).collect()
}
