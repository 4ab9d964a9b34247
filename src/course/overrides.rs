//! Applies command-line options that override a course's settings.

use std::str::FromStr;

use jiff::tz::TimeZone;
use num_traits::{Signed, Zero};

use super::{Course, LatePolicy, TESTS_FILE, TestScoringRule};
use crate::exact::{self, RationalNumber, whole};
use crate::input::InputError;
use crate::text::{normalize_name, suggest};

#[derive(Debug, Clone, Default)]
pub struct CommandLineCourseOverrides {
    /// The names of the exercises to grade, which then share all of the course's points. An empty
    /// list means all exercises.
    pub exercises: Vec<String>,
    pub scale: Option<RationalNumber>,
    pub scoring: Option<TestScoringRule>,
    pub late: Option<LatePenaltyOverride>,
    pub timezone: Option<TimeZone>,
}

/// The value of the `--late` option, which overrides the course's penalty for late work.
#[derive(Debug, Clone)]
pub enum LatePenaltyOverride {
    Accept,
    PercentPerDay(RationalNumber),
}

impl FromStr for LatePenaltyOverride {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match (&*normalize_name(text), exact::parse(text.trim_end_matches('%'))) {
            ("accept", _) => Ok(Self::Accept),
            ("zero", _) => Ok(Self::PercentPerDay(whole(100))),
            (_, Some(percent)) if !percent.is_negative() && percent <= whole(100) => {
                Ok(Self::PercentPerDay(percent))
            }
            _ => {
                Err("write accept, zero, or the percentage that each late day costs, from 0 to 100")
            }
        }
    }
}

impl std::fmt::Display for LatePenaltyOverride {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Accept => write!(out, "accept"),
            Self::PercentPerDay(percent) => write!(out, "{}", exact::round(percent, percent)),
        }
    }
}

impl CommandLineCourseOverrides {
    pub fn apply(self, course: &mut Course) -> Result<(), InputError> {
        self.select_exercises(course)?;
        if let Some(scale) = self.scale {
            course.scale = scale;
        }
        for test in course.exercises.iter_mut().flat_map(|exercise| &mut exercise.tests) {
            test.scoring = self.scoring.unwrap_or(test.scoring);
        }
        let deadlines = &mut course.deadlines;
        deadlines.timezone = self.timezone.or(deadlines.timezone.take());
        match self.late {
            Some(LatePenaltyOverride::Accept) => {
                deadlines.late =
                    LatePolicy { percent_per_day: Some(whole(0)), cutoff: None, ..deadlines.late };
            }
            Some(LatePenaltyOverride::PercentPerDay(percent)) => {
                deadlines.late.percent_per_day = Some(percent)
            }
            None => {}
        }
        Ok(())
    }

    fn select_exercises(&self, course: &mut Course) -> Result<(), InputError> {
        let known: Vec<&str> = course.exercises.iter().map(|exercise| &*exercise.name).collect();
        let is_in = |name: &str, names: &[&str]| {
            names.iter().any(|other| normalize_name(other) == normalize_name(name))
        };
        let wanted: Vec<&str> = self.exercises.iter().map(String::as_str).collect();
        if let Some(unknown) = wanted.iter().find(|name| !is_in(name, &known)) {
            let cause = format!("has no exercise `{unknown}`");
            return Err(InputError::new(TESTS_FILE.as_ref(), cause, suggest(unknown, &known)));
        }
        let is_kept = |name: &str| wanted.is_empty() || is_in(name, &wanted);
        course
            .ungraded_exercises
            .extend(course.exercises.extract_if(.., |exercise| !is_kept(&exercise.name)));
        if course.exercises.iter().all(|exercise| exercise.weight.is_zero()) {
            course.exercises.iter_mut().for_each(|exercise| exercise.weight = whole(1));
        }
        Ok(())
    }
}
