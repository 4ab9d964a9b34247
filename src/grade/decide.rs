//! Records a manual grading decision about a student, then regenerates the scores and reports.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use crate::input::InputError;
use crate::intake::find_student;
use crate::report::{self, ManualGradeChangeSummary};
use crate::results::{
    GradingResults, ManualGradingDecision, ResultsFolder, StudentFileNames, SubmissionResult,
    read_decisions,
};
use crate::score::{holds_of, score_all};

/// The options of one `gradekit decide` command, which changes a student's grade by hand.
pub struct ManualGradeChangeRequest {
    pub student: String,
    pub marker: String,
    pub accept: bool,
    pub score: Option<f64>,
    pub adjust: Option<f64>,
    pub note: Option<String>,
    pub undo: bool,
}

/// Saves a manual grading decision and rescores the results. If `request` is `None`, only the
/// decisions that are already in the results folder are applied.
pub fn decide(
    path: &Path,
    request: Option<ManualGradeChangeRequest>,
) -> Result<ManualGradeChangeSummary, InputError> {
    let folder = ResultsFolder::folder_named(path);
    // `ResultsFolder::open` creates a missing folder, so first check that the path has results.
    ResultsFolder::results_in(path)?;
    let mut store = ResultsFolder::open(folder)?;
    store.file_names = StudentFileNames::of(&store.origin.students);
    let mut results = ResultsFolder::results_in(folder)?;

    let mut new = Vec::new();
    if let Some(request) = &request {
        let time = time_after(&read_decisions(folder)?);
        new = request.decisions(&results, &time, folder)?;
    }
    let saved_in = store.add_decisions(&new)?.pop();
    score_all(&mut results, &read_decisions(folder)?);
    report::write_folder(&store, &results)?;
    Ok(ManualGradeChangeSummary {
        students: new.into_iter().map(|decision| decision.student).collect(),
        saved_in,
        previous: store.previous.take(),
        results,
        folder: folder.to_owned(),
    })
}

/// Returns a timestamp for a new grading decision that is later than every existing one. The latest
/// decision wins, so this must be true even if another person's clock is ahead.
fn time_after(known: &[ManualGradingDecision]) -> String {
    let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
    let latest = known.last().and_then(ManualGradingDecision::timestamp);
    let just_after = latest.and_then(|time| time.checked_add(SignedDuration::from_millis(1)).ok());
    just_after.unwrap_or(now).max(now).to_string()
}

impl ManualGradeChangeRequest {
    /// Builds the grading decision for the named student. If the decision concerns work that a team
    /// shares, each teammate gets one too.
    fn decisions(
        &self,
        results: &GradingResults,
        time: &str,
        folder: &Path,
    ) -> Result<Vec<ManualGradingDecision>, InputError> {
        let base = ManualGradingDecision {
            marker: self.marker.clone(),
            time: time.to_owned(),
            undo: self.undo,
            ..ManualGradingDecision::default()
        };
        if self.undo && results.decided_but_absent.contains(&self.student) {
            return Ok(vec![ManualGradingDecision { student: self.student.clone(), ..base }]);
        }
        let names: Vec<_> = results.submissions.iter().map(SubmissionResult::names).collect();
        let index = find_student(&self.student, &names)
            .map_err(|(cause, help)| InputError::new(folder, cause, help))?;
        let named = &results.submissions[index];
        self.check(named, results, folder)?;

        // `--accept`, `--score` and `--undo` apply to the whole team. `--adjust` applies to one
        // student.
        let is_about_the_work = self.accept || self.score.is_some() || self.undo;
        let is_teammate = |other: &&SubmissionResult| {
            is_about_the_work
                && other.student != named.student
                && other.team.is_some()
                && other.team == named.team
        };
        let mut decisions = Vec::new();
        for member in [named].into_iter().chain(results.submissions.iter().filter(is_teammate)) {
            let holds = if self.accept { holds_of(member, &results.weights) } else { Vec::new() };
            let adjust = self.adjust.filter(|_| member.student == named.student);
            decisions.push(ManualGradingDecision {
                student: member.student.clone(),
                work: member.evidence.clone().unwrap_or_default().work_version,
                accept: holds.into_iter().map(|hold| hold.id).collect(),
                score: self.score,
                adjust,
                out_of: self.score.or(adjust).map(|_| results.course.scale),
                note: self.note.clone(),
                ..base.clone()
            });
        }
        Ok(decisions)
    }

    fn check(
        &self,
        student: &SubmissionResult,
        results: &GradingResults,
        folder: &Path,
    ) -> Result<(), InputError> {
        let (id, scale) = (&student.student, results.course.scale);
        if let Some(score) = self.score.filter(|score| !(0.0..=scale).contains(score)) {
            let cause = format!("is graded out of {scale}, so a score cannot be {score}");
            return Err(InputError::new(
                folder,
                cause,
                format!("give --score a number from 0 to {scale}"),
            ));
        }
        if let Some(points) = self.adjust.filter(|points| points.abs() > scale) {
            let cause =
                format!("is graded out of {scale}, so {points} points is too large a change");
            return Err(InputError::new(
                folder,
                cause,
                "give --adjust points, and not a percentage",
            ));
        }
        let only_accepts =
            self.accept && self.score.or(self.adjust).is_none() && self.note.is_none();
        if only_accepts && student.exercises.is_empty() {
            let cause = format!("has no work from `{id}`, so there is no score to accept");
            return Err(InputError::new(folder, cause, "to give a score anyway, use --score N"));
        }
        Ok(())
    }
}
