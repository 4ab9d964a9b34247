//! Removes from the results whatever a student may not see, such as the cases of hidden tests.
//!
//! All redaction happens here. Each report that a student may read takes a [`RedactedResults`] value, so
//! it cannot leak a secret.

use std::ops::Deref;

use super::{CourseOutline, GradingResults, SubmissionResult, TestResult};
use crate::judge::{CaseFailure, Verdict};

/// The intended reader of a report, which decides whether hidden tests are shown in full.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReportAudience {
    /// A student sees only the name and the score of a hidden test.
    Student,
    Instructor,
}

/// Grading results with everything removed that the report's reader is not allowed to see.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct RedactedResults<T>(T);

/// The only facts that a student is told about the cases of a hidden test.
#[derive(Debug, Clone)]
pub struct HiddenTestSummary {
    pub is_passed: bool,
    /// Whether the student handed in no program for the test.
    pub is_missing: bool,
    /// The compiler's errors, if the program did not build. They reveal nothing about the test
    /// cases.
    pub build_failure: Option<Box<CaseFailure>>,
}

impl<T> Deref for RedactedResults<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> RedactedResults<T> {
    pub fn borrowed(&self) -> RedactedResults<&T> {
        RedactedResults(&self.0)
    }

    /// Edits the redacted value in place. `change` must not put secret data back into it.
    pub fn edit(&mut self, change: impl FnOnce(&mut T)) {
        change(&mut self.0);
    }
}

impl RedactedResults<GradingResults> {
    pub fn results(mut results: GradingResults, audience: ReportAudience) -> Self {
        for submission in &mut results.submissions {
            redact(submission, &results.course, audience);
        }
        Self(results)
    }

    pub fn each_submission(&self) -> impl Iterator<Item = RedactedResults<&SubmissionResult>> {
        self.0.submissions.iter().map(RedactedResults)
    }
}

impl RedactedResults<SubmissionResult> {
    pub fn submission(
        mut submission: SubmissionResult,
        course: &CourseOutline,
        audience: ReportAudience,
    ) -> Self {
        redact(&mut submission, course, audience);
        Self(submission)
    }
}

impl<'a> RedactedResults<&'a SubmissionResult> {
    /// Wraps a student's result unchanged, because the instructor is allowed to see everything.
    pub fn to_instructor(submission: &'a SubmissionResult) -> Self {
        Self(submission)
    }

    pub fn cloned(self) -> RedactedResults<SubmissionResult> {
        RedactedResults(self.0.clone())
    }
}

fn redact(submission: &mut SubmissionResult, course: &CourseOutline, audience: ReportAudience) {
    if audience == ReportAudience::Instructor {
        return;
    }
    submission.evidence = None;
    for (exercise, outline) in submission.exercises.iter_mut().zip(&course.exercises) {
        exercise.evidence = None;
        for (test, outline) in exercise.tests.iter_mut().zip(&outline.tests) {
            if outline.hidden {
                test.hidden_summary = Some(summary_of(test));
                test.cases.clear();
            }
            for case in &mut test.cases {
                // Drop the details of an error in the grader. The submission's `problems` give its
                // cause.
                case.failure.take_if(|_| case.verdict == Verdict::GraderError);
                if let Some(failure) = &mut case.failure {
                    failure.remove_judge_message();
                }
            }
        }
    }
}

fn summary_of(test: &TestResult) -> HiddenTestSummary {
    let unbuilt = test.first_failure().filter(|case| case.verdict == Verdict::BuildFailed);
    HiddenTestSummary {
        is_passed: test.is_passed(),
        is_missing: test.is_missing(),
        build_failure: unbuilt.and_then(|case| case.failure.clone()),
    }
}
