//! `EXERCISE[/TEST[/CASE]]`, as places in the course.

use std::path::Path;

use super::StudentCommandError;
use crate::course::Course;
use crate::sentences::commands as say;
use crate::text::{normalize_name, suggest};

#[derive(Debug, Clone, Copy)]
pub struct CheckTarget {
    pub exercise: usize,
    pub test: Option<usize>,
}

impl CheckTarget {
    /// As [`parse`](Self::parse), but the path of a file, which a shell completes, stands for its
    /// exercise or else for all the work.
    pub fn read<'a>(
        text: &'a str,
        course: &Course,
    ) -> Result<Option<(Self, Option<&'a str>)>, StudentCommandError> {
        Self::parse(text, course).map(Some).or_else(|refusal| {
            let exercise = Self::parse(split(text.trim_start_matches("./")).0, course).ok();
            if Path::new(text).exists() { Ok(exercise) } else { Err(refusal) }
        })
    }

    /// The target, and the name of its case. Generated cases are known only later, so that is not
    /// looked up here. A course of one exercise may leave its name out.
    fn parse<'a>(
        text: &'a str,
        course: &Course,
    ) -> Result<(Self, Option<&'a str>), StudentCommandError> {
        let text = text.trim_start_matches("./").trim_end_matches('/');
        let (first, rest) = split(text);
        let names = course.exercises.iter().map(|exercise| &*exercise.name);
        // What a shell completes is a file's name.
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
            return Err(StudentCommandError::Said(say::test_is_hidden(&tests[test].name)));
        }
        Ok((Self { exercise, test: Some(test) }, case))
    }
}

fn split(text: &str) -> (&str, Option<&str>) {
    text.split_once('/').map_or((text, None), |(first, rest)| (first, Some(rest)))
}

/// The place of `name` among `known`, in any letter case.
pub fn find<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str>,
    unknown: fn(&str, &str) -> String,
) -> Result<usize, StudentCommandError> {
    let known: Vec<&str> = known.collect();
    known
        .iter()
        .position(|other| normalize_name(other) == normalize_name(name))
        .ok_or_else(|| StudentCommandError::Said(unknown(name, &suggest(name, &known))))
}
