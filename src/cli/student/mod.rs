//! The student's commands, and the session that each of them opens.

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
    /// The folder with TESTS.json [default: the nearest at or above here, else the built-in course]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl CourseFolderOption {
    /// The choice has to outlive the session, since the built-in course may be in a temporary folder.
    /// `go` moves the session to the folder that the command is about.
    fn open(
        &self,
        go: impl FnOnce(&mut StudentSession),
    ) -> anyhow::Result<(StudentSession, CourseChoice)> {
        let folder = working_folder()?;
        let mut host = SandboxHost::new()?;
        // It is the student's own code, so it runs with whatever protection the host has.
        let _ = host.confine();
        let memo = StudentCache::of(&folder);
        let choice = CourseChoice::new(self.course.clone(), &host, StudentCache::home())?;
        let mut grader = Grader::new(host, memo);
        let course =
            grader.open_course(choice.folder(), None, ExpectedOutputRequirement::Required)?;
        grader.configure_for_course(&course, []);
        let mut session = StudentSession { grader, course, folder: folder.clone() };
        go(&mut session);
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
