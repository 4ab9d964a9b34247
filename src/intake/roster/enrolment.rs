//! What the rosters and the LMS say about one student.

use crate::course::Moment;
use crate::exact::{Exact, round};
use crate::intake::Lms;

/// One student's row.
#[derive(Debug, Clone, Default)]
pub struct Enrolment {
    pub student: String,
    pub name: Option<String>,
    pub email: Option<String>,
    /// Other ids that rosters have for the student.
    pub logins: Vec<String>,
    /// `student` is the id on an LMS's sheet.
    pub is_from_lms: bool,
    pub lms: LmsFacts,
    /// Students who hand in together share it.
    pub team: Option<String>,
    /// The group that the student is assigned to, which decides their deadline.
    pub group: Option<String>,
    /// The other groups in the student's team. The latest deadline counts for all.
    pub teammates_groups: Vec<String>,
    pub submitted: Option<Moment>,
    /// `submitted` is as the LMS wrote it, which may be in another time zone than the course's.
    pub is_timed_by_lms: bool,
    /// An extension.
    pub due: Option<Moment>,
    pub adjust: Option<Adjust>,
    /// Which `adjust` was applied and which were not, where several rosters give one.
    pub adjust_warning: Option<String>,
    pub note: Option<String>,
    pub free_days_spent: FreeDaysSpent,
}

/// What an LMS says about a student's work.
#[derive(Debug, Clone, Default)]
pub struct LmsFacts {
    pub system: Option<Lms>,
    /// The team as the LMS knows it. A roster may put the student in another.
    pub team: Option<String>,
    pub status: Option<LmsStatus>,
    pub lateness: Option<LmsLateness>,
    /// The zone that the LMS gave with the time, such as `CET`.
    pub zone: Option<String>,
    /// The name under which the LMS hands a file to this student, or to their whole team.
    pub feedback_file: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LmsStatus {
    Draft,
    Submitted,
    /// A new attempt was opened, and is still empty.
    Reopened,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LmsLateness {
    /// Without `has_due_date`, the assignment may have no deadline in the LMS at all.
    OnTime { has_due_date: bool },
    /// Canvas does not say by how many days.
    Late { days: Option<u32> },
}

/// The free late days that a student used on earlier assignments.
#[derive(Debug, Clone, PartialEq)]
pub enum FreeDaysSpent {
    Known(u32),
    /// With the cause and the next step.
    Unknown(String),
}

impl Default for FreeDaysSpent {
    fn default() -> Self {
        Self::Known(0)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Adjust {
    /// Points to add after lateness; they may be negative.
    By(Exact),
    /// The score, whatever the work earned.
    To(Exact),
}

impl std::fmt::Display for Adjust {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::By(points) => write!(out, "{:+}", round(points, points)),
            Self::To(points) => write!(out, "={}", round(points, points)),
        }
    }
}

impl Enrolment {
    pub fn of(student: &str) -> Self {
        Self { student: student.into(), ..Self::default() }
    }

    /// Whether the LMS calls the work late. `None` if it says nothing.
    pub fn is_marked_late(&self) -> Option<bool> {
        self.lms.lateness.map(|word| matches!(word, LmsLateness::Late { .. }))
    }

    /// This row's cells, and where they are empty those of the same student's `old` row.
    pub(in crate::intake) fn over(self, old: Self) -> Self {
        let mut logins = old.logins;
        let other_id = Some(self.student).filter(|id| !id.is_empty() && *id != old.student);
        for login in self.logins.into_iter().chain(other_id) {
            if !logins.contains(&login) {
                logins.push(login);
            }
        }
        let is_timed_by_lms =
            if self.submitted.is_some() { self.is_timed_by_lms } else { old.is_timed_by_lms };
        Self {
            student: old.student,
            logins,
            is_from_lms: self.is_from_lms || old.is_from_lms,
            name: self.name.or(old.name),
            email: self.email.or(old.email),
            lms: self.lms.over(old.lms),
            team: self.team.or(old.team),
            group: self.group.or(old.group),
            submitted: self.submitted.or(old.submitted),
            is_timed_by_lms,
            due: self.due.or(old.due),
            adjust: self.adjust.or(old.adjust),
            adjust_warning: self.adjust_warning,
            note: self.note.or(old.note),
            ..Self::default()
        }
    }
}

impl LmsFacts {
    pub(in crate::intake) fn over(self, old: Self) -> Self {
        Self {
            system: self.system.or(old.system),
            team: self.team.or(old.team),
            status: self.status.or(old.status),
            lateness: self.lateness.or(old.lateness),
            zone: self.zone.or(old.zone),
            feedback_file: self.feedback_file.or(old.feedback_file),
        }
    }
}
