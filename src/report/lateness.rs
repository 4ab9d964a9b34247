//! Explains to a student when their work was submitted, when it was due, and any late penalty.

use crate::results::{CourseOutline, ExerciseResult, SubmissionResult};
use crate::sentences::report as say;
use crate::text::list;

pub fn remarks(course: &CourseOutline, submission: &SubmissionResult) -> Vec<String> {
    let is_known = |it: &&ExerciseResult| match submission.submitted {
        Some(_) => it.due.is_some() || it.late_days > 0,
        None => it.late_days > 0,
    };
    // Group the exercises that have the same deadline and penalty, so that they share one sentence.
    let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
    for exercise in submission.exercises.iter().filter(is_known) {
        let sentence = deadline(submission, exercise);
        match groups.iter_mut().find(|(other, _)| *other == sentence) {
            Some((_, names)) => names.push(&exercise.name),
            None => groups.push((sentence, vec![&exercise.name])),
        }
    }
    let Some((_, first)) = groups.first() else { return Vec::new() };
    let is_about_all = first.len() == submission.exercises.len();
    let submitted_at = submission.submitted.as_deref().map(with_space_before_time).map(|time| {
        if submission.is_timed_by_git { say::committed(&time) } else { say::handed_in(&time) }
    });
    let zone = course.late.timezone.as_deref().map(crate::sentences::commands::in_zone);
    let mut remarks =
        Vec::from_iter(submitted_at.map(|submitted_at| joined([Some(submitted_at), zone])));
    for (sentence, names) in &groups {
        remarks.push(if is_about_all {
            sentence.clone()
        } else {
            say::about(&list(names), sentence)
        });
    }
    if submission.late_days > 0 && course.has_late_policy {
        let late = &course.late;
        remarks.push(joined([
            late.percent_per_day.map(say::each_day_costs),
            late.grace.as_deref().map(say::grace),
            late.cutoff.as_deref().map(say::cutoff),
        ]));
    }
    remarks.retain(|remark| !remark.is_empty());
    remarks
}

/// Returns a sentence that says how many free late days the student has used and how many are left.
pub fn free_days(course: &CourseOutline, submission: &SubmissionResult) -> Option<String> {
    let (all, own) = course.late.free_days.zip(submission.free_days)?;
    let (used, before) = own.used.zip(own.used_before)?;
    Some(say::free_days(used, before, all.saturating_sub(used.saturating_add(before)), all))
}

fn deadline(submission: &SubmissionResult, exercise: &ExerciseResult) -> String {
    let due = exercise.due.as_deref().map(with_space_before_time).map(|date| {
        match &exercise.due_for_group {
            _ if exercise.is_extended => say::due_by_extension(&date),
            Some(group) => say::due_for_group(&date, group),
            None => say::due(&date),
        }
    });
    let cost = match (exercise.late_days, &submission.submitted) {
        _ if submission.score.is_none() => None,
        (0, _) => Some(say::on_time()),
        (days, Some(_)) => Some(say::late(days, exercise.late_percent)),
        (_, None) => Some(say::marked_late(exercise.late_percent)),
    };
    joined([due, cost])
}

fn with_space_before_time(time: &str) -> String {
    time.replace('T', " ")
}

fn joined<const N: usize>(sentences: [Option<String>; N]) -> String {
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
