//! Reads D2L Brightspace's files: an assignment's download, and the sheet exported from Grades.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::tz::TimeZone;

use super::{
    AssignmentColumnSelector, FormattedGradeSheetNumber, GradeUploadLayout, Lms, LmsDownload,
    LmsDownloadParserInputs, LmsFormat, LmsSubmission, Submitter,
};
use crate::course::DateTimeWithPrecision;
use crate::input::InputError;
use crate::intake::roster::RosterColumn::*;
use crate::intake::roster::{
    ColumnHeaders, LmsSubmissionStatus, Roster, RosterEntry, RosterSheet, letters_and_digits,
};
use crate::languages::source::pattern;
use crate::text::{could_be_one_name, normalize_name, plain_words};

/// The column headers of a Brightspace sheet, followed by those that an instructor may add to it.
const HEADERS: ColumnHeaders = &[
    (Student, "username"),
    (Login, "orgdefinedid"),
    (Name, "lastname firstname"),
    (Email, "email"),
    (Group, "group"),
    (Team, "team"),
    (Submitted, "submitted"),
    (Due, "due"),
    (Adjust, "adjust"),
    (Note, "note"),
];
const END_OF_LINE: &str = "endoflineindicator";
/// The name of the page in a Brightspace download that holds the students' comments.
const INDEX: &str = "index.html";

pub struct BrightspaceLmsFormat;

impl LmsFormat for BrightspaceLmsFormat {
    fn read_download(&self, folder: LmsDownloadParserInputs) -> Result<LmsDownload, InputError> {
        let mut download = LmsDownload::default();
        let mut by_owner: BTreeMap<(String, String), BTreeMap<_, LmsSubmission>> = BTreeMap::new();
        for entry in folder.entries {
            if entry.name() == INDEX {
                download.claimed.insert(entry.path.clone());
            }
            let Some(name) = BrightspaceFileName::read(&entry.name()) else { continue };
            download.claimed.insert(entry.path.clone());
            let time: DateTimeWithPrecision = name.time.parse().map_err(|cause| {
                let help = "set your Brightspace account to English, with dates such as Sep 20, 2024, and download again";
                InputError::new(&entry.path, format!("`{}` {cause}", name.time), help)
            })?;
            let order = time.last_second(&TimeZone::UTC);
            // Collect a group's attempts under the group's name, because any member may hand in.
            // The group's name comes before the member's name.
            let student_or_group = name.owner.split(" - ").next().unwrap_or_default().to_owned();
            let attempts = by_owner.entry((name.number.clone(), student_or_group)).or_default();
            let attempt = attempts.entry(order).or_default();
            attempt.add(entry, &name.file);
            attempt.owners = vec![Submitter::named(&name.number, Some(&name.owner))];
            attempt.submitted = Some(time);
            attempt.facts.status = Some(LmsSubmissionStatus::Submitted);
        }
        let numbers: HashSet<&String> = by_owner.keys().map(|(number, _)| number).collect();
        let is_a_number_shared = numbers.len() < by_owner.len();
        for ((number, name), attempts) in by_owner {
            let Some(mut hand_in) = LmsSubmission::last_of(attempts) else { continue };
            if is_a_number_shared {
                hand_in.owners[0].id = format!("{number} {name}");
            }
            download.hand_ins.push(hand_in);
        }
        if !download.hand_ins.is_empty() {
            match_to_roster(&mut download, folder.roster);
        }
        Ok(download)
    }

    fn owner_in_name(&self, name: &str) -> Option<String> {
        Some(BrightspaceFileName::read(name)?.number)
    }

    fn is_header(&self, cells: &[String]) -> bool {
        let has = |column| Lms::Brightspace.has_column(cells, column);
        (has(Student) || has(Login))
            && cells.iter().any(|cell| letters_and_digits(cell) == END_OF_LINE)
    }

    fn headers(&self) -> ColumnHeaders {
        HEADERS
    }

    /// Removes the `#` that Brightspace puts before each id so that spreadsheets keep leading
    /// zeros.
    fn plain_id<'a>(&self, cell: &'a str) -> &'a str {
        cell.trim_start_matches('#')
    }

    fn upload_form<'a>(
        &self,
        sheet: &'a RosterSheet,
        wanted: AssignmentColumnSelector,
    ) -> Result<GradeUploadLayout<'a>, InputError> {
        // A grade column's header looks like `Lab 1 Points Grade <Numeric MaxPoints:10 Weight:5>`.
        let item = pattern!(r"(?is)^(.*) Points Grade\s*<Numeric MaxPoints:([0-9][0-9.,]*)");
        let grade = wanted.find(sheet, |header| Some(vec![item.captures(header)?[1].into()]))?;
        let header = sheet.header();
        let parts = item.captures(header.cell(grade)).expect("it was read to be found");
        let maximum = FormattedGradeSheetNumber::maximum(sheet, header, &parts[2])?;
        // Brightspace asks that names and emails are left out of an import.
        let columns = [sheet.places_meaning(&[Student, Login]), sheet.places_of(END_OF_LINE)];
        Ok(GradeUploadLayout::new(columns.concat(), grade, &maximum))
    }

    fn finish_row(&self, sheet: &RosterSheet, cells: &mut [String]) {
        for place in sheet.places_of(END_OF_LINE) {
            cells[place] = "#".into();
        }
    }

    fn where_to_get_the_sheet(&self) -> &'static str {
        "use Grades > Enter Grades > Export in Brightspace, with \"Points grade\" ticked"
    }
}

/// The parsed name of a file in a Brightspace download, such as
/// `202020-29393 - Ana López - Sep 20, 2024 1035 PM - main.py`.
struct BrightspaceFileName {
    /// Brightspace's internal number for the student or group.
    /// Its exported sheets do not include this number.
    number: String,
    /// The student's name. An id or a group's name may come before it.
    owner: String,
    time: String,
    /// The name of the uploaded file. It is empty when the entry is a folder.
    file: String,
}

impl BrightspaceFileName {
    fn read(name: &str) -> Option<Self> {
        if !name.starts_with(|letter: char| letter.is_ascii_digit()) || !name.contains(" - ") {
            return None;
        }
        let parts = pattern!(
            r"(?sx) ^ (?<number>[0-9]+) - [0-9]+ \ ?-\  (?<owner>.+?) \ ?-\ 
              (?<date> [^-]*? [0-9]{4} | [0-9]{1,4} - [0-9]{1,2} - [0-9]{1,4} ) ,? \s (?<hour>[0-9]{1,2}) [_:.]? (?<minute>[0-9]{2})
              (?<half> \s? (?i:[AP]M) )? (?: \ -\  (?<file>.+) )? $"
        )
        .captures(name)?;
        let part = |name| parts.name(name).map_or("", |part| part.as_str());
        let time = format!("{} {}:{}{}", part("date"), part("hour"), part("minute"), part("half"));
        Some(Self {
            number: part("number").into(),
            owner: part("owner").into(),
            time,
            file: part("file").into(),
        })
    }
}

/// Matches each Brightspace submission to a roster row. The download and the grade sheet have no id
/// in common, so students are matched by name, and only when the match is unambiguous.
fn match_to_roster(download: &mut LmsDownload, roster: &Roster) {
    let mut by_name: HashMap<Vec<String>, Vec<&RosterEntry>> = HashMap::new();
    for row in roster.rows() {
        if let Some(name) = &row.name {
            by_name.entry(sorted_words(name)).or_default().push(row);
        }
    }
    let found: Vec<Option<&RosterEntry>> =
        download.hand_ins.iter().map(|it| find_row(&it.owners[0], roster, &by_name)).collect();
    let mut claims: HashMap<&str, usize> = HashMap::new();
    for row in found.iter().flatten() {
        *claims.entry(&row.student).or_default() += 1;
    }

    let (mut unmatched, mut unknown_groups) = (Vec::new(), Vec::new());
    for (hand_in, row) in download.hand_ins.iter_mut().zip(found) {
        let person = &mut hand_in.owners[0];
        let written = person.name.clone().unwrap_or_default();
        let before_the_name = written.rsplit_once(" - ").map(|(start, _)| start);
        let group = before_the_name.filter(|start| roster.find(start).is_none());
        let mut members = roster.team_members(group.unwrap_or(&written));
        if members.is_empty() && row.is_none_or(|row| row.team.is_none()) {
            unknown_groups.extend(group.map(String::from));
        }
        if let Some(row) = row.filter(|row| claims[&*row.student] == 1)
            && !members.iter().any(|member| member.student == row.student)
        {
            members.push(row);
        }
        if members.is_empty() {
            unmatched.push(format!("{} {written}", person.id));
        } else {
            hand_in.owners = Submitter::of_rows(&members);
        }
    }
    let next_step = "add a roster with the student's username under `student`, and that number under `identifier`";
    download.hold_for_unmatched(roster, &unmatched, next_step);
    download.hold_students_without_team(roster, &unknown_groups);
}

fn find_row<'a>(
    person: &Submitter,
    roster: &'a Roster,
    by_name: &HashMap<Vec<String>, Vec<&'a RosterEntry>>,
) -> Option<&'a RosterEntry> {
    let written = person.name.as_deref()?;
    let without_group = written.rsplit(" - ").next()?;
    let has_this_name = |row: &&RosterEntry, name: &str| {
        row.name.as_ref().is_none_or(|listed| could_be_one_name(listed, name))
    };
    if let Some(row) = roster.find(&person.id).filter(|row| has_this_name(row, without_group)) {
        return Some(row);
    }
    if let Some(row) = written.split_once(" - ").and_then(|(start, _)| roster.find(start)) {
        return Some(row);
    }
    if let Some(rows) = by_name.get(&sorted_words(without_group)) {
        return (rows.len() == 1).then_some(rows[0]);
    }
    // The name may start with a username. Require a full name after it, so that the user `ana` does
    // not get the work of another student called Ana.
    let (username, name) = without_group.split_once([' ', '_'])?;
    let row = roster.find(&normalize_name(username))?;
    let is_whole_name = match &row.name {
        Some(listed) => sorted_words(listed) == sorted_words(name),
        None => {
            name.contains(' ')
                && (username == row.student || row.logins.iter().any(|it| it == username))
        }
    };
    is_whole_name.then_some(row)
}

/// Returns the words of a name, normalized and sorted, so that `López, Ana` equals `Ana Lopez`.
fn sorted_words(name: &str) -> Vec<String> {
    let mut words = plain_words(&name.replace(['\'', '’'], ""));
    words.sort_unstable();
    words
}
