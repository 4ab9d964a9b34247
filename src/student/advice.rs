//! Picks the most helpful failed test case to show to a student, and builds a shell command that
//! reproduces it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{StudentCommandContext, StudentCommandError, smallest};
use crate::course::{Exercise, FileOrInlineText, INPUT, Test, TestCase};
use crate::judge::{CaseFailure, Verdict, case_files};
use crate::resolve::CandidateProgram;
use crate::run::{GradingContext, UnscoredCaseResult, UnscoredExerciseResult, WorkerSandboxes};
use crate::text::{file_name, shell_word};

/// The subfolder of the student's folder in which the input of the displayed failing case is saved.
const INPUTS_FOLDER: &str = ".gradekit";

/// The failure to show to a student, and a shell command that reproduces it.
#[derive(Debug, Default)]
pub struct FailureAdvice {
    pub shown: Option<FailedCaseToDisplay>,
    pub repro_command: Option<String>,
}

/// The one failed test case that `gradekit check` shows in detail for an exercise.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FailedCaseToDisplay {
    /// The index of the failed test in the exercise's list of tests.
    pub test: usize,
    /// The name of the failed case. It is `None` if the input was generated while searching for a
    /// smaller failing input.
    pub case: Option<String>,
    pub verdict: Verdict,
    pub failure: CaseFailure,
}

/// The parts of a failure report that are cached because they are slow to compute: the command that
/// runs the program, and a smaller failing input.
#[derive(Serialize, Deserialize)]
struct CachedStepsToReproduce {
    command: Option<String>,
    smaller: Option<(FailedCaseToDisplay, Vec<u8>)>,
}

/// Returns the failed case with the smallest input, from the first failing test that is not hidden.
/// Courses usually list basic tests before edge cases. Bonus tests are considered last.
fn most_useful_failure<'a>(
    exercise: &'a Exercise,
    record: &'a UnscoredExerciseResult,
    only_test: Option<usize>,
) -> Option<(usize, &'a TestCase, &'a UnscoredCaseResult)> {
    let tests = exercise
        .tests
        .iter()
        .zip(&record.tests)
        .enumerate()
        .filter(|(index, _)| only_test.is_none_or(|only| only == *index));
    let failures = tests.flat_map(|(index, (test, records))| {
        test.cases.iter().zip(records).map(move |(case, record)| (index, test, case, record))
    });
    let may_show = |(_, test, _, record): &(usize, &Test, &TestCase, &UnscoredCaseResult)| {
        record.failure.is_some()
            && record.verdict != Verdict::GraderError
            && (!test.hidden || record.verdict == Verdict::BuildFailed)
    };
    let size = |case: &TestCase| {
        case.input
            .iter()
            .chain(case.files.iter().map(|(_, text)| text))
            .map(FileOrInlineText::size)
            .sum::<u64>()
    };
    let best = failures
        .filter(may_show)
        .min_by_key(|(index, test, case, _)| (test.bonus, *index, size(case)));
    best.map(|(index, _, case, record)| (index, case, record))
}

pub fn advise(
    session: &StudentCommandContext,
    context: &GradingContext,
    exercise: &Exercise,
    record: &UnscoredExerciseResult,
    only_test: Option<usize>,
) -> Result<FailureAdvice, StudentCommandError> {
    let (Some((index, case, failed)), Some(candidate)) =
        (most_useful_failure(exercise, record, only_test), &record.candidate)
    else {
        return Ok(FailureAdvice::default());
    };
    let test = &exercise.tests[index];
    let Some(mut failure) = failed.failure.as_deref().cloned() else {
        return Ok(FailureAdvice::default());
    };
    failure.remove_judge_message();
    let shown = FailedCaseToDisplay {
        test: index,
        case: Some(case.name.clone()),
        verdict: failed.verdict,
        failure,
    };
    if failed.verdict == Verdict::BuildFailed {
        return Ok(FailureAdvice { shown: Some(shown), ..FailureAdvice::default() });
    }
    let input = case_files::input(test, case)?;
    let key = format!("{} {index} {only_test:?}", record.key);
    let CachedStepsToReproduce { command, smaller } =
        session.grader.memo.remember(&format!("advice-{}", exercise.name), &key, || {
            let mut sandboxes = WorkerSandboxes::new(&session.grader.host);
            let build = match &record.build {
                Some(build) => Arc::clone(build),
                None => {
                    let plan = context.builder.plan(candidate, exercise)?;
                    Arc::new(context.builder.build(&plan, &mut sandboxes.student)?)
                }
            };
            // Do not search for a smaller input after a timeout, because the first attempt would
            // use up all the search time.
            let should_search_for_smaller =
                matches!(failed.verdict, Verdict::WrongOutput | Verdict::Crash)
                    && only_test.is_none()
                    && !test.bonus
                    && !test.random
                    && case.input.as_ref().and_then(FileOrInlineText::path).is_some()
                    && !(test.is_interactive() || case.has_other_checks());
            let smaller = should_search_for_smaller.then(|| {
                smallest::search(
                    &session.grader,
                    context,
                    exercise,
                    index,
                    &build,
                    input.len(),
                    &mut sandboxes,
                )
            });
            Ok::<_, StudentCommandError>(CachedStepsToReproduce {
                command: build.repro_command(&test.entry),
                smaller: smaller.flatten(),
            })
        })?;
    let generated = TestCase::default();
    let warnings = shown.failure.warnings.clone();
    let (mut shown, input, case) =
        smaller.map_or((shown, input, case), |(shown, input)| (shown, input, &generated));
    shown.failure.add_warnings(&warnings, shown.verdict != Verdict::WrongOutput);
    let repro_command = command.and_then(|command| {
        repro_command(
            session,
            exercise,
            candidate,
            &command,
            &exercise.tests[shown.test],
            case,
            &input,
        )
    });
    Ok(FailureAdvice { shown: Some(shown), repro_command })
}

/// Saves the case's input in the student's folder, and returns a shell command that runs the
/// program on it.
pub fn repro_command(
    session: &StudentCommandContext,
    exercise: &Exercise,
    candidate: &CandidateProgram,
    command: &str,
    test: &Test,
    case: &TestCase,
    input: &[u8],
) -> Option<String> {
    let saved = Path::new(INPUTS_FOLDER).join(file_name(&exercise.name) + ".in");
    let from_work = Path::new(&"../".repeat(candidate.folder.components().count()))
        .join(&saved)
        .display()
        .to_string();
    let args = test
        .args
        .iter()
        .chain(&case.args)
        .map(|arg| format!(" {}", shell_word(&arg.replace(INPUT, &from_work))));
    let mut line = format!("{command}{}", args.collect::<String>());
    if !case.is_input_in_place
        && !test.is_interactive()
        && (test.passes_input_as_path() || !input.is_empty())
    {
        save(&session.folder.join(saved), input).ok()?;
        line.extend(
            (!test.passes_input_as_path()).then(|| format!(" < {}", shell_word(&from_work))),
        );
    }
    // The case's data files could overwrite the student's files, so run the command in a copy of
    // the student's folder.
    let given: Vec<_> = test.files.iter().chain(&case.files).collect();
    if !given.is_empty() {
        let copy = Path::new(INPUTS_FOLDER).join(file_name(&exercise.name) + "-case");
        let _ = fs::remove_dir_all(session.folder.join(&copy));
        let own = candidate
            .files
            .iter()
            .filter(|file| file.is_in_program_folder() && file.origin.is_file());
        for file in own.filter(|file| file.kind != crate::languages::FileKind::Product) {
            save(&session.folder.join(&copy).join(&file.path), &fs::read(&file.origin).ok()?)
                .ok()?;
        }
        for (name, text) in given {
            save(&session.folder.join(&copy).join(name), &case_files::file(test, text).ok()?)
                .ok()?;
        }
        let line = line.replace(&from_work, &format!("../{}.in", file_name(&exercise.name)));
        return Some(format!("(cd {} && {line})", shell_word(&copy.to_string_lossy())));
    }
    if candidate.folder.as_os_str().is_empty() {
        return Some(line);
    }
    Some(format!("(cd {} && {line})", shell_word(&candidate.folder.to_string_lossy())))
}

/// Writes a file under `.gradekit`, and creates that folder with a `.gitignore` if it is missing.
fn save(path: &Path, input: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let top = path.ancestors().find(|it| it.ends_with(INPUTS_FOLDER)).unwrap_or(folder);
    if fs::create_dir(top).is_ok() {
        fs::write(top.join(".gitignore"), "*\n")?;
    }
    fs::create_dir_all(folder)?;
    if fs::read(path).is_ok_and(|old| old == input) {
        return Ok(());
    }
    let _ = fs::remove_file(path);
    fs::File::create_new(path)?.write_all(input)
}
