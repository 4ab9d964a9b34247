//! Validates a `TESTS.json` that describes exercises and tests, and converts it into a [`Course`].

mod inline;
mod settings;
mod test;
mod values;

use std::path::{Path, PathBuf};

use num_traits::Zero;

use self::settings::InheritedTestSettings;
pub use self::values::weight;
use self::values::{check_names, command, overlays, path, program};
use super::json::{JsonFile, JsonLocation};
use super::schema::{CourseJson, ExerciseJson};
use super::shapes::StringOrCollection;
use super::{
    Course, DeadlinesAndLatePolicy, Exercise, InstructorProgram, MissingExpectedOutputPolicy,
    SecretCourseFiles, secrets,
};
use crate::exact::whole;
use crate::input::InputError;
use crate::limits::ResourceLimits;

pub fn course(
    file: &JsonFile,
    root: PathBuf,
    answers: MissingExpectedOutputPolicy,
) -> Result<Course, InputError> {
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
    let settings = InheritedTestSettings::default().overridden_by(json.settings(), &root, &top)?;
    let at = top.key("exercises");
    check_names(&json.exercises, &at)?;
    let exercises = (json.exercises.0.iter())
        .map(|(name, json)| exercise(name, json, &settings, answers, &root, &at.key(name)))
        .collect::<Result<Vec<_>, _>>()?;
    if exercises.iter().all(|exercise| exercise.weight.is_zero()) {
        let help = r#"add one: "exercises": {"sort": {"tests": {"small": {"cases": "small"}}}}"#;
        return Err(at.error("the course has no exercise with a weight above 0", help));
    }
    let names: Vec<&str> = exercises.iter().map(|exercise| exercise.name.as_str()).collect();
    let readable = json.readable.iter().map(|written| path(written, &root, &top.key("readable")));
    let mut course = Course {
        title: json.title.clone().unwrap_or_else(|| names.join(", ")),
        scale,
        seed: json.seed,
        build_limits: settings::limits(
            ResourceLimits::BUILD,
            &json.build_limits,
            &top.key("build_limits"),
        )?,
        readable: readable.collect::<Result<_, _>>()?,
        secrets: SecretCourseFiles::default(),
        ungraded_exercises: Vec::new(),
        deadlines: DeadlinesAndLatePolicy::read(file.path(), &names)?,
        exercises,
        root,
    };
    secrets::settle(&mut course, &json, &top)?;
    Ok(course)
}

fn exercise<'a>(
    name: &str,
    json: &'a ExerciseJson,
    inherited: &InheritedTestSettings,
    answers: MissingExpectedOutputPolicy,
    root: &Path,
    at: &JsonLocation<'a>,
) -> Result<Exercise, InputError> {
    let settings = inherited.overridden_by(json.settings(), root, at)?;
    let program_at = |key, json: &Option<_>| {
        json.as_ref().map(|json| program(json, root, &at.key(key))).transpose()
    };
    let mistakes = json.mistakes.0.iter().map(|(source, hint)| {
        let source = program(
            &StringOrCollection::Text(source.clone()),
            root,
            &at.key("mistakes").key(source),
        )?;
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
    // If a wrong solution patches one file in the reference solution's folder, build it with the
    // rest of that folder.
    for (mistake, _) in &mut exercise.mistakes {
        if let (
            InstructorProgram::Diff { base, within, .. },
            Some(InstructorProgram::Source(reference)),
        ) = (mistake, &exercise.reference)
            && base.starts_with(reference)
        {
            within.clone_from(reference);
        }
    }
    let at = at.key("tests");
    check_names(&json.tests, &at)?;
    for (name, json) in &json.tests.0 {
        let at = at.key(name);
        let settings = settings.overridden_by(json.settings(), root, &at)?;
        let test = test::read(name, json, settings, answers, root, &at)?;
        test::check_required_programs(&test, &exercise, &at)?;
        exercise.tests.push(test);
    }
    if exercise.required_weight().is_zero() {
        let cause = format!("`{name}` has no test that has a weight above 0 and is not a bonus");
        return Err(at.error(cause, r#"add one: "tests": {"small": {"cases": "small"}}"#));
    }
    Ok(exercise)
}
