//! Builds a zip of feedback files for Moodle or Canvas, which deliver each file to a student based
//! on its name.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::LmsUploadFile;
use super::team::shared_result;
use crate::input::InputError;
use crate::intake::Lms;
use crate::report::class::student_label;
use crate::report::html::feedback_page;
use crate::report::submission::submission_report;
use crate::report::terminal::plain;
use crate::results::{
    CourseOutline, GradingResults, GradingStatus, RedactedResults, SubmissionResult,
};
use crate::sentences::report as say;
use crate::text::{count, file_name, list, one_line};

/// The zip comment that identifies a feedback export, so that a later export may overwrite the
/// file.
pub const ZIP_COMMENT: &str = "Feedback from gradekit";

/// Builds the zip of feedback files to upload to Moodle or Canvas. `folder` is the results folder,
/// and is used only in error messages.
pub fn feedback_zip(
    results: &RedactedResults<GradingResults>,
    lms: Lms,
    folder: &Path,
) -> Result<LmsUploadFile, InputError> {
    let mut by_file: BTreeMap<String, Vec<RedactedResults<&SubmissionResult>>> = BTreeMap::new();
    let mut unreachable = Vec::new();
    for submission in results.each_submission() {
        match submission.feedback_file.as_ref().filter(|_| submission.lms == Some(lms)) {
            Some(name) => by_file.entry(name.clone()).or_default().push(submission),
            None if submission.status == GradingStatus::Graded => {
                unreachable.push(student_label(&submission))
            }
            None => {}
        }
    }
    if by_file.is_empty() {
        let cause = format!("has no student who can receive a file through {lms}");
        let help = format!("grade the download from {lms} again, or send the pages in feedback/");
        return Err(InputError::new(folder, cause, help));
    }
    let mut waiting = Vec::new();
    by_file.retain(|_, members| {
        let held = members.iter().any(|member| member.status == GradingStatus::NotGraded);
        waiting.extend(members.iter().filter(|_| held).map(|member| student_label(member)));
        !held && members.iter().any(|member| member.score.is_some())
    });

    let files = by_file.iter().map(|(name, members)| {
        let shared = shared_result(members);
        let text = if name.ends_with(".html") {
            feedback_page(&results.course, shared.borrowed())
        } else {
            as_text(&results.course, shared)
        };
        (file_name(name), text)
    });
    let bytes = zip_of(files).expect("memory can be written to");
    let students = count(by_file.values().map(Vec::len).sum(), "student");
    let mut remarks = vec![format!("Wrote {}, for {students}.", count(by_file.len(), "file"))];
    if !waiting.is_empty() {
        remarks.push(format!("No feedback yet for those who are not graded: {}.", list(waiting)));
    }
    if !unreachable.is_empty() {
        remarks.push(format!(
            "warning: {lms} cannot hand a file to {}. Send them their pages from feedback/.",
            list(unreachable)
        ));
    }
    Ok(LmsUploadFile { bytes, remarks })
}

fn as_text(course: &CourseOutline, mut result: RedactedResults<SubmissionResult>) -> String {
    let name = result.name.clone().unwrap_or(result.student.clone());
    let title = format!("{}\n{}", one_line(&course.title), one_line(&say::feedback_for(&name)));
    result.edit(|result| result.student = name);
    format!("{title}\n\n{}", plain(&submission_report(course, result.borrowed())))
}

fn zip_of(files: impl Iterator<Item = (String, String)>) -> zip::result::ZipResult<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.set_comment(ZIP_COMMENT)?;
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
