//! Runs the instructor's programs, such as input generators and reference solutions. They are run
//! either to capture their output, or to be tested like a submission.

use std::sync::Arc;

use super::exercise_run::{GradingContext, GradingTask, ProgramToGrade};
use super::{CourseReadyForGrading, Grader, ProgressCallback, UnscoredExerciseResult, blame};
use crate::build::FinishedBuild;
use crate::course::{Course, Exercise, InstructorProgram, Test, TestCase, TestEntryPoint};
use crate::input::InputError;
use crate::judge::case_files::CaseInputs;
use crate::judge::{run_suite, stderr_excerpt};
use crate::sandbox::{
    GradingMachineError, ProgramInvocation, ProgramTermination, RunnableProgram, Sandbox,
    SandboxedRunResult,
};
use crate::sentences::ProgramTerminationMessage;

/// An input generator or reference solution that has been built and is ready to run.
pub struct BuiltInstructorProgram<'a> {
    course: &'a Course,
    source: &'a InstructorProgram,
    build: FinishedBuild,
}

impl BuiltInstructorProgram<'_> {
    /// Runs an input generator with a seed and a size, and returns the test input that it prints.
    pub fn input(
        &self,
        seed: u32,
        size: u32,
        sandbox: &mut Sandbox,
    ) -> Result<Vec<u8>, InputError> {
        let args = [seed.to_string(), size.to_string()];
        let invocation =
            ProgramInvocation { args: &args, ..ProgramInvocation::bare(self.course.build_limits) };
        self.capture_stdout(
            &TestEntryPoint::Main,
            Some(0),
            &format!("seed {seed} and size {size}"),
            |program| run_and_check_disk(sandbox, program, invocation),
        )
    }

    /// Runs a reference solution on a test case, and returns its stdout.
    pub fn output(
        &self,
        test: &Test,
        case: &TestCase,
        sandbox: &mut Sandbox,
    ) -> Result<Vec<u8>, InputError> {
        self.capture_stdout(
            &test.entry,
            test.exit,
            &format!("{}/{}", test.name, case.name),
            |program| {
                CaseInputs::read(test, case)?
                    .with_invocation(self.course.build_limits, |invocation| {
                        run_and_check_disk(sandbox, program, invocation)
                    })
            },
        )
    }

    /// Runs a unit-test suite on the reference solution, and returns a test case for each unit test
    /// that was not skipped. Returns an error if a unit test fails or there are none.
    pub fn unit_tests(
        &self,
        test: &Test,
        sandbox: &mut Sandbox,
    ) -> Result<Vec<TestCase>, InputError> {
        let mut run = || {
            let program = self
                .build
                .program(&test.entry)
                .map_err(|failure| GradingMachineError(failure.0.clone()))?;
            let (outcome, report) = run_suite(sandbox, program, test, self.course.build_limits)?;
            let report: Vec<_> = report.into_iter().flatten().filter(|it| !it.is_skipped).collect();
            let failed = report.iter().find_map(|it| Some((&it.name, &it.failure.as_ref()?.1)));
            let cause = match failed {
                Some((name, failure)) => format!("it fails {name}\n{}", failure.stderr),
                None if report.is_empty() => {
                    blame::check_host(sandbox, &outcome, test, &self.build.parts)?;
                    let excerpt = stderr_excerpt(&[outcome.stdout, outcome.stderr].concat());
                    format!(
                        "{} has no unit test\n{excerpt}",
                        test.kind.report().cloned().unwrap_or_default()
                    )
                }
                None => {
                    return Ok(report
                        .into_iter()
                        .map(|it| TestCase { name: it.name, ..TestCase::default() })
                        .collect());
                }
            };
            Err(GradingMachineError(format!("for {}, {}", test.name, cause.trim_end())))
        };
        run().map_err(|fault| broken_program_error(self.course, self.source, fault))
    }

    /// Runs the program and returns its stdout. Returns an error unless it exits with `status`, or
    /// with any status if that is `None`. `occasion` describes the run in the error message.
    fn capture_stdout(
        &self,
        entry: &TestEntryPoint,
        status: Option<i32>,
        occasion: &str,
        run: impl FnOnce(&Arc<RunnableProgram>) -> Result<SandboxedRunResult, GradingMachineError>,
    ) -> Result<Vec<u8>, InputError> {
        let cause = match self
            .build
            .program(entry)
            .map_err(|failure| GradingMachineError(failure.0.clone()))
            .and_then(run)
        {
            Ok(outcome) if matches!(outcome.ending, ProgramTermination::Exited(own) if status.is_none_or(|it| it == own)) =>
            {
                return Ok(outcome.stdout);
            }
            Ok(outcome) => format!(
                "it {}\n{}",
                ProgramTerminationMessage::new(outcome.ending, &self.course.build_limits),
                stderr_excerpt(&outcome.stderr)
            ),
            Err(GradingMachineError(cause)) => cause,
        };
        Err(broken_program_error(
            self.course,
            self.source,
            GradingMachineError(format!("for {occasion}, {}", cause.trim_end())),
        ))
    }
}

/// Runs one of the instructor's programs, and fails if the disk filled up. The output becomes test
/// data, so truncated output must not go unnoticed.
fn run_and_check_disk(
    sandbox: &mut Sandbox,
    program: &Arc<RunnableProgram>,
    invocation: ProgramInvocation,
) -> Result<SandboxedRunResult, GradingMachineError> {
    let outcome = sandbox.run(program, invocation)?;
    sandbox.check_disk(&outcome, &invocation.limits)?;
    Ok(outcome)
}

/// Returns the error that tells the instructor that one of the course's programs is broken.
pub fn broken_program_error(
    course: &Course,
    program: &InstructorProgram,
    GradingMachineError(cause): GradingMachineError,
) -> InputError {
    InputError::new(
        course.name_of(program).as_ref(),
        cause,
        "the course needs this program: fix the program, then try again",
    )
}

impl Grader {
    pub(crate) fn generator<'a>(
        &self,
        course: &'a Course,
        exercise: &'a Exercise,
    ) -> Result<Option<BuiltInstructorProgram<'a>>, InputError> {
        exercise
            .generator
            .as_ref()
            .map(|source| self.build_course_program(course, source, None))
            .transpose()
    }

    pub(crate) fn reference<'a>(
        &self,
        course: &'a Course,
        exercise: &'a Exercise,
    ) -> Result<Option<BuiltInstructorProgram<'a>>, InputError> {
        exercise
            .reference
            .as_ref()
            .map(|source| self.build_course_program(course, source, Some(exercise)))
            .transpose()
    }

    fn build_course_program<'a>(
        &self,
        course: &'a Course,
        source: &'a InstructorProgram,
        exercise: Option<&Exercise>,
    ) -> Result<BuiltInstructorProgram<'a>, InputError> {
        let build = self.builder(course).course_program(source, exercise, &mut self.host.sandbox());
        Ok(BuiltInstructorProgram {
            course,
            source,
            build: build.map_err(|fault| broken_program_error(course, source, fault))?,
        })
    }

    /// Returns the input that the exercise's generator prints for each (seed, size) pair. The list
    /// is empty if the exercise has no generator.
    pub(crate) fn generated_inputs(
        &self,
        prepared: &CourseReadyForGrading,
        exercise: &Exercise,
        seeds_and_sizes: &[(u32, u32)],
    ) -> Result<Vec<Vec<u8>>, InputError> {
        let Some(generator) = self.generator(&prepared.course, exercise)? else {
            return Ok(Vec::new());
        };
        self.for_each(seeds_and_sizes, |&(seed, size), sandbox| {
            generator.input(seed, size, sandbox)
        })
    }

    /// Returns the output of the exercise's reference solution for each test case. The list is
    /// empty if the exercise has no reference solution.
    pub(crate) fn reference_outputs(
        &self,
        course: &Course,
        exercise: &Exercise,
        cases: &[(&Test, &TestCase)],
    ) -> Result<Vec<Vec<u8>>, InputError> {
        let reference = if cases.is_empty() { None } else { self.reference(course, exercise)? };
        let Some(reference) = reference else { return Ok(Vec::new()) };
        self.for_each(cases, |(test, case), sandbox| reference.output(test, case, sandbox))
    }

    /// Runs each of the instructor's programs on the tests of an exercise. Each item of `programs`
    /// is an exercise's index and a program.
    pub(crate) fn try_programs(
        &self,
        prepared: &CourseReadyForGrading,
        programs: &[(usize, &InstructorProgram)],
        on_event: ProgressCallback,
    ) -> Result<Vec<UnscoredExerciseResult>, InputError> {
        let tasks: Vec<GradingTask> = programs
            .iter()
            .map(|&(exercise, program)| GradingTask {
                exercise,
                only_test: None,
                may_give_up: false,
                subject: ProgramToGrade::Own(program),
            })
            .collect();
        let context = GradingContext {
            builder: &self.builder(&prepared.course),
            prepared,
            keeps_builds: false,
        };
        self.run_tasks(&context, &tasks, on_event)
    }
}
