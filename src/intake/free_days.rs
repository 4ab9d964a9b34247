//! Finds each student in the results of earlier assignments, to add up their free late days.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::{Enrolment, FreeDaysSpent, Lms};
use crate::input::InputError;
use crate::text::{fold, list};

/// What one earlier results folder says about free late days.
#[derive(Debug)]
pub struct EarlierAssignment {
    pub folder: PathBuf,
    pub students: Vec<EarlierStudent>,
}

#[derive(Debug)]
pub struct EarlierStudent {
    /// What messages call the student.
    pub name: String,
    pub identity: Identity,
    /// `None` if the work is late by a time that is not known yet.
    pub used: Option<u32>,
}

/// What identifies a student from one assignment to the next.
#[derive(Debug)]
pub struct Identity {
    email: Option<String>,
    ids: Vec<String>,
}

impl Identity {
    pub fn new(id: &str, lms: Option<Lms>, email: Option<&str>, logins: &[String]) -> Self {
        let lasts = lms.is_none_or(|lms| lms.format().is_lasting_id(id));
        let ids = logins.iter().map(String::as_str).chain(lasts.then_some(id));
        Self { email: email.map(fold), ids: ids.map(fold).collect() }
    }

    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.email.iter().chain(&self.ids)
    }

    fn has_another_email_than(&self, other: &Self) -> bool {
        self.email.is_some() && other.email.is_some() && self.email != other.email
    }
}

/// Sets each student's `free_days_spent`, and gives notes for the instructor.
pub fn add_up(
    earlier: &[EarlierAssignment],
    class: &mut [&mut Enrolment],
) -> Result<Vec<String>, InputError> {
    let identity = |row: &Enrolment| {
        Identity::new(&row.student, row.lms.system, row.email.as_deref(), &row.logins)
    };
    let mut notes = Vec::new();
    for assignment in earlier {
        let identities: Vec<Identity> = class.iter().map(|row| identity(row)).collect();
        let found = assignment.find_each(&identities);
        let claimed: HashSet<usize> = found.iter().flatten().copied().collect();
        let students = assignment.students.iter().enumerate();
        let unclaimed =
            students.filter(|(place, it)| !claimed.contains(place) && it.used != Some(0));
        let unclaimed: Vec<&String> = unclaimed.map(|(_, student)| &student.name).collect();
        let folder = assignment.folder.display();
        if !unclaimed.is_empty() && claimed.is_empty() && class.len() > 1 {
            let help = "grade both assignments with rosters that give the same emails or ids";
            return Err(InputError::new(&assignment.folder, "has no student of this class", help));
        }
        if !unclaimed.is_empty() {
            let names = list(&unclaimed);
            notes.push(format!(
                "Used free late days in {folder}, and are not in this class: {names}."
            ));
        }
        for (row, place) in class.iter_mut().zip(found) {
            let used = match place.map(|place| assignment.students[place].used) {
                Some(used) => used.ok_or_else(|| {
                    format!("it is not known how late the work in {folder} is: settle that, and grade it again")
                }),
                None if unclaimed.is_empty() => Ok(0),
                None => Err(format!(
                    "the student is not in {folder}, but may be there under another id: grade that again with a roster that has this student's id or email"
                )),
            };
            row.free_days_spent = match (&row.free_days_spent, used) {
                (FreeDaysSpent::Known(before), Ok(used)) => {
                    FreeDaysSpent::Known(before.saturating_add(used))
                }
                (FreeDaysSpent::Known(_), Err(cause)) => FreeDaysSpent::Unknown(cause),
                (unknown, _) => unknown.clone(),
            };
        }
    }
    Ok(notes)
}

impl EarlierAssignment {
    /// The place here of each of these students, where only one student can be meant.
    fn find_each(&self, identities: &[Identity]) -> Vec<Option<usize>> {
        let mut by_key: HashMap<&String, HashSet<usize>> = HashMap::new();
        for (place, student) in self.students.iter().enumerate() {
            for key in student.identity.keys() {
                by_key.entry(key).or_default().insert(place);
            }
        }
        let find = |identity: &Identity| {
            let matches = identity.keys().filter_map(|key| by_key.get(key));
            let mut places = matches.filter(|places| places.len() == 1).flatten().copied();
            places.find(|place| !self.students[*place].identity.has_another_email_than(identity))
        };
        identities.iter().map(find).collect()
    }
}
