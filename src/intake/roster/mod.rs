//! Reads the class roster: the students, their groups, their submission times, and any extensions
//! or score adjustments.

mod columns;
mod enrolment;
mod sheet;
mod table;
mod workbook;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

pub use self::columns::{ColumnHeaders, RosterColumn, column_named, letters_and_digits};
pub use self::enrolment::{
    FreeLateDaysAlreadyUsed, LmsLateness, LmsSubmissionMetadata, LmsSubmissionStatus, RosterEntry,
    RosterScoreAdjustment,
};
pub use self::sheet::RosterSheet;
pub use self::table::CsvRow;
use crate::course::Course;
use crate::input::InputError;
use crate::text::{could_be_one_name, list, normalize_name};

#[derive(Default)]
pub struct Roster {
    rows: Vec<Option<RosterEntry>>,
    /// Maps each student id or login to the indexes of the rows that have it.
    by_id: HashMap<String, BTreeSet<usize>>,
    /// Maps each email to the indexes of the rows that have it.
    by_email: HashMap<String, BTreeSet<usize>>,
    /// Maps each team's name, reduced to letters and digits, to the indexes of its members' rows.
    by_team: HashMap<String, Vec<usize>>,
    pub was_given: bool,
    pub has_lms_sheet: bool,
    pub notes: Vec<String>,
}

impl Roster {
    /// Reads several roster files and joins their rows by student id or email.
    /// A non-empty cell in a later file overrides an earlier one.
    pub fn read(paths: &[PathBuf], course: &Course) -> Result<Self, InputError> {
        let sheets: Vec<RosterSheet> =
            paths.iter().map(|path| RosterSheet::read(path)).collect::<Result<_, _>>()?;
        let mut roster = Self {
            was_given: !sheets.is_empty(),
            has_lms_sheet: sheets.iter().any(|sheet| sheet.lms.is_some()),
            ..Self::default()
        };
        // Register students from LMS sheets first, then from rosters with ids, and last from
        // rosters with only emails. An email-only row can only add details to a known student.
        let mut by_priority: Vec<_> = sheets.iter().enumerate().collect();
        by_priority
            .sort_by_key(|(_, it)| (it.lms.is_none(), it.place(RosterColumn::Student).is_none()));
        let mut placed = Vec::new();
        for (order, sheet) in by_priority {
            roster.notes.extend(sheet.check_header()?);
            let (mut seen, earlier) = (HashMap::new(), roster.rows.len());
            let (remarks, rows): (Vec<_>, Vec<_>) =
                sheet.rows().0.into_iter().partition(|row| sheet.is_a_remark(row));
            roster.notes.extend(sheet.skipped_rows_note(&remarks));
            let enrolments = sheet.enrolments(&rows, course)?;
            let mut register = |(row, enrolment)| {
                let place = roster
                    .register(&enrolment, earlier)
                    .map_err(|(cause, help)| sheet.error(row, cause, help))?;
                if let Some(first) = seen.insert(place, row) {
                    let cause = format!("this student is also on line {}", sheet.line(first));
                    let help = "keep one row; or, for two people, give each their own id or email";
                    return Err(sheet.error(row, cause, help));
                }
                placed.push((order, place, enrolment));
                Ok(())
            };
            InputError::first_few(enrolments.into_iter().filter_map(|it| register(it).err()))?;
        }

        // Merge each student's rows in the order that the rosters were given.
        placed.sort_by_key(|(order, ..)| *order);
        let mut adjusts: HashMap<usize, Vec<(RosterScoreAdjustment, &Path)>> = HashMap::new();
        for (order, place, new) in placed {
            if let Some(adjust) = &new.adjust {
                adjusts.entry(place).or_default().push((adjust.clone(), &paths[order]));
            }
            roster.rows[place] = roster.rows[place].take().map(|old| new.merged_over(old));
        }
        for (place, given) in adjusts {
            if let Some(row) = &mut roster.rows[place] {
                row.adjust_warning = adjust_warning(&given);
            }
        }
        for (place, row) in roster.rows.iter().enumerate() {
            if let Some(team) = row.as_ref().and_then(|row| row.team.as_ref()) {
                roster.by_team.entry(letters_and_digits(team)).or_default().push(place);
            }
        }
        Ok(roster)
    }

    /// Returns the index of the student that the row `new` describes, and adds the student if they
    /// are new. The first `earlier` rows come from other files. An error holds the cause and a help
    /// message.
    fn register(
        &mut self,
        new: &RosterEntry,
        earlier: usize,
    ) -> Result<usize, (String, &'static str)> {
        let (id, email) = (normalize_name(&new.student), new.email.as_deref().map(normalize_name));
        let id_at =
            |place: &usize| self.rows[*place].as_ref().map(|row| normalize_name(&row.student));
        // Two rows of one file, or of two LMS sheets, are the same student only if their ids are
        // equal. A shared login or email is not enough.
        let may_join = |place: &usize| {
            *place < earlier && !new.is_from_lms || id_at(place).as_ref() == Some(&id)
        };
        let found = |index: &HashMap<String, BTreeSet<usize>>, key: Option<&String>| {
            key.and_then(|key| index.get(key))
                .into_iter()
                .flatten()
                .copied()
                .filter(may_join)
                .collect()
        };
        let mut by_id: BTreeSet<usize> = found(&self.by_id, Some(&id));
        by_id.extend(found(&self.by_email, Some(&id)));
        let mut by_email = found(&self.by_email, email.as_ref());
        by_email.extend(found(&self.by_id, email.as_ref()));
        let agreed: BTreeSet<usize> = &by_id & &by_email;
        let places = if agreed.is_empty() { &by_id | &by_email } else { agreed };
        // An instructor's roster may number students in its own way, so an id can equal the LMS's
        // id of another student. A different email or name reveals the clash.
        let is_id_clash = |place: &usize| {
            let Some(row) = &self.rows[*place] else { return false };
            if new.is_from_lms || normalize_name(&row.student) != id {
                return false;
            }
            if row.email.is_some() && email.is_some() {
                return by_email.is_empty();
            }
            match (&row.name, &new.name) {
                (Some(old_name), Some(new_name)) => !could_be_one_name(old_name, new_name),
                _ => false,
            }
        };
        let place = match places.first() {
            Some(_) if places.len() > 1 => {
                let cause = format!(
                    "this row could be any of the students {}",
                    list(places.iter().filter_map(id_at))
                );
                return Err((cause, "give an id and an email that belong to the same student"));
            }
            Some(place) if is_id_clash(place) => {
                let cause = format!("the LMS's student {id} has another email or name");
                return Err((cause, "correct this row, or leave out the id and join by email"));
            }
            Some(place) => *place,
            None if id.is_empty() => {
                return Err(match &new.email {
                    Some(email) => (
                        format!("no other roster has the email {email}"),
                        "correct it, download the LMS's sheet again, or fill in `student`",
                    ),
                    None => (
                        "this row names no student".into(),
                        "fill in `student` or `email`, or delete the row",
                    ),
                });
            }
            None => {
                self.rows.push(Some(RosterEntry {
                    student: new.student.clone(),
                    email: new.email.clone().filter(|_| new.is_from_lms),
                    name: new.name.clone().filter(|_| new.is_from_lms),
                    is_from_lms: new.is_from_lms,
                    ..RosterEntry::default()
                }));
                self.rows.len() - 1
            }
        };
        for id in new
            .logins
            .iter()
            .map(|login| normalize_name(login))
            .chain([id])
            .filter(|id| !id.is_empty())
        {
            self.by_id.entry(id).or_default().insert(place);
        }
        if let Some(email) = email {
            self.by_email.entry(email).or_default().insert(place);
        }
        Ok(place)
    }

    pub fn has(&self, student: &str) -> bool {
        self.by_id.contains_key(&normalize_name(student))
    }

    pub fn rows(&self) -> impl Iterator<Item = &RosterEntry> {
        self.rows.iter().flatten()
    }

    /// Returns the roster row whose student id is exactly `student`.
    pub fn with_id(&self, student: &str) -> Option<&RosterEntry> {
        let places = self.by_id.get(&normalize_name(student))?;
        places.iter().find_map(|it| self.rows[*it].as_ref().filter(|row| row.student == student))
    }

    /// Returns the only roster row that has this id, login or email, ignoring letter case.
    pub fn find(&self, key: &str) -> Option<&RosterEntry> {
        let places =
            self.by_id.get(&normalize_name(key)).or(self.by_email.get(&normalize_name(key)))?;
        let only = places.first().filter(|_| places.len() == 1);
        self.with_id(key).or_else(|| self.rows[*only?].as_ref())
    }

    /// Returns the id of the student who has this id, login or email.
    /// Returns `key` itself if no single student matches.
    pub fn id_of(&self, key: &str) -> String {
        self.find(key).map_or(key.into(), |row| row.student.clone())
    }

    /// Returns the members of the team called `name`. Punctuation and spaces are ignored where that
    /// is unambiguous, because file names may lose them.
    pub fn team_members(&self, name: &str) -> Vec<&RosterEntry> {
        let places = self.by_team.get(&letters_and_digits(name)).into_iter().flatten();
        let mut members: Vec<&RosterEntry> = places.flat_map(|place| &self.rows[*place]).collect();
        let team_of = |row: &&RosterEntry| row.team.as_deref().map(normalize_name);
        if members.iter().any(|row| team_of(row) != team_of(&members[0])) {
            members.retain(|row| team_of(row) == Some(normalize_name(name)));
        }
        members
    }

    /// Removes and returns the roster row whose student id is exactly `student`.
    pub fn take_exactly(&mut self, student: &str) -> Option<RosterEntry> {
        let mut places = self.by_id.get(&normalize_name(student))?.iter();
        places.find_map(|place| self.rows[*place].take_if(|row| row.student == student))
    }

    /// Removes and returns the only roster row that has this id or login, ignoring letter case.
    pub fn take(&mut self, student: &str) -> Option<RosterEntry> {
        let places = self.by_id.get(&normalize_name(student)).filter(|places| places.len() == 1)?;
        self.rows[*places.first()?].take()
    }

    pub fn into_rows(self) -> impl Iterator<Item = RosterEntry> {
        self.rows.into_iter().flatten()
    }
}

/// Returns a warning if the last roster's score adjustment for a student discards an earlier one.
/// `given` holds the student's adjustment from each roster, in the rosters' order.
fn adjust_warning(given: &[(RosterScoreAdjustment, &Path)]) -> Option<String> {
    let (last, earlier) = given.split_last()?;
    let described = |(adjust, roster): &(RosterScoreAdjustment, &Path)| {
        let roster = roster.file_name().unwrap_or_default().display();
        format!("`{}` in {roster}", adjust.to_string().replace('=', "set to "))
    };
    // Two rosters that set the same score agree, so they need no warning.
    // Two that add or deduct the same points do need one, because only the last is applied.
    let is_lost = |(adjust, _): &&(RosterScoreAdjustment, &Path)| {
        matches!(adjust, RosterScoreAdjustment::By(_)) || *adjust != last.0
    };
    let lost: Vec<String> = earlier.iter().filter(is_lost).map(described).collect();
    if lost.is_empty() {
        return None;
    }
    Some(format!(
        "the adjust {} was applied, and not {}. Only the last roster's adjust counts: write the total there",
        described(last),
        list(lost)
    ))
}
