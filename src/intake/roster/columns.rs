//! Defines the kinds of column in a roster, and the headers accepted in an instructor's own roster.

use crate::text::normalize_name;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RosterColumn {
    Student,
    Name,
    Email,
    /// An alternative id for the student. A roster can have several columns of this kind.
    Login,
    Group,
    /// The team of students who hand in together.
    /// It differs from `Group`, which decides the deadline.
    Team,
    Submitted,
    Due,
    Adjust,
    Note,
    /// The student's due date as recorded in the LMS.
    LmsDue,
    Status,
    Grade,
    MaximumGrade,
    /// Whether the LMS lets the grade be changed.
    MayChange,
    GradedAt,
    Feedback,
}

use RosterColumn::*;

/// The header names accepted for each column, separated by spaces.
/// Each name is in lower case, with only letters and digits.
pub type ColumnHeaders = &'static [(RosterColumn, &'static str)];

/// The headers accepted in an instructor's own roster, including GitHub Classroom's and the usual
/// Spanish and French ones. `Notas` is left out because it means grades, not notes. The docs use
/// the first header of each column.
pub const OWN_HEADERS: ColumnHeaders = &[
    (Student, "student studentid login username githubusername"),
    (Login, "identifier"),
    (Name, "name fullname studentname nombre nom"),
    (Email, "email emailaddress correo correoelectrónico courriel"),
    (Group, "group grupo groupe"),
    (Team, "team teamname equipo équipe equipe"),
    (Submitted, "submitted submittedat submissiontime submissiondate"),
    (Due, "due duedate extension prórroga prorroga prolongation"),
    (Adjust, "adjust adjustment ajuste ajustement"),
    (Note, "note notes"),
];

/// Normalizes text for comparison, and keeps only its letters and digits.
/// For example, `Student ID` becomes `studentid`.
pub fn letters_and_digits(text: &str) -> String {
    normalize_name(text).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

pub fn column_named(headers: ColumnHeaders, header: &str) -> Option<RosterColumn> {
    let header = letters_and_digits(header);
    let (column, _) = headers.iter().find(|(_, names)| names.split(' ').any(|it| it == header))?;
    Some(*column)
}

pub fn is_own_header(cells: &[String]) -> bool {
    cells.iter().any(|cell| matches!(column_named(OWN_HEADERS, cell), Some(Student | Email)))
}
