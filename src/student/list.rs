//! Implements `gradekit list`, which shows each exercise with the student's progress and its
//! deadlines.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{StudentCommandContext, StudentCommandError, history};
use crate::course::DateTimeWithPrecision;
use crate::exact::round;

#[derive(Debug)]
pub struct ExerciseProgressList {
    pub title: String,
    pub timezone: Option<String>,
    pub exercises: Vec<ExerciseProgressEntry>,
}

#[derive(Debug)]
pub struct ExerciseProgressEntry {
    pub name: String,
    pub points: f64,
    pub is_started: bool,
    pub last_score: Option<f64>,
    /// The future deadlines, earliest first. Each is a formatted date and the group of students
    /// that it applies to, if any.
    pub upcoming: Vec<(String, Option<String>)>,
    /// The final deadline, if all of the exercise's deadlines have passed.
    pub passed: Option<String>,
}

pub fn list(
    session: &StudentCommandContext,
    now: Timestamp,
) -> Result<ExerciseProgressList, StudentCommandError> {
    let course = &session.course;
    // If the folder cannot be read as a submission, as with a home folder, show every exercise as
    // not started.
    let started = session.work().map(|work| session.started(&work)).unwrap_or_default();
    // If the course has no time zone, use UTC-12, so that a deadline is shown as passed only when
    // it has passed everywhere.
    let zone = course.deadlines.timezone.clone().unwrap_or(TimeZone::fixed(jiff::tz::offset(-12)));
    let end = |moment: &DateTimeWithPrecision| moment.readings(&zone).last().map(|(_, last)| *last);
    let shown = |moment: &DateTimeWithPrecision| moment.to_string().replace('T', " ");
    let exercises = course.exercises.iter().enumerate().map(|(index, exercise)| {
        let mut deadlines = course.deadlines.by_group(&exercise.name);
        deadlines.sort_by_key(|(_, moment)| end(moment));
        let upcoming = deadlines.iter().filter(|(_, moment)| end(moment) >= Some(now));
        let upcoming: Vec<_> =
            upcoming.map(|(group, moment)| (shown(moment), group.map(String::from))).collect();
        let points = course.points_of(exercise);
        ExerciseProgressEntry {
            name: exercise.name.clone(),
            points: round(&points, &points),
            is_started: started.contains(&index),
            last_score: history::last_score(&session.grader.memo, &exercise.name),
            passed: deadlines
                .last()
                .filter(|_| upcoming.is_empty())
                .map(|(_, moment)| shown(moment)),
            upcoming,
        }
    });
    let timezone =
        course.deadlines.timezone.as_ref().and_then(TimeZone::iana_name).map(String::from);
    Ok(ExerciseProgressList {
        title: course.title.clone(),
        timezone,
        exercises: exercises.collect(),
    })
}
