//! Implements `gradekit course bless`. It runs the reference solutions to write the expected
//! outputs, and records how the deliberately wrong solutions fail.

use std::fs;
use std::path::{Path, PathBuf};

use super::first_problem;
use crate::course::{
    Course, FileOrInlineText, KnownBugFailureHashes, MISTAKES_FILE, MissingExpectedOutputPolicy,
    Test, TestCase,
};
use crate::input::{InputError, replace_file};
use crate::judge::Verdict;
use crate::run::{CourseReadyForGrading, Grader, ProgressCallback};

/// The result of updating a course's expected outputs from its reference solutions. Paths are
/// relative to the course's folder.
#[derive(Debug, Default)]
pub struct ExpectedOutputUpdate {
    /// The expected-output files that were missing and have been written.
    pub written: Vec<PathBuf>,
    /// The expected-output files that disagree with the reference solution. They are rewritten only
    /// with `--accept`.
    pub revisions: Vec<ExpectedOutputChange>,
    /// How many deliberately wrong solutions were recorded in `MISTAKES.json`. It is `None` if that
    /// file was not rewritten.
    pub recorded: Option<usize>,
}

#[derive(Debug)]
pub struct ExpectedOutputChange {
    pub path: PathBuf,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// Writes the missing expected outputs by running the reference solutions, and finds the outdated
/// ones. The outdated files are rewritten only if `accept` is true.
pub fn bless(
    grader: &mut Grader,
    folder: &Path,
    accept: bool,
    on_event: ProgressCallback,
) -> Result<ExpectedOutputUpdate, InputError> {
    let mut update = ExpectedOutputUpdate::default();
    let course = grader.open_course(folder, None, MissingExpectedOutputPolicy::MayBeMissing)?;
    grader.configure_for_course(&course, []);
    let inside = |path: &Path| path.strip_prefix(&course.root).unwrap_or(path).to_owned();
    for exercise in &course.exercises {
        let unanswered = exercise.cases().filter(|(test, case)| {
            let is_in_a_file = case.input.as_ref().and_then(FileOrInlineText::path).is_some();
            is_in_a_file
                && case.answer.is_none()
                && !(test.random || test.is_interactive() || case.has_other_checks())
        });
        let unanswered: Vec<_> = unanswered.collect();
        for ((_, case), output) in
            unanswered.iter().zip(grader.reference_outputs(&course, exercise, &unanswered)?)
        {
            let path = case
                .input
                .iter()
                .filter_map(FileOrInlineText::path)
                .collect::<PathBuf>()
                .with_extension("out");
            replace_file(&path, &output)?;
            update.written.push(inside(&path));
        }
    }

    let prepared = grader.prepare(grader.open_course(
        folder,
        None,
        MissingExpectedOutputPolicy::Required,
    )?)?;
    for (path, new) in outdated_outputs(grader, &prepared, on_event)? {
        let old = fs::read(&path).map_err(|cause| InputError::unreadable(&path, cause))?;
        if accept {
            replace_file(&path, &new)?;
        }
        update.revisions.push(ExpectedOutputChange { path: inside(&path), old, new });
    }
    if accept || update.revisions.is_empty() {
        update.recorded = record_mistakes(grader, &prepared, on_event)?;
    }
    Ok(update)
}

/// Returns each expected-output file that the reference solution fails against, with the output
/// that the reference prints. Differences that the test's comparison ignores do not count.
fn outdated_outputs(
    grader: &Grader,
    prepared: &CourseReadyForGrading,
    on_event: ProgressCallback,
) -> Result<Vec<(PathBuf, Vec<u8>)>, InputError> {
    let course = &prepared.course;
    let references = course
        .exercises
        .iter()
        .enumerate()
        .filter_map(|(index, it)| Some((index, it.reference.as_ref()?)));
    let references: Vec<_> = references.collect();
    let mut outdated_outputs = Vec::new();
    for ((index, reference), record) in
        references.iter().zip(grader.try_programs(prepared, &references, on_event)?)
    {
        let exercise = &course.exercises[*index];
        let failed =
            record.cases(exercise).filter(|(_, _, record)| record.verdict != Verdict::Pass);
        let (fixable, others): (Vec<_>, Vec<_>) = failed.partition(|(test, case, record)| {
            record.verdict == Verdict::WrongOutput && has_rewritable_answer(course, test, case)
        });
        if let Some((test, case, record)) = others.first() {
            let reason = record
                .failure
                .as_ref()
                .map(|failure| format!(": {}\n{}", failure.reason, failure.stderr));
            let cause = format!(
                "{}/{}: {}{}",
                test.name,
                case.name,
                record.verdict,
                reason.unwrap_or_default()
            );
            return Err(InputError::new(
                course.name_of(reference).as_ref(),
                cause.trim_end(),
                "fix the reference program, or fix the case named above",
            ));
        }
        let cases: Vec<_> = fixable.into_iter().map(|(test, case, _)| (test, case)).collect();
        let paths =
            cases.iter().filter_map(|(_, case)| Some(case.answer.as_ref()?.path()?.to_owned()));
        outdated_outputs.extend(paths.zip(grader.reference_outputs(course, exercise, &cases)?));
    }
    Ok(outdated_outputs)
}

/// Whether the case's expected output is a file in the course's folder that can be overwritten with
/// a program's output. A regular expression, for example, cannot.
fn has_rewritable_answer(course: &Course, test: &Test, case: &TestCase) -> bool {
    let is_written = case
        .answer
        .as_ref()
        .and_then(FileOrInlineText::path)
        .is_some_and(|it| it.starts_with(&course.root));
    is_written
        && !(test.random
            || test.is_interactive()
            || case.has_other_checks()
            || test.compare.expects_a_pattern())
}

/// Runs the deliberately wrong solutions and stores their failures in `MISTAKES.json`. Returns how
/// many were run, or `None` if the file was already up to date.
fn record_mistakes(
    grader: &Grader,
    prepared: &CourseReadyForGrading,
    on_event: ProgressCallback,
) -> Result<Option<usize>, InputError> {
    let course = &prepared.course;
    let exercises = course.exercises.iter().enumerate();
    let mistakes: Vec<_> = exercises
        .flat_map(|(index, it)| it.mistakes.iter().map(move |(mistake, _)| (index, mistake)))
        .collect();
    let mut fingerprints = KnownBugFailureHashes::default();
    for ((index, mistake), record) in
        mistakes.iter().zip(grader.try_programs(prepared, &mistakes, on_event)?)
    {
        let exercise = &course.exercises[*index];
        if let Some(problem) = first_problem(exercise, &record, |verdict| !verdict.has_run()) {
            return Err(InputError::new(
                course.name_of(mistake).as_ref(),
                problem,
                "a mistake has to be a program that runs",
            ));
        }
        fingerprints.add(&exercise.name, course.name_of(mistake), record.failures(exercise));
    }
    if fingerprints.are_stored(course) {
        return Ok(None);
    }
    replace_file(&course.root.join(MISTAKES_FILE), fingerprints.to_json().as_bytes())
        .map(|()| Some(mistakes.len()))
}
