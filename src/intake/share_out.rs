//! Shares out the entries of a class folder among the students on the roster, and any others.

use std::collections::BTreeMap;
use std::path::Path;

use super::files::{File, Kind};
use super::lms::{self, Upload};
use super::roster::{Enrolment, MoodleStatus, Roster};
use crate::course::Course;
use crate::text::{could_be_one_name, fold, list, natural_order};

/// What one student handed in, still unread.
#[derive(Debug, Clone, Default)]
pub struct Unread {
    pub enrolment: Enrolment,
    pub entries: Vec<File>,
    /// The entries are the parts of one upload, rather than each a whole submission.
    pub is_upload: bool,
    /// Text or a link was typed into the LMS.
    pub has_typed_text: bool,
    pub notes: Vec<String>,
}

/// The order of students in every report.
pub fn class_order(a: &str, b: &str) -> std::cmp::Ordering {
    natural_order(&fold(a), &fold(b)).then_with(|| a.cmp(b))
}

/// Everyone's submission, in order, and a note on the entries that are nobody's.
pub fn share_out(
    entries: Vec<File>,
    roster: Roster,
    root: &Path,
    course: &Course,
) -> (Vec<Unread>, Option<String>) {
    let mut found: BTreeMap<String, Unread> = BTreeMap::new();
    let mut strays = Vec::new();
    let prefix = assignment_prefix(&entries, &roster);
    for (entry, upload) in entries.iter().zip(lms::uploads(&entries)) {
        // A link is followed, unless it would hand in the course or a classmate's work.
        let target = entry.origin.canonicalize().unwrap_or_default();
        let borrowed = target != entry.origin
            && (target.starts_with(root)
                || root.starts_with(&target)
                || target.starts_with(&course.root));
        let entry = File::at(&target, entry.path.clone());
        match upload {
            _ if borrowed => strays.push(entry.name()),
            Some(upload) if !roster.has(&entry.student()) => {
                for student in owners(&upload, &roster) {
                    found.entry(student).or_default().add(&entry, &upload);
                }
            }
            _ if entry.rank() < 5 || roster.has(&entry.student()) => {
                let name = entry.student();
                let student =
                    name.strip_prefix(&prefix).filter(|it| !it.is_empty()).unwrap_or(&name);
                found.entry(student.into()).or_default().entries.push(entry);
            }
            _ => strays.push(entry.name()),
        }
    }
    let mut all_unread = enrol(found, roster);
    all_unread.sort_by(|a, b| class_order(&a.enrolment.student, &b.enrolment.student));
    let note = format!("Not taken for a student's work: {}.", list(&strays));
    (all_unread, (!strays.is_empty()).then_some(note))
}

/// The `lab1-` that GitHub Classroom puts before each login, if the roster shows it to be that.
fn assignment_prefix(entries: &[File], roster: &Roster) -> String {
    let names: Vec<String> = entries.iter().filter(|it| it.rank() < 5).map(File::student).collect();
    let first = names.first().filter(|_| !names.iter().any(|name| roster.has(name)));
    let prefixes = first.into_iter().flat_map(|it| it.match_indices('-').map(|(at, _)| &it[..=at]));
    let shared = prefixes.filter(|prefix| names.iter().all(|name| name.starts_with(prefix)));
    let known = |prefix: &str| names.iter().filter(|it| roster.has(&it[prefix.len()..])).count();
    let best = shared.max_by_key(|prefix| known(prefix));
    best.filter(|prefix| known(prefix) * 2 > names.len()).unwrap_or_default().into()
}

/// The ids of those whose upload this is. A team's number is no participant's, whoever shares it.
fn owners(upload: &Upload, roster: &Roster) -> Vec<String> {
    let number = upload.number.as_deref();
    match roster.team(&upload.owner) {
        Some(members) if members.is_empty() => {
            vec![format!("{} {}", upload.owner, number.unwrap_or_default()).trim().into()]
        }
        Some(members) => members,
        None => vec![number.unwrap_or(&upload.owner).into()],
    }
}

impl Unread {
    fn add(&mut self, entry: &File, upload: &Upload) {
        self.is_upload = true;
        self.enrolment.name = Some(upload.owner.clone());
        self.enrolment.is_marked_late = self.enrolment.is_marked_late.max(upload.is_late);
        match &upload.file {
            // An archive that was unpacked by hand, or Moodle's folder.
            Some(_) if entry.kind == Kind::Folder => self.entries.push(entry.clone()),
            Some(name) => {
                let name = Path::new(name).file_name().unwrap_or("file".as_ref());
                self.entries.push(File::at(&entry.origin, name.into()));
            }
            None => {
                self.has_typed_text = true;
                // The instructor may have saved the program in it.
                self.entries.extend(Some(entry.clone()).filter(|it| it.kind == Kind::Folder));
            }
        }
    }
}

/// Gives each submission its row, and each row that is left an empty submission.
fn enrol(found: BTreeMap<String, Unread>, mut roster: Roster) -> Vec<Unread> {
    // Exact spellings claim their rows first, so that `Ana` cannot take the row of `ana`.
    let exact: Vec<_> = found.keys().map(|student| roster.take_exactly(student)).collect();
    let mut all_unread = Vec::new();
    for ((student, mut unread), exact) in found.into_iter().zip(exact) {
        // An LMS's number is never someone's login or other id.
        let row = exact.or_else(|| (!unread.is_upload).then(|| roster.take(&student))?);
        unread
            .notes
            .extend((roster.was_given && row.is_none()).then(|| "not on the roster".into()));
        let row = row.unwrap_or(Enrolment { student, ..Enrolment::default() });
        let from_name = std::mem::take(&mut unread.enrolment);
        // Moodle writes the same name in both places, unless marking is blind.
        let is_moodles =
            row.is_from_lms && row.team.is_none() && from_name.is_marked_late.is_none();
        if let Some((named, listed)) = from_name.name.as_ref().zip(row.name.as_ref())
            && is_moodles
            && !could_be_one_name(named, listed)
        {
            unread.notes.push(format!("is {listed} on the roster, but {named} in the download"));
        }
        let is_draft = row.moodle_status == Some(MoodleStatus::Draft);
        unread.notes.extend(is_draft.then(|| "is a draft on Moodle, and was graded".into()));
        unread.enrolment = Enrolment {
            name: row.name.or(from_name.name),
            is_marked_late: from_name.is_marked_late,
            ..row
        };
        all_unread.push(unread);
    }
    let has_lms_sheet = roster.has_lms_sheet;
    all_unread
        .extend(roster.into_rows().map(|enrolment| Unread { enrolment, ..Unread::default() }));
    for unread in all_unread.iter_mut().filter(|it| has_lms_sheet && !it.enrolment.is_from_lms) {
        let note = "is not on the LMS's sheet: check the id or email";
        unread.notes.extend(unread.notes.is_empty().then(|| note.into()));
    }
    all_unread
}
