//! Supports the learning management systems (LMSs) that submissions are downloaded from and grades
//! are uploaded to.
//!
//! Each LMS has one module, which implements [`LmsFormat`]. docs/lms.md lists the source of each
//! rule.

mod blackboard;
mod brightspace;
mod canvas;
mod download;
mod gradescope;
mod moodle;
mod unknown;
mod upload;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::download::{LmsDownload, LmsDownloadParserInputs, LmsSubmission, Submitter};
pub use self::unknown::files_of_one_student;
pub use self::upload::{
    AssignmentColumnSelector, FormattedGradeSheetNumber, GradeUploadLayout, LmsGradeCellState,
};
use super::roster::{ColumnHeaders, CsvRow, RosterColumn, RosterEntry, RosterSheet, column_named};
use crate::course::DeadlinesAndLatePolicy;
use crate::input::InputError;
use crate::languages::File;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// The file formats of one LMS: how to read its downloads and sheets, and how to write a grade
/// upload.
pub trait LmsFormat {
    /// Finds the entries of a class folder that follow this LMS's naming scheme, and the owner of
    /// each.
    fn read_download(&self, folder: LmsDownloadParserInputs) -> Result<LmsDownload, InputError>;

    /// Returns the owner encoded in a file name, if the name alone proves that the file comes from
    /// this LMS.
    fn owner_in_name(&self, _name: &str) -> Option<String> {
        None
    }

    /// Returns whether this student id stays the same from one assignment to the next.
    fn is_lasting_id(&self, _id: &str) -> bool {
        true
    }

    /// Returns whether `cells` are the header row of a sheet exported by this LMS.
    fn is_header(&self, _cells: &[String]) -> bool {
        false
    }

    fn headers(&self) -> ColumnHeaders {
        &[]
    }

    /// Returns a student id from a sheet's cell, without any prefix or suffix that the LMS adds.
    fn plain_id<'a>(&self, cell: &'a str) -> &'a str {
        cell
    }

    /// Adds information specific to this LMS, such as the submission status, to each student's
    /// parsed row.
    fn read_rows(
        &self,
        _sheet: &RosterSheet,
        _rows: &mut [(&CsvRow, RosterEntry)],
        _deadlines: &DeadlinesAndLatePolicy,
    ) -> Result<(), InputError> {
        Ok(())
    }

    /// Returns which columns and rows of the downloaded sheet a grade upload needs, and how to
    /// format them.
    fn upload_form<'a>(
        &self,
        sheet: &'a RosterSheet,
        _wanted: AssignmentColumnSelector,
    ) -> Result<GradeUploadLayout<'a>, InputError> {
        Err(InputError::new(sheet.path(), "cannot be uploaded", "give another --template"))
    }

    /// Classifies the text of a student's grade cell, for example as empty, graded or excused.
    fn grade_cell(&self, _sheet: &RosterSheet, _row: &CsvRow, cell: &str) -> LmsGradeCellState {
        LmsGradeCellState::of_text(cell)
    }

    /// Makes any final LMS-specific changes to a row's cells before the row is written for upload.
    fn finish_row(&self, _sheet: &RosterSheet, _cells: &mut [String]) {}

    /// Returns where to download the grade sheet in this LMS, for the help line of an error.
    fn where_to_get_the_sheet(&self) -> &'static str {
        ""
    }
}

impl Lms {
    pub const ALL: [Self; 5] =
        [Self::Moodle, Self::Canvas, Self::Blackboard, Self::Brightspace, Self::Gradescope];

    pub fn format(self) -> &'static dyn LmsFormat {
        match self {
            Self::Moodle => &moodle::MoodleLmsFormat,
            Self::Canvas => &canvas::CanvasLmsFormat,
            Self::Blackboard => &blackboard::BlackboardLmsFormat,
            Self::Brightspace => &brightspace::BrightspaceLmsFormat,
            Self::Gradescope => &gradescope::GradescopeLmsFormat,
        }
    }

    /// Returns the LMS whose exported sheet has this header row.
    pub fn of_header(cells: &[String]) -> Option<Self> {
        Self::ALL.into_iter().find(|lms| lms.format().is_header(cells))
    }

    fn has_column(self, header: &[String], column: RosterColumn) -> bool {
        header.iter().any(|cell| column_named(self.format().headers(), cell) == Some(column))
    }
}

impl fmt::Display for Lms {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self:?}")
    }
}

/// Reads a class folder as a download from the LMS that recognizes the most entries.
/// The result is empty if no LMS recognizes any.
pub fn read_download(folder: LmsDownloadParserInputs) -> Result<LmsDownload, InputError> {
    let mut best = LmsDownload::default();
    for lms in Lms::ALL {
        let mut download = lms.format().read_download(folder)?;
        if !download.hand_ins.is_empty() && download.claimed.len() > best.claimed.len() {
            for hand_in in &mut download.hand_ins {
                hand_in.facts.system = Some(lms);
            }
            best = download;
        }
    }
    Ok(best)
}

/// Returns whether a file or folder name follows an LMS's naming scheme for students' uploads.
pub fn is_an_upload(name: &str) -> bool {
    Lms::ALL.into_iter().any(|lms| lms.format().owner_in_name(name).is_some())
}

/// Returns whether the file names show uploads by several students.
/// That happens when a whole LMS download is mistaken for one student's submission.
pub fn is_whole_download(files: &[File]) -> bool {
    Lms::ALL.into_iter().any(|lms| {
        let names = files.iter().flat_map(|file| file.path.iter());
        let mut owners = names.filter_map(|it| lms.format().owner_in_name(&it.to_string_lossy()));
        owners.next().is_some_and(|first| owners.any(|other| other != first))
    })
}
