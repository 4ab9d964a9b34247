//! Reads Moodle's files: "Download all submissions", and the offline grading worksheet in English,
//! Spanish or French.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::tz::TimeZone;
use unicode_normalization::UnicodeNormalization;

use super::{
    AssignmentColumnSelector, FormattedGradeSheetNumber, GradeUploadLayout, Lms, LmsDownload,
    LmsDownloadParserInputs, LmsFormat, LmsGradeCellState, LmsSubmission, Submitter,
};
use crate::course::{DateTimeWithPrecision, DeadlinesAndLatePolicy};
use crate::input::InputError;
use crate::intake::roster::RosterColumn::{self, *};
use crate::intake::roster::{
    ColumnHeaders, CsvRow, LmsLateness, LmsSubmissionStatus, Roster, RosterEntry, RosterSheet,
    letters_and_digits,
};
use crate::languages::FileKind;
use crate::languages::source::pattern;
use crate::text::{could_be_one_name, normalize_name};

const HEADERS: ColumnHeaders = &[
    (Student, "identifier identificador identifiant"),
    (Name, "fullname nombrecompleto nomcomplet"),
    (Email, "emailaddress direccióndecorreo direcciónemail adressedecourriel"),
    (Login, "idnumber númerodeid numérodidentification"),
    (Login, "username nombredeusuario nomdutilisateur"),
    (Team, "group grupo groupe"),
    (Status, "status estado estatus statut"),
    (LmsDue, "duedate fechadeentrega datelimite datederemise"),
    (Submitted, "lastmodifiedsubmission últimamodificaciónentrega últimamodificaciónenvío"),
    (Submitted, "dernièremodificationtravailremis"),
    (Grade, "grade calificación note"),
    (MaximumGrade, "maximumgrade calificaciónmáxima notemaximale"),
    (MayChange, "gradecanbechanged lacalificaciónpuedesercambiada lanotepeutêtremodifiée"),
    (GradedAt, "lastmodifiedgrade últimamodificacióncalificación dernièremodificationnote"),
    (Feedback, "feedbackcomments comentariosderetroalimentación"),
    (Feedback, "feedbackparcommentaires commentairesdefeedback"),
];
/// The words that Moodle puts in file names instead of a student's name when grading is anonymous.
const BLIND_NAMES: [&str; 2] = ["participant", "participante"];
/// The messages that Moodle writes in the group column for students who have no single team, and so
/// cannot hand in.
const NO_TEAM: [&str; 2] = ["not a member of any group", "member of more than one group"];

pub struct MoodleLmsFormat;

impl LmsFormat for MoodleLmsFormat {
    fn read_download(&self, folder: LmsDownloadParserInputs) -> Result<LmsDownload, InputError> {
        let mut download = LmsDownload::default();
        let mut by_owner: BTreeMap<(String, Option<String>), LmsSubmission> = BTreeMap::new();
        for entry in folder.entries {
            let Some(MoodleFileName { owner, number, file }) = MoodleFileName::read(&entry.name())
            else {
                continue;
            };
            download.claimed.insert(entry.path.clone());
            let hand_in = by_owner.entry((owner, number)).or_default();
            hand_in.has_typed_text |= file.is_none();
            // Keep a folder even if it is for typed text, because the instructor may have saved the
            // student's program in it.
            if file.is_some() || entry.kind == FileKind::Folder {
                hand_in.add(entry, &file.unwrap_or_default());
            }
        }
        let teams = teams_by_file_name(folder.roster);
        for ((owner, number), mut hand_in) in by_owner {
            hand_in.facts.feedback_file = number.as_deref().map(feedback_file);
            if teams.is_empty() {
                give_to_student(&mut hand_in, &owner, number.as_deref(), folder.roster);
            } else {
                let members =
                    teams.get(&normalize_team_name(&owner)).map_or(&[][..], Vec::as_slice);
                give_to_team(&mut hand_in, &owner, number.as_deref(), members, &mut download);
            }
            download.hand_ins.push(hand_in);
        }
        Ok(download)
    }

    fn owner_in_name(&self, name: &str) -> Option<String> {
        MoodleFileName::read(name).map(|name| name.number.unwrap_or(name.owner))
    }

    /// A Moodle id does not last, because Moodle renumbers the participants for each assignment.
    fn is_lasting_id(&self, _id: &str) -> bool {
        false
    }

    fn is_header(&self, cells: &[String]) -> bool {
        let has = |column| Lms::Moodle.has_column(cells, column);
        has(Student) && (has(MaximumGrade) || has(Submitted))
    }

    fn headers(&self) -> ColumnHeaders {
        HEADERS
    }

    fn plain_id<'a>(&self, cell: &'a str) -> &'a str {
        cell.trim_start_matches(|letter: char| !letter.is_ascii_digit())
    }

    fn read_rows(
        &self,
        sheet: &RosterSheet,
        rows: &mut [(&CsvRow, RosterEntry)],
        deadlines: &DeadlinesAndLatePolicy,
    ) -> Result<(), InputError> {
        let dues = rows.iter().map(|(row, _)| sheet.moment(row, LmsDue));
        let dues: Vec<Option<DateTimeWithPrecision>> = dues.collect::<Result<_, _>>()?;
        let class_due_dates = class_due_dates(&dues, deadlines);
        let statuses: Vec<&str> =
            rows.iter().map(|(row, _)| sheet.value(row, Status).unwrap_or_default()).collect();
        let has_due_date = !class_due_dates.is_empty()
            || statuses.iter().any(|status| days_late_in(status).is_some());

        for (((row, student), due), status) in rows.iter_mut().zip(dues).zip(statuses) {
            let extension = extension_in(status).map(|date| sheet.parse_moment(row, Status, date));
            let overridden = due.filter(|due| !class_due_dates.contains(due));
            student.due = extension.transpose()?.or(overridden);
            student
                .team
                .take_if(|team| NO_TEAM.iter().any(|it| normalize_name(team).starts_with(it)));
            student.is_timed_by_lms = student.submitted.is_some();

            let facts = &mut student.lms;
            facts.team.clone_from(&student.team);
            facts.status = read_status(status, student.submitted.is_some());
            if student.submitted.is_some() && !status.is_empty() {
                facts.lateness = Some(match days_late_in(status) {
                    Some(days) => LmsLateness::Late { days: Some(days) },
                    None => LmsLateness::OnTime { has_due_date },
                });
            }
            if sheet.value(row, Team).is_none() {
                facts.feedback_file = Some(feedback_file(&student.student));
            }
        }
        Ok(())
    }

    fn upload_form<'a>(
        &self,
        sheet: &'a RosterSheet,
        _: AssignmentColumnSelector,
    ) -> Result<GradeUploadLayout<'a>, InputError> {
        let (students, _) = sheet.rows();
        let (Some(grade), Some(_), Some(first)) =
            (sheet.place(Grade), sheet.place(MaximumGrade), students.first())
        else {
            let cause = "is not a Moodle worksheet with a maximum grade";
            return Err(InputError::new(sheet.path(), cause, self.where_to_get_the_sheet()));
        };
        let written = |row, column: RosterColumn| sheet.value(row, column).unwrap_or_default();
        let maximum =
            FormattedGradeSheetNumber::maximum(sheet, first, written(first, MaximumGrade))?;

        // Leave out the feedback columns, which follow the time of grading.
        // Moodle imports every feedback column that an upload has.
        let end = sheet.place(GradedAt).map_or(sheet.header().cells.len(), |place| place + 1);
        let comment = sheet.place(Feedback);
        let known = [Student, GradedAt].into_iter().filter_map(|column| sheet.place(column));
        let columns = (0..end).chain(known).filter(|place| Some(*place) != comment).collect();
        let mut form = GradeUploadLayout::new(columns, grade, &maximum);
        form.comment = comment;
        form.comment_columns.extend(comment);
        // Take the most decimals that any grade shows, because a spreadsheet drops trailing zeros.
        let grades =
            students.iter().filter_map(|row| FormattedGradeSheetNumber::read(written(row, Grade)));
        form.shown_decimals = grades.map(|it| it.decimals).fold(maximum.decimals, usize::max);
        // Never write a decimal comma in an English worksheet: Moodle would read 6,67 as 6.
        // Moodle accepts a decimal point in every language.
        form.has_decimal_comma &= letters_and_digits(&sheet.header().cells[grade]) != "grade";
        form.advice =
            Some("Moodle skips a student who was graded after you downloaded the worksheet.");
        Ok(form)
    }

    fn grade_cell(&self, sheet: &RosterSheet, row: &CsvRow, cell: &str) -> LmsGradeCellState {
        let is_locked =
            sheet.value(row, MayChange).is_some_and(|it| normalize_name(it).starts_with("no"));
        if is_locked { LmsGradeCellState::Locked } else { LmsGradeCellState::of_text(cell) }
    }

    /// Rewrites a Spanish or French grading date in numeric form. Moodle cannot parse its own dates
    /// in those languages, and would skip every student who has been graded before.
    fn finish_row(&self, sheet: &RosterSheet, cells: &mut [String]) {
        let Some(place) = sheet.place(GradedAt) else { return };
        let is_english = letters_and_digits(&sheet.header().cells[place]) == "lastmodifiedgrade";
        if !is_english && let Ok(time) = cells[place].parse::<DateTimeWithPrecision>() {
            cells[place] = time.to_string().replace('T', " ");
        }
    }

    fn where_to_get_the_sheet(&self) -> &'static str {
        "use Download grading worksheet, in an assignment that is graded by points"
    }
}

/// The parsed name of a file in a Moodle download, such as
/// `Ana López_123_assignsubmission_file_main.c`.
struct MoodleFileName {
    owner: String,
    /// Moodle's number for the participant or team. It is `None` for Moodle's default team.
    number: Option<String>,
    /// The name of the uploaded file.
    /// It is empty for a folder, and `None` for text typed into Moodle.
    file: Option<String>,
}

impl MoodleFileName {
    fn read(name: &str) -> Option<Self> {
        if !name.contains("_assignsubmission_") {
            return None;
        }
        // The pattern takes the first `_assignsubmission_`, so a student cannot change a file's
        // owner by the name they give the file.
        let parts = pattern!(r"(?s)^(.*?)(?:_([0-9]+))?_assignsubmission_([a-z]+)_?(.*)$")
            .captures(name)?;
        Some(Self {
            owner: parts[1].into(),
            number: parts.get(2).map(|number| number.as_str().into()),
            file: (&parts[3] == "file").then(|| parts[4].into()),
        })
    }
}

/// Returns the name for a feedback file.
/// Moodle delivers the file to the participant or team whose number is in the name.
fn feedback_file(number: &str) -> String {
    format!("gradekit_{number}_assignsubmission_file_feedback.html")
}

fn give_to_student(
    hand_in: &mut LmsSubmission,
    owner: &str,
    number: Option<&str>,
    roster: &Roster,
) {
    let id = number.unwrap_or(owner);
    let name = Some(owner).filter(|name| !BLIND_NAMES.contains(&&*normalize_name(name)));
    let listed = roster.with_id(id).filter(|row| row.is_from_lms).and_then(|row| row.name.as_ref());
    if let Some((name, listed)) = name.zip(listed)
        && !could_be_one_name(name, listed)
    {
        hand_in.notes.push(format!("is {listed} on the roster, but {name} in the download"));
    }
    hand_in.owners = vec![Submitter::named(id, name)];
}

/// Assigns a Moodle team's submission to `members`, the students whose team has this name.
/// The team's number is never used as a student's id, because a student can have the same number.
fn give_to_team(
    hand_in: &mut LmsSubmission,
    owner: &str,
    number: Option<&str>,
    members: &[&RosterEntry],
    download: &mut LmsDownload,
) {
    let teams: BTreeSet<&String> = members.iter().filter_map(|row| row.lms.team.as_ref()).collect();
    if teams.len() == 1 {
        hand_in.owners = Submitter::of_rows(members);
        return;
    }
    let id = format!("{owner} {}", number.unwrap_or_default());
    hand_in.owners = vec![Submitter::named(id.trim(), Some(owner))];
    for member in members {
        let reason = format!(
            "several teams are called `{owner}` in the download: rename one in Moodle, and download the work and the worksheet again"
        );
        download.holds.insert(member.student.clone(), reason);
    }
}

/// Groups the students of a Moodle worksheet by their team's name, as it is spelt in downloaded
/// file names.
fn teams_by_file_name(roster: &Roster) -> HashMap<String, Vec<&RosterEntry>> {
    let mut teams: HashMap<String, Vec<&RosterEntry>> = HashMap::new();
    for row in roster.rows() {
        if let Some(team) = &row.lms.team {
            // Moodle escapes a team's name as HTML, and then drops the characters that a file name
            // cannot have. So `&` becomes `amp;`.
            let as_html = team.replace('&', "amp;").replace('<', "lt;").replace('>', "gt;");
            teams.entry(normalize_team_name(&as_html)).or_default().push(row);
        }
    }
    teams
}

/// Normalizes a team's name by removing the punctuation that Moodle drops or replaces in file
/// names.
fn normalize_team_name(team: &str) -> String {
    let kept: String = team.nfc().filter(|letter| !"\"`|':\\/".contains(*letter)).collect();
    kept.replace(['_', '?', '*'], " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns the class-wide due dates in a Moodle worksheet.
/// Every row has a due date, so any other date is one student's extension or override.
fn class_due_dates(
    dues: &[Option<DateTimeWithPrecision>],
    deadlines: &DeadlinesAndLatePolicy,
) -> Vec<DateTimeWithPrecision> {
    let zone = deadlines.timezone.clone().unwrap_or(TimeZone::UTC);
    let mut counts: BTreeMap<_, (&DateTimeWithPrecision, usize)> = BTreeMap::new();
    for due in dues.iter().flatten() {
        counts.entry(due.last_second(&zone)).or_insert((due, 0)).1 += 1;
    }
    let ours: Vec<_> = deadlines.all().map(|due| due.last_second(&zone)).collect();
    let shared = counts.iter().filter(|(end, _)| ours.contains(end));
    let shared: Vec<DateTimeWithPrecision> = shared.map(|(_, (due, _))| (*due).clone()).collect();
    if !shared.is_empty() {
        return shared;
    }
    // No date matches a deadline of the course, so take the most common date.
    // The earliest wins a tie.
    let commonest = counts.values().rev().max_by_key(|(_, students)| *students);
    Vec::from_iter(commonest.map(|(due, _)| (*due).clone()))
}

fn read_status(status: &str, has_a_time: bool) -> Option<LmsSubmissionStatus> {
    let starts = |words: &[&str]| words.iter().any(|word| normalize_name(status).starts_with(word));
    if starts(&["draft", "borrador", "brouillon"]) {
        Some(LmsSubmissionStatus::Draft)
    } else if starts(&["reopened", "reabiert", "rouvert", "réouvert"]) {
        Some(LmsSubmissionStatus::Reopened)
    } else if has_a_time || starts(&["submitted", "enviado", "remis"]) {
        Some(LmsSubmissionStatus::Submitted)
    } else {
        None
    }
}

/// Returns the date of the extension in a Moodle status cell.
/// The cell never has any other date, so the words before the date do not matter.
fn extension_in(status: &str) -> Option<&str> {
    let date =
        pattern!(r"[^:]*\b[12][0-9]{3}\b(?:[^:]*[0-9]:[0-9]{2}(?:\s?(?i:[AP]\.?\s?M\.?))?)?");
    Some(date.find(status)?.as_str().trim())
}

/// Returns the days late, counting a started day, from a Moodle status. For example, "2 days 3
/// hours late" gives 3. Returns `None` if the status has no duration.
fn days_late_in(status: &str) -> Option<u32> {
    let length = pattern!(
        r"\b([0-9]{1,4}) (?:(years?|años?|ans?)|(days?|días?|jours?)|hours?|horas?|heures?|mins?|minut[eo]s?|secs?|segundos?|s)\b"
    );
    let mut days = None;
    for part in length.captures_iter(status) {
        let unit = if part.get(2).is_some() { 365 } else { part.get(3).is_some().into() };
        let begun: &mut u32 = days.get_or_insert(1);
        *begun = begun.saturating_add(part[1].parse::<u32>().ok()? * unit);
    }
    days
}
