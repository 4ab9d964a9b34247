//! Builds students' programs, runs the test cases and records the results. This module reports
//! progress through events, and prints nothing.

mod blame;
mod cache;
mod case;
mod choice;
pub mod doubts;
mod exercise_run;
mod forks;
pub mod own_files;
mod own_programs;
pub mod parallel;
mod prepare;
mod program_run;
pub mod record;
pub mod schedule;
pub mod snapshot;

use std::path::{Path, PathBuf};

pub use self::cache::{CacheSigningKey, CaseResultCache};
pub use self::case::{CaseResultsWithFullIo, UnscoredCaseResult, WorkerSandboxes};
pub use self::choice::CandidateProgramSelector;
pub use self::exercise_run::{GradingContext, GradingTask, ProgramToGrade};
pub use self::prepare::CourseReadyForGrading;
pub use self::record::UnscoredExerciseResult;
#[cfg(any(test, fuzzing))]
pub use self::snapshot::lines as snapshot_lines;
use crate::build::{InstalledToolchains, ProgramBuilder, downloaded_gradekit_sources};
use crate::course::{self, Course, MissingExpectedOutputPolicy, ParsedCourseFile};
use crate::input::InputError;
use crate::limits::ResourceLimits;
use crate::memo::StudentFolderDiskCache;
use crate::sandbox::SharedSandboxState;

/// A progress event that is sent while submissions are graded.
#[derive(Debug, Clone, Copy)]
pub enum GradingEvent<'a> {
    /// Grading has started for this number of additional test cases.
    Started { cases: usize },
    /// A number of test cases have finished. `reused` counts those whose results came from the
    /// cache.
    Judged { cases: usize, reused: usize },
    /// All of this student's exercises have been graded.
    Finished { student: &'a str },
}

pub type ProgressCallback<'a> = &'a (dyn Fn(GradingEvent) + Sync);

/// Builds and tests programs on the local machine, using its sandbox and installed compilers.
pub struct Grader {
    pub host: SharedSandboxState,
    pub toolchains: InstalledToolchains,
    /// The maximum number of programs that run in parallel.
    pub jobs: usize,
    pub memo: StudentFolderDiskCache,
}

impl Grader {
    /// Creates a grader that runs one program at a time, until [`Self::configure_for_course`] sets
    /// the number of parallel jobs.
    pub fn new(host: SharedSandboxState, memo: StudentFolderDiskCache) -> Self {
        Self { host, toolchains: InstalledToolchains::with_cache(memo.clone()), jobs: 1, memo }
    }

    /// Reads the course in `folder`, whether its course file has the full or the flat format.
    /// `graded` is the folder of the work being graded. That folder is never treated as part of the
    /// course, even if it is inside `folder`.
    pub fn open_course(
        &self,
        folder: &Path,
        graded: Option<&Path>,
        answers: MissingExpectedOutputPolicy,
    ) -> Result<Course, InputError> {
        match course::read(folder, answers)? {
            ParsedCourseFile::Full(course) => Ok(*course),
            ParsedCourseFile::Flat(lab) => ProgramBuilder::new(
                &self.host,
                &self.toolchains,
                ResourceLimits::BUILD,
                &[],
            )
            .lower(*lab, graded, &self.memo, &mut self.host.sandbox()),
        }
    }

    /// Configures the sandbox and the number of parallel jobs for a course.
    ///
    /// Sandboxed programs cannot read the course, the cache's signing key or the paths in
    /// `secrets`. The number of jobs is chosen so that memory suffices if every job reaches the
    /// largest memory limit.
    pub fn configure_for_course(
        &mut self,
        course: &Course,
        secrets: impl IntoIterator<Item = PathBuf>,
    ) {
        // Hiding the course's root folder is not enough, because a readable toolchain can be inside
        // it. So the course's secret files are also listed one by one.
        let secret_folders = [course.root.clone()]
            .into_iter()
            .chain(CacheSigningKey::folder())
            .chain(downloaded_gradekit_sources());
        self.host.keep_secret(secret_folders.chain(course.secret_paths()).chain(secrets));
        // Assume that a build uses half of its memory limit. Few builds use more.
        let usual_build = course.build_limits.memory_bytes / 2;
        let tests = course.exercises.iter().flat_map(|exercise| &exercise.tests);
        let memory_per_job = tests.map(|test| test.limits.memory_bytes).fold(usual_build, u64::max);
        self.jobs = SharedSandboxState::max_parallel_jobs(memory_per_job);
    }

    pub(crate) fn builder(&self, course: &Course) -> ProgramBuilder<'_> {
        ProgramBuilder::new(&self.host, &self.toolchains, course.build_limits, &course.readable)
    }
}
