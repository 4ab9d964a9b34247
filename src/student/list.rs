//! The exercises, how far each has got, and when it is due.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{StudentCommandError, StudentSession, history};
use crate::course::WrittenDateTime;
use crate::exact::round;

#[derive(Debug)]
pub struct ExerciseListing {
    pub title: String,
    pub timezone: Option<String>,
    pub exercises: Vec<ListedExercise>,
}

#[derive(Debug)]
pub struct ListedExercise {
    pub name: String,
    pub points: f64,
    pub is_started: bool,
    pub last_score: Option<f64>,
    /// The deadlines still to come, the next first, each with its group if there are groups.
    pub upcoming: Vec<(String, Option<String>)>,
    /// The last deadline, if all have gone by.
    pub passed: Option<String>,
}

pub fn list(
    session: &StudentSession,
    now: Timestamp,
) -> Result<ExerciseListing, StudentCommandError> {
    let course = &session.course;
    // A folder that cannot be read as work, such as a home folder, has simply started nothing.
    let started = session.work().map(|work| session.started(&work)).unwrap_or_default();
    // With no zone given, a deadline is not called past until it is past everywhere.
    let zone = course.deadlines.timezone.clone().unwrap_or(TimeZone::fixed(jiff::tz::offset(-12)));
    let end = |moment: &WrittenDateTime| moment.readings(&zone).last().map(|(_, last)| *last);
    let shown = |moment: &WrittenDateTime| moment.to_string().replace('T', " ");
    let exercises = course.exercises.iter().enumerate().map(|(place, exercise)| {
        let mut deadlines = course.deadlines.by_group(&exercise.name);
        deadlines.sort_by_key(|(_, moment)| end(moment));
        let upcoming = deadlines.iter().filter(|(_, moment)| end(moment) >= Some(now));
        let upcoming: Vec<_> =
            upcoming.map(|(group, moment)| (shown(moment), group.map(String::from))).collect();
        let points = course.points_of(exercise);
        ListedExercise {
            name: exercise.name.clone(),
            points: round(&points, &points),
            is_started: started.contains(&place),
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
    Ok(ExerciseListing { title: course.title.clone(), timezone, exercises: exercises.collect() })
}
