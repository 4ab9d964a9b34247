//! Reads Blackboard Learn's files (Original view): the "Assignment File Download" and the Grade
//! Center's sheet.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    AssignmentColumnSelector, FormattedGradeSheetNumber, GradeUploadLayout, Lms, LmsDownload,
    LmsDownloadParserInputs, LmsFormat, LmsGradeCellState, LmsSubmission, Submitter,
};
use crate::course::{DateTimeWithPrecision, DeadlinesAndLatePolicy};
use crate::input::InputError;
use crate::intake::roster::RosterColumn::*;
use crate::intake::roster::{
    ColumnHeaders, CsvRow, LmsSubmissionStatus, Roster, RosterEntry, RosterSheet,
};
use crate::languages::File;
use crate::languages::source::{ParsedSourceFile, pattern};
use crate::text::normalize_name;

/// The column headers of a Blackboard sheet, followed by those that an instructor may add to it.
const HEADERS: ColumnHeaders = &[
    (Student, "username nombredeusuario nomdutilisateur"),
    (Name, "lastname firstname apellidos nombre nom prénom"),
    (Login, "studentid codeétudiant iddeestudiante"),
    (Feedback, "feedbacktolearner feedbackfourniàlapprenant"),
    (Email, "email"),
    (Group, "group"),
    (Team, "team"),
    (Submitted, "submitted"),
    (Due, "due"),
    (Adjust, "adjust"),
    (Note, "note"),
];
/// The header, in English and French, of the last comment column that follows a grade in a
/// Blackboard sheet.
const FEEDBACK_FORMAT: &str = "feedbackformat formatdufeedback";
/// The number of comment columns after a grade in a Blackboard sheet: the grader's notes, the
/// feedback, and a format column for each.
const COMMENT_COLUMNS: usize = 4;

pub struct BlackboardLmsFormat;

impl LmsFormat for BlackboardLmsFormat {
    fn read_download(&self, folder: LmsDownloadParserInputs) -> Result<LmsDownload, InputError> {
        let mut download = LmsDownload::default();
        let mut by_start: BTreeMap<String, BTreeMap<String, SubmissionAttempt>> = BTreeMap::new();
        let names: HashSet<String> = folder.entries.iter().map(File::name).collect();
        for entry in folder.entries {
            // Blackboard translates the word "attempt" in file names. Accept an unknown word only
            // if the folder also has Blackboard's receipt file for that attempt.
            let Some(BlackboardFileName { start, time, file, .. }) =
                BlackboardFileName::read(&entry.name())
                    .filter(|name| name.has_known_word() || names.contains(&name.receipt_name()))
            else {
                continue;
            };
            download.claimed.insert(entry.path.clone());
            let attempt = by_start.entry(start).or_default().entry(time).or_default();
            match file {
                Some(name) => attempt.files.push((entry, name)),
                None => attempt.receipt = SubmissionReceipt::read(entry),
            }
        }
        let assignment = common_prefix(by_start.keys().map(String::as_str).collect()).to_owned();
        let mut unmatched = Vec::new();
        for (start, attempts) in &by_start {
            let receipt = attempts.values().next_back().map(|attempt| &attempt.receipt);
            let hand_ins = attempts.iter().map(|(time, attempt)| (time, attempt.hand_in(time)));
            let Some((mut hand_in, receipt)) =
                LmsSubmission::last_of(hand_ins.collect()).zip(receipt)
            else {
                continue;
            };
            let owner = owner_in(start, &assignment, receipt, folder.roster);
            let members = folder.roster.team_members(&owner);
            if folder.roster.find(&owner).is_none() && !members.is_empty() {
                hand_in.owners = Submitter::of_rows(&members);
            } else {
                // An owner who is not on the roster may be a group. But if the receipt has a
                // username, the owner is a student, who may have left the course.
                if folder.roster.find(&owner).is_none() && receipt.username.is_none() {
                    unmatched.push(owner.clone());
                }
                let id = folder.roster.id_of(&owner);
                hand_in.owners = vec![Submitter::named(&id, receipt.name.as_deref())];
            }
            download.hand_ins.push(hand_in);
        }
        let next_step = "if that is a group, put its name under `team` for each member";
        download.hold_for_unmatched(folder.roster, &unmatched, next_step);
        Ok(download)
    }

    fn owner_in_name(&self, name: &str) -> Option<String> {
        Some(BlackboardFileName::read(name).filter(BlackboardFileName::has_known_word)?.start)
    }

    fn is_header(&self, cells: &[String]) -> bool {
        Lms::Blackboard.has_column(cells, Student)
            && cells
                .iter()
                .any(|cell| cell.contains('|') && GradeColumnHeader::read(cell).is_some())
    }

    fn headers(&self) -> ColumnHeaders {
        HEADERS
    }

    /// Marks a student as having submitted if their grade cell says "Needs Grading".
    /// This applies only to a sheet with exactly one assignment.
    fn read_rows(
        &self,
        sheet: &RosterSheet,
        rows: &mut [(&CsvRow, RosterEntry)],
        _: &DeadlinesAndLatePolicy,
    ) -> Result<(), InputError> {
        let headers =
            sheet.header().cells.iter().map(|cell| GradeColumnHeader::read(cell)).enumerate();
        let assignments =
            headers.filter(|(_, header)| header.as_ref().is_some_and(|it| !it.is_calculated));
        let [(place, _)] = assignments.collect::<Vec<_>>()[..] else { return Ok(()) };
        for (row, student) in rows {
            // After a new attempt, the cell has the old grade in parentheses after the status.
            let status = row.cell(place).split('(').next().unwrap_or_default();
            if self.grade_cell(sheet, row, status) == LmsGradeCellState::AwaitsGrade {
                student.lms.status = Some(LmsSubmissionStatus::Submitted);
            }
        }
        Ok(())
    }

    fn upload_form<'a>(
        &self,
        sheet: &'a RosterSheet,
        wanted: AssignmentColumnSelector,
    ) -> Result<GradeUploadLayout<'a>, InputError> {
        let grade = wanted.find(sheet, |header| {
            let header = GradeColumnHeader::read(header).filter(|it| !it.is_calculated)?;
            Some(vec![header.name, header.number])
        })?;
        let header = sheet.header();
        let parts = GradeColumnHeader::read(header.cell(grade)).expect("it was read to be found");
        if !["", "score", "puntuación", "note"].contains(&&*normalize_name(&parts.display)) {
            let cause =
                format!("`{}` is shown as {}, and not as points", parts.name, parts.display);
            let help = "set the column's Primary Display to Score, and download the sheet again";
            return Err(sheet.error(header, cause, help));
        }
        let thousands = pattern!(r"[.,]([0-9]{3})\b");
        let maximum = FormattedGradeSheetNumber::maximum(
            sheet,
            header,
            &thousands.replace_all(&parts.points, "$1"),
        )?;
        let identity = sheet.places_meaning(&[Name, Student]);
        let mut form = GradeUploadLayout::new(identity, grade, &maximum);
        form.quotes_every_cell = true;
        let (students, _) = sheet.rows();
        form.has_decimal_comma |=
            students.iter().any(|row| pattern!(r"^[0-9]+,[0-9]+$").is_match(row.cell(grade)));
        // A grade's comment columns come directly after its own column.
        let comment_columns = grade + 1..=grade + COMMENT_COLUMNS;
        let has_other_grade_between = |place: usize| {
            (grade + 1..place)
                .any(|between| GradeColumnHeader::read(header.cell(between)).is_some())
        };
        let feedback = sheet.place(Feedback).filter(|place| comment_columns.contains(place));
        if feedback.is_some_and(|place| !has_other_grade_between(place)) {
            form.comment = feedback;
            let last = [sheet.places_of(FEEDBACK_FORMAT), sheet.places_meaning(&[Feedback])];
            let last = last.concat().into_iter().filter(|it| comment_columns.contains(it)).max();
            form.comment_columns = (grade + 1..=last.unwrap_or(grade)).collect();
        }
        Ok(form)
    }

    fn grade_cell(&self, _: &RosterSheet, _: &CsvRow, cell: &str) -> LmsGradeCellState {
        match &*normalize_name(cell) {
            "needs grading" | "needs marking" => LmsGradeCellState::AwaitsGrade,
            "in progress" => LmsGradeCellState::Empty,
            // Any other word in a grade cell, such as "Exempt", is a status that a person set, so
            // treat the student as excused.
            word if word.starts_with(char::is_alphabetic) && !word.contains('(') => {
                LmsGradeCellState::Excused
            }
            _ => LmsGradeCellState::of_text(cell),
        }
    }

    fn finish_row(&self, sheet: &RosterSheet, cells: &mut [String]) {
        for place in sheet.places_of(FEEDBACK_FORMAT) {
            cells[place] = "HTML".into();
        }
    }

    fn where_to_get_the_sheet(&self) -> &'static str {
        "use Work Offline > Download in Blackboard's Grade Center"
    }
}

/// The parsed name of a file in a Blackboard download, such as
/// `Lab 1_bob_attempt_2027-03-01-10-00-00_total.py`.
struct BlackboardFileName {
    /// The assignment's name and the username, joined by `_`.
    /// Both may contain underscores themselves.
    start: String,
    /// The word "attempt" in the file name, which Blackboard writes in the course's language.
    word: String,
    time: String,
    /// The student's own name for the file.
    /// It is `None` for the receipt that Blackboard adds to each attempt.
    file: Option<String>,
}

impl BlackboardFileName {
    fn read(name: &str) -> Option<Self> {
        if name.matches('-').count() < 5 {
            return None;
        }
        let parts = pattern!(r"(?s)^(.+?_.+?)_(\p{L}+)_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$")
            .captures(name)?;
        let file = parts.get(4).map(|file| file.as_str().into());
        Some(Self { start: parts[1].into(), word: parts[2].into(), time: parts[3].into(), file })
    }

    fn has_known_word(&self) -> bool {
        ["attempt", "tentative"].contains(&&*normalize_name(&self.word))
    }

    fn receipt_name(&self) -> String {
        format!("{}_{}_{}.txt", self.start, self.word, self.time)
    }
}

#[derive(Default)]
struct SubmissionAttempt<'a> {
    files: Vec<(&'a File, String)>,
    receipt: SubmissionReceipt,
}

impl SubmissionAttempt<'_> {
    /// Converts this attempt to an LMS submission. `time` is the timestamp in the attempt's file
    /// names, which is used if the receipt has no time.
    fn hand_in(&self, time: &str) -> LmsSubmission {
        let mut hand_in =
            LmsSubmission { has_typed_text: self.files.is_empty(), ..LmsSubmission::default() };
        for (entry, name) in &self.files {
            hand_in.add(entry, self.receipt.original_names.get(&entry.name()).unwrap_or(name));
        }
        let (date, clock) = time.split_at("2027-03-01".len());
        let in_name = format!("{date} {}", clock[1..].replace('-', ":")).parse().ok();
        hand_in.submitted = self.receipt.submitted.clone().or(in_name);
        hand_in.facts.zone.clone_from(&self.receipt.zone);
        hand_in.facts.status = Some(LmsSubmissionStatus::Submitted);
        hand_in
    }
}

/// The contents of the receipt, a text file that Blackboard writes for each attempt at an
/// assignment.
#[derive(Default)]
struct SubmissionReceipt {
    name: Option<String>,
    /// The submitter's username. It is `None` on the receipt of a group's submission.
    username: Option<String>,
    submitted: Option<DateTimeWithPrecision>,
    /// The time zone of the submission time, such as `CET`.
    zone: Option<String>,
    /// Maps each file's name in the download to the name that the student gave the file.
    original_names: HashMap<String, String>,
}

impl SubmissionReceipt {
    fn read(file: &File) -> Self {
        let text = ParsedSourceFile::read(file).text;
        let mut receipt = Self::default();
        let mut original = None;
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        for (number, line) in lines.enumerate() {
            let Some((key, value)) = line.split_once(':') else { continue };
            let value = value.trim();
            // Trust the name and date only in the receipt's first three lines.
            // Later lines hold text that the student typed, which could imitate them.
            match &*normalize_name(key) {
                "name" | "nombre" | "nom" if number < 3 => receipt.read_name(value),
                "date submitted" if number < 3 => receipt.read_time(value),
                "original filename" => original = Some(value),
                "filename" => {
                    receipt
                        .original_names
                        .extend(original.take().map(|it| (value.into(), it.into())));
                }
                _ => {}
            }
        }
        receipt
    }

    /// Parses a student's name and username from a value such as `Ana López (alopez)`.
    fn read_name(&mut self, value: &str) {
        let parts = value.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        self.name = Some(parts.map_or(value, |(name, _)| name).trim().into());
        self.username = parts.map(|(_, username)| username.into());
    }

    /// Parses a submission time and its zone from a value such as
    /// `Monday, 1 March 2027 10:00:00 o'clock GMT`.
    fn read_time(&mut self, value: &str) {
        let value = value.replace(" o'clock", "");
        self.submitted = value.parse().ok();
        if self.submitted.is_none()
            && let Some((time, zone)) = value.rsplit_once(' ')
        {
            self.submitted = time.parse().ok();
            self.zone = self.submitted.is_some().then(|| zone.into());
        }
    }
}

/// Returns the longest prefix that ends in `_` and that all the names share.
/// In a Blackboard download, that prefix is normally the assignment's name.
fn common_prefix(starts: Vec<&str>) -> &str {
    let first = starts.first().copied().unwrap_or_default();
    let mut prefixes = first.rmatch_indices('_').map(|(place, _)| &first[..=place]);
    prefixes.find(|prefix| starts.iter().all(|start| start.starts_with(prefix))).unwrap_or_default()
}

/// Returns the username or group name at the end of `start`, a file name prefix such as
/// `Lab 1_bob`.
fn owner_in(start: &str, assignment: &str, receipt: &SubmissionReceipt, roster: &Roster) -> String {
    let in_receipt = receipt.username.as_ref().or(receipt.name.as_ref());
    if let Some(owner) =
        in_receipt.filter(|it| normalize_name(start).ends_with(&format!("_{}", normalize_name(it))))
    {
        return owner.clone();
    }
    let after_common_prefix = &start[assignment.len()..];
    // The shared prefix may include part of the usernames, as with `s_101` and `s_102`.
    // So prefer a longer name if the roster has it.
    let longer = assignment.match_indices('_').map(|(place, _)| &start[place + 1..]);
    let mut known = longer.filter(|it| roster.has(it) || !roster.team_members(it).is_empty());
    known.next().unwrap_or(after_common_prefix).into()
}

/// The parsed header of a Blackboard grade column, such as `Lab 1 [Total Pts: 100 Score] |1344236`.
struct GradeColumnHeader {
    name: String,
    points: String,
    display: String,
    number: String,
    /// Whether the column is a calculated total. Blackboard writes a total's points as `up to 100`.
    is_calculated: bool,
}

impl GradeColumnHeader {
    fn read(header: &str) -> Option<Self> {
        let parts =
            pattern!(r"(?s)^(.*)\[[^\[:]*:\s*([^0-9\]]*)([0-9][0-9.,]*)([^\]]*)\]\s*\|([0-9]+)$")
                .captures(header)?;
        Some(Self {
            name: parts[1].trim().into(),
            is_calculated: !parts[2].is_empty(),
            points: parts[3].into(),
            display: parts[4].trim().into(),
            number: parts[5].into(),
        })
    }
}
