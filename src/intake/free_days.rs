//! Adds up the free late days (days late without penalty) that each student used on earlier
//! assignments.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::{FreeLateDaysAlreadyUsed, Lms, RosterEntry};
use crate::input::InputError;
use crate::text::{list, normalize_name};

/// The free late days recorded in the results folder of one earlier assignment.
#[derive(Debug)]
pub struct EarlierAssignment {
    pub folder: PathBuf,
    /// The number of free late days that each student gets for the whole term.
    pub free_days: u32,
    pub students: Vec<StudentLateDayRecord>,
}

#[derive(Debug)]
pub struct StudentLateDayRecord {
    /// The name by which messages refer to the student.
    pub name: String,
    pub identity: StudentIdentity,
    /// The free late days that the student used on this assignment.
    /// It is `None` if the work is late by an amount that is not yet known.
    pub used: Option<u32>,
    /// The free late days that the student had left when this earlier assignment was graded.
    pub had_left: Option<u32>,
    pub late_days: u32,
}

/// The email and ids by which a student is recognized from one assignment to the next.
#[derive(Debug)]
pub struct StudentIdentity {
    email: Option<String>,
    ids: Vec<String>,
}

impl StudentIdentity {
    pub fn new(id: &str, lms: Option<Lms>, email: Option<&str>, logins: &[String]) -> Self {
        let lasts = lms.is_none_or(|lms| lms.format().is_lasting_id(id));
        let ids = logins.iter().map(String::as_str).chain(lasts.then_some(id));
        Self { email: email.map(normalize_name), ids: ids.map(normalize_name).collect() }
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.email.iter().chain(&self.ids)
    }

    /// Returns whether two identities can be compared: both have an email, or both have ids.
    /// Comparable identities that do not match belong to different students.
    fn is_comparable_with(&self, other: &Self) -> bool {
        self.email.is_some() && other.email.is_some()
            || !self.ids.is_empty() && !other.ids.is_empty()
    }

    fn has_another_email_than(&self, other: &Self) -> bool {
        self.email.is_some() && other.email.is_some() && self.email != other.email
    }
}

/// Sets each student's `free_days_spent`, and returns notes for the instructor.
/// The `earlier` assignments must be in chronological order.
pub fn add_up(
    earlier: &[EarlierAssignment],
    class: &mut [&mut RosterEntry],
) -> Result<Vec<String>, InputError> {
    let identity = |row: &RosterEntry| {
        StudentIdentity::new(&row.student, row.lms.system, row.email.as_deref(), &row.logins)
    };
    let identities: Vec<StudentIdentity> = class.iter().map(|row| identity(row)).collect();
    let mut notes = Vec::new();
    for assignment in earlier {
        let found = assignment.find_each(&identities);
        let claimed: HashSet<usize> = found.iter().flatten().copied().collect();
        let mut unmatched = Vec::new();
        for (place, student) in assignment.students.iter().enumerate() {
            if student.used != Some(0) && !claimed.contains(&place) {
                unmatched.push(student);
            }
        }
        if !unmatched.is_empty() && claimed.is_empty() && class.len() > 1 {
            let help = "grade both assignments with rosters that give the same emails or ids";
            return Err(InputError::new(&assignment.folder, "has no student of this class", help));
        }
        if !unmatched.is_empty() {
            let (folder, names) =
                (assignment.folder.display(), list(unmatched.iter().map(|it| &it.name)));
            notes.push(format!(
                "These students used free late days in {folder}, but are not in this class: {names}."
            ));
        }
        for ((row, identity), place) in class.iter_mut().zip(&identities).zip(found) {
            let FreeLateDaysAlreadyUsed::Known(before) = row.free_days_spent else { continue };
            let used = match place {
                Some(place) => assignment.used_by(&assignment.students[place], before),
                None => assignment.used_by_a_newcomer(identity, &unmatched),
            };
            row.free_days_spent = match used {
                Ok(used) => FreeLateDaysAlreadyUsed::Known(before.saturating_add(used)),
                Err(cause) => FreeLateDaysAlreadyUsed::Unknown(cause),
            };
        }
    }
    Ok(notes)
}

impl EarlierAssignment {
    /// Returns the free late days that `student` used on this assignment. `before` is their total
    /// from the assignments before it. An error tells the instructor what to do.
    fn used_by(&self, student: &StudentLateDayRecord, before: u32) -> Result<u32, String> {
        let folder = self.folder.display();
        let Some(used) = student.used else {
            return Err(format!(
                "it is not known how late the work in {folder} is: resolve the lateness there, and grade that assignment again"
            ));
        };
        let left = self.free_days.saturating_sub(before);
        if student.had_left.is_some_and(|had| had != left) && used != student.late_days.min(left) {
            return Err(format!(
                "{folder} was graded with a different number of free days left: grade that assignment again, with --earlier"
            ));
        }
        Ok(used)
    }

    /// Returns 0 free late days for a student who was not found in this earlier assignment.
    /// Fails if the student could be one of `unmatched`, who used free days but match nobody in the
    /// class.
    fn used_by_a_newcomer(
        &self,
        identity: &StudentIdentity,
        unmatched: &[&StudentLateDayRecord],
    ) -> Result<u32, String> {
        let Some(other) = unmatched.iter().find(|it| !it.identity.is_comparable_with(identity))
        else {
            return Ok(0);
        };
        Err(format!(
            "gradekit cannot tell whether this is {} in {}: grade both assignments with rosters that have each student's email",
            other.name,
            self.folder.display()
        ))
    }

    /// Returns each student's index in this earlier assignment, or `None` if there is no
    /// unambiguous match.
    fn find_each(&self, identities: &[StudentIdentity]) -> Vec<Option<usize>> {
        let mut by_key: HashMap<&String, HashSet<usize>> = HashMap::new();
        for (place, student) in self.students.iter().enumerate() {
            for key in student.identity.keys() {
                by_key.entry(key).or_default().insert(place);
            }
        }
        let find = |identity: &StudentIdentity| {
            let matches = identity.keys().filter_map(|key| by_key.get(key));
            let mut places = matches.filter(|places| places.len() == 1).flatten().copied();
            places.find(|place| !self.students[*place].identity.has_another_email_than(identity))
        };
        identities.iter().map(find).collect()
    }
}
