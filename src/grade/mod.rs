//! Schedules builds and cases, scores them and applies lateness. It emits events and prints nothing.

mod blame;
mod cache;
mod case;
mod case_files;
mod changes;
mod choice;
mod class;
mod diagnosis;
mod doubts;
mod earlier;
mod file_names;
mod forks;
mod lateness;
mod lms_lateness;
mod merge;
mod origin;
mod out_folder;
mod outdated;
mod overrides;
mod own_files;
mod own_programs;
mod parallel;
mod piece;
mod prepare;
mod program_run;
mod record;
mod replacing;
mod results;
mod schedule;
mod score;
mod snapshot;
mod store;
mod unit_tests;

use std::path::{Path, PathBuf};

pub use self::cache::{Cache, CacheKey};
pub(crate) use self::case::{CaseRecord, Sandboxes, Tried};
pub(crate) use self::case_files::{file as given_file, input as case_input};
pub use self::changes::{Change, changes};
pub(crate) use self::choice::Choice;
pub(crate) use self::diagnosis::hints;
pub use self::earlier::read_earlier;
pub use self::file_names::FileNames;
pub use self::lateness::is_on_time;
pub use self::merge::read_shards;
pub use self::origin::{Origin, is_named_as_a_roster};
pub use self::out_folder::is_part_of_results;
pub use self::outdated::outdated;
pub use self::overrides::{Late, Overrides};
pub(crate) use self::piece::{Context, Subject, Task};
pub use self::prepare::Prepared;
pub(crate) use self::record::ExerciseRecord;
pub use self::results::*;
pub(crate) use self::score::Scorer;
#[cfg(any(test, fuzzing))]
pub use self::snapshot::lines as snapshot_lines;
pub use self::store::{FEEDBACK, GRADES, REPORT, RESULTS, Store};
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
    Started {
        cases: usize,
    },
    /// These cases are done, and `reused` of them came from the cache.
    Judged {
        cases: usize,
        reused: usize,
    },
    Finished(&'a SubmissionResult),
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
    /// It has one job, until it [takes on](Self::take_on) a course.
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
    pub fn take_on(&mut self, course: &Course, secrets: impl IntoIterator<Item = PathBuf>) {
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
