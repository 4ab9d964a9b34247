//! Describes the submissions downloaded from a learning management system (LMS), in types common to
//! all LMSs.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::course::{Course, DateTimeWithPrecision};
use crate::intake::roster::{LmsSubmissionMetadata, Roster, RosterEntry};
use crate::languages::{File, FileKind};
use crate::text::list;

/// A folder of submissions that may have been downloaded from an LMS, with the roster and course
/// needed to read it.
#[derive(Clone, Copy)]
pub struct LmsDownloadParserInputs<'a> {
    pub entries: &'a [File],
    pub roster: &'a Roster,
    pub course: &'a Course,
}

#[derive(Default)]
pub struct LmsDownload {
    pub hand_ins: Vec<LmsSubmission>,
    /// The paths, relative to the class folder, of the entries that were recognized as the LMS's
    /// files.
    pub claimed: HashSet<PathBuf>,
    /// Maps a student's id to a reason to put their grade on hold, instead of counting it as
    /// missing, if no work is found for them.
    pub holds: HashMap<String, String>,
}

/// The files that one student or team submitted through an LMS.
#[derive(Debug, Clone, Default)]
pub struct LmsSubmission {
    pub owners: Vec<Submitter>,
    /// The uploaded files, under the names that the student gave them.
    pub files: Vec<File>,
    /// Whether the student typed text or a link into the LMS.
    pub has_typed_text: bool,
    pub submitted: Option<DateTimeWithPrecision>,
    pub facts: LmsSubmissionMetadata,
    /// The names of the programs that are in the student's earlier attempts but not in the last
    /// one.
    pub dropped_files: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Submitter {
    /// The student's id. It is the id from their roster row, if they are on a roster.
    pub id: String,
    pub name: Option<String>,
    pub email: Option<String>,
    pub logins: Vec<String>,
}

impl Submitter {
    pub fn named(id: &str, name: Option<&str>) -> Self {
        Self { id: id.into(), name: name.map(Into::into), ..Self::default() }
    }

    pub fn of_rows(rows: &[&RosterEntry]) -> Vec<Self> {
        rows.iter().map(|row| Self::named(&row.student, None)).collect()
    }
}

impl LmsSubmission {
    /// Adds an uploaded folder or file to the submission.
    /// A file is added under `name`, the name that the student gave it.
    pub fn add(&mut self, entry: &File, name: &str) {
        if entry.kind == FileKind::Folder {
            self.files.push(entry.clone());
        } else {
            let name = Path::new(name).file_name().unwrap_or("file".as_ref());
            self.files.push(File::at(&entry.origin, name.into()));
        }
    }

    /// Returns a student's latest attempt, and records on it any programs that only earlier
    /// attempts have.
    pub fn last_of<Time>(mut attempts: BTreeMap<Time, Self>) -> Option<Self>
    where
        Time: Ord,
    {
        let (_, mut last) = attempts.pop_last()?;
        if attempts.is_empty() {
            return Some(last);
        }
        let mut known = last.program_names();
        for name in attempts.values().flat_map(Self::program_names) {
            if !known.contains(&name) {
                known.push(name.clone());
                last.dropped_files.push(name);
            }
        }
        if !last.dropped_files.is_empty() {
            let names = list(&last.dropped_files);
            last.notes
                .push(format!("the last attempt was graded; only an earlier one has {names}"));
        }
        Some(last)
    }

    fn program_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for entry in &self.files {
            let files = crate::listing::list(entry, &HashSet::new()).unwrap_or_default();
            names.extend(files.iter().filter(|file| file.kind.is_program()).map(File::name));
        }
        names
    }
}

impl LmsDownload {
    /// Puts every student without work on hold when some submissions match nobody on the roster.
    /// Those submissions could belong to any of these students.
    pub fn hold_for_unmatched(&mut self, roster: &Roster, owners: &[String], next_step: &str) {
        if owners.is_empty() {
            return;
        }
        let reason = format!(
            "no work was found, but the work of {} matches nobody on the roster: {next_step}",
            list(owners)
        );
        for row in roster.rows() {
            self.holds.insert(row.student.clone(), reason.clone());
        }
    }

    /// Puts students with no work and no team on hold when groups with unknown members have handed
    /// in. These students could be members of those groups.
    pub fn hold_students_without_team(&mut self, roster: &Roster, groups: &[String]) {
        let reason = format!(
            "no work was found, but this student may be in one of the groups that handed in ({}): fill in `team` for their members on a roster",
            list(groups)
        );
        for row in roster.rows().filter(|row| row.team.is_none() && !groups.is_empty()) {
            self.holds.entry(row.student.clone()).or_insert_with(|| reason.clone());
        }
    }
}
