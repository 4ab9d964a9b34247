//! Decides which student owns each file or folder in a class folder, including students who are not
//! on the roster.

use std::collections::BTreeMap;
use std::path::Path;

use super::lms::{self, LmsDownload, LmsDownloadParserInputs, LmsSubmission, Submitter};
use super::near_misses;
use super::roster::{LmsSubmissionStatus, Roster, RosterEntry};
use crate::course::Course;
use crate::input::InputError;
use crate::languages::File;
use crate::text::{list, natural_order, normalize_name};

/// The files and folders that one student handed in, before their contents are read.
#[derive(Debug, Clone, Default)]
pub struct SubmissionFileListing {
    pub enrolment: RosterEntry,
    pub entries: Vec<File>,
    /// Whether the entries are the files of one LMS upload.
    /// Otherwise each entry is a whole submission.
    pub is_upload: bool,
    /// Whether the student typed text or a link into the LMS.
    pub has_typed_text: bool,
    /// The names of the programs that are in the student's earlier attempts but not in the last
    /// one.
    pub dropped_files: Vec<String>,
    /// If no work is found for this student, the grade is put on hold with this reason instead of
    /// counting as missing.
    pub hold_if_missing: Option<String>,
    pub notes: Vec<String>,
}

/// The entries of a class folder, split into LMS uploads, other submissions and unrelated files.
pub struct SubmissionsFolderEntries {
    pub download: LmsDownload,
    /// The submissions whose names do not follow any LMS's naming scheme.
    non_lms: Vec<File>,
    /// The names of the files and folders that are not any student's work.
    strays: Vec<String>,
}

/// Compares two student ids in the order that every report lists students.
pub fn class_order(a: &str, b: &str) -> std::cmp::Ordering {
    natural_order(&normalize_name(a), &normalize_name(b)).then_with(|| a.cmp(b))
}

impl SubmissionsFolderEntries {
    pub fn classify(
        entries: &[File],
        roster: &Roster,
        root: &Path,
        course: &Course,
    ) -> Result<Self, InputError> {
        let (mut own, mut strays) = (Vec::new(), Vec::new());
        for entry in entries {
            // Follow a symlink, unless it points at the course's files or at a classmate's work.
            let target = entry.origin.canonicalize().unwrap_or_default();
            let is_borrowed = target.starts_with(root)
                || root.starts_with(&target)
                || target.starts_with(&course.root);
            if target != entry.origin && is_borrowed {
                strays.push(entry.name());
            } else {
                own.push(File { origin: target, ..entry.clone() });
            }
        }
        let (mut non_lms, unlisted): (Vec<File>, Vec<File>) =
            own.into_iter().partition(|entry| roster.has(&entry.student()));
        let download =
            lms::read_download(LmsDownloadParserInputs { entries: &unlisted, roster, course })?;
        for entry in unlisted.into_iter().filter(|it| !download.claimed.contains(&it.path)) {
            if entry.may_be_work() {
                non_lms.push(entry);
            } else {
                strays.push(entry.name());
            }
        }
        non_lms.sort_by(|a, b| a.path.cmp(&b.path));
        strays.sort();
        Ok(Self { download, non_lms, strays })
    }

    /// Fails if one student seems to have several entries, named by a scheme that gradekit does not
    /// know. `shown` is the path to name in the error.
    pub fn check_naming(
        &self,
        roster: &Roster,
        course: &Course,
        shown: &Path,
    ) -> Result<(), InputError> {
        let prefix = assignment_prefix(&self.non_lms, roster);
        let (mut listed, mut unlisted) = (BTreeMap::new(), BTreeMap::new());
        for entry in &self.non_lms {
            let student = student_of(entry, &prefix);
            let is_listed = roster.has(&student) || !roster.team_members(&student).is_empty();
            if is_listed { &mut listed } else { &mut unlisted }.entry(student).or_insert(entry);
        }
        let [listed, unlisted] = [listed, unlisted].map(|it| Vec::from_iter(it.into_values()));
        let Some([first, second]) = lms::files_of_one_student(&unlisted, &listed, course) else {
            return Ok(());
        };
        let cause = format!(
            "looks like a download with file names that gradekit does not recognize: `{}` and `{}` seem to belong to the same student",
            first.name(),
            second.name()
        );
        let help = format!(
            "put each student's files in a folder of their own. If these are two students, list `{}` and `{}` under `student` in a roster.csv",
            first.student(),
            second.student()
        );
        Err(InputError::new(shown, cause, help))
    }

    /// Returns every student's submission in report order, and a note that lists the entries that
    /// belong to no student.
    pub fn assign(self, roster: Roster) -> (Vec<SubmissionFileListing>, Option<String>) {
        let Self { download: LmsDownload { hand_ins, mut holds, .. }, non_lms, strays } = self;
        let mut found: BTreeMap<String, SubmissionFileListing> = BTreeMap::new();
        for hand_in in &hand_ins {
            for owner in &hand_in.owners {
                found.entry(owner.id.clone()).or_default().add(hand_in, owner);
            }
        }
        let prefix = assignment_prefix(&non_lms, &roster);
        for entry in non_lms {
            let name = student_of(&entry, &prefix);
            let is_a_student = roster.has(&name) || found.contains_key(&name);
            let members = if is_a_student { Vec::new() } else { roster.team_members(&name) };
            for member in &members {
                found.entry(member.student.clone()).or_default().entries.push(entry.clone());
            }
            if members.is_empty() {
                found.entry(name).or_default().entries.push(entry);
            }
        }
        let (mut class, unlisted) = match_to_roster(found, roster);
        for raw in &mut class {
            raw.hold_if_missing = holds.remove(&raw.enrolment.student);
        }
        near_misses::hold_likely_owners(&mut class, &unlisted);
        class.sort_by(|a, b| class_order(&a.enrolment.student, &b.enrolment.student));
        let note = format!("Not taken for a student's work: {}.", list(&strays));
        (class, (!strays.is_empty()).then_some(note))
    }
}

fn student_of(entry: &File, prefix: &str) -> String {
    let name = entry.student();
    name.strip_prefix(prefix).filter(|rest| !rest.is_empty()).unwrap_or(&name).into()
}

/// Returns the prefix, such as `lab1-`, that GitHub Classroom puts before each login or team name.
/// The result is empty unless removing the prefix makes most names match the roster.
fn assignment_prefix(entries: &[File], roster: &Roster) -> String {
    let is_known = |name: &str| roster.has(name) || !roster.team_members(name).is_empty();
    let names: Vec<String> =
        entries.iter().filter(|it| it.may_be_work()).map(File::student).collect();
    let first = names.first().filter(|_| !names.iter().any(|name| is_known(name)));
    let prefixes = first.into_iter().flat_map(|it| it.match_indices('-').map(|(at, _)| &it[..=at]));
    let shared = prefixes.filter(|prefix| names.iter().all(|name| name.starts_with(prefix)));
    let known = |prefix: &str| names.iter().filter(|it| is_known(&it[prefix.len()..])).count();
    let best = shared.max_by_key(|prefix| known(prefix));
    best.filter(|prefix| known(prefix) * 2 > names.len()).unwrap_or_default().into()
}

impl SubmissionFileListing {
    fn add(&mut self, hand_in: &LmsSubmission, owner: &Submitter) {
        // An LMS may list one student twice, for example after a change of team.
        // The later submission counts.
        if self.is_upload && hand_in.submitted.is_some() {
            let zone = jiff::tz::TimeZone::UTC;
            let time = |time: &Option<crate::course::DateTimeWithPrecision>| {
                time.as_ref()?.last_second(&zone)
            };
            if time(&hand_in.submitted) < time(&self.enrolment.submitted) {
                return;
            }
            *self = Self::default();
        }
        self.is_upload = true;
        self.entries.extend(hand_in.files.iter().cloned());
        self.has_typed_text |= hand_in.has_typed_text;
        self.dropped_files.clone_from(&hand_in.dropped_files);
        self.notes.extend(hand_in.notes.iter().cloned());
        self.enrolment = RosterEntry {
            name: owner.name.clone(),
            email: owner.email.clone(),
            logins: owner.logins.clone(),
            team: hand_in.facts.team.clone(),
            lms: hand_in.facts.clone(),
            submitted: hand_in.submitted.clone(),
            is_timed_by_lms: hand_in.submitted.is_some(),
            ..RosterEntry::default()
        };
    }
}

/// Pairs each submission with its roster row, and adds an empty submission for each remaining row.
/// Also returns the indexes of the submissions that are not on the roster.
fn match_to_roster(
    found: BTreeMap<String, SubmissionFileListing>,
    mut roster: Roster,
) -> (Vec<SubmissionFileListing>, Vec<usize>) {
    // Match exact spellings first, so that the folder `Ana` cannot take the roster row of `ana`.
    let exact: Vec<_> = found.keys().map(|student| roster.take_exactly(student)).collect();
    let (mut class, mut unlisted) = (Vec::new(), Vec::new());
    for ((student, mut raw), exact) in found.into_iter().zip(exact) {
        // An LMS upload must match a row's id exactly.
        // The LMS's number for one student could equal another student's login.
        let row = exact.or_else(|| (!raw.is_upload).then(|| roster.take(&student))?);
        if roster.was_given && row.is_none() {
            raw.notes.push("not on the roster".into());
            unlisted.push(class.len());
        }
        let row = row.unwrap_or_else(|| RosterEntry::of(&student));
        if row.lms.status == Some(LmsSubmissionStatus::Draft) {
            raw.notes.push("is a draft on Moodle, and was graded".into());
        }
        // The roster's values override the download's. The LMS's own facts are the exception,
        // because the download knows best where feedback must be sent.
        let from_download = RosterEntry { student: row.student.clone(), ..raw.enrolment };
        let lms = from_download.lms.clone().merged_over(row.lms.clone());
        raw.enrolment = RosterEntry { lms, ..row.merged_over(from_download) };
        class.push(raw);
    }
    let has_lms_sheet = roster.has_lms_sheet;
    class.extend(
        roster
            .into_rows()
            .map(|enrolment| SubmissionFileListing { enrolment, ..Default::default() }),
    );
    for raw in class.iter_mut().filter(|it| has_lms_sheet && !it.enrolment.is_from_lms) {
        if raw.notes.is_empty() {
            raw.notes.push("is not on the LMS's sheet: check the id or email".into());
        }
    }
    (class, unlisted)
}
