//! Finds students whose stored grade is out of date, because their roster entry or deadline changed
//! and they were not regraded.

use std::collections::HashMap;

use super::lateness;
use crate::course::Course;
use crate::intake::{
    ClassSubmissions, FreeLateDaysAlreadyUsed, RosterEntry, RosterScoreAdjustment,
};
use crate::results::{GradingResults, SubmissionResult};

/// Returns the ids of the students who were skipped in this grading run, and whose stored result is
/// missing or no longer matches the roster and deadlines.
pub fn outdated<'a>(
    course: &Course,
    class: &'a ClassSubmissions,
    stored: &GradingResults,
) -> Vec<&'a str> {
    let stored: HashMap<&str, &SubmissionResult> =
        stored.submissions.iter().map(|it| (&*it.student, it)).collect();
    let is_up_to_date = |row: &RosterEntry, result: &SubmissionResult| {
        let mut row = row.clone();
        // The submission time of a team or of a git commit is known only after reading the
        // submission. So use the stored time.
        if result.is_timed_by_git && row.submitted.is_none() || row.team.is_some() {
            row.submitted = result.submitted.as_ref().and_then(|time| time.parse().ok());
        }
        if let Some(used_before) = result.free_days.and_then(|it| it.used_before)
            && row.free_days_spent != FreeLateDaysAlreadyUsed::Known(used_before)
        {
            return false;
        }
        let mut handed_in = result.exercises.iter().filter(|it| !it.is_missing());
        let evidence = result.evidence.clone().unwrap_or_default();
        let adjust = evidence.roster_score.map(|points| RosterScoreAdjustment::To(points.0));
        let adjust =
            adjust.or(evidence.roster_adjust.map(|points| RosterScoreAdjustment::By(points.0)));
        row.adjust.as_ref().map(RosterScoreAdjustment::to_string)
            == adjust.as_ref().map(RosterScoreAdjustment::to_string)
            && row.note == evidence.roster_note
            && handed_in.all(|exercise| {
                let now = lateness::assess(&course.deadlines, &exercise.name, &row);
                !class.knows_times || now.percent_lost() == exercise.late_percent
            })
    };
    let is_outdated =
        |row: &&RosterEntry| stored.get(&*row.student).is_none_or(|it| !is_up_to_date(row, it));
    class.left_out.iter().filter(is_outdated).map(|row| &*row.student).collect()
}
