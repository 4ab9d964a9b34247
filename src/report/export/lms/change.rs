//! Decides what an upload does to one student's row.

use super::comment::{self, ExistingLmsComment};
use crate::exact::{self, ExactNumber};
use crate::input::InputError;
use crate::intake::{GradeCell, GradeUploadLayout, RosterSheet, SheetNumber, SheetRow};
use crate::report::class::known_as;
use crate::report::terminal::points;
use crate::results::{CourseOutline, GradingStatus, SubmissionResult};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GradeChange {
    /// The student had no grade.
    Fill,
    Replace,
    /// The LMS has this grade already.
    Same,
    /// The sheet rounds the old grade, and the new one would look the same.
    Unsure,
    /// The old grade may be the instructor's own.
    ByHand,
    Locked,
    /// The student is excused; or the new grade is only a zero for work that was not found.
    Keep,
}

pub struct RowChange<'a> {
    pub row: &'a SheetRow,
    pub submission: &'a SubmissionResult,
    pub grade: GradeChange,
    old_grade: &'a str,
    new_grade: String,
    /// The comment that goes with the new grade.
    pub comment: String,
    /// The LMS lacks that comment, and nothing is lost by writing it.
    pub has_new_comment: bool,
    /// A person wrote in the old comment. The sheet shows it without its formatting, links and
    /// pictures, so it must never be uploaded again.
    pub has_written_comment: bool,
}

impl<'a> RowChange<'a> {
    pub fn new(
        sheet: &RosterSheet,
        form: &GradeUploadLayout,
        row: &'a SheetRow,
        submission: &'a SubmissionResult,
        course: &CourseOutline,
        may_replace: bool,
    ) -> Result<Self, InputError> {
        let written = submission.score_out_of(&form.maximum).map(|score| points(Some(score)));
        let Some((new, written)) = written.and_then(|it| Some((exact::parse(&it)?, it))) else {
            let cause = "cannot be filled in from results without exact scores";
            return Err(InputError::new(sheet.path(), cause, "grade the class again"));
        };
        let old_comment =
            form.comment.map(|place| ExistingLmsComment::read(row, place, &form.maximum));
        let old_comment = old_comment.unwrap_or_default();
        let old_grade = row.cell(form.grade);
        let state = sheet.lms.map(|lms| lms.format().grade_cell(sheet, row, old_grade));
        let is_missing = submission.status == GradingStatus::Missing;
        let grade = match state.unwrap_or(GradeCell::Empty) {
            GradeCell::Excused => GradeChange::Keep,
            GradeCell::AwaitsGrade if is_missing => GradeChange::Keep,
            GradeCell::Empty | GradeCell::AwaitsGrade => GradeChange::Fill,
            state @ (GradeCell::Graded | GradeCell::Locked) => {
                match compare(old_grade, &new, old_comment.grade.as_ref(), form.shown_decimals) {
                    _ if is_missing
                        && SheetNumber::read(old_grade).is_none_or(|old| old.value != new) =>
                    {
                        GradeChange::Keep
                    }
                    GradeChange::Same if state == GradeCell::Locked => GradeChange::Keep,
                    _ if state == GradeCell::Locked => GradeChange::Locked,
                    GradeChange::Unsure | GradeChange::ByHand if may_replace => {
                        GradeChange::Replace
                    }
                    change => change,
                }
            }
        };
        let comment = comment::write(course, submission, &written, &form.maximum);
        let is_our_grade =
            !matches!(grade, GradeChange::ByHand | GradeChange::Locked | GradeChange::Keep);
        let has_a_place = form.comment.is_some() && is_our_grade;
        Ok(Self {
            row,
            submission,
            grade,
            old_grade,
            new_grade: if form.has_decimal_comma { written.replace('.', ",") } else { written },
            has_new_comment: has_a_place && !old_comment.is_by_hand && !old_comment.says(&comment),
            has_written_comment: has_a_place && old_comment.is_by_hand,
            comment,
        })
    }

    pub fn sets_grade(&self) -> bool {
        matches!(self.grade, GradeChange::Fill | GradeChange::Replace)
    }

    pub fn is_uploaded(&self, with_comments: bool) -> bool {
        self.sets_grade() || with_comments && self.has_new_comment
    }

    /// What the uploaded row has as its grade. Moodle, the only LMS that rounds what it shows, leaves
    /// a grade alone if the cell is empty.
    pub fn grade_cell(&self) -> String {
        if self.grade == GradeChange::Unsure { String::new() } else { self.new_grade.clone() }
    }

    pub fn student(&self) -> String {
        known_as(self.submission)
    }

    /// The student, with both grades.
    pub fn described(&self) -> String {
        let old = if self.old_grade.is_empty() { "none" } else { self.old_grade };
        format!("{} (from {old} to {})", self.student(), self.new_grade)
    }
}

/// `exported` is the grade that an earlier export's comment tells of.
fn compare(
    old: &str,
    new: &ExactNumber,
    exported: Option<&ExactNumber>,
    decimals: usize,
) -> GradeChange {
    let Some(old) = SheetNumber::read(old) else { return GradeChange::ByHand };
    match exported.filter(|exported| old.equals_rounded(exported, decimals)) {
        Some(exported) if exported == new => GradeChange::Same,
        Some(_) => GradeChange::Replace,
        None if !old.equals_rounded(new, decimals) => GradeChange::ByHand,
        // Our grades have two decimals.
        None if decimals < 2 => GradeChange::Unsure,
        None => GradeChange::Same,
    }
}
