//! Checks the full form of `TESTS.json` and resolves it into a [`Course`].

mod inline;
mod settings;
mod test;
mod values;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use num_traits::Zero;

use self::settings::Settings;
pub use self::values::weight;
use self::values::{command, distinct_names, overlays, path, program};
use super::json::{JsonFile, Place};
use super::schema::{CourseJson, ExerciseJson};
use super::shapes::TextOr;
use super::{Answers, Course, CourseProgram, Deadlines, Exercise, Named};
use crate::exact::whole;
use crate::input::InputError;
use crate::intake::File;
use crate::limits::Limits;

pub fn course(file: &JsonFile, root: PathBuf, answers: Answers) -> Result<Course, InputError> {
    let json: CourseJson = file.parse()?;
    let top = file.top();
    if let Some(version) = json.version.filter(|&version| version != 1) {
        let cause = format!("version {version} is not one that this gradekit reads");
        return Err(top.key("version").error(cause, "write 1, or upgrade gradekit"));
    }
    let scale =
        json.scale.map_or(Ok(whole(100)), |scale| weight(Some(scale), &top.key("scale")))?;
    if scale.is_zero() {
        return Err(top.key("scale").error("the scale is 0", "write the full marks, such as 10"));
    }
    let settings = Settings::default().refined(json.settings(), &root, &top)?;
    let at = top.key("exercises");
    distinct_names(&json.exercises, &at)?;
    let exercises = (json.exercises.0.iter())
        .map(|(name, json)| exercise(name, json, &settings, answers, &root, &at.key(name)))
        .collect::<Result<Vec<_>, _>>()?;
    if exercises.iter().all(|exercise| exercise.weight.is_zero()) {
        let help = r#"add one: "exercises": {"sort": {"tests": {"small": {"cases": "small"}}}}"#;
        return Err(at.error("the course has no exercise with a weight above 0", help));
    }
    let names: Vec<&str> = exercises.iter().map(|exercise| exercise.name.as_str()).collect();
    let readable = json.readable.iter().map(|written| path(written, &root, &top.key("readable")));
    let course = Course {
        title: json.title.clone().unwrap_or_else(|| names.join(", ")),
        scale,
        seed: json.seed,
        build_limits: settings::limits(
            Limits::BUILD,
            &json.build_limits,
            &top.key("build_limits"),
        )?,
        readable: readable.collect::<Result<_, _>>()?,
        set_aside: Vec::new(),
        deadlines: Deadlines::read(file.path(), &names)?,
        exercises,
        root,
    };
    check_readable(&course, &top.key("readable"))?;
    check_hidden(&course, &at)?;
    check_hidden_suites(&course, &at)?;
    Ok(course)
}

fn check_readable(course: &Course, at: &Place) -> Result<(), InputError> {
    for secret in course.secret_paths() {
        if let Some(open) = course.readable.iter().find(|open| secret.starts_with(open)) {
            let cause =
                format!("`{}` would let programs read `{}`", open.display(), secret.display());
            return Err(at.error(
                cause,
                "name a folder that holds no case and none of the course's programs",
            ));
        }
    }
    Ok(())
}

/// Refuses a hidden test's folder inside an open one's, which would take its cases for its own.
fn check_hidden(course: &Course, at: &Place) -> Result<(), InputError> {
    let cases = |hidden: bool| {
        let cases = course.exercises.iter().flat_map(Exercise::cases);
        let cases = cases.filter(move |(test, _)| test.hidden == hidden);
        cases.filter_map(|(test, case)| Some((case.input.as_ref()?.path()?, (test, case))))
    };
    let hidden: HashMap<_, _> = cases(true).collect();
    for (path, (open, case)) in cases(false) {
        if let Some((test, _)) = hidden.get(path).filter(|it| it.1.name.len() < case.name.len()) {
            let cause = format!(
                "the open test `{}` holds the cases of the hidden `{}`",
                open.name, test.name
            );
            return Err(at.error(cause, "move the hidden cases out of the open test's folder"));
        }
    }
    Ok(())
}

/// Refuses a hidden suite among the provided files, where open tests would find it and quote it.
fn check_hidden_suites(course: &Course, at: &Place) -> Result<(), InputError> {
    let named = Named::only_by_hidden_tests(course);
    let is_at_risk = |it: &&Exercise| !named.is_empty() && it.tests.iter().any(|test| !test.hidden);
    for exercise in course.exercises.iter().filter(is_at_risk) {
        let mut files = exercise.provided.iter().flat_map(|it| File::list(&it.folder)).flatten();
        if let Some(suite) =
            files.find(|file| file.is_a_test() && named.runs(&file.path, &exercise.tests))
        {
            let cause =
                format!("open tests can read {}, which a hidden test runs", suite.path.display());
            let help = "move it to a folder of its own, and name that as the hidden test's `files`; or, if it is open, name it in an open test's `run`";
            return Err(at.key(&exercise.name).key("provided").error(cause, help));
        }
    }
    Ok(())
}

fn exercise<'a>(
    name: &str,
    json: &'a ExerciseJson,
    inherited: &Settings,
    answers: Answers,
    root: &Path,
    at: &Place<'a>,
) -> Result<Exercise, InputError> {
    let settings = inherited.refined(json.settings(), root, at)?;
    let program_at = |key, json: &Option<_>| {
        json.as_ref().map(|json| program(json, root, &at.key(key))).transpose()
    };
    let mistakes = json.mistakes.0.iter().map(|(source, hint)| {
        let source = program(&TextOr::Text(source.clone()), root, &at.key("mistakes").key(source))?;
        Ok((source, hint.clone()))
    });
    let statement = json.statement.as_ref().map(|text| path(text, root, &at.key("statement")));
    let mut exercise = Exercise {
        name: name.to_owned(),
        weight: weight(json.weight, &at.key("weight"))?,
        statement: statement.transpose()?,
        starters: overlays(&json.starters, root, &at.key("starters"))?,
        provided: overlays(&json.provided, root, &at.key("provided"))?,
        protected: None,
        build: command(&json.build, root, &at.key("build"))?,
        run: command(&json.run, root, &at.key("run"))?,
        reference: program_at("reference", &json.reference)?,
        generator: program_at("generator", &json.generator)?,
        mistakes: mistakes.collect::<Result<_, InputError>>()?,
        hints: json.hints.0.clone(),
        hidden_weight: weight(json.hidden_weight.or(Some(0.0)), &at.key("hidden_weight"))?,
        is_graded_on_other_inputs: json.graded_on_other_inputs,
        deduct_from: json
            .deduct_from
            .map(|total| weight(Some(total), &at.key("deduct_from")))
            .transpose()?,
        tests: Vec::new(),
    };
    // A diff of one file in the reference's folder is built with the rest of that folder.
    for (mistake, _) in &mut exercise.mistakes {
        if let (CourseProgram::Diff { base, within, .. }, Some(CourseProgram::Source(reference))) =
            (mistake, &exercise.reference)
            && base.starts_with(reference)
        {
            within.clone_from(reference);
        }
    }
    let at = at.key("tests");
    distinct_names(&json.tests, &at)?;
    for (name, json) in &json.tests.0 {
        let at = at.key(name);
        let settings = settings.refined(json.settings(), root, &at)?;
        let test = test::read(name, json, settings, answers, root, &at)?;
        test::check_needs(&test, &exercise, &at)?;
        exercise.tests.push(test);
    }
    if exercise.required_weight().is_zero() {
        let cause = format!("`{name}` has no test that has a weight above 0 and is not a bonus");
        return Err(at.error(cause, r#"add one: "tests": {"small": {"cases": "small"}}"#));
    }
    Ok(exercise)
}
