//! Finds students who were not graded again, though their rows or deadlines have changed.

use std::collections::HashMap;

use super::lateness;
use crate::course::Course;
use crate::intake::{Adjust, ClassSubmissions, FreeDaysSpent, RosterEntry};
use crate::results::{GradingResults, SubmissionResult};

/// The ids of those whom this run left out, and whose stored result rests on other facts.
pub fn outdated<'a>(
    course: &Course,
    class: &'a ClassSubmissions,
    stored: &GradingResults,
) -> Vec<&'a str> {
    let stored: HashMap<&str, &SubmissionResult> =
        stored.submissions.iter().map(|it| (&*it.student, it)).collect();
    let holds = |row: &RosterEntry, result: &SubmissionResult| {
        let mut row = row.clone();
        // A team's time, like a commit's, is known only once the work is read.
        if result.is_timed_by_git && row.submitted.is_none() || row.team.is_some() {
            row.submitted = result.submitted.as_ref().and_then(|time| time.parse().ok());
        }
        if let Some(used_before) = result.free_days.and_then(|it| it.used_before)
            && row.free_days_spent != FreeDaysSpent::Known(used_before)
        {
            return false;
        }
        let mut handed_in = result.exercises.iter().filter(|it| !it.is_missing());
        let evidence = result.evidence.clone().unwrap_or_default();
        let adjust = evidence.roster_score.map(|points| Adjust::To(points.0));
        let adjust = adjust.or(evidence.roster_adjust.map(|points| Adjust::By(points.0)));
        row.adjust.as_ref().map(Adjust::to_string) == adjust.as_ref().map(Adjust::to_string)
            && row.note == evidence.roster_note
            && handed_in.all(|exercise| {
                let now = lateness::assess(&course.deadlines, &exercise.name, &row);
                !class.knows_times || now.percent_lost() == exercise.late_percent
            })
    };
    let is_outdated =
        |row: &&RosterEntry| stored.get(&*row.student).is_none_or(|it| !holds(row, it));
    class.left_out.iter().filter(is_outdated).map(|row| &*row.student).collect()
}
