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
use crate::student::Desk;

#[derive(clap::Args)]
pub struct CourseArg {
    /// The folder with TESTS.json [default: the nearest at or above here, else the built-in course]
    #[arg(long, value_name = "DIR")]
    course: Option<PathBuf>,
}

impl CourseArg {
    /// The choice has to outlive the desk, since the built-in course may be in a temporary folder.
    fn open(&self) -> anyhow::Result<(Desk, CourseChoice)> {
        let folder = working_folder()?;
        let mut host = Host::new()?;
        // It is the student's own code, so it runs with whatever protection the host has.
        let _ = host.confine();
        let memo = Memo::of(&folder);
        let choice = CourseChoice::new(self.course.clone(), &host, Memo::home())?;
        let mut grader = Grader::new(host, memo);
        let course = grader.open_course(choice.folder(), None, Answers::Required)?;
        grader.take_on(&course, []);
        Ok((Desk { grader, course, folder }, choice))
    }
}
