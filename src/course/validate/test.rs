//! Validates one test in `TESTS.json` and loads its cases.

use std::collections::HashSet;
use std::path::Path;

use super::inline;
use super::settings::InheritedTestSettings;
use super::values::{command, expand_course_placeholder, path, weight};
use crate::course::json::JsonLocation;
use crate::course::schema::TestJson;
use crate::course::shapes::StringOrCollection;
use crate::course::{
    Exercise, MissingExpectedOutputPolicy, Test, TestCase, TestEntryPoint, TestKind, cases,
};
use crate::input::InputError;

const MAX_GENERATED: u32 = 100_000;

pub fn read<'a>(
    name: &str,
    json: &'a TestJson,
    settings: InheritedTestSettings,
    answers: MissingExpectedOutputPolicy,
    root: &Path,
    at: &JsonLocation<'a>,
) -> Result<Test, InputError> {
    check_keys(json, &settings, at)?;
    let run = command(&json.run, root, &at.key("run"))?;
    let (has_checker, cases_at) = (settings.compare.program().is_some(), at.key("cases"));
    let named = |name: &str| TestCase { name: name.to_owned(), ..TestCase::default() };
    let mut cases = match (&json.cases, json.generate, &run) {
        (Some(StringOrCollection::Text(folder)), ..) => {
            let may_lack_answer =
                answers == MissingExpectedOutputPolicy::MayBeMissing || has_checker;
            cases::find(&path(folder, root, &cases_at)?, may_lack_answer, &cases_at)?
        }
        (Some(StringOrCollection::Other(written)), ..) => {
            inline::cases(written, has_checker || run.is_some() || json.exit.is_some(), &cases_at)?
        }
        (None, Some(_), _) => Vec::new(),
        (None, None, _) if json.junit.is_some() => {
            json.unit_tests.iter().map(|it| named(it)).collect()
        }
        (None, None, Some(_)) => vec![named(name)],
        (None, None, None) => {
            let help = "give it `cases` (a folder), `generate` or `run`";
            return Err(at.error(format!("the test `{name}` has no cases"), help));
        }
    };
    for case in &mut cases {
        case.args = expand_course_placeholder(&case.args, root);
    }
    if let Some(case) = cases
        .iter()
        .find(|case| has_checker && !(case.alternatives.is_empty() && case.dialogue.is_empty()))
    {
        let cause = format!("the checker or interactor would overrule the case `{}`", case.name);
        return Err(cases_at.error(cause, r#"give this test "compare": "lines""#));
    }
    let files = json.files.as_ref().map(|folder| match path(folder, root, &at.key("files"))? {
        file if file.is_file() => Err(at
            .key("files")
            .error("this is not a folder", "name the folder that contains this file")),
        folder => cases::all_in(&folder),
    });
    let entry = run.map_or(TestEntryPoint::Main, TestEntryPoint::Command);
    let junit = json.junit.as_ref().map(|path| inline::in_working_folder(path, &at.key("junit")));
    let is_generated = json.generate.is_some();
    Ok(Test {
        name: name.to_owned(),
        kind: TestKind::of(junit.transpose()?, &settings.compare, &entry, &cases, is_generated),
        weight: weight(json.weight, &at.key("weight"))?,
        hint: json.hint.clone(),
        bonus: json.bonus,
        hidden: json.hidden,
        random: json.random,
        scoring: settings.scoring,
        limits: settings.limits(),
        compare: settings.compare,
        entry,
        args: settings.args,
        checker_args: settings.checker_args,
        exit: settings.exit.map(Into::into),
        files: files.transpose()?.unwrap_or_default(),
        readable_secrets: Vec::new(),
        cases,
        generate: json.generate,
    })
}

/// Returns an error if the test has keys that contradict each other, or a key that needs a missing
/// one.
fn check_keys(
    json: &TestJson,
    settings: &InheritedTestSettings,
    at: &JsonLocation,
) -> Result<(), InputError> {
    let (is_suite, is_inline) =
        (json.junit.is_some(), matches!(json.cases, Some(StringOrCollection::Other(_))));
    let is_interactive = matches!(settings.compare, crate::course::OutputComparison::Interactor(_));
    let faults = [
        (
            is_suite && json.run.is_none(),
            "nothing writes this report",
            "add `run`, the command of the suite",
        ),
        (
            is_suite && (json.cases.is_some() || json.generate.is_some()),
            "the unit tests are this test's cases",
            "remove `cases` and `generate`",
        ),
        (
            !is_suite && !json.unit_tests.is_empty(),
            "no report tells of these unit tests",
            "add `junit`",
        ),
        (
            HashSet::<&String>::from_iter(&json.unit_tests).len() < json.unit_tests.len(),
            "a unit test is listed twice",
            "remove one",
        ),
        (
            is_inline && json.generate.is_some(),
            "written and generated cases are mixed",
            "make them two tests",
        ),
        (
            is_interactive && settings.args.iter().any(|arg| arg.contains(crate::course::INPUT)),
            "`{input}` would give the program what only the interactor may know",
            "remove it from `args`",
        ),
    ];
    faults
        .iter()
        .find(|fault| fault.0)
        .map_or(Ok(()), |(_, cause, help)| Err(at.error(cause, help)))
}

/// Returns an error if the test needs a reference solution or a generator that the exercise does
/// not have.
pub fn check_required_programs(
    test: &Test,
    exercise: &Exercise,
    at: &JsonLocation,
) -> Result<(), InputError> {
    if test.kind.report().is_some() && test.cases.is_empty() && exercise.reference.is_none() {
        let help = "list them under `unit_tests`, or give the exercise a `reference`";
        return Err(at.key("junit").error("nothing says which unit tests there are", help));
    }
    check_generate(test, exercise, &at.key("generate"))
}

fn check_generate(test: &Test, exercise: &Exercise, at: &JsonLocation) -> Result<(), InputError> {
    let Some(generate) = test.generate else { return Ok(()) };
    let lacks = |key: &str| {
        let help = format!("add `{key}` to the exercise `{}`", exercise.name);
        Err(at.error(format!("generated cases need a {key}"), help))
    };
    if !(1..=MAX_GENERATED).contains(&generate.count) {
        let help = format!("write a number from 1 to {MAX_GENERATED}");
        Err(at.key("count").error("the count is out of range", help))
    } else if generate.size == 0 {
        Err(at.key("size").error("the size is 0", "the smallest size is 1"))
    } else if exercise.generator.is_none() {
        lacks("generator")
    } else if exercise.reference.is_none() && test.checker().is_none() {
        lacks("reference")
    } else {
        Ok(())
    }
}
