//! Rejects an export's `--output` path if it would overwrite an input, results or students' work.

use std::fs;
use std::io::Read;
use std::path::Path;

use crate::course::{self, DATES_FILE, MISTAKES_FILE, TESTS_FILE};
use crate::input::{InputError, is_stream, real_path};
use crate::intake::RosterSheet;
use crate::languages::{File, FileKind};
use crate::results::{
    GradingInputsRecord, GradingResults, RESULTS, is_named_as_a_roster, is_part_of_results,
};

/// The path that an export will be written to, with the inputs that it must not overwrite.
pub struct ExportDestination<'a> {
    pub output: &'a Path,
    pub is_folder: bool,
    pub is_lms_sheet: bool,
    pub template: Option<&'a Path>,
    pub results_folder: &'a Path,
    pub results: &'a GradingResults,
    pub origin: &'a GradingInputsRecord,
}

impl ExportDestination<'_> {
    pub fn check(&self) -> Result<(), InputError> {
        if is_stream(self.output) {
            return Ok(());
        }
        let path = real_path(self.output);
        let Some(cause) = self.known_conflict(&path).or_else(|| self.likely_conflict(&path)) else {
            return Ok(());
        };
        let help = "give --output a new name, outside the class and the course's files";
        Err(InputError::new(self.output, format!("{cause}, so an export may not go there"), help))
    }

    /// Describes the conflict if the export's output path is a known input, either from the command
    /// line or from the results folder's record of the grading run.
    fn known_conflict(&self, path: &Path) -> Option<&'static str> {
        let origin = self.origin;
        let name = path.file_name().unwrap_or_default();
        let is_course_json = [TESTS_FILE, DATES_FILE, MISTAKES_FILE]
            .iter()
            .any(|own| name.eq_ignore_ascii_case(own));
        if self.template.is_some_and(|template| real_path(template) == path) {
            Some("is the template")
        } else if origin.rosters.contains(path) {
            Some("is a roster")
        } else if is_part_of_results(path) || path == real_path(&self.results_folder.join(RESULTS))
        {
            Some("is part of the results that `grade` wrote")
        } else if is_course_json || origin.course_files.iter().any(|own| path.starts_with(own)) {
            Some("is part of a course")
        } else if origin.work.iter().any(|work| path.starts_with(work)) {
            Some("is part of the students' work")
        } else if self.is_folder && self.is_among_submissions(path) {
            Some("would count as a student's work the next time")
        } else {
            None
        }
    }

    /// Guesses from an existing file's name, contents and location whether an export must not
    /// overwrite it. This protects inputs that the grading run did not record, such as files added
    /// later.
    fn likely_conflict(&self, path: &Path) -> Option<&'static str> {
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return None;
        }
        if is_named_as_a_roster(path) || self.has_name_of_used_roster(path) {
            Some("is a roster")
        } else if is_a_text_export(path) || is_a_feedback_zip(path) {
            None
        } else if let Ok(sheet) = RosterSheet::read(path) {
            let is_grades_table = sheet.header().cells.iter().any(|cell| cell == "raw_score");
            let is_an_export = is_grades_table || self.is_lms_sheet && sheet.lms.is_some();
            (!is_an_export).then_some("is a roster, or a sheet from an LMS")
        } else if self.is_among_submissions(path) {
            Some("is among the students' work")
        } else if is_a_program(path) {
            Some("is a program or an archive")
        } else if course::nearest(path).is_some() && !self.is_in_results_folder(path) {
            Some("is inside a course and is not an earlier export")
        } else {
            None
        }
    }

    fn is_among_submissions(&self, path: &Path) -> bool {
        self.origin.graded.iter().any(|graded| path.starts_with(graded))
            && !self.is_in_results_folder(path)
    }

    /// Returns whether the path is inside the results folder. Returns false if that folder also
    /// contains the submissions or the course.
    fn is_in_results_folder(&self, path: &Path) -> bool {
        let folder = real_path(self.results_folder);
        let mut inputs = self.origin.graded.iter().chain(&self.origin.course);
        path.starts_with(&folder) && !inputs.any(|input| input.starts_with(&folder))
    }

    /// Returns whether the file has the name of a roster that was used for grading, and whose
    /// recorded path is missing or out of date.
    fn has_name_of_used_roster(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default();
        self.results.options.contains(&format!("--roster {}", name.display()))
            && !self.origin.rosters.iter().any(|known| known.ends_with(name) && known.exists())
    }
}

fn is_a_program(path: &Path) -> bool {
    let kind = File::at(path, path.file_name().unwrap_or_default().into()).kind;
    kind.is_program() && kind != FileKind::Unknown
}

fn is_a_feedback_zip(path: &Path) -> bool {
    let zip = fs::File::open(path).ok().and_then(|file| zip::ZipArchive::new(file).ok());
    zip.is_some_and(|zip| zip.comment() == super::feedback_zip::ZIP_COMMENT.as_bytes())
}

/// Returns whether the file looks like an earlier JUnit, Gradescope or Markdown export.
fn is_a_text_export(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(1 << 20).read_to_end(&mut start));
    let text = String::from_utf8_lossy(&start);
    let has = |part: &str| text.contains(part);

    let is_junit = text.starts_with("<?xml") && has("<testsuites name=");
    let is_gradescope = text.starts_with('{') && has("\"stdout_visibility\"");
    let is_about_one = text.lines().nth(2).is_some_and(|line| line.starts_with("**"));
    let is_markdown = text.starts_with("# ") && (is_about_one || has("\n| Student | Of "));
    is_junit || is_gradescope || is_markdown
}
