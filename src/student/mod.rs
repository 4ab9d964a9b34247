//! The commands for students: `list` the exercises, `start` one, `check` it, and `pack` it to hand
//! in.

mod advice;
mod check;
mod contents;
mod find_root;
mod history;
mod list;
mod pack;
mod report;
mod smallest;
mod start;
mod target;
mod watch;

use std::path::PathBuf;

pub use self::advice::FailedCaseToDisplay;
pub use self::check::{
    CaseWithFullOutput, CheckCommandResult, ExerciseFeedback, check, check_case,
};
pub use self::find_root::handout_in;
pub use self::list::{ExerciseProgressList, list};
pub use self::pack::{PackCommandOutcome, pack};
pub use self::report::{case_report, check_report, list_report, pack_report};
pub use self::start::start;
pub use self::target::ExerciseOrTestSelection;
use crate::course::Course;
use crate::input::InputError;
use crate::intake::{StudentWorkFolder, own_work};
use crate::languages::{File, FileKind};
use crate::run::Grader;
use crate::sandbox::GradingMachineError;
use crate::sentences::commands as say;

/// An error from a student's command. Its message says what to do next.
#[derive(Debug, thiserror::Error)]
pub enum StudentCommandError {
    #[error("{0}")]
    Message(String),
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Fault(#[from] GradingMachineError),
}

/// The state that the student commands share: the grader, the course and the student's folder.
pub struct StudentCommandContext {
    pub grader: Grader,
    pub course: Course,
    /// The absolute path of the folder that the student is working in.
    pub folder: PathBuf,
}

impl StudentCommandContext {
    pub fn work(&self) -> Result<StudentWorkFolder, InputError> {
        own_work(&self.folder, &self.course)
    }

    /// Returns the indices of the exercises that the student has started.
    fn started(&self, work: &StudentWorkFolder) -> Vec<usize> {
        let works = work.submission.works.iter().enumerate();
        works.filter(|(_, work)| work.is_started()).map(|(index, _)| index).collect()
    }

    /// Builds the error for when no work is found. `exercise` is the index of the exercise that the
    /// student asked for, or `None` if they named none.
    fn nothing_started(
        &self,
        work: &StudentWorkFolder,
        exercise: Option<usize>,
    ) -> StudentCommandError {
        let name = &self.course.exercises[exercise.unwrap_or(0)].name;
        let is_source = |file: &&File| {
            matches!(file.kind, FileKind::Source(_)) && file.path.iter().count() == 1
        };
        let stray = work.files.iter().find(is_source).filter(|_| work.submission.matches_nothing);
        StudentCommandError::Message(match (stray, exercise) {
            (Some(file), _) => {
                let extension = file.path.extension().unwrap_or_default();
                say::not_named(&file.name(), &format!("{name}.{}", extension.display()), name)
            }
            (None, Some(_)) => say::not_started_here(name),
            (None, None) => say::nothing_started(name),
        })
    }

    /// Returns the files that the student changed but must not modify. This applies only when the
    /// student works directly in the instructor's CMake project.
    fn changed_protected(&self) -> Vec<PathBuf> {
        let labs = self.course.exercises.iter().filter_map(|exercise| exercise.protected.as_ref());
        labs.filter(|lab| self.folder == lab.root())
            .flat_map(|lab| lab.changed_in_place())
            .collect()
    }
}
