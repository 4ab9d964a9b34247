//! Decides how to update one student's grade and comment in a learning management system (LMS).

use super::comment::{self, ExistingLmsComment};
use crate::exact::{self, RationalNumber};
use crate::input::InputError;
use crate::intake::{
    CsvRow, FormattedGradeSheetNumber, GradeUploadLayout, LmsGradeCellState, RosterSheet,
};
use crate::report::class::student_label;
use crate::report::terminal::points;
use crate::results::{CourseOutline, GradingStatus, SubmissionResult};

/// What an upload to the learning management system (LMS) does with one student's grade.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GradeUploadAction {
    /// The student has no grade in the LMS yet, so the new grade is uploaded.
    Fill,
    /// The new grade overwrites a different grade in the LMS.
    Replace,
    /// The LMS already has the same grade, so no grade is uploaded.
    Same,
    /// The downloaded sheet rounds the old grade too much to tell whether the new grade differs.
    Unsure,
    /// The old grade is kept, because the instructor may have entered it by hand.
    ByHand,
    /// The grade is locked in the LMS, so an upload cannot change it.
    Locked,
    /// The old grade is kept. For example, the student is excused, or the new grade is only a zero
    /// for missing work.
    Keep,
}

/// The planned update to one student's row of a grade sheet.
pub struct GradeSheetRowChange<'a> {
    pub row: &'a CsvRow,
    pub submission: &'a SubmissionResult,
    pub grade: GradeUploadAction,
    old_grade: &'a str,
    new_grade: String,
    /// The feedback comment to upload with the new grade.
    pub comment: String,
    /// Whether the feedback comment should be uploaded: it differs from the existing comment, and
    /// would not overwrite anything that a person wrote.
    pub has_new_comment: bool,
    /// Whether a person wrote or edited the existing comment. Such a comment must never be uploaded
    /// again, because the downloaded sheet has lost its formatting, links and pictures.
    pub has_written_comment: bool,
}

impl<'a> GradeSheetRowChange<'a> {
    pub fn new(
        sheet: &RosterSheet,
        layout: &GradeUploadLayout,
        row: &'a CsvRow,
        submission: &'a SubmissionResult,
        course: &CourseOutline,
        may_replace: bool,
    ) -> Result<Self, InputError> {
        let written = submission.score_out_of(&layout.maximum).map(|score| points(Some(score)));
        let Some((new, written)) = written.and_then(|it| Some((exact::parse(&it)?, it))) else {
            let cause = "cannot be filled in from results without exact scores";
            return Err(InputError::new(sheet.path(), cause, "grade the class again"));
        };
        let old_comment =
            layout.comment.map(|column| ExistingLmsComment::read(row, column, &layout.maximum));
        let old_comment = old_comment.unwrap_or_default();
        let old_grade = row.cell(layout.grade);
        let state = sheet.lms.map(|lms| lms.format().grade_cell(sheet, row, old_grade));
        let is_missing = submission.status == GradingStatus::Missing;
        let grade = match state.unwrap_or(LmsGradeCellState::Empty) {
            LmsGradeCellState::Excused => GradeUploadAction::Keep,
            LmsGradeCellState::AwaitsGrade if is_missing => GradeUploadAction::Keep,
            LmsGradeCellState::Empty | LmsGradeCellState::AwaitsGrade => GradeUploadAction::Fill,
            state @ (LmsGradeCellState::Graded | LmsGradeCellState::Locked) => {
                match compare(old_grade, &new, old_comment.grade.as_ref(), layout.shown_decimals) {
                    _ if is_missing
                        && FormattedGradeSheetNumber::read(old_grade)
                            .is_none_or(|old| old.value != new) =>
                    {
                        GradeUploadAction::Keep
                    }
                    GradeUploadAction::Same if state == LmsGradeCellState::Locked => {
                        GradeUploadAction::Keep
                    }
                    _ if state == LmsGradeCellState::Locked => GradeUploadAction::Locked,
                    GradeUploadAction::Unsure | GradeUploadAction::ByHand if may_replace => {
                        GradeUploadAction::Replace
                    }
                    change => change,
                }
            }
        };
        let comment = comment::write(course, submission, &written, &layout.maximum);
        let is_our_grade = !matches!(
            grade,
            GradeUploadAction::ByHand | GradeUploadAction::Locked | GradeUploadAction::Keep
        );
        let may_write_comment = layout.comment.is_some() && is_our_grade;
        Ok(Self {
            row,
            submission,
            grade,
            old_grade,
            new_grade: if layout.has_decimal_comma { written.replace('.', ",") } else { written },
            has_new_comment: may_write_comment
                && !old_comment.is_by_hand
                && !old_comment.says(&comment),
            has_written_comment: may_write_comment && old_comment.is_by_hand,
            comment,
        })
    }

    pub fn sets_grade(&self) -> bool {
        matches!(self.grade, GradeUploadAction::Fill | GradeUploadAction::Replace)
    }

    pub fn is_uploaded(&self, with_comments: bool) -> bool {
        self.sets_grade() || with_comments && self.has_new_comment
    }

    /// Returns the text for the grade cell of the uploaded row. It is empty if rounding hides
    /// whether the grade changed. Only Moodle rounds, and it keeps the old grade when the cell is
    /// empty.
    pub fn grade_cell(&self) -> String {
        if self.grade == GradeUploadAction::Unsure { String::new() } else { self.new_grade.clone() }
    }

    pub fn student(&self) -> String {
        student_label(self.submission)
    }

    /// Describes the grade change for a message, such as `ana (from 5.00 to 7.50)`.
    pub fn described(&self) -> String {
        let old = if self.old_grade.is_empty() { "none" } else { self.old_grade };
        format!("{} (from {old} to {})", self.student(), self.new_grade)
    }
}

/// Compares a student's grade in the downloaded sheet with the new one, to decide whether to
/// replace it. `exported` is the grade that gradekit last uploaded, as recorded in its comment.
fn compare(
    old: &str,
    new: &RationalNumber,
    exported: Option<&RationalNumber>,
    decimals: usize,
) -> GradeUploadAction {
    let Some(old) = FormattedGradeSheetNumber::read(old) else { return GradeUploadAction::ByHand };
    match exported.filter(|exported| old.equals_rounded(exported, decimals)) {
        Some(exported) if exported == new => GradeUploadAction::Same,
        Some(_) => GradeUploadAction::Replace,
        None if !old.equals_rounded(new, decimals) => GradeUploadAction::ByHand,
        // gradekit's grades have two decimals, so a sheet that shows fewer may hide a difference.
        None if decimals < 2 => GradeUploadAction::Unsure,
        None => GradeUploadAction::Same,
    }
}
