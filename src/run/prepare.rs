//! Prepares a course for grading: builds its output checkers and generates its test cases.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Grader;
use super::own_programs::broken_program_error;
use crate::build::{FinishedBuild, ProgramBuilder, on_path};
use crate::course::{
    Course, Exercise, FileOrInlineText, InstructorProgram, OutputComparison, TESTS_FILE, Test,
    TestCase, TestEntryPoint,
};
use crate::digest::ContentHasher;
use crate::input::InputError;
use crate::judge::{case_files, check_answer};
use crate::sandbox::{GradingMachineError, RunnableProgram, Sandbox, TempFolder};
use crate::text::file_name;

/// A course that is ready for grading: its generated test cases are written to files, and its
/// output checkers are built or ready to build.
pub struct CourseReadyForGrading {
    pub course: Course,
    /// A hash for each test, indexed by exercise and then by test. It covers everything that
    /// affects the test's verdicts, except the student's program.
    pub(super) digests: Vec<Vec<ContentHasher>>,
    /// Maps each output checker to its hash and its build. The build may be delayed until first
    /// use.
    checkers: HashMap<
        InstructorProgram,
        (ContentHasher, OnceLock<Result<FinishedBuild, GradingMachineError>>),
    >,
    _generated: TempFolder,
}

impl Grader {
    pub fn prepare(&self, mut course: Course) -> Result<CourseReadyForGrading, InputError> {
        check_answers(&course)?;
        let mut checkers: Vec<&InstructorProgram> = Vec::new();
        for checker in
            course.exercises.iter().flat_map(|exercise| &exercise.tests).filter_map(Test::checker)
        {
            checkers.extend((!checkers.contains(&checker)).then_some(checker));
        }
        let builder = self.builder(&course);
        let checkers = self.for_each(&checkers, |checker, sandbox| {
            let (fail, build) =
                (|fault| broken_program_error(&course, checker, fault), OnceLock::new());
            let digest = builder
                .plan_course_program(checker, None)
                .and_then(|plan| builder.digest(&plan))
                .map_err(fail)?;
            // For an instructor, build the checker immediately, so that a broken one is reported
            // early. For a student, build it on first use, because there may be nothing to run.
            if !self.memo.is_kept() {
                let _ =
                    build.set(Ok(builder.course_program(checker, None, sandbox).map_err(fail)?));
            }
            Ok(((*checker).clone(), (digest, build)))
        })?;
        let generated = self.host.workspace.folder().map_err(|cause| unwritable(self, cause))?;
        for exercise_index in 0..course.exercises.len() {
            for (test, case) in self.cached_or_generated_cases(
                &course,
                exercise_index,
                &builder,
                self.memo.folder().unwrap_or(generated.path()),
            )? {
                course.exercises[exercise_index].tests[test].cases.push(case);
            }
        }
        let mut prepared = CourseReadyForGrading {
            course,
            digests: Vec::new(),
            checkers: checkers.into_iter().collect(),
            _generated: generated,
        };
        let digests_of_tests =
            |exercise: &Exercise| exercise.tests.iter().map(|test| prepared.digest(test)).collect();
        prepared.digests =
            prepared.course.exercises.iter().map(digests_of_tests).collect::<Result<_, _>>()?;
        Ok(prepared)
    }

    /// Returns an exercise's generated test cases, each with the index of its test. The cases are
    /// reused from the cache if nothing that affects them has changed.
    fn cached_or_generated_cases(
        &self,
        course: &Course,
        exercise_index: usize,
        builder: &ProgramBuilder,
        folder: &Path,
    ) -> Result<Vec<(usize, TestCase)>, InputError> {
        let exercise = &course.exercises[exercise_index];
        let mut key = ContentHasher::default();
        let is_cacheable = self.memo.folder().is_some()
            && exercise.tests.iter().any(|test| test.generate.is_some() || lacks_unit_tests(test));
        for (program, made_for) in
            [(&exercise.generator, None), (&exercise.reference, Some(exercise))]
        {
            if let Some(program) = program.as_ref().filter(|_| is_cacheable) {
                let digest = builder
                    .plan_course_program(program, made_for)
                    .and_then(|plan| builder.digest(&plan));
                key.add(&digest.map_err(|fault| broken_program_error(course, program, fault))?);
            }
        }
        for test in &exercise.tests {
            key.value(&(
                course.seed,
                &test.name,
                test.generate,
                &test.entry,
                &test.args,
                test.exit,
                test.compare == OutputComparison::Bytes,
                (&test.kind, &test.files),
            ));
            for path in test.files.iter().filter_map(|(_, text)| text.path()) {
                key.stamp(path);
            }
        }
        let name = format!("generated-{}", exercise.name);
        self.memo.remember(&name, &key.finish(), || {
            // Invalidate the cache entry first, so that an interrupted run never reuses
            // half-written test cases.
            self.memo.put(&name, "", &());
            self.generate(course, exercise_index, folder)
        })
    }

    /// Creates an exercise's generated test cases. The generator program gives the inputs. The
    /// reference solution gives the expected outputs and the names of the unit tests.
    fn generate(
        &self,
        course: &Course,
        exercise_index: usize,
        folder: &Path,
    ) -> Result<Vec<(usize, TestCase)>, InputError> {
        let exercise = &course.exercises[exercise_index];
        let mut wanted = Vec::new();
        for (test_index, test) in exercise.tests.iter().enumerate() {
            if let Some(generate) = test.generate {
                wanted
                    .extend((1..=generate.count).map(|number| (test_index, number, generate.size)));
            }
        }
        let suites: Vec<_> =
            exercise.tests.iter().enumerate().filter(|(_, it)| lacks_unit_tests(it)).collect();
        if wanted.is_empty() && suites.is_empty() {
            return Ok(Vec::new());
        }
        let (generator, reference) =
            (self.generator(course, exercise)?, self.reference(course, exercise)?);
        let unit_tests = self.for_each(&suites, |&(test_index, test), sandbox| {
            let cases = reference.as_ref().map(|it| it.unit_tests(test, sandbox)).transpose()?;
            Ok(cases.into_iter().flatten().map(|case| (test_index, case)).collect::<Vec<_>>())
        })?;
        let generated = self.for_each(&wanted, |&(test_index, number, size), sandbox| {
            let test = &exercise.tests[test_index];
            let write_case_file = |extension: &str, bytes: Vec<u8>| {
                let path = folder.join(format!(
                    "{}-{test_index}-{number}.{extension}",
                    file_name(&exercise.name)
                ));
                fs::write(&path, bytes)
                    .map(|()| Some(FileOrInlineText::File(path)))
                    .map_err(|cause| unwritable(self, cause))
            };
            let mut case =
                TestCase { name: format!("generated-{number:02}"), ..TestCase::default() };
            if let Some(generator) = &generator {
                let seed = seed(course.seed, &exercise.name, &test.name, number);
                case.input = write_case_file("in", generator.input(seed, size, sandbox)?)?;
            }
            if let Some(reference) = reference.as_ref().filter(|_| !test.is_interactive()) {
                case.answer = write_case_file("out", reference.output(test, &case, sandbox)?)?;
            }
            Ok((test_index, case))
        })?;
        Ok([unit_tests.concat(), generated].concat())
    }
}

/// Returns whether `test` is a unit-test suite whose test names are not known yet.
fn lacks_unit_tests(test: &Test) -> bool {
    test.kind.report().is_some() && test.cases.is_empty()
}

fn unwritable(grader: &Grader, cause: std::io::Error) -> InputError {
    InputError::unwritable(grader.host.workspace.path(), cause, "set TMPDIR to another folder")
}

impl CourseReadyForGrading {
    /// Hashes everything in a test that affects its verdicts. Weights, hints and scoring rules are
    /// left out, so that changing them does not invalidate cached results.
    fn digest(&self, test: &Test) -> Result<ContentHasher, InputError> {
        let mut digest = ContentHasher::default();
        digest.value(&(&test.entry, &test.args, test.exit, test.limits, test.random, test.hidden));
        for secret in test.readable_secrets.iter().flat_map(walkdir::WalkDir::new).flatten() {
            digest.stamp(secret.path());
        }
        if let TestEntryPoint::Command(words) = &test.entry {
            digest.stamp(&on_path(&words[0]).unwrap_or_default());
        }
        match test.checker().and_then(|checker| self.checkers.get(checker)) {
            Some((checker, _)) => digest.add(checker).value(&test.checker_args),
            None => digest.value(&test.compare),
        };
        let names = |files: &[(String, FileOrInlineText)]| {
            files.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>()
        };
        digest.value(&(&test.kind, names(&test.files)));
        for case in &test.cases {
            digest.value(&(&case.name, &case.args, case.input.is_some(), case.answer.is_some()));
            digest.value(&(
                &case.alternatives,
                &case.dialogue,
                names(&case.files),
                names(&case.writes),
            ));
        }
        for text in test.texts() {
            digest.bytes(
                &text.read().map_err(|cause| InputError::unreadable(&self.course.root, cause))?,
            );
        }
        Ok(digest)
    }

    pub(super) fn checker(
        &self,
        test: &Test,
        builder: &ProgramBuilder,
        sandbox: &mut Sandbox,
    ) -> Result<Option<&Arc<RunnableProgram>>, GradingMachineError> {
        let Some((source, (_, build))) =
            test.checker().and_then(|it| self.checkers.get_key_value(it))
        else {
            return Ok(None);
        };
        match build.get_or_init(|| builder.course_program(source, None, sandbox)) {
            Ok(build) => Ok(build.program(&TestEntryPoint::Main).ok()),
            Err(fault) => Err(GradingMachineError(
                broken_program_error(&self.course, source, fault.clone()).to_string(),
            )),
        }
    }
}

/// Returns the random seed for one generated test case. The seed is below 2^31, so it fits a signed
/// 32-bit integer. Do not change the formula: stored snapshots of outputs depend on it.
fn seed(course_seed: u64, exercise: &str, test: &str, number: u32) -> u32 {
    let hash = blake3::hash(format!("{course_seed}/{exercise}/{test}/{number}").as_bytes());
    let [a, b, c, d, ..] = *hash.as_bytes();
    u32::from_le_bytes([a, b, c, d]) >> 1
}

/// Fails if an expected output that must be a pattern or JSON is not valid.
fn check_answers(course: &Course) -> Result<(), InputError> {
    let tests = course.exercises.iter().flat_map(|exercise| &exercise.tests);
    for test in tests
        .filter(|test| test.compare.expects_a_pattern() || test.compare == OutputComparison::Json)
    {
        for case in &test.cases {
            let others = case.alternatives.iter().cloned().map(FileOrInlineText::Inline);
            for answer in case.answer.iter().cloned().chain(others) {
                let inline = format!(
                    "{}, case {}/{}",
                    course.root.join(TESTS_FILE).display(),
                    test.name,
                    case.name
                );
                let path = answer.path().unwrap_or(inline.as_ref());
                let answer =
                    case_files::expected(test, &answer).map_err(|GradingMachineError(cause)| {
                        InputError::new(path, cause, "check that the file is there")
                    })?;
                let help = "correct it, or choose another `compare`";
                check_answer(&test.compare, &answer)
                    .map_err(|fault| InputError::new(path, fault, help))?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn seeds_never_change() {
        let seeds = [1, 2].map(|number| super::seed(0, "sort", "random", number));
        assert_eq!(seeds, [1_736_586_576, 1_790_430_229]);
    }
}
