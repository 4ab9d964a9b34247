//! Runs the builds and the cases, and records how each went. It emits events and prints nothing.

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

pub use self::cache::{CacheKey, CaseResultCache};
pub use self::case::{CaseRecord, JudgedRun, WorkerSandboxes};
pub use self::choice::CandidateSelector;
pub use self::exercise_run::{GradingContext, GradingTask, ProgramToGrade};
pub use self::prepare::PreparedCourse;
pub use self::record::ExerciseRecord;
#[cfg(any(test, fuzzing))]
pub use self::snapshot::lines as snapshot_lines;
use crate::build::{InstalledToolchains, ProgramBuilder, own_downloads};
use crate::course::{self, Course, ExpectedOutputRequirement, ParsedCourseFile};
use crate::input::InputError;
use crate::limits::ResourceLimits;
use crate::memo::StudentCache;
use crate::sandbox::SandboxHost;

/// What happens while a class is graded.
#[derive(Debug, Clone, Copy)]
pub enum GradingEvent<'a> {
    /// This many more cases are to be judged.
    Started { cases: usize },
    /// These cases are done, and `reused` of them came from the cache.
    Judged { cases: usize, reused: usize },
    /// All the work of this student has been judged.
    Finished { student: &'a str },
}

pub type ProgressCallback<'a> = &'a (dyn Fn(GradingEvent) + Sync);

/// Grades on one machine.
pub struct Grader {
    pub host: SandboxHost,
    pub toolchains: InstalledToolchains,
    /// How many programs run at once.
    pub jobs: usize,
    pub memo: StudentCache,
}

impl Grader {
    /// It runs one program at a time, until [`Self::configure_for_course`] is called.
    pub fn new(host: SandboxHost, memo: StudentCache) -> Self {
        Self { host, toolchains: InstalledToolchains::remembering(memo.clone()), jobs: 1, memo }
    }

    /// Reads the course in `folder`, in either form. `graded` is no part of it, even if it lies inside.
    pub fn open_course(
        &self,
        folder: &Path,
        graded: Option<&Path>,
        answers: ExpectedOutputRequirement,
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

    /// Gets ready to run programs for a course. It is kept from them, as are the cache's key and
    /// the further `secrets`; and there are as many jobs as fit if each takes all that a case may.
    pub fn configure_for_course(
        &mut self,
        course: &Course,
        secrets: impl IntoIterator<Item = PathBuf>,
    ) {
        // A toolchain can lie inside the course, so its folder alone would not do.
        let known =
            [course.root.clone()].into_iter().chain(CacheKey::folder()).chain(own_downloads());
        self.host.keep_secret(known.chain(course.secret_paths()).chain(secrets));
        // Builds may take more than this, but few do.
        let usual_build = course.build_limits.memory_bytes / 2;
        let tests = course.exercises.iter().flat_map(|exercise| &exercise.tests);
        let most = tests.map(|test| test.limits.memory_bytes).fold(usual_build, u64::max);
        self.jobs = SandboxHost::max_parallel_jobs(most);
    }

    pub(crate) fn builder(&self, course: &Course) -> ProgramBuilder<'_> {
        ProgramBuilder::new(&self.host, &self.toolchains, course.build_limits, &course.readable)
    }
}
