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

pub use self::cache::{Cache, CacheKey};
pub use self::case::{CaseRecord, JudgedRun, Sandboxes};
pub use self::choice::Choice;
pub use self::exercise_run::{Context, Subject, Task};
pub use self::prepare::Prepared;
pub use self::record::ExerciseRecord;
#[cfg(any(test, fuzzing))]
pub use self::snapshot::lines as snapshot_lines;
use crate::build::{Builder, Toolchains, own_downloads};
use crate::course::{self, Answers, Course, Form};
use crate::input::InputError;
use crate::limits::Limits;
use crate::memo::Memo;
use crate::sandbox::Host;

/// What happens while a class is graded.
#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    /// This many more cases are to be judged.
    Started { cases: usize },
    /// These cases are done, and `reused` of them came from the cache.
    Judged { cases: usize, reused: usize },
    /// All the work of this student has been judged.
    Finished { student: &'a str },
}

pub type OnEvent<'a> = &'a (dyn Fn(Event) + Sync);

/// Grades on one machine.
pub struct Grader {
    pub host: Host,
    pub toolchains: Toolchains,
    /// How many programs run at once.
    pub jobs: usize,
    pub memo: Memo,
}

impl Grader {
    /// It runs one program at a time, until [`Self::configure_for_course`] is called.
    pub fn new(host: Host, memo: Memo) -> Self {
        Self { host, toolchains: Toolchains::remembering(memo.clone()), jobs: 1, memo }
    }

    /// Reads the course in `folder`, in either form. `graded` is no part of it, even if it lies inside.
    pub fn open_course(
        &self,
        folder: &Path,
        graded: Option<&Path>,
        answers: Answers,
    ) -> Result<Course, InputError> {
        match course::read(folder, answers)? {
            Form::Full(course) => Ok(*course),
            Form::Flat(lab) => Builder::new(&self.host, &self.toolchains, Limits::BUILD, &[])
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
        self.jobs = Host::fitting_jobs(most);
    }

    pub(crate) fn builder(&self, course: &Course) -> Builder<'_> {
        Builder::new(&self.host, &self.toolchains, course.build_limits, &course.readable)
    }
}
