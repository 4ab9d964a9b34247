//! The commands for students (`list`, `start`, `check` and `pack`), and the setup that they share.

pub mod check;
pub mod list;
pub mod pack;
pub mod start;

use std::path::PathBuf;

use crate::course::MissingExpectedOutputPolicy;
use crate::grade::{SelectedCourseLocation, working_folder};
use crate::memo::StudentFolderDiskCache;
use crate::run::Grader;
use crate::sandbox::SharedSandboxState;
use crate::sentences::commands as say;
use crate::student::{StudentCommandContext, handout_in};
use crate::text::{one_line, shell_word};

#[derive(clap::Args)]
pub struct CourseFolderOption {
    /// The course folder, which has TESTS.json [default: the nearest at or above the current
    /// folder, else the built-in course]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl CourseFolderOption {
    /// Loads the course for a student's command. `change_folder` selects the folder to work in.
    ///
    /// Keep the returned `SelectedCourseLocation` alive as long as the `StudentCommandContext`, because it may own
    /// the temporary folder that contains the built-in course.
    fn open(
        &self,
        change_folder: impl FnOnce(&mut StudentCommandContext),
    ) -> anyhow::Result<(StudentCommandContext, SelectedCourseLocation)> {
        let folder = working_folder()?;
        let mut host = SharedSandboxState::new()?;
        // A student runs their own code, so carry on even if the sandbox is not available.
        let _ = host.confine();
        let memo = StudentFolderDiskCache::of(&folder);
        let choice = SelectedCourseLocation::new(
            self.course.clone(),
            &host,
            StudentFolderDiskCache::home(),
        )?;
        let mut grader = Grader::new(host, memo);
        let course =
            grader.open_course(choice.folder(), None, MissingExpectedOutputPolicy::Required)?;
        grader.configure_for_course(&course, []);
        let mut session = StudentCommandContext { grader, course, folder: folder.clone() };
        change_folder(&mut session);
        if session.folder != folder {
            eprintln!("{}", say::working_in(&one_line(&session.folder.to_string_lossy())));
        }
        if let Some(handout) =
            handout_in(&folder).filter(|_| matches!(choice, SelectedCourseLocation::BuiltIn { .. }))
        {
            let name = shell_word(&handout.file_name().unwrap_or_default().to_string_lossy());
            eprintln!("{}\n", say::handout_below(&one_line(&name)));
        }
        Ok((session, choice))
    }
}
