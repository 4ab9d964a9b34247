//! Types for the information that the rosters and the LMS give about one student.

use crate::course::DateTimeWithPrecision;
use crate::exact::{RationalNumber, round};
use crate::intake::Lms;

/// One student's row, merged from all the rosters and the LMS's download.
#[derive(Debug, Clone, Default)]
pub struct RosterEntry {
    pub student: String,
    pub name: Option<String>,
    pub email: Option<String>,
    /// The student's alternative ids, such as a username or a student number.
    pub logins: Vec<String>,
    /// Whether this student's id comes from a sheet exported by an LMS.
    pub is_from_lms: bool,
    pub lms: LmsSubmissionMetadata,
    /// The name of the student's team. The members of a team hand in one submission together.
    pub team: Option<String>,
    /// The group that the student is assigned to, which decides their deadline.
    pub group: Option<String>,
    /// The groups of all the members of the student's team.
    /// The latest of those groups' deadlines applies to every member.
    pub teammates_groups: Vec<String>,
    pub submitted: Option<DateTimeWithPrecision>,
    /// Whether the submission time comes from the LMS, whose time zone may differ from the
    /// course's.
    pub is_timed_by_lms: bool,
    /// The student's personal deadline, if they have an extension.
    pub due: Option<DateTimeWithPrecision>,
    pub adjust: Option<RosterScoreAdjustment>,
    /// A warning for when several rosters adjust this student's score.
    /// It says which adjustment was applied and which were ignored.
    pub adjust_warning: Option<String>,
    pub note: Option<String>,
    pub free_days_spent: FreeLateDaysAlreadyUsed,
}

/// The information that a learning management system (LMS) gives about a student's submission.
#[derive(Debug, Clone, Default)]
pub struct LmsSubmissionMetadata {
    pub system: Option<Lms>,
    /// The student's team according to the LMS. A roster may put the student in a different team.
    pub team: Option<String>,
    pub status: Option<LmsSubmissionStatus>,
    pub lateness: Option<LmsLateness>,
    /// The time zone that the LMS gave with the submission time, such as `CET`.
    pub zone: Option<String>,
    /// The name that a feedback file must have for the LMS to deliver it to this student or their
    /// team.
    pub feedback_file: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LmsSubmissionStatus {
    Draft,
    Submitted,
    /// The submission was reopened for a new attempt, and that attempt is still empty.
    Reopened,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LmsLateness {
    /// The LMS did not mark the work as late. If `has_due_date` is false, the reason may be that
    /// the LMS has no deadline for the assignment.
    OnTime { has_due_date: bool },
    /// The LMS marked the work as late. `days` is `None` for Canvas, which does not say how late.
    Late { days: Option<u32> },
}

/// The free late days that a student used on earlier assignments.
#[derive(Debug, Clone, PartialEq)]
pub enum FreeLateDaysAlreadyUsed {
    Known(u32),
    /// The number of free late days used cannot be determined.
    /// The text gives the cause and what to do.
    Unknown(String),
}

impl Default for FreeLateDaysAlreadyUsed {
    fn default() -> Self {
        Self::Known(0)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum RosterScoreAdjustment {
    /// Adds these points to the score after any late penalty. The points may be negative.
    By(RationalNumber),
    /// Sets the score to this value, whatever the work earned.
    To(RationalNumber),
}

impl std::fmt::Display for RosterScoreAdjustment {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::By(points) => write!(out, "{:+}", round(points, points)),
            Self::To(points) => write!(out, "={}", round(points, points)),
        }
    }
}

impl RosterEntry {
    pub fn of(student: &str) -> Self {
        Self { student: student.into(), ..Self::default() }
    }

    /// Returns whether the LMS marks the work as late, or `None` if the LMS does not say.
    pub fn is_marked_late(&self) -> Option<bool> {
        self.lms.lateness.map(|word| matches!(word, LmsLateness::Late { .. }))
    }

    /// Merges two roster rows of the same student. This row's values win, and `old` fills in the
    /// gaps. The student keeps the id from `old`.
    pub(in crate::intake) fn merged_over(self, old: Self) -> Self {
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
            lms: self.lms.merged_over(old.lms),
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

impl LmsSubmissionMetadata {
    pub(in crate::intake) fn merged_over(self, old: Self) -> Self {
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
