//! Whose sheet a roster is, and what its columns mean.

use crate::text::fold;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Own,
    /// An offline grading worksheet, in English, Spanish or French.
    Moodle,
    /// A gradebook export.
    Canvas,
}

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
    Status,
    Grade,
    MaximumGrade,
    Feedback,
}

use Column::*;

/// Each column's headers, as [`bare`] leaves them.
type Headers = &'static [(Column, &'static str)];

/// With GitHub Classroom's, and the usual Spanish and French. `Notas` are grades, and no note.
const OWN: Headers = &[
    (Student, "student studentid login username githubusername"),
    (Login, "identifier"),
    (Name, "name fullname studentname nombre nom"),
    (Email, "email emailaddress correo correoelectrónico courriel"),
    (Group, "group grupo groupe"),
    (Submitted, "submitted submittedat submissiontime submissiondate"),
    (Due, "due duedate extension prórroga prorroga prolongation"),
    (Adjust, "adjust adjustment ajuste ajustement"),
    (Note, "note notes"),
];

const MOODLE: Headers = &[
    (Student, "identifier identificador identifiant"),
    (Name, "fullname nombrecompleto nomcomplet"),
    (Email, "emailaddress direccióndecorreo direcciónemail adressedecourriel"),
    (Login, "idnumber númerodeid numérodidentification"),
    (Login, "username nombredeusuario nomdutilisateur"),
    (Team, "group grupo groupe"),
    (Status, "status estado estatus statut"),
    (
        Submitted,
        "lastmodifiedsubmission últimamodificaciónentrega últimamodificaciónenvío dernièremodificationtravailremis",
    ),
    (Grade, "grade calificación note"),
    (MaximumGrade, "maximumgrade calificaciónmáxima notemaximale"),
    (
        Feedback,
        "feedbackcomments comentariosderetroalimentación feedbackparcommentaires commentairesdefeedback",
    ),
];
/// With the columns that an instructor may add. Canvas's own `Notes` are private, and not `note`.
const CANVAS: Headers = &[
    (Name, "student lastname firstname"),
    (Student, "id"),
    (Login, "sisuserid sisloginid integrationid"),
    (Email, "email"),
    (Group, "group"),
    (Submitted, "submitted"),
    (Due, "due"),
    (Adjust, "adjust"),
    (Note, "note"),
];

/// Letters and digits alone, in one case and form.
pub fn bare(text: &str) -> String {
    fold(text).chars().filter(|letter| letter.is_alphanumeric()).collect()
}

impl Layout {
    /// Whose header this row is, if anyone's.
    pub fn of(cells: &[String]) -> Option<Self> {
        let has =
            |layout: Self, column| cells.iter().any(|cell| layout.column(cell) == Some(column));
        let is_canvas = has(Self::Canvas, Student) && has(Self::Canvas, Name);
        if has(Self::Moodle, Student)
            && [MaximumGrade, Submitted].iter().any(|it| has(Self::Moodle, *it))
        {
            Some(Self::Moodle)
        } else if is_canvas && cells.iter().any(|cell| bare(cell) == "section") {
            Some(Self::Canvas)
        } else {
            (has(Self::Own, Student) || has(Self::Own, Email)).then_some(Self::Own)
        }
    }

    pub fn column(self, header: &str) -> Option<Column> {
        let headers = match self {
            Self::Own => OWN,
            Self::Moodle => MOODLE,
            Self::Canvas => CANVAS,
        };
        let header = bare(header);
        headers.iter().find(|(_, names)| names.split(' ').any(|name| name == header)).map(|it| it.0)
    }

    /// Our own columns, each with the header that the docs give it.
    pub fn own_columns() -> impl Iterator<Item = (Column, &'static str)> {
        OWN.iter().map(|(column, names)| (*column, names.split(' ').next().unwrap_or(names)))
    }
}
