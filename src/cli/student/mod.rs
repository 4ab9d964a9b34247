//! The commands for students (`list`, `start`, `check` and `pack`), and the setup that they share.

pub mod check;
pub mod list;
pub mod pack;
pub mod start;

use std::path::PathBuf;

use crate::course::ExpectedOutputRequirement;
use crate::grade::{CourseChoice, working_folder};
use crate::memo::StudentCache;
use crate::run::Grader;
use crate::sandbox::SandboxHost;
use crate::sentences::commands as say;
use crate::student::{StudentSession, handout_in};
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
    /// Keep the returned `CourseChoice` alive as long as the `StudentSession`, because it may own
    /// the temporary folder that contains the built-in course.
    fn open(
        &self,
        change_folder: impl FnOnce(&mut StudentSession),
    ) -> anyhow::Result<(StudentSession, CourseChoice)> {
        let folder = working_folder()?;
        let mut host = SandboxHost::new()?;
        // A student runs their own code, so carry on even if the sandbox is not available.
        let _ = host.confine();
        let memo = StudentCache::of(&folder);
        let choice = CourseChoice::new(self.course.clone(), &host, StudentCache::home())?;
        let mut grader = Grader::new(host, memo);
        let course =
            grader.open_course(choice.folder(), None, ExpectedOutputRequirement::Required)?;
        grader.configure_for_course(&course, []);
        let mut session = StudentSession { grader, course, folder: folder.clone() };
        change_folder(&mut session);
        if session.folder != folder {
            eprintln!("{}", say::working_in(&one_line(&session.folder.to_string_lossy())));
        }
        if let Some(handout) =
            handout_in(&folder).filter(|_| matches!(choice, CourseChoice::BuiltIn { .. }))
        {
            let name = shell_word(&handout.file_name().unwrap_or_default().to_string_lossy());
            eprintln!("{}\n", say::handout_below(&one_line(&name)));
        }
        Ok((session, choice))
    }
}
