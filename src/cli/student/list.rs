//! Implements `gradekit list`, which shows a student the exercises, their progress and the
//! deadlines.

use super::CourseFolderOption;
use crate::cli::output::show;
use crate::student;
use crate::student::StudentCommandContext;

pub fn run(course: &CourseFolderOption) -> anyhow::Result<()> {
    let (session, _course) = course.open(StudentCommandContext::move_to_work_root)?;
    show(&student::list_report(&student::list(&session, jiff::Timestamp::now())?))
}
