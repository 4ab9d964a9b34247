//! Implements `gradekit check`. It tests a student's work with the same code that the instructor
//! grades with, and collects feedback.

use std::path::PathBuf;
use std::sync::Arc;

use super::advice::{FailureAdvice, advise};
use super::history::{self, ChangesSinceLastCheck};
use super::target::{ExerciseOrTestSelection, find};
use super::{StudentCommandContext, StudentCommandError};
use crate::course::Course;
use crate::exact::{RationalNumber, whole};
use crate::intake::Submission;
use crate::judge::{CaseFailure, Verdict, without_jvm_notice};
use crate::resolve::CandidateProgram;
use crate::results::{
    CourseOutline, RedactedResults, ReportAudience, ResultsFolder, SubmissionResult,
};
use crate::run::{
    CacheSigningKey, CandidateProgramSelector, CaseResultCache, CourseReadyForGrading, Grader,
    GradingContext, GradingTask, ProgramToGrade, ProgressCallback, UnscoredCaseResult,
    WorkerSandboxes,
};
use crate::sandbox::GradingMachineError;
use crate::score::{SubmissionResultBuilder, outline_of, score_submission, weights_of};
use crate::sentences::commands as say;
use crate::text::start_of;

/// The maximum number of bytes shown of each input or output when a student views one test case in
/// full.
const MAX_SHOWN_BYTES: usize = 64 << 10;

/// The results of one run of `gradekit check`.
#[derive(Debug)]
pub struct CheckCommandResult {
    /// A summary of the course that includes only the checked exercises, with the points that they
    /// are worth.
    pub course: CourseOutline,
    pub result: RedactedResults<SubmissionResult>,
    pub exercises: Vec<ExerciseFeedback>,
    /// The index of the test that the student asked for, if they named one. The other tests were
    /// not run.
    pub only_test: Option<usize>,
    /// The instructor's files that the student changed but must not modify.
    pub changed_protected: Vec<PathBuf>,
    /// Whether every non-bonus case passed (or every case of the requested test), and no protected
    /// file was changed.
    pub has_passed: bool,
}

/// The feedback that `gradekit check` gives for one exercise, besides its score.
#[derive(Debug)]
pub struct ExerciseFeedback {
    pub advice: FailureAdvice,
    pub since_last: ChangesSinceLastCheck,
    /// Whether a hidden test that is not a bonus lost points.
    pub fails_hidden: bool,
    /// How many cases were skipped because the program seems never to finish.
    pub skipped_cases: usize,
}

/// Removes all exercises except those at the indices `kept` from the course and the submission. The
/// remaining exercises are worth the same points as before.
fn keep_only_exercises(course: &mut Course, submission: &mut Submission, kept: &[usize]) {
    let weight = |course: &Course| {
        course.exercises.iter().map(|exercise| &exercise.weight).sum::<RationalNumber>()
    };
    let all = weight(course);
    for index in (0..course.exercises.len()).rev().filter(|index| !kept.contains(index)) {
        course.ungraded_exercises.push(course.exercises.remove(index));
        submission.works.remove(index);
    }
    course.scale = &course.scale * weight(course) / all;
    if course.scale == whole(0) {
        course.exercises.iter_mut().for_each(|exercise| exercise.weight = whole(1));
    }
}

/// Prepares the course and the student's submission for checking. Only the requested exercise is
/// kept, or every started exercise if none was requested.
fn prepare_check(
    session: &StudentCommandContext,
    target: Option<ExerciseOrTestSelection>,
    cache: &CaseResultCache,
) -> Result<(CourseReadyForGrading, Submission), StudentCommandError> {
    let work = session.work()?;
    let mut kept = session.started(&work);
    let has_program = |index: usize| !work.submission.works[index].candidates().is_empty();
    match target {
        // Also accept a program that is named after no exercise, since it may be for the requested
        // one.
        Some(ExerciseOrTestSelection { exercise, .. })
            if kept.contains(&exercise) || has_program(exercise) =>
        {
            kept = vec![exercise];
        }
        Some(ExerciseOrTestSelection { exercise, .. }) => {
            return Err(session.nothing_started(&work, Some(exercise)));
        }
        None => {
            // If the student has started an exercise, ignore programs in subfolders that are named
            // after no exercise. They are probably for other courses.
            let is_near = |it: &Arc<CandidateProgram>| kept.is_empty() || !it.name.contains('/');
            let works = work.submission.works.iter().enumerate();
            let unnamed: Vec<usize> = works
                .filter(|(index, it)| !kept.contains(index) && it.candidates().iter().any(is_near))
                .map(|(index, _)| index)
                .collect();
            kept.extend(started_under_other_names(session, &work.submission, &unnamed, cache)?);
        }
    }
    if kept.is_empty() {
        return Err(session.nothing_started(&work, None));
    }
    let (mut course, mut submission) = (session.course.clone(), work.submission);
    keep_only_exercises(&mut course, &mut submission, &kept);
    Ok((session.grader.prepare(course)?, submission))
}

/// Finds exercises that the student has begun to solve in a file with an unrelated name. `indices`
/// are positions in the course's list of exercises. Returns those for which one of the student's
/// programs passes a test case.
fn started_under_other_names(
    session: &StudentCommandContext,
    submission: &Submission,
    indices: &[usize],
    cache: &CaseResultCache,
) -> Result<Vec<usize>, StudentCommandError> {
    if indices.is_empty() {
        return Ok(Vec::new());
    }
    let prepared = session.grader.prepare(session.course.clone())?;
    let builder = session.grader.builder(&prepared.course);
    let context = GradingContext { builder: &builder, prepared: &prepared, keeps_builds: false };
    let tasks: Vec<GradingTask> =
        indices.iter().map(|index| task(*index, submission, cache)).collect();
    let records = session.grader.run_tasks(&context, &tasks, &|_| {})?;
    let passing = indices.iter().zip(records).filter(|(_, record)| record.passes_a_case());
    Ok(passing.map(|(index, _)| *index).collect())
}

fn task<'a>(
    exercise: usize,
    submission: &'a Submission,
    cache: &'a CaseResultCache,
) -> GradingTask<'a> {
    let subject = ProgramToGrade::Work { student: "", works: &submission.works, cache };
    GradingTask { exercise, only_test: None, may_give_up: true, subject }
}

fn cache_in(store: &ResultsFolder) -> CaseResultCache<'_> {
    CaseResultCache { store, key: Some(CacheSigningKey::for_check()), is_fresh: false }
}

/// Opens the cache of results from earlier checks, or a temporary folder if there is no cache.
/// `gradekit grade` never trusts these results.
fn open_store(
    grader: &Grader,
) -> Result<(ResultsFolder, Option<crate::sandbox::TempFolder>), StudentCommandError> {
    let temp_folder = grader
        .memo
        .folder()
        .is_none()
        .then(|| grader.host.workspace.folder())
        .transpose()
        .map_err(GradingMachineError::from)?;
    let folder = grader.memo.folder().or(temp_folder.as_ref().map(|folder| folder.path()));
    Ok((ResultsFolder::open(folder.unwrap_or(grader.host.workspace.path()))?, temp_folder))
}

/// Runs the tests on the student's work. If `may_give_up` is true and the program seems never to
/// finish, the remaining cases are skipped.
pub fn check(
    session: &StudentCommandContext,
    target: Option<ExerciseOrTestSelection>,
    may_give_up: bool,
    on_event: ProgressCallback,
) -> Result<CheckCommandResult, StudentCommandError> {
    let grader = &session.grader;
    let (store, _temp_folder) = open_store(grader)?;
    let cache = cache_in(&store);
    let (prepared, submission) = prepare_check(session, target, &cache)?;
    let only_test = target.and_then(|target| target.test);
    let tasks: Vec<GradingTask> = (0..submission.works.len())
        .map(|exercise| GradingTask {
            only_test,
            may_give_up,
            ..task(exercise, &submission, &cache)
        })
        .collect();
    let context = GradingContext {
        builder: &grader.builder(&prepared.course),
        prepared: &prepared,
        keeps_builds: true,
    };
    let records = grader.run_tasks(&context, &tasks, on_event)?;

    let (mut exercises, mut has_passed) = (Vec::new(), true);
    for (exercise, record) in prepared.course.exercises.iter().zip(&records) {
        let counts = |test: &crate::course::Test| {
            only_test.map_or(!test.bonus, |only| test.name == exercise.tests[only].name)
        };
        let failed = || {
            record
                .cases(exercise)
                .filter(|(test, _, record)| counts(test) && record.verdict != Verdict::Pass)
        };
        has_passed &= failed().next().is_none();
        exercises.push(ExerciseFeedback {
            advice: advise(session, &context, exercise, record, only_test)?,
            since_last: history::compare_and_store(&grader.memo, exercise, record, only_test),
            fails_hidden: failed().any(|(test, ..)| test.hidden),
            skipped_cases: record.skipped_cases,
        });
    }
    let mut result =
        SubmissionResultBuilder::new(&prepared.course, false).collect(&submission, records);
    // Reasons to withhold a grade for review matter only to the instructor. Clear them, so that the
    // student sees the score from the tests.
    for evidence in result.exercises.iter_mut().filter_map(|it| it.evidence.as_mut()) {
        evidence.doubts.clear();
    }
    score_submission(&mut result, &weights_of(&prepared.course), &[]);
    let course = outline_of(&prepared.course);
    let result = RedactedResults::submission(result, &course, ReportAudience::Student);
    let whole = result.exercises.iter().zip(&exercises);
    for (exercise, _) in whole.filter(|(_, check)| only_test.is_none() && check.skipped_cases == 0)
    {
        history::store_score(&grader.memo, &exercise.name, exercise.score);
    }
    let changed_protected = session.changed_protected();
    Ok(CheckCommandResult {
        course,
        result,
        exercises,
        only_test,
        has_passed: has_passed && changed_protected.is_empty(),
        changed_protected,
    })
}

impl CheckCommandResult {
    /// Serializes the results in the format of `results.json`, with one submission.
    pub fn into_json(mut self) -> String {
        if let Some(only) = self.only_test {
            let outline = &mut self.course.exercises[0];
            outline.tests = vec![outline.tests.swap_remove(only)];
            self.result.edit(|result| {
                result.exercises[0].tests = vec![result.exercises[0].tests.swap_remove(only)];
                (result.score, result.raw_score, result.exercises[0].score) = (None, None, None);
            });
        }
        let report = serde_json::json!({
            "version": crate::results::GradingResults::VERSION,
            "passed": self.has_passed,
            "course": self.course,
            "submissions": [self.result],
            "changed_files": self.changed_protected,
        });
        format!("{report:#}\n")
    }
}

/// The result of one test case, with its input, expected output, stdout and stderr.
#[derive(Debug, serde::Serialize)]
pub struct CaseWithFullOutput {
    pub name: String,
    pub verdict: Verdict,
    #[serde(serialize_with = "crate::judge::serialize_with_sentences")]
    pub failure: Option<Box<CaseFailure>>,
    pub input: String,
    pub expected: Option<String>,
    pub printed: String,
    pub stderr: String,
    pub repro_command: Option<String>,
}

/// Runs the student's program on the single test case named `case`.
pub fn check_case(
    session: &StudentCommandContext,
    target: ExerciseOrTestSelection,
    case: &str,
) -> Result<CaseWithFullOutput, StudentCommandError> {
    let (store, _temp_folder) = open_store(&session.grader)?;
    let (prepared, submission) = prepare_check(session, Some(target), &cache_in(&store))?;
    let exercise = &prepared.course.exercises[0];
    let test = &exercise.tests[target.test.unwrap_or_default()];
    let index = find(case, test.cases.iter().map(|case| &*case.name), say::unknown_case)?;
    let case = &test.cases[index];
    let context = GradingContext {
        builder: &session.grader.builder(&prepared.course),
        prepared: &prepared,
        keeps_builds: true,
    };
    let mut sandboxes = WorkerSandboxes::new(&session.grader.host);
    let mut choice =
        CandidateProgramSelector::new(&context, &submission.works, 0, Default::default());
    let run = choice.choose(&mut sandboxes).map_err(GradingMachineError::from)?;
    let (Some(mut run), Some(candidate)) = (run, choice.candidate()) else {
        return Err(StudentCommandError::Message(say::not_started_here(&exercise.name)));
    };
    let build = run.build(&mut sandboxes)?;
    let name = format!("{}/{}/{}", exercise.name, test.name, case.name);
    let full = |bytes: &[u8]| start_of(bytes, MAX_SHOWN_BYTES);
    let (mut record, tried) = match build.program(&test.entry) {
        Ok(program) => {
            let mut tried = sandboxes.try_case(&build, program, test, case, &context)?;
            if test.kind.has_one_run_for_all_cases() {
                // One run covers all the unit tests, so its output is not shown for a single unit
                // test.
                (tried.records.swap_remove(index), None)
            } else {
                (tried.records.swap_remove(0), Some(tried))
            }
        }
        Err(failure) => (UnscoredCaseResult::build_failed(&build, failure), None),
    };
    if let Some(failure) = &mut record.failure {
        failure.remove_judge_message();
    }
    let text = |part: fn(&crate::run::CaseResultsWithFullIo) -> &[u8]| {
        tried.as_ref().map(|tried| full(part(tried))).unwrap_or_default()
    };
    let repro_command = tried.as_ref().and_then(|tried| {
        super::advice::repro_command(
            session,
            exercise,
            candidate,
            &build.repro_command(&test.entry)?,
            test,
            case,
            &tried.input,
        )
    });
    Ok(CaseWithFullOutput {
        name,
        verdict: record.verdict,
        failure: record.failure,
        input: text(|tried| &tried.input),
        expected: tried.as_ref().and_then(|tried| tried.answer.as_deref()).map(full),
        printed: text(|tried| &tried.outcome.stdout),
        stderr: text(|tried| without_jvm_notice(&tried.outcome.stderr)),
        repro_command,
    })
}
