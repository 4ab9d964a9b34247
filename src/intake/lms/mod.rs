//! The learning management systems (LMSs) that work comes from and grades go back to.
//!
//! Each has one file, which implements [`LmsFormat`]. docs/lms.md lists the source of each rule.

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

pub use self::download::{ClassFolder, Download, HandIn, Person};
pub use self::unknown::files_of_one_student;
pub use self::upload::{GradeCell, Number, UploadForm, WantedColumn};
use super::roster::{Column, Enrolment, Headers, Row, Sheet, column_named};
use crate::course::Deadlines;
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

/// The files that one LMS writes and takes back.
pub trait LmsFormat {
    /// Finds the entries of a class folder that this LMS named, and whose they are.
    fn read_download(&self, folder: ClassFolder) -> Result<Download, InputError>;

    /// Whose file this is, if its name alone proves that it comes from this LMS's download.
    fn owner_in_name(&self, _name: &str) -> Option<String> {
        None
    }

    /// Whether a student has this id in the next assignment too.
    fn is_lasting_id(&self, _id: &str) -> bool {
        true
    }

    /// Whether this is the header of a sheet from this LMS.
    fn is_header(&self, _cells: &[String]) -> bool {
        false
    }

    fn headers(&self) -> Headers {
        &[]
    }

    /// An id or login from a sheet, without what the LMS writes around it.
    fn plain_id<'a>(&self, cell: &'a str) -> &'a str {
        cell
    }

    /// Adds to each student what only this LMS's sheet says. There is an enrolment for each row.
    fn read_rows(
        &self,
        _sheet: &Sheet,
        _rows: &mut [(&Row, Enrolment)],
        _deadlines: &Deadlines,
    ) -> Result<(), InputError> {
        Ok(())
    }

    /// Which cells of the sheet an upload needs.
    fn upload_form<'a>(
        &self,
        sheet: &'a Sheet,
        _wanted: WantedColumn,
    ) -> Result<UploadForm<'a>, InputError> {
        Err(InputError::new(sheet.path(), "cannot be uploaded", "give another --template"))
    }

    /// What a row's grade cell, which holds `cell`, means.
    fn grade_cell(&self, _sheet: &Sheet, _row: &Row, cell: &str) -> GradeCell {
        GradeCell::of_text(cell)
    }

    /// Makes any last change to the cells of a row that is uploaded.
    fn finish_row(&self, _sheet: &Sheet, _cells: &mut [String]) {}

    /// Where to download the sheet, as the next step of an error.
    fn where_to_get_the_sheet(&self) -> &'static str {
        ""
    }
}

impl Lms {
    pub const ALL: [Self; 5] =
        [Self::Moodle, Self::Canvas, Self::Blackboard, Self::Brightspace, Self::Gradescope];

    pub fn format(self) -> &'static dyn LmsFormat {
        match self {
            Self::Moodle => &moodle::Moodle,
            Self::Canvas => &canvas::Canvas,
            Self::Blackboard => &blackboard::Blackboard,
            Self::Brightspace => &brightspace::Brightspace,
            Self::Gradescope => &gradescope::Gradescope,
        }
    }

    /// The LMS whose sheet has this header.
    pub fn of_header(cells: &[String]) -> Option<Self> {
        Self::ALL.into_iter().find(|lms| lms.format().is_header(cells))
    }

    fn has_column(self, header: &[String], column: Column) -> bool {
        header.iter().any(|cell| column_named(self.format().headers(), cell) == Some(column))
    }
}

impl fmt::Display for Lms {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self:?}")
    }
}

/// Reads a class folder as the download of the LMS that explains the most entries. If none
/// explains any, the download is empty.
pub fn read_download(folder: ClassFolder) -> Result<Download, InputError> {
    let mut best = Download::default();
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

/// Whether an LMS gave a file or folder this name.
pub fn is_an_upload(name: &str) -> bool {
    Lms::ALL.into_iter().any(|lms| lms.format().owner_in_name(name).is_some())
}

/// Whether these files are several people's uploads, as when a download lies in a class folder.
pub fn is_whole_download(files: &[File]) -> bool {
    Lms::ALL.into_iter().any(|lms| {
        let names = files.iter().flat_map(|file| file.path.iter());
        let mut owners = names.filter_map(|it| lms.format().owner_in_name(&it.to_string_lossy()));
        owners.next().is_some_and(|first| owners.any(|other| other != first))
    })
}
