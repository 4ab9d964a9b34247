//! What a roster's columns mean, and the headers of the instructor's own list.

use crate::text::normalize_name;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Student,
    Name,
    Email,
    /// Another id that an instructor's list may use. There can be several.
    Login,
    Group,
    /// Those who hand in together, which is not the group that decides a deadline.
    Team,
    Submitted,
    Due,
    Adjust,
    Note,
    /// The deadline that an LMS has for the student.
    LmsDue,
    Status,
    Grade,
    MaximumGrade,
    /// Whether the LMS lets the grade be changed.
    MayChange,
    GradedAt,
    Feedback,
}

use Column::*;

/// Each column's headers, as [`bare`] leaves them.
pub type Headers = &'static [(Column, &'static str)];

/// With GitHub Classroom's, and the usual Spanish and French. `Notas` are grades, and no note.
/// The first header of each column is the one that the docs give.
pub const OWN_HEADERS: Headers = &[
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

/// Letters and digits alone, in one case and form.
pub fn bare(text: &str) -> String {
    normalize_name(text).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

pub fn column_named(headers: Headers, header: &str) -> Option<Column> {
    let header = bare(header);
    let (column, _) = headers.iter().find(|(_, names)| names.split(' ').any(|it| it == header))?;
    Some(*column)
}

pub fn is_own_header(cells: &[String]) -> bool {
    cells.iter().any(|cell| matches!(column_named(OWN_HEADERS, cell), Some(Student | Email)))
}
