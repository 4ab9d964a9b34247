//! Builds the grade sheet to upload to a learning management system (LMS), such as Moodle.
//!
//! The sheet has only the rows and columns that change. An LMS imports every cell that it is given,
//! and the sheet that it lets you download has rounded or simplified values in many cells.

mod change;
mod comment;
mod owners;

use std::collections::HashSet;
use std::path::Path;

use self::change::{GradeSheetRowChange, GradeUploadAction};
use crate::input::InputError;
use crate::intake::{
    AssignmentColumnSelector, CsvRow, FormattedGradeSheetNumber, GradeUploadLayout, Lms,
    RosterSheet,
};
use crate::report::class::student_label;
use crate::results::{GradingResults, GradingStatus, RedactedResults};
use crate::text::{count, list};

/// A file to upload to a learning management system (LMS), such as Moodle.
pub struct LmsUploadFile {
    pub bytes: Vec<u8>,
    /// Messages that tell the instructor what the upload changes and what it leaves unchanged.
    pub remarks: Vec<String>,
}

/// The command-line options for filling in a downloaded grade sheet.
#[derive(Clone, Copy)]
pub struct GradeSheetOptions<'a> {
    pub template: &'a Path,
    pub assignment: Option<&'a str>,
    /// Whether to also overwrite grades that someone may have entered by hand.
    pub may_replace: bool,
}

pub fn lms_sheet(
    results: &RedactedResults<GradingResults>,
    lms: Lms,
    options: GradeSheetOptions,
) -> Result<LmsUploadFile, InputError> {
    let sheet = RosterSheet::read(options.template)?;
    if sheet.lms != Some(lms) {
        let kind = if lms == Lms::Moodle { "worksheet" } else { "gradebook" };
        let cause = format!("is not a {lms} {kind}");
        return Err(InputError::new(sheet.path(), cause, lms.format().where_to_get_the_sheet()));
    }
    let wanted =
        AssignmentColumnSelector { given: options.assignment, course_title: &results.course.title };
    let layout = lms.format().upload_form(&sheet, wanted)?;
    let (rows, _) = sheet.rows();
    let (mut changes, mut ungraded) = (Vec::new(), 0);
    for (row, submission) in rows.iter().zip(owners::of_rows(&sheet, &rows, results)?) {
        if let Some(submission) = submission.filter(|it| it.score.is_some()) {
            let change = GradeSheetRowChange::new(
                &sheet,
                &layout,
                row,
                submission,
                &results.course,
                options.may_replace,
            );
            changes.push(change?);
        } else if FormattedGradeSheetNumber::read(row.cell(layout.grade)).is_none() {
            ungraded += 1;
        }
    }
    let on_the_sheet: HashSet<&String> = changes.iter().map(|it| &it.submission.student).collect();
    let scored = results.submissions.iter().filter(|it| it.score.is_some());
    let left_out: Vec<String> =
        scored.filter(|it| !on_the_sheet.contains(&it.student)).map(student_label).collect();
    if changes.is_empty() && !left_out.is_empty() {
        let help = "check that it is this assignment's, and grade with it as a --roster";
        return Err(InputError::new(
            sheet.path(),
            "has none of the students who were graded",
            help,
        ));
    }

    // The comment column is imported for every uploaded row. So leave the column out if it would
    // overwrite a comment that a person wrote.
    let has_comments = !changes.iter().any(|it| it.sets_grade() && it.has_written_comment);
    let mut remarks = describe_changes(&changes, ungraded, has_comments, &layout);
    remarks.extend(warnings(&changes, &sheet, results, &layout));
    let held = results.submissions.iter().filter(|it| it.status == GradingStatus::NotGraded);
    remarks.extend(message_about("Not graded, and so left out:", held.map(student_label)));
    if !left_out.is_empty() {
        remarks.push(format!("warning: graded, but not on this sheet: {}.", list(left_out)));
    }
    Ok(LmsUploadFile { bytes: write(&sheet, lms, &layout, &changes, has_comments), remarks })
}

fn write(
    sheet: &RosterSheet,
    lms: Lms,
    layout: &GradeUploadLayout,
    changes: &[GradeSheetRowChange],
    has_comments: bool,
) -> Vec<u8> {
    let mut columns = layout.columns.clone();
    columns.extend(layout.comment_columns.iter().filter(|_| has_comments));
    columns.sort_unstable();
    let width = sheet.header().cells.len();
    let cells_of = |row: &CsvRow| -> Vec<String> {
        (0..width).map(|column| row.cell(column).to_owned()).collect()
    };
    let mut rows = vec![cells_of(sheet.header())];
    rows.extend(layout.lead_rows.iter().map(|row| cells_of(row)));
    for change in changes.iter().filter(|it| it.is_uploaded(has_comments)) {
        let mut cells = cells_of(change.row);
        cells[layout.grade] = change.grade_cell();
        if let Some(column) = layout.comment {
            cells[column].clone_from(&change.comment);
        }
        lms.format().finish_row(sheet, &mut cells);
        rows.push(cells);
    }
    let kept = rows.iter().map(|cells| columns.iter().map(|column| &*cells[*column]).collect());
    sheet.write_csv_in_same_style(&kept.collect::<Vec<_>>(), layout.quotes_every_cell)
}

/// Formats a message such as "`words` ana and bob.", or returns `None` if there are no students.
fn message_about(words: &str, students: impl Iterator<Item = String>) -> Option<String> {
    Some(list(students)).filter(|names| !names.is_empty()).map(|names| format!("{words} {names}."))
}

fn describe_changes(
    changes: &[GradeSheetRowChange],
    ungraded: usize,
    has_comments: bool,
    layout: &GradeUploadLayout,
) -> Vec<String> {
    let with =
        |grade: GradeUploadAction| changes.iter().filter(move |change| change.grade == grade);
    let grades = count(changes.iter().filter(|it| it.sets_grade()).count(), "grade");
    let without = count(ungraded, "row");
    let mut remarks = vec![format!("Filled in {grades}, and left {without} without one.")];
    let new_comments = changes.iter().filter(|it| it.has_new_comment).count();
    if has_comments && new_comments > 0 {
        remarks.push(format!("Wrote {}.", count(new_comments, "comment")));
    }
    if let same @ 1.. = with(GradeUploadAction::Same).count() {
        remarks.push(format!("The sheet has {} already.", count(same, "right grade")));
    }
    remarks.extend(message_about(
        "Replaced the grades of",
        with(GradeUploadAction::Replace).map(GradeSheetRowChange::described),
    ));
    let kept = with(GradeUploadAction::Keep).map(GradeSheetRowChange::student);
    remarks.extend(message_about(
        "Left unchanged (excused, waiting to be graded, or already graded):",
        kept,
    ));
    let written =
        changes.iter().filter(|it| it.has_written_comment).map(GradeSheetRowChange::student);
    remarks.extend(message_about("Left the comments that were written by hand for", written));
    if !has_comments && new_comments > 0 {
        remarks.push(format!(
            "To keep the comments written by hand, this file has only grades. To add {} for the others: upload this file, download the sheet again, and export once more.",
            count(new_comments, "comment")
        ));
    }
    if changes.iter().any(|change| change.is_uploaded(has_comments)) {
        remarks.extend(layout.advice.map(String::from));
    } else {
        remarks.push("Nothing changes, so there is no need to upload this file.".into());
    }
    remarks
}

fn warnings(
    changes: &[GradeSheetRowChange],
    sheet: &RosterSheet,
    results: &GradingResults,
    layout: &GradeUploadLayout,
) -> Vec<String> {
    let with =
        |grade: GradeUploadAction| changes.iter().filter(move |change| change.grade == grade);
    let is_resubmitted = |change: &&GradeSheetRowChange| {
        let graded = change.submission.submitted.as_ref();
        change.submission.team.is_none()
            && graded.is_some_and(|it| sheet.has_later_time(change.row, it))
    };
    let is_late = |change: &&GradeSheetRowChange| {
        results.course.has_late_policy && change.sets_grade() && change.submission.late_days > 0
    };
    let by_hand = message_about(
        "these grades may have been given by hand, and were not changed:",
        with(GradeUploadAction::ByHand).map(GradeSheetRowChange::described),
    );
    let unsure = message_about(
        "the sheet rounds its grades, so these may or may not be right, and were not changed:",
        with(GradeUploadAction::Unsure).map(GradeSheetRowChange::described),
    );
    let locked = message_about(
        "these grades are locked, and were not changed:",
        with(GradeUploadAction::Locked).map(GradeSheetRowChange::described),
    );
    let resubmitted = message_about(
        "the sheet shows a newer submission than the graded one for",
        changes.iter().filter(is_resubmitted).map(GradeSheetRowChange::student),
    );
    let late = message_about(
        "your late policy is already in the grades of",
        changes.iter().filter(is_late).map(GradeSheetRowChange::student),
    );
    let with_next_steps = [
        (by_hand, Some("To change them, add --replace.")),
        (unsure, Some("To set them, add --replace.")),
        (locked, Some("Unlock them, and download the sheet again.")),
        (resubmitted, Some("If they handed in again, download and grade the new work.")),
        (late, layout.advice_if_late),
    ];
    let warnings = with_next_steps.into_iter();
    warnings
        .filter_map(|(cause, next_step)| Some(format!("warning: {} {}", cause?, next_step?)))
        .collect()
}
