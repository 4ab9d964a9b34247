//! `gradekit list`.

use super::CourseArg;
use crate::cli::output::show;
use crate::student::Desk;
use crate::{report, student};

pub fn run(course: &CourseArg) -> anyhow::Result<()> {
    let (desk, _course) = course.open(Desk::go_to_all_the_work)?;
    show(&report::list_report(&student::list(&desk, jiff::Timestamp::now())?))
}
