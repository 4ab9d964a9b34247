//! Gathers the facts that a submission's score is computed from: its test results, its lateness and
//! any reasons to withhold the score. The scores themselves are computed later.

use super::diagnosis;
use super::lateness::{self, Lateness};
use crate::course::{Course, Exercise, KnownBugFailureHashes, Test};
use crate::exact::{Fraction, whole};
use crate::intake::{
    FreeLateDaysAlreadyUsed, NOT_COMMITTED, RosterEntry, RosterScoreAdjustment, Submission,
};
use crate::judge::Verdict;
use crate::resolve::GradeHoldReason;
use crate::results::{
    CaseResult, ExerciseResult, ExerciseScoringInputs, FreeLateDayUsage, SubmissionResult,
    SubmissionScoringInputs, TestResult,
};
use crate::run::{UnscoredCaseResult, UnscoredExerciseResult, doubts};
use crate::text::list;

/// Converts each submission's test results and roster entry into an unscored result.
pub struct SubmissionResultBuilder<'a> {
    course: &'a Course,
    /// Whether the submission time is known for at least one student. If not, nobody is treated as
    /// late.
    knows_times: bool,
    mistakes: KnownBugFailureHashes,
}

impl<'a> SubmissionResultBuilder<'a> {
    pub fn new(course: &'a Course, knows_times: bool) -> Self {
        Self { course, knows_times, mistakes: KnownBugFailureHashes::read(course) }
    }

    /// Returns a note for the instructor if the course has deadlines that cannot be applied.
    pub fn note(&self) -> Option<String> {
        let note = "Deadlines were not applied: no submission time is known. A roster's `submitted` column gives them.";
        (!self.knows_times && !self.course.deadlines.is_empty()).then(|| note.into())
    }

    /// Returns a student's result, without scores. `records` has one entry for each exercise, or is
    /// empty if the student submitted nothing.
    pub fn collect(
        &self,
        submission: &Submission,
        records: Vec<UnscoredExerciseResult>,
    ) -> SubmissionResult {
        let (row, deadlines) = (&submission.enrolment, &self.course.deadlines);
        let mut warnings = warnings_about(submission, &records, self.course);
        let (mut exercises, mut latenesses) = (Vec::new(), Vec::new());
        for (index, record) in records.into_iter().enumerate() {
            let lateness = self.lateness(submission, &self.course.exercises[index], &record);
            exercises.push(self.exercise(submission, index, record, &lateness));
            latenesses.push(lateness);
        }
        warnings.extend(lateness_warnings(row, &latenesses));

        let mut evidence = SubmissionScoringInputs {
            work_version: submission.version.id(),
            roster_note: row.note.clone(),
            warnings,
            ..SubmissionScoringInputs::default()
        };
        match row.adjust.clone() {
            Some(RosterScoreAdjustment::To(points)) => {
                evidence.roster_score = Some(Fraction(points))
            }
            Some(RosterScoreAdjustment::By(points)) => {
                evidence.roster_adjust = Some(Fraction(points))
            }
            None => {}
        }
        let used_before = match row.free_days_spent {
            FreeLateDaysAlreadyUsed::Known(days) => Some(days),
            FreeLateDaysAlreadyUsed::Unknown(_) => None,
        };
        SubmissionResult {
            student: submission.student.clone(),
            name: row.name.clone(),
            email: row.email.clone(),
            lms: row.lms.system,
            feedback_file: row.lms.feedback_file.clone(),
            is_from_lms: row.is_from_lms,
            logins: row.logins.clone(),
            group: row.group.clone(),
            team: row.team.clone(),
            late_days: latenesses.iter().map(|lateness| lateness.days).max().unwrap_or(0),
            free_days: (deadlines.late.free_days > 0)
                .then_some(FreeLateDayUsage { used_before, used: None }),
            submitted: row.submitted.as_ref().map(|time| deadlines.shown(time)),
            is_timed_by_git: submission.is_timed_by_git,
            evidence: Some(evidence),
            exercises,
            ..SubmissionResult::default()
        }
    }

    fn lateness(
        &self,
        submission: &Submission,
        exercise: &Exercise,
        record: &UnscoredExerciseResult,
    ) -> Lateness {
        let was_handed_in =
            record.tests.iter().flatten().any(|case| case.verdict != Verdict::Missing);
        if !self.knows_times || !was_handed_in {
            return Lateness::default();
        }
        let mut lateness =
            lateness::assess(&self.course.deadlines, &exercise.name, &submission.enrolment);
        if let Some(candidate) = record.candidate.as_ref().filter(|it| it.is_uncommitted)
            && submission.is_timed_by_git
            && lateness.due.is_some()
        {
            let files = candidate.name.trim_end_matches(NOT_COMMITTED).into();
            lateness.unknown = Some(GradeHoldReason::Uncommitted { files });
        }
        lateness
    }

    fn exercise(
        &self,
        submission: &Submission,
        index: usize,
        record: UnscoredExerciseResult,
        lateness: &Lateness,
    ) -> ExerciseResult {
        let exercise = &self.course.exercises[index];
        let is_uncommitted = record.candidate.as_ref().is_some_and(|it| it.is_uncommitted);
        let commit = submission.commits.get(index).cloned().flatten().filter(|_| !is_uncommitted);
        let evidence = ExerciseScoringInputs {
            late_penalty: Fraction(whole(1) - &lateness.kept),
            free_days_used: lateness.free_days_used,
            unknown_lateness: lateness.unknown.clone(),
            faults: faults(exercise, &record),
            doubts: doubts::applicable(&record),
        };
        ExerciseResult {
            name: exercise.name.clone(),
            score: None,
            language: record.language.map(Into::into),
            due: lateness.due.clone(),
            due_for_group: lateness.group.clone(),
            is_extended: lateness.is_extended,
            late_days: lateness.days,
            late_percent: lateness.percent_lost(),
            later_commits: commit.as_ref().map(|(_, later)| *later).filter(|later| *later > 0),
            commit: commit.map(|(id, _)| id),
            versions: record.versions(),
            mistakes: diagnosis::hints(self.course, exercise, &record, &self.mistakes),
            snapshot: record.snapshot,
            files: record.files,
            evidence: Some(evidence),
            tests: exercise.tests.iter().zip(record.tests).map(test_result).collect(),
        }
    }
}

fn test_result((test, records): (&Test, Vec<UnscoredCaseResult>)) -> TestResult {
    let cases = test.cases.iter().zip(records).map(|(case, record)| CaseResult {
        name: case.name.clone(),
        verdict: record.verdict,
        credit: record.credit,
        fingerprint: record.fingerprint.filter(|_| !test.random),
        failure: record.failure,
    });
    TestResult { name: test.name.clone(), cases: cases.collect(), ..TestResult::default() }
}

/// Returns each distinct reason why some of an exercise's cases could not be judged.
fn faults(exercise: &Exercise, record: &UnscoredExerciseResult) -> Vec<GradeHoldReason> {
    if let Some(hold) = &record.start_failure {
        return vec![hold.clone()];
    }
    let mut holds = Vec::new();
    for (test, _, case) in record.cases(exercise) {
        let hold = match &case.failure {
            _ if case.verdict != Verdict::GraderError => continue,
            None => continue,
            // Leave out the error message for a hidden test. Students can read this text, and the
            // message may quote the hidden test's data.
            Some(_) if test.hidden => {
                GradeHoldReason::FaultInHiddenTest { test: test.name.clone() }
            }
            Some(failure) => GradeHoldReason::Fault(failure.reason.to_string()),
        };
        if !holds.contains(&hold) {
            holds.push(hold);
        }
    }
    holds
}

fn lateness_warnings(row: &RosterEntry, latenesses: &[Lateness]) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(due) = &row.due
        && latenesses.iter().any(|lateness| lateness.is_extension_early)
        && !latenesses.iter().any(|lateness| lateness.is_extended)
    {
        warnings.push(format!(
            "has an extension to {due}, which is before the deadline and changes nothing"
        ));
    }
    for warning in latenesses.iter().filter_map(|lateness| lateness.warning.as_ref()) {
        if !warnings.contains(warning) {
            warnings.push(warning.clone());
        }
    }
    let is_settled = latenesses.iter().all(|lateness| lateness.unknown.is_none());
    if row.is_marked_late() == Some(true) && row.submitted.is_none() && is_settled {
        warnings.push("Canvas marks the work late, but does not say how late".into());
    }
    warnings
}

/// Returns warnings about a submission for the instructor. They do not prevent it from being
/// scored.
fn warnings_about(
    submission: &Submission,
    records: &[UnscoredExerciseResult],
    course: &Course,
) -> Vec<String> {
    let mut warnings = submission.notes.clone();
    warnings.extend(submission.enrolment.adjust_warning.clone());
    for (record, exercise) in records.iter().zip(&course.exercises) {
        if !record.changed.is_empty() {
            let files = list(record.changed.iter().map(|file| file.display()));
            warnings.push(format!(
                "changed the instructor's {files}; the course's original files were used instead"
            ));
        }
        if let Some(stray) = record.candidate.as_ref().filter(|it| it.matches_no_exercise) {
            warnings.push(format!("{} was graded as `{}`", stray.name, exercise.name));
        }
        if let [graded, others @ ..] = &record.versions()[..]
            && !others.is_empty()
        {
            warnings.push(format!("{graded} was graded, and not {}", list(others)));
        }
        let mut failures = record.tests.iter().flatten().filter_map(|case| case.failure.as_ref());
        if failures.any(|failure| failure.is_only_the_status) {
            let name = &exercise.name;
            warnings.push(format!("loses points in `{name}` where the output is right, and only the exit status differs"));
        }
    }
    warnings
}
