//! Reads Canvas's files: "Download Submissions", the gradebook export and a group set's export.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;

use super::{
    AssignmentColumnSelector, FormattedGradeSheetNumber, GradeUploadLayout, Lms, LmsDownload,
    LmsDownloadParserInputs, LmsFormat, LmsGradeCellState, LmsSubmission, Submitter,
};
use crate::course::Course;
use crate::input::InputError;
use crate::intake::roster::RosterColumn::*;
use crate::intake::roster::{
    ColumnHeaders, CsvRow, LmsLateness, Roster, RosterSheet, letters_and_digits,
};
use crate::languages::source::{ParsedSourceFile, pattern};
use crate::languages::{File, FileKind};
use crate::text::{normalize_name, plain_words};

/// The column headers of a Canvas sheet, and those that an instructor may add to it.
/// Canvas's own `Notes` column is private, so it is not read as gradekit's `note` column.
const HEADERS: ColumnHeaders = &[
    (Name, "student lastname firstname"),
    (Student, "id canvasuserid"),
    (Login, "sisuserid sisloginid integrationid loginid"),
    (Email, "email"),
    (Group, "group"),
    (Team, "team groupname"),
    (Submitted, "submitted"),
    (Due, "due"),
    (Adjust, "adjust"),
    (Note, "note"),
];
/// The headers of the columns that identify a student. Canvas needs them in their original order.
const IDENTITY: &str =
    "student lastname firstname id sisuserid sisloginid integrationid rootaccount section";
const ANONYMOUS: &str = "anon_";

pub struct CanvasLmsFormat;

impl LmsFormat for CanvasLmsFormat {
    fn read_download(&self, folder: LmsDownloadParserInputs) -> Result<LmsDownload, InputError> {
        let mut uploads = Vec::new();
        let mut other_programs = 0;
        for entry in folder.entries {
            match CanvasFileName::read(entry, folder.roster) {
                Some(name) => uploads.push((name, entry)),
                None => other_programs += usize::from(entry.may_be_work()),
            }
        }
        // An ordinary name such as `ana_2027_03_lab.py` also matches Canvas's pattern.
        // So treat the folder as a Canvas download only if at least half of its programs match,
        // without conflicts.
        let programs = uploads.iter().filter(|(_, entry)| entry.may_be_work()).count();
        if programs < other_programs.max(1) || !is_consistent(&uploads) {
            return Ok(LmsDownload::default());
        }
        let mut download = LmsDownload::default();
        let mut by_user: BTreeMap<&str, Vec<&(CanvasFileName, &File)>> = BTreeMap::new();
        for upload in &uploads {
            download.claimed.insert(upload.1.path.clone());
            by_user.entry(&upload.0.user).or_default().push(upload);
        }
        let mut users_of: HashMap<&str, Vec<&str>> = HashMap::new();
        for (name, _) in &uploads {
            if let Some((attachment, _)) = &name.attachment {
                users_of.entry(attachment).or_default().push(&name.user);
            }
        }
        let (mut unknown_groups, mut anonymous) = (Vec::new(), Vec::new());
        for (user, own) in by_user {
            let first = &own[0].0;
            let mut hand_in = hand_in_of(&own, folder.course);
            // Users who share an attachment id are a team.
            // In a course that has ended, Canvas lists a group's files under every member.
            let sharing = first.attachment.as_ref().map(|(id, _)| &users_of[&**id]);
            if let Some(users) = sharing.filter(|users| users.len() > 1) {
                hand_in.facts.team = Some(users.join("+"));
            }
            if user.starts_with(ANONYMOUS) {
                anonymous.extend(folder.roster.find(user).is_none().then(|| user.to_owned()));
                hand_in.owners[0].id = folder.roster.id_of(user);
            } else if is_a_groups_name(first, folder.roster) {
                add_teammates(&mut hand_in, first, folder.roster);
                unknown_groups.extend(hand_in.facts.team.is_none().then(|| first.owner.clone()));
            }
            download.hand_ins.push(hand_in);
        }
        let next_step = "Canvas hides the names, so grade without a roster, or download the work again once the grades are posted";
        download.hold_for_unmatched(folder.roster, &anonymous, next_step);
        download.hold_students_without_team(folder.roster, &unknown_groups);
        Ok(download)
    }

    fn is_lasting_id(&self, id: &str) -> bool {
        !id.starts_with(ANONYMOUS)
    }

    fn is_header(&self, cells: &[String]) -> bool {
        let has = |header| cells.iter().any(|cell| letters_and_digits(cell) == header);
        let is_gradebook = has("id") && has("section") && Lms::Canvas.has_column(cells, Name);
        is_gradebook || has("canvasuserid") && has("groupname")
    }

    fn headers(&self) -> ColumnHeaders {
        HEADERS
    }

    /// Removes a trailing `.0` from an id.
    /// A data tool that re-saves the sheet may write 11 as 11.0.
    fn plain_id<'a>(&self, cell: &'a str) -> &'a str {
        cell.trim_end_matches(".0")
    }

    fn upload_form<'a>(
        &self,
        sheet: &'a RosterSheet,
        wanted: AssignmentColumnSelector,
    ) -> Result<GradeUploadLayout<'a>, InputError> {
        // In a Canvas gradebook, an assignment's column header is `Name (number)`.
        let grade = wanted.find(sheet, |header| {
            let (name, number) = header.strip_suffix(')')?.rsplit_once('(')?;
            number.parse::<u64>().ok().map(|_| vec![name.into(), number.into()])
        })?;
        // The `Points Possible` row is the last row above the students that has a number in the
        // grade column. A row of totals would be below the students.
        let (students, not_students) = sheet.rows();
        let is_above =
            |row: &CsvRow| students.first().is_none_or(|it| row.span.start < it.span.start);
        let has_points =
            |row: &&CsvRow| is_above(row) && row.cell(grade).contains(char::is_numeric);
        let Some(points) = not_students.into_iter().rfind(has_points) else {
            let cause = "there is no `Points Possible` row";
            return Err(sheet.error(sheet.header(), cause, "export the gradebook again"));
        };
        let maximum = FormattedGradeSheetNumber::maximum(sheet, points, points.cell(grade))?;
        // Refuse a maximum such as `1,000`, which could mean one or a thousand.
        // Canvas writes two decimals, so a spreadsheet must have rewritten the number.
        if maximum.decimals == 3 {
            let cause = format!("`{}` could be read in two ways", points.cell(grade));
            return Err(sheet.error(points, cause, "export the gradebook again"));
        }
        let mut form = GradeUploadLayout::new(sheet.places_of(IDENTITY), grade, &maximum);
        form.lead_rows.push(points);
        form.advice_if_late = Some(
            "If the course has a late policy in Canvas too, Canvas takes points again. Turn that policy off before you import, or grade with --late accept.",
        );
        Ok(form)
    }

    fn grade_cell(&self, _: &RosterSheet, _: &CsvRow, cell: &str) -> LmsGradeCellState {
        if normalize_name(cell) == "ex" {
            LmsGradeCellState::Excused
        } else {
            LmsGradeCellState::of_text(cell)
        }
    }

    fn where_to_get_the_sheet(&self) -> &'static str {
        "use Grades > Export in Canvas"
    }
}

/// The parsed name of a file in a Canvas download, such as `doejo_LATE_101_5001_add.py`.
struct CanvasFileName {
    /// The name of the student or group who submitted the file.
    /// It is empty under anonymous grading.
    owner: String,
    is_late: bool,
    /// Canvas's id for the student. A group's work has the id of one member.
    user: String,
    /// Canvas's id for the uploaded file, and the file's name.
    /// It is `None` for typed text and links.
    attachment: Option<(String, String)>,
}

impl CanvasFileName {
    fn read(entry: &File, roster: &Roster) -> Option<Self> {
        let name = entry.name();
        if entry.kind == FileKind::Folder || name.matches('_').count() < 2 {
            return None;
        }
        let anonymous = pattern!(
            r"(?s)^()(LATE_|late_)?(anon_[0-9A-Za-z]{5})_(?:([1-9][0-9]*)_(.+)|(?:text|link)\.html)$"
        );
        let named = pattern!(
            r"(?s)^(.*?)(_LATE|_late)?_([1-9][0-9]*)_(?:([1-9][0-9]*)_(.+)|(?:text|link)\.html)$"
        );
        let parts = anonymous.captures(&name).or_else(|| named.captures(&name))?;
        let first = Self {
            owner: parts[1].into(),
            is_late: parts.get(2).is_some(),
            user: parts[3].into(),
            attachment: parts.get(4).map(|id| (id.as_str().into(), parts[5].into())),
        };
        Some(first.with_number_in_owner(roster).unwrap_or(first))
    }

    /// Parses a name such as `team_1_101_5001_add.py` again, as group `team_1` with user 101
    /// instead of `team` with user 1. Returns `None` unless that reading is the more likely one.
    fn with_number_in_owner(&self, roster: &Roster) -> Option<Self> {
        let (user, rest) = self.attachment.as_ref()?;
        if self.is_late || self.user.starts_with(ANONYMOUS) {
            return None;
        }
        let parts = pattern!(r"(?s)^(?:([1-9][0-9]*)_(.+)|(?:text|link)\.html)$").captures(rest)?;
        let is_likelier = match (roster.with_id(&self.user), roster.with_id(user)) {
            (Some(_), Some(_)) => is_a_groups_name(self, roster),
            (Some(_), None) => false,
            (None, Some(_)) => true,
            // Neither id is on the roster, so guess by length: group numbers are short, and user
            // ids are longer.
            (None, None) => self.user.len() <= 2 && user.len() > 2,
        };
        is_likelier.then(|| Self {
            owner: format!("{}_{}", self.owner, self.user),
            is_late: false,
            user: user.clone(),
            attachment: parts.get(1).map(|id| (id.as_str().into(), parts[2].into())),
        })
    }
}

/// Returns whether parsed Canvas file names agree with each other: each user id has one name, and
/// each attachment id stands for one file.
fn is_consistent(uploads: &[(CanvasFileName, &File)]) -> bool {
    let (mut owners, mut attachments) = (HashMap::new(), HashMap::new());
    for (name, entry) in uploads {
        if *owners.entry(&name.user).or_insert(&name.owner) != &name.owner {
            return false;
        }
        let Some((id, file)) = &name.attachment else { continue };
        if let Some((other_file, other)) = attachments.insert(id, (file, &entry.origin))
            && (other_file != file || fs::read(other).ok() != fs::read(&entry.origin).ok())
        {
            return false;
        }
    }
    true
}

/// Builds one student's submission from `uploads`, which are all of that student's files.
fn hand_in_of(uploads: &[&(CanvasFileName, &File)], course: &Course) -> LmsSubmission {
    let CanvasFileName { owner, user, is_late, .. } = &uploads[0].0;
    let name = Some(owner.as_str()).filter(|name| !name.is_empty());
    let mut hand_in =
        LmsSubmission { owners: vec![Submitter::named(user, name)], ..LmsSubmission::default() };
    hand_in.facts.lateness = Some(if *is_late {
        LmsLateness::Late { days: None }
    } else {
        LmsLateness::OnTime { has_due_date: false }
    });
    for (name, entry) in uploads {
        match &name.attachment {
            Some((_, file)) => hand_in.add(entry, file),
            None => hand_in.has_typed_text = true,
        }
    }
    restore_names(&mut hand_in.files, course);

    // Canvas shows the feedback to the student under the name of one uploaded file.
    // Prefer a source file, because its name opens as text and a zip's name does not.
    let attached =
        uploads.iter().filter_map(|(name, entry)| Some((name.attachment.as_ref()?, entry)));
    if let Some(((id, _), _)) = attached.min_by_key(|(_, entry)| entry.rank()) {
        let start = if user.starts_with(ANONYMOUS) { "" } else { "gradekit_" };
        hand_in.facts.feedback_file = Some(format!("{start}{user}_{id}_feedback.txt"));
    }
    hand_in
}

/// Returns whether the name at the start of a Canvas file name is a group's.
/// It is taken for a group's when it does not match the student whose id follows it.
fn is_a_groups_name(name: &CanvasFileName, roster: &Roster) -> bool {
    let Some(row) = roster.with_id(&name.user) else { return false };
    if row
        .team
        .as_ref()
        .is_some_and(|team| letters_and_digits(team) == letters_and_digits(&name.owner))
    {
        return true;
    }
    let Some(listed) = &row.name else { return false };
    // Canvas joins the words of a student's name, so `Doe, Jo` becomes `doejo`.
    let mut words = plain_words(listed);
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    let mut rest = plain_words(&name.owner).concat();
    for word in words {
        rest = rest.replacen(&word, "", 1);
    }
    // A Canvas gradebook has the same full name as the download.
    // An instructor's roster may have a shorter name, so there a partial match is enough.
    let is_part_of_the_name = !row.is_from_lms && rest != plain_words(&name.owner).concat();
    !rest.is_empty() && !is_part_of_the_name
}

fn add_teammates(hand_in: &mut LmsSubmission, name: &CanvasFileName, roster: &Roster) {
    let own_team = roster.with_id(&name.user).and_then(|row| row.team.as_deref());
    let members = roster.team_members(own_team.unwrap_or(&name.owner));
    hand_in.facts.team = members.first().and_then(|member| member.team.clone());
    let others = Submitter::of_rows(&members).into_iter().filter(|member| member.id != name.user);
    hand_in.owners.extend(others);
}

/// Removes the suffix, such as `-1`, that Canvas adds to the name of a re-uploaded file.
/// The suffix stays if the course or the student's other files refer to the name with it.
fn restore_names(files: &mut [File], course: &Course) {
    let is_the_courses = |file: &File| {
        course.exercises.iter().chain(&course.ungraded_exercises).any(|exercise| {
            normalize_name(&exercise.name) == normalize_name(&file.student())
                || exercise.command_words().any(|word| word.ends_with(&file.name()))
        })
    };
    let mut wanted: Vec<PathBuf> = Vec::new();
    for file in files.iter() {
        let shorter = without_copy_number(&file.name()).filter(|_| !is_the_courses(file));
        wanted.push(shorter.map_or(file.path.clone(), PathBuf::from));
    }
    for (place, path) in wanted.iter().enumerate() {
        let file = &files[place];
        let is_quoted = || {
            let mut sources = files.iter().filter(|it| it.is_build_input());
            sources.any(|source| ParsedSourceFile::read(source).mentions(&file.path))
        };
        // If two uploads would get the same name, both keep their suffixes, and both are tried.
        let has_a_twin = wanted.iter().filter(|other| *other == path).count() > 1;
        if *path != file.path && !has_a_twin && !is_quoted() {
            files[place] = File::at(&file.origin, path.clone());
        }
    }
}

/// Removes Canvas's copy suffix from a file name, so `add-1.py` becomes `add.py`.
/// From the eighth copy on, the suffix is a random id instead of a number.
fn without_copy_number(name: &str) -> Option<String> {
    let copy = pattern!(
        r"(?s)^(.+?)-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[1-9][0-9]?)((?:\.[A-Za-z][A-Za-z0-9]*)*(?:\.[A-Za-z0-9]*)?)$"
    );
    let parts = copy.captures(name)?;
    Some(format!("{}{}", &parts[1], &parts[2]))
}
