//! Parses the `EXERCISE[/TEST[/CASE]]` argument of `gradekit check`.

use std::path::Path;

use super::StudentCommandError;
use crate::course::Course;
use crate::sentences::commands as say;
use crate::text::{normalize_name, suggest};

/// The exercise, and optionally the test, that a student asked to check. Both fields are indices.
#[derive(Debug, Clone, Copy)]
pub struct ExerciseOrTestSelection {
    pub exercise: usize,
    pub test: Option<usize>,
}

impl ExerciseOrTestSelection {
    /// Parses the argument like [`parse`](Self::parse), but also accepts the path of an existing
    /// file. Such a path selects the exercise that it starts with, or else gives `None`, which
    /// means all exercises.
    pub fn read<'a>(
        text: &'a str,
        course: &Course,
    ) -> Result<Option<(Self, Option<&'a str>)>, StudentCommandError> {
        Self::parse(text, course).map(Some).or_else(|refusal| {
            let exercise = Self::parse(split(text.trim_start_matches("./")).0, course).ok();
            if Path::new(text).exists() { Ok(exercise) } else { Err(refusal) }
        })
    }

    /// Parses `EXERCISE[/TEST[/CASE]]`. The case's name is returned unchecked, because generated
    /// cases do not exist yet. If the course has only one exercise, `EXERCISE/` may be omitted.
    fn parse<'a>(
        text: &'a str,
        course: &Course,
    ) -> Result<(Self, Option<&'a str>), StudentCommandError> {
        let text = text.trim_start_matches("./").trim_end_matches('/');
        let (first, rest) = split(text);
        let names = course.exercises.iter().map(|exercise| &*exercise.name);
        // Tab completion gives a file name such as `life.py`, so also try the name without its
        // extension.
        let named = find(first, names.clone(), say::unknown_exercise).or_else(|refusal| {
            first
                .rsplit_once('.')
                .and_then(|(stem, _)| find(stem, names, say::unknown_exercise).ok())
                .ok_or(refusal)
        });
        let is_test = |name| {
            course.exercises[0]
                .tests
                .iter()
                .any(|test| normalize_name(&test.name) == normalize_name(name))
        };
        let (exercise, rest) = match named {
            Err(_) if course.exercises.len() == 1 && is_test(first) => (0, Some(text)),
            named => (named?, rest),
        };
        let Some((test, case)) = rest.map(split) else {
            return Ok((Self { exercise, test: None }, None));
        };
        let tests = &course.exercises[exercise].tests;
        let test = find(test, tests.iter().map(|test| &*test.name), say::unknown_test)?;
        if case.is_some() && tests[test].hidden {
            return Err(StudentCommandError::Message(say::test_is_hidden(&tests[test].name)));
        }
        Ok((Self { exercise, test: Some(test) }, case))
    }
}

fn split(text: &str) -> (&str, Option<&str>) {
    text.split_once('/').map_or((text, None), |(first, rest)| (first, Some(rest)))
}

/// Returns the index of `name` in `known`, ignoring letter case. `unknown` formats the error
/// message if there is no match.
pub fn find<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    unknown: fn(&str, &str) -> String,
) -> Result<usize, StudentCommandError> {
    let known: Vec<&str> = known.collect();
    known
        .iter()
        .position(|other| normalize_name(other) == normalize_name(name))
        .ok_or_else(|| StudentCommandError::Message(unknown(name, &suggest(name, &known))))
}
