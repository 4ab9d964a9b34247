//! Proves that a course's tests are good: they pass what is right, and catch what is wrong.

use super::{first_problem, unused};
use crate::course::{
    CourseProgram, Exercise, MISTAKES_FILE, MistakeFingerprints, Test, TestCase, TestEntryPoint,
};
use crate::exact::{round, whole};
use crate::input::InputError;
use crate::judge::Verdict;
use crate::run::{ExerciseRecord, Grader, PreparedCourse, ProgressCallback};
use crate::score::hints;
use crate::text::{count, list};

/// A right program may use this much of a limit, which leaves room for a slower machine.
const MOST_OF_A_LIMIT: f64 = 0.5;
/// The percentage of an exercise that a starter may earn.
const MOST_FOR_A_STARTER: f64 = 10.0;

#[derive(Debug)]
pub struct CourseVerification {
    /// Each exercise's name and checks.
    pub exercises: Vec<(String, Vec<CourseCheckResult>)>,
    /// The checks of the course as a whole.
    pub course: Vec<CourseCheckResult>,
}

#[derive(Debug)]
pub struct CourseCheckResult {
    pub standing: CheckStatus,
    /// What was checked, such as "starter c".
    pub subject: String,
    pub finding: String,
    /// For a mistake, the tests that catch it.
    pub catches: Vec<TestThatCatchesMistake>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CheckStatus {
    Good,
    Note,
    Failed,
}

#[derive(Debug)]
pub struct TestThatCatchesMistake {
    pub test: String,
    pub cases: Vec<String>,
}

impl CourseVerification {
    pub fn checks(&self) -> impl Iterator<Item = &CourseCheckResult> {
        self.exercises.iter().flat_map(|(_, checks)| checks).chain(&self.course)
    }
}

fn check(subject: impl Into<String>, found: Result<String, String>) -> CourseCheckResult {
    let standing = if found.is_ok() { CheckStatus::Good } else { CheckStatus::Failed };
    CourseCheckResult {
        standing,
        subject: subject.into(),
        finding: found.unwrap_or_else(|finding| finding),
        catches: Vec::new(),
    }
}

fn note(subject: &str, finding: String) -> CourseCheckResult {
    CourseCheckResult { standing: CheckStatus::Note, ..check(subject, Ok(finding)) }
}

enum SolutionRole {
    Right(String),
    Starter(String),
    Mistake,
    /// The reference, made to exit with 0 before it does anything.
    JustExits,
}

/// The programs to try on an exercise.
fn programs(exercise: &Exercise) -> Vec<(SolutionRole, CourseProgram)> {
    let mut programs = Vec::from_iter(
        exercise.reference.clone().map(|it| (SolutionRole::Right("reference".into()), it)),
    );
    // If the base of a diff were wrong, the mistake would be caught for the wrong reason.
    for (mistake, _) in &exercise.mistakes {
        if let CourseProgram::Diff { within, .. } = mistake {
            let base = CourseProgram::Source(within.clone());
            let role = SolutionRole::Right(format!(
                "base {}",
                within.file_name().unwrap_or_default().display()
            ));
            programs
                .extend(programs.iter().all(|(_, known)| *known != base).then_some((role, base)));
        }
    }
    programs.extend(exercise.starters.iter().map(|starter| {
        let subject = format!("starter {}", starter.language.as_deref().unwrap_or_default());
        (
            SolutionRole::Starter(subject.trim_end().into()),
            CourseProgram::Source(starter.folder.clone()),
        )
    }));
    programs.extend(
        exercise.mistakes.iter().map(|(mistake, _)| (SolutionRole::Mistake, mistake.clone())),
    );
    if let Some(CourseProgram::Source(reference)) = &exercise.reference
        && exercise.tests.iter().any(trusts_the_exit_status)
    {
        programs.push((SolutionRole::JustExits, CourseProgram::Exiting(reference.clone())));
    }
    programs
}

/// Whether a test gives points for nothing but the exit status of a suite.
fn trusts_the_exit_status(test: &Test) -> bool {
    let is_bare = |case: &TestCase| case.answer.is_none() && !case.has_other_checks();
    test.entry != TestEntryPoint::Main
        && test.cases.iter().all(is_bare)
        && test.kind.report().is_none()
        && test.checker().is_none()
        && test.weight > whole(0)
}

fn just_exits(exercise: &Exercise, record: &ExerciseRecord) -> Result<String, String> {
    let mut fooled = Vec::new();
    for (test, cases) in exercise.tests.iter().zip(&record.tests) {
        if trusts_the_exit_status(test) && cases.iter().any(|case| case.verdict == Verdict::Pass) {
            fooled.push(&test.name);
        }
    }
    match first_problem(exercise, record, |verdict| verdict == Verdict::GraderError) {
        Some(problem) => Err(problem),
        None if fooled.is_empty() => Ok("earns nothing".into()),
        None => Err(format!(
            "it passes {}, as would any work that calls exit(0): have the suite print a last line and give that as the case's `output`, or use `junit`",
            list(fooled)
        )),
    }
}

pub fn verify(
    grader: &Grader,
    prepared: &PreparedCourse,
    on_event: ProgressCallback,
) -> Result<CourseVerification, InputError> {
    let course = &prepared.course;
    let programs: Vec<_> = course.exercises.iter().map(programs).collect();
    let all = programs
        .iter()
        .enumerate()
        .flat_map(|(place, its)| its.iter().map(move |(_, program)| (place, program)));
    let mut records =
        grader.try_programs(prepared, &all.collect::<Vec<_>>(), on_event)?.into_iter();
    let mut fingerprints = MistakeFingerprints::default();
    let mut exercises = Vec::new();
    for (exercise, programs) in course.exercises.iter().zip(&programs) {
        let unproven = || {
            check(
                "reference",
                Err("there is none, so nothing shows that full marks can be had: add `reference`"
                    .into()),
            )
        };
        let mut checks = Vec::from_iter(exercise.reference.is_none().then(unproven));
        let tried: Vec<_> = programs.iter().zip(&mut records).collect();
        for ((role, program), record) in &tried {
            checks.push(match role {
                SolutionRole::Right(subject) => check(subject, right(exercise, record)),
                SolutionRole::Starter(subject) => check(subject, starter(exercise, record)),
                SolutionRole::JustExits => {
                    check("a program that just exits", just_exits(exercise, record))
                }
                SolutionRole::Mistake => {
                    fingerprints.add(
                        &exercise.name,
                        course.name_of(program),
                        record.failures(exercise),
                    );
                    mistake(exercise, program, record)
                }
            });
        }
        for (mistake, hint) in &exercise.mistakes {
            let own = tried.iter().find(|((_, program), _)| program == mistake).map(|it| &it.1);
            let is_caught = |it: &&ExerciseRecord| !it.failures(exercise).is_empty();
            if own
                .filter(is_caught)
                .is_some_and(|it| !hints(course, exercise, it, &fingerprints).contains(hint))
            {
                let finding = "no student would get its hint: that takes two open cases with different wrong outputs";
                checks.push(note(&format!("mistake {}", mistake.short_name()), finding.into()));
            }
        }
        checks.extend(
            exercise
                .generator
                .as_ref()
                .map(|_| check("generator", generator(grader, prepared, exercise))),
        );
        exercises.push((exercise.name.clone(), checks));
    }
    let unused = unused::case_files(course);
    let mut checks = vec![check(
        "case files",
        match unused.is_empty() {
            true => Ok("every one is used".into()),
            false => Err(format!(
                "no test uses {}: add a test for them, or remove them",
                list(unused.iter().map(|path| path.display()))
            )),
        },
    )];
    if !fingerprints.are_stored(course) {
        checks.push(note(
            MISTAKES_FILE,
            "it is not what the mistakes print now: run `gradekit course bless`".into(),
        ));
    }
    Ok(CourseVerification { exercises, course: checks })
}

fn percent(exercise: &Exercise, record: &ExerciseRecord) -> f64 {
    round(&(record.share(exercise).unwrap_or_default() * whole(100)), &whole(100))
}

fn right(exercise: &Exercise, record: &ExerciseRecord) -> Result<String, String> {
    if let Some(problem) = first_problem(exercise, record, |verdict| verdict != Verdict::Pass) {
        return Err(format!("it does not get full marks: {problem}"));
    }
    let uses = record.cases(exercise).flat_map(|(test, case, record)| {
        record.used.shares(&test.limits).map(|it| (it, test, case))
    });
    match uses.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
        Some(((share, limit), test, case)) if share > MOST_OF_A_LIMIT => Err(format!(
            "{}/{} takes {:.0}% of `{limit}`, and a slower machine could fail it: raise the limit to twice what it takes",
            test.name,
            case.name,
            share * 100.0
        )),
        most => Ok(format!(
            "full marks, within {:.0}% of every limit",
            most.map_or(0.0, |it| it.0.0 * 100.0).ceil()
        )),
    }
}

fn starter(exercise: &Exercise, record: &ExerciseRecord) -> Result<String, String> {
    match (first_problem(exercise, record, |verdict| !verdict.has_run()), percent(exercise, record))
    {
        (Some(problem), _) => Err(problem),
        (None, percent) if percent > MOST_FOR_A_STARTER => {
            let tests = exercise.tests.iter().zip(&record.tests);
            let easy =
                tests.filter(|(_, cases)| cases.iter().any(|it| it.verdict == Verdict::Pass));
            Err(format!(
                "it earns {percent}% untouched, and should earn at most {MOST_FOR_A_STARTER}%: ask for more in {}, or lower the weight",
                list(easy.map(|(test, _)| &test.name))
            ))
        }
        (None, percent) => Ok(format!("builds, and earns {percent}%")),
    }
}

fn mistake(
    exercise: &Exercise,
    program: &CourseProgram,
    record: &ExerciseRecord,
) -> CourseCheckResult {
    let subject = format!("mistake {}", program.short_name());
    if let Some(problem) = first_problem(exercise, record, |verdict| !verdict.has_run()) {
        return check(subject, Err(problem));
    }
    let counts = exercise
        .tests
        .iter()
        .zip(&record.tests)
        .filter(|(test, _)| !test.bonus && test.weight > whole(0));
    let catches = counts.map(|(test, records)| {
        let failed =
            test.cases.iter().zip(records).filter(|(_, record)| record.verdict != Verdict::Pass);
        TestThatCatchesMistake {
            test: test.name.clone(),
            cases: failed.map(|(case, _)| case.name.clone()).collect(),
        }
    });
    let catches: Vec<TestThatCatchesMistake> =
        catches.filter(|catch| !catch.cases.is_empty()).collect();
    let found = match catches.is_empty() {
        true => Err("it loses no points: add a case that it fails".into()),
        false => Ok(format!("earns {}%", percent(exercise, record))),
    };
    CourseCheckResult { catches, ..check(subject, found) }
}

/// Tries the smallest size and each test's, since smaller inputs are shown to students.
fn generator(
    grader: &Grader,
    prepared: &PreparedCourse,
    exercise: &Exercise,
) -> Result<String, String> {
    const SEEDS: [u32; 3] = [0, 1, i32::MAX as u32];
    let mut sizes: Vec<u32> =
        exercise.tests.iter().filter_map(|test| Some(test.generate?.size)).chain([1]).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let asked: Vec<(u32, u32)> =
        sizes.iter().flat_map(|&size| SEEDS.map(|seed| (seed, size))).collect();
    let generate =
        || grader.generated_inputs(prepared, exercise, &asked).map_err(|error| error.to_string());
    let (first, again) = (generate()?, generate()?);
    let unsteady =
        asked.iter().zip(first.iter().zip(&again)).find(|(_, (first, again))| first != again);
    match unsteady {
        Some(((seed, size), _)) => Err(format!(
            "seed {seed} and size {size} gave two different inputs: draw every choice from the seed"
        )),
        None => Ok(format!(
            "repeats itself for {} at {} {}",
            count(SEEDS.len(), "seed"),
            if sizes.len() == 1 { "size" } else { "sizes" },
            list(&sizes)
        )),
    }
}
