//! The student's commands, and the desk that each of them opens.

pub mod check;
pub mod list;
pub mod pack;
pub mod start;

use std::path::PathBuf;

use super::course_choice::CourseChoice;
use super::running::working_folder;
use crate::course::Answers;
use crate::grade::Grader;
use crate::memo::Memo;
use crate::sandbox::Host;
use crate::sentences::commands as say;
use crate::student::{Desk, handout_in};
use crate::text::{one_line, shell_word};

#[derive(clap::Args)]
pub struct CourseArg {
    /// The folder with TESTS.json [default: the nearest at or above here, else the built-in course]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl CourseArg {
    /// The choice has to outlive the desk, since the built-in course may be in a temporary folder.
    /// `go` moves the desk to the folder that the command is about.
    fn open(&self, go: impl FnOnce(&mut Desk)) -> anyhow::Result<(Desk, CourseChoice)> {
        let folder = working_folder()?;
        let mut host = Host::new()?;
        // It is the student's own code, so it runs with whatever protection the host has.
        let _ = host.confine();
        let memo = Memo::of(&folder);
        let choice = CourseChoice::new(self.course.clone(), &host, Memo::home())?;
        let mut grader = Grader::new(host, memo);
        let course = grader.open_course(choice.folder(), None, Answers::Required)?;
        grader.take_on(&course, []);
        let mut desk = Desk { grader, course, folder: folder.clone() };
        go(&mut desk);
        if desk.folder != folder {
            eprintln!("{}", say::working_in(&one_line(&desk.folder.to_string_lossy())));
        }
        if let Some(handout) =
            handout_in(&folder).filter(|_| matches!(choice, CourseChoice::BuiltIn { .. }))
        {
            let name = shell_word(&handout.file_name().unwrap_or_default().to_string_lossy());
            eprintln!("{}\n", say::handout_below(&one_line(&name)));
        }
        Ok((desk, choice))
    }
}
