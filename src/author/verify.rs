//! Implements `gradekit course verify`. It checks that a course's tests accept correct programs and
//! reject wrong ones.

use super::{first_problem, unused};
use crate::course::{
    Course, Exercise, InstructorProgram, KnownBugFailureHashes, MISTAKES_FILE, Test, TestCase,
    TestEntryPoint,
};
use crate::exact::{round, whole};
use crate::input::InputError;
use crate::judge::Verdict;
use crate::run::{CourseReadyForGrading, Grader, ProgressCallback, UnscoredExerciseResult};
use crate::score::hints;
use crate::text::{count, list};

/// The largest fraction of a resource limit that a correct solution may use. The rest is a margin
/// for slower machines.
const MAX_LIMIT_FRACTION: f64 = 0.5;
/// The highest score, as a percentage of the exercise, that unmodified starter code may earn.
const MAX_STARTER_PERCENT: f64 = 10.0;

/// The results of all the checks that `gradekit course verify` ran.
#[derive(Debug)]
pub struct CourseVerificationReport {
    /// The name of each exercise, with the results of the checks on it.
    pub exercises: Vec<(String, Vec<CourseVerificationFinding>)>,
    /// The results of the checks that concern the whole course and not one exercise.
    pub course: Vec<CourseVerificationFinding>,
}

#[derive(Debug)]
pub struct CourseVerificationFinding {
    pub standing: CourseVerificationStatus,
    /// What was checked, such as "starter c".
    pub subject: String,
    pub finding: String,
    /// If the checked program is a deliberately wrong solution, the tests that it fails.
    pub catches: Vec<TestFailedByWrongSolution>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CourseVerificationStatus {
    Good,
    Note,
    Failed,
}

/// A test that a deliberately wrong solution fails, with the names of the failed cases.
#[derive(Debug)]
pub struct TestFailedByWrongSolution {
    pub test: String,
    pub cases: Vec<String>,
}

impl CourseVerificationReport {
    pub fn checks(&self) -> impl Iterator<Item = &CourseVerificationFinding> {
        self.exercises.iter().flat_map(|(_, checks)| checks).chain(&self.course)
    }
}

fn check(subject: impl Into<String>, found: Result<String, String>) -> CourseVerificationFinding {
    let standing = if found.is_ok() {
        CourseVerificationStatus::Good
    } else {
        CourseVerificationStatus::Failed
    };
    CourseVerificationFinding {
        standing,
        subject: subject.into(),
        finding: found.unwrap_or_else(|finding| finding),
        catches: Vec::new(),
    }
}

fn note(subject: &str, finding: String) -> CourseVerificationFinding {
    CourseVerificationFinding {
        standing: CourseVerificationStatus::Note,
        ..check(subject, Ok(finding))
    }
}

/// Why one of the instructor's programs is run during verification, which decides how it must
/// score.
enum InstructorSolutionKind {
    /// A correct solution, which must get full marks. The string is its label in the report.
    Right(String),
    /// Starter code, which must earn almost nothing. The string is its label in the report.
    Starter(String),
    /// A deliberately wrong solution, which must lose points.
    Mistake,
    /// The reference solution, modified to exit at once with status 0. It must not pass a test
    /// suite.
    JustExits,
}

/// Returns the instructor's programs to run on an exercise's tests, each with its role.
fn programs(exercise: &Exercise) -> Vec<(InstructorSolutionKind, InstructorProgram)> {
    let mut programs = Vec::from_iter(
        exercise
            .reference
            .clone()
            .map(|it| (InstructorSolutionKind::Right("reference".into()), it)),
    );
    // A wrong solution can be a patch to another program. Check that the unpatched program passes,
    // or the tests could fail the patched one for the wrong reason.
    for (mistake, _) in &exercise.mistakes {
        if let InstructorProgram::Diff { within, .. } = mistake {
            let base = InstructorProgram::Source(within.clone());
            let role = InstructorSolutionKind::Right(format!(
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
            InstructorSolutionKind::Starter(subject.trim_end().into()),
            InstructorProgram::Source(starter.folder.clone()),
        )
    }));
    programs.extend(
        exercise
            .mistakes
            .iter()
            .map(|(mistake, _)| (InstructorSolutionKind::Mistake, mistake.clone())),
    );
    if let Some(InstructorProgram::Source(reference)) = &exercise.reference
        && exercise.tests.iter().any(trusts_the_exit_status)
    {
        programs.push((
            InstructorSolutionKind::JustExits,
            InstructorProgram::Exiting(reference.clone()),
        ));
    }
    programs
}

/// Whether a test awards points based only on the exit status of its command.
fn trusts_the_exit_status(test: &Test) -> bool {
    let is_bare = |case: &TestCase| case.answer.is_none() && !case.has_other_checks();
    test.entry != TestEntryPoint::Main
        && test.cases.iter().all(is_bare)
        && test.kind.report().is_none()
        && test.checker().is_none()
        && test.weight > whole(0)
}

/// Checks that a program which exits at once with status 0 passes none of the tests that rely on
/// exit status.
fn check_immediate_exit(
    exercise: &Exercise,
    record: &UnscoredExerciseResult,
) -> Result<String, String> {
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
            "any program that calls exit(0) passes {}: have the suite print a last line and give that as the case's `output`, or use `junit`",
            list(fooled)
        )),
    }
}

pub fn verify(
    grader: &Grader,
    prepared: &CourseReadyForGrading,
    on_event: ProgressCallback,
) -> Result<CourseVerificationReport, InputError> {
    let course = &prepared.course;
    let programs: Vec<_> = course.exercises.iter().map(programs).collect();
    let all = programs
        .iter()
        .enumerate()
        .flat_map(|(index, programs)| programs.iter().map(move |(_, program)| (index, program)));
    let mut records =
        grader.try_programs(prepared, &all.collect::<Vec<_>>(), on_event)?.into_iter();
    let mut fingerprints = KnownBugFailureHashes::default();
    let mut exercises = Vec::new();
    for (exercise, programs) in course.exercises.iter().zip(&programs) {
        let tried: Vec<_> = programs.iter().zip(&mut records).collect();
        let mut checks = check_programs(course, exercise, &tried, &mut fingerprints);
        checks.extend(unreachable_hints(course, exercise, &tried, &fingerprints));
        if exercise.generator.is_some() {
            checks.push(check("generator", check_generator(grader, prepared, exercise)));
        }
        exercises.push((exercise.name.clone(), checks));
    }
    let mut checks = vec![check("case files", check_case_files(course))];
    if !fingerprints.are_stored(course) {
        checks.push(note(
            MISTAKES_FILE,
            "this file does not match what the mistakes print now: run `gradekit course bless`"
                .into(),
        ));
    }
    Ok(CourseVerificationReport { exercises, course: checks })
}

/// One of the instructor's programs, with its role and its results on the exercise's tests.
type InstructorProgramWithResult<'a> =
    (&'a (InstructorSolutionKind, InstructorProgram), UnscoredExerciseResult);

/// Checks that each program scored as its role requires. The failures of the deliberately wrong
/// solutions are added to `fingerprints`.
fn check_programs(
    course: &Course,
    exercise: &Exercise,
    tried: &[InstructorProgramWithResult],
    fingerprints: &mut KnownBugFailureHashes,
) -> Vec<CourseVerificationFinding> {
    let mut checks = Vec::new();
    if exercise.reference.is_none() {
        let finding = "the exercise has no reference, so nothing shows that full marks are possible: add `reference`";
        checks.push(check("reference", Err(finding.into())));
    }
    for ((role, program), record) in tried {
        checks.push(match role {
            InstructorSolutionKind::Right(subject) => {
                check(subject, check_correct_solution(exercise, record))
            }
            InstructorSolutionKind::Starter(subject) => {
                check(subject, check_starter(exercise, record))
            }
            InstructorSolutionKind::JustExits => {
                check("a program that just exits", check_immediate_exit(exercise, record))
            }
            InstructorSolutionKind::Mistake => {
                let failures = record.failures(exercise);
                fingerprints.add(&exercise.name, course.name_of(program), failures);
                check_wrong_solution(exercise, program, record)
            }
        });
    }
    checks
}

/// Returns a note for each deliberately wrong solution that fails tests but would not get its own
/// hint. No student could get that hint either.
fn unreachable_hints(
    course: &Course,
    exercise: &Exercise,
    tried: &[InstructorProgramWithResult],
    fingerprints: &KnownBugFailureHashes,
) -> Vec<CourseVerificationFinding> {
    let mut notes = Vec::new();
    for (mistake, hint) in &exercise.mistakes {
        let Some((_, record)) = tried.iter().find(|((_, program), _)| program == mistake) else {
            continue;
        };
        let is_caught = !record.failures(exercise).is_empty();
        if is_caught && !hints(course, exercise, record, fingerprints).contains(hint) {
            let finding = "no student would get its hint: the mistake must fail two open cases with different wrong outputs";
            notes.push(note(&format!("mistake {}", mistake.short_name()), finding.into()));
        }
    }
    notes
}

/// Checks that every input and expected-output file in the course is used by a test.
fn check_case_files(course: &Course) -> Result<String, String> {
    let unused = unused::case_files(course);
    if unused.is_empty() {
        return Ok("every one is used".into());
    }
    let files = list(unused.iter().map(|path| path.display()));
    Err(format!("no test uses {files}: add a test for them, or remove them"))
}

fn percent(exercise: &Exercise, record: &UnscoredExerciseResult) -> f64 {
    round(&(record.share(exercise).unwrap_or_default() * whole(100)), &whole(100))
}

/// Checks that a correct solution passes every case and stays well within the resource limits.
fn check_correct_solution(
    exercise: &Exercise,
    record: &UnscoredExerciseResult,
) -> Result<String, String> {
    if let Some(problem) = first_problem(exercise, record, |verdict| verdict != Verdict::Pass) {
        return Err(format!("it does not get full marks: {problem}"));
    }
    let uses = record.cases(exercise).flat_map(|(test, case, record)| {
        record.used.shares(&test.limits).map(|it| (it, test, case))
    });
    match uses.max_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
        Some(((share, limit), test, case)) if share > MAX_LIMIT_FRACTION => Err(format!(
            "{}/{} takes {:.0}% of `{limit}`, and a slower machine could fail it: raise the limit to twice what it takes",
            test.name,
            case.name,
            share * 100.0
        )),
        most => Ok(format!(
            "full marks, within {:.0}% of every limit",
            most.map_or(0.0, |((share, _), ..)| share * 100.0).ceil()
        )),
    }
}

/// Checks that unmodified starter code builds and earns almost no points.
fn check_starter(exercise: &Exercise, record: &UnscoredExerciseResult) -> Result<String, String> {
    match (first_problem(exercise, record, |verdict| !verdict.has_run()), percent(exercise, record))
    {
        (Some(problem), _) => Err(problem),
        (None, percent) if percent > MAX_STARTER_PERCENT => {
            let tests = exercise.tests.iter().zip(&record.tests);
            let easy =
                tests.filter(|(_, cases)| cases.iter().any(|it| it.verdict == Verdict::Pass));
            Err(format!(
                "the unchanged starter earns {percent}%, and should earn at most {MAX_STARTER_PERCENT}%: make {} harder to pass, or lower the weight",
                list(easy.map(|(test, _)| &test.name))
            ))
        }
        (None, percent) => Ok(format!("builds, and earns {percent}%")),
    }
}

/// Checks that a deliberately wrong solution runs and loses points.
fn check_wrong_solution(
    exercise: &Exercise,
    program: &InstructorProgram,
    record: &UnscoredExerciseResult,
) -> CourseVerificationFinding {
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
        TestFailedByWrongSolution {
            test: test.name.clone(),
            cases: failed.map(|(case, _)| case.name.clone()).collect(),
        }
    });
    let catches: Vec<TestFailedByWrongSolution> =
        catches.filter(|catch| !catch.cases.is_empty()).collect();
    let found = if catches.is_empty() {
        Err("it loses no points: add a case that it fails".into())
    } else {
        Ok(format!("earns {}%", percent(exercise, record)))
    };
    CourseVerificationFinding { catches, ..check(subject, found) }
}

/// Checks that the generator gives the same input twice for the same seed. It tries each test's
/// size, and also size 1, because students are shown small generated inputs.
fn check_generator(
    grader: &Grader,
    prepared: &CourseReadyForGrading,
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
    let nondeterministic =
        asked.iter().zip(first.iter().zip(&again)).find(|(_, (first, again))| first != again);
    match nondeterministic {
        Some(((seed, size), _)) => Err(format!(
            "seed {seed} and size {size} gave two different inputs: draw every choice from the seed"
        )),
        None => Ok(format!(
            "gives the same input twice for {} at {} {}",
            count(SEEDS.len(), "seed"),
            if sizes.len() == 1 { "size" } else { "sizes" },
            list(&sizes)
        )),
    }
}
