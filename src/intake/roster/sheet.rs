//! One roster file, whose rows are read as students or filled in with grades.

use std::path::Path;
use std::sync::LazyLock;

use jiff::tz::TimeZone;
use regex::Regex;

use super::layout::{Column, Layout, bare};
use super::table::{Row, Table};
use super::{Adjust, Enrolment, MoodleStatus, workbook};
use crate::course::Moment;
use crate::exact::{self, Exact, whole};
use crate::input::{InputError, TextFile};
use crate::text::{fold, list, start_of};

/// The only date in Moodle's status cell is that of an extension, whatever words lead up to it.
static EXTENSION: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"[^:]*\b[12][0-9]{3}\b(?:[^:]*[0-9]:[0-9]{2}(?:\s?(?i:[AP]\.?\s?M\.?))?)?";
    Regex::new(pattern).expect("the pattern is valid")
});

pub struct Sheet {
    pub layout: Layout,
    file: TextFile,
    /// The text with its own line ends and byte-order mark.
    as_saved: String,
    table: Table,
    columns: Vec<Option<Column>>,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let is_header = |cells: &[String]| Layout::of(cells).is_some();
        let as_saved = match fold(&path.extension().unwrap_or_default().to_string_lossy()).as_str()
        {
            "xlsx" | "xlsm" => workbook::as_csv(path, is_header)?,
            "xls" | "ods" | "numbers" => {
                return Err(InputError::new(
                    path,
                    "is a kind of sheet that gradekit does not read",
                    "save it as xlsx or CSV",
                ));
            }
            _ => TextFile::as_saved(path)?,
        };
        let file = TextFile::new(path, &as_saved);
        let table = Table::read(&file, is_header)?;
        let Some((layout, table)) = table.and_then(|it| Some((Layout::of(&it.header.cells)?, it)))
        else {
            let help = "start it with a header, such as student,group or email,due; or give a Canvas \
                        gradebook, or a Moodle worksheet in English, Spanish or French";
            return Err(InputError::new(path, "has no `student` or `email` column", help));
        };
        let columns = table.header.cells.iter().map(|cell| layout.column(cell)).collect();
        Ok(Self { layout, file, as_saved, table, columns })
    }

    pub fn header(&self) -> &Row {
        &self.table.header
    }

    /// The rows that are students, and those that are not, such as Canvas's `Points Possible`.
    pub fn rows(&self) -> (Vec<&Row>, Vec<&Row>) {
        let is_student = |row: &&Row| match self.layout {
            Layout::Own => true,
            Layout::Moodle | Layout::Canvas => self.cells(row, Column::Student).next().is_some(),
        };
        self.table.rows.iter().partition(is_student)
    }

    pub fn place(&self, column: Column) -> Option<usize> {
        self.columns.iter().position(|other| *other == Some(column))
    }

    /// The cells of a row that mean `column` and are not empty.
    pub fn cells<'a>(&'a self, row: &'a Row, column: Column) -> impl Iterator<Item = &'a String> {
        let cells = row.cells.iter().zip(&self.columns);
        cells
            .filter(move |(cell, meaning)| **meaning == Some(column) && !cell.is_empty())
            .map(|it| it.0)
    }

    pub fn error(&self, row: &Row, cause: impl std::fmt::Display, help: &str) -> InputError {
        self.file.error(row.span.clone(), cause, help)
    }

    /// For a sheet that shows none. Spreadsheets part cells with semicolons where it is a comma.
    pub fn usual_decimal_mark(&self) -> &'static str {
        if self.table.separator == b';' { "," } else { "." }
    }

    pub fn line(&self, row: &Row) -> usize {
        self.file.text[..row.span.start].matches('\n').count() + 1
    }

    /// The sheet as it was saved, but for these cells: each a row, a column's place and a text.
    pub fn filled<'a>(&self, cells: impl IntoIterator<Item = (&'a Row, usize, String)>) -> String {
        self.table.filled(&self.as_saved, cells)
    }

    /// Refuses a header that is doubled or misspelt, and gives a note on those that are not used.
    pub(super) fn check_header(&self) -> Result<Option<String>, InputError> {
        let error = |cause: String, help: &str| Err(self.error(self.header(), cause, help));
        let mut unused = Vec::new();
        for (place, cell) in self.header().cells.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let is_meant = |(column, name): &(Column, &str)| match self.columns[place] {
                Some(meaning) => meaning == *column && self.place(meaning) != Some(place),
                None => {
                    name.len() > 4
                        && self.place(*column).is_none()
                        && strsim::osa_distance(&bare(cell), name) == 1
                }
            };
            let meant = Layout::own_columns().filter(|_| self.layout == Layout::Own).find(is_meant);
            match (self.columns[place], meant) {
                (Some(_), Some((_, name))) => {
                    return error(format!("two columns mean `{name}`"), "remove or rename one");
                }
                (None, Some((_, name))) => {
                    return error(
                        format!("unknown column `{cell}`"),
                        &format!("did you mean `{name}`?"),
                    );
                }
                // An LMS's sheet is full of other columns, and only one that we also have misleads.
                (None, None)
                    if self.layout == Layout::Own || Layout::Own.column(cell).is_some() =>
                {
                    unused.push(format!("`{cell}`"));
                }
                _ => {}
            }
        }
        let name = self.file.path.file_name().unwrap_or_default().display();
        Ok((!unused.is_empty())
            .then(|| format!("Columns of {name} that were not used: {}.", list(unused))))
    }

    /// Whether a row of the instructor's own list is a total, a rule or a footnote. One that would
    /// bear on somebody's grade is not, and is refused for naming nobody.
    pub(super) fn is_a_remark(&self, row: &Row) -> bool {
        const SUMS: [&str; 5] = ["total", "totals", "average", "promedio", "moyenne"];
        let is_empty = |column: &Column| self.value(row, *column).is_none();
        let first = row.cells.iter().find(|cell| !cell.is_empty());
        let names = [Column::Student, Column::Email, Column::Login];
        let facts = [Column::Submitted, Column::Due, Column::Adjust];
        self.layout == Layout::Own
            && (first.is_some_and(|cell| SUMS.contains(&&*bare(cell)))
                || row.cells.iter().all(|cell| bare(cell).is_empty())
                || names.iter().chain(&facts).all(is_empty))
    }

    pub(super) fn passed_over(&self, rows: &[&Row]) -> Option<String> {
        let name = self.file.path.file_name().unwrap_or_default().display();
        let starts = rows.iter().filter_map(|row| row.cells.iter().find(|cell| !cell.is_empty()));
        let starts = list(starts.map(|cell| format!("`{}`", start_of(cell.as_bytes(), 30))));
        (!rows.is_empty()).then(|| format!("Rows of {name} that name no student: {starts}."))
    }

    /// Whether the row says that work came after this time.
    pub fn has_later_time(&self, row: &Row, time: &str) -> bool {
        let first =
            |time: &str| Some(time.parse::<Moment>().ok()?.readings(&TimeZone::UTC).first()?.0);
        let own = self.value(row, Column::Submitted).and_then(|own| first(own));
        own.zip(first(time)).is_some_and(|(own, other)| own > other)
    }

    /// Who a row is, without its dates and points.
    pub fn identity(&self, row: &Row) -> Enrolment {
        let text = |column| self.cells(row, column).next().cloned();
        let student = text(Column::Student).unwrap_or_default();
        let names: Vec<&str> = self.cells(row, Column::Name).map(String::as_str).collect();
        Enrolment {
            student: match self.layout {
                Layout::Moodle => {
                    student.trim_start_matches(|it: char| !it.is_ascii_digit()).into()
                }
                // A data tool that saves the sheet again may write 11 as 11.0.
                Layout::Canvas => student.trim_end_matches(".0").into(),
                // On Classroom's roster, someone who has linked no account has only an identifier.
                Layout::Own if student.is_empty() => text(Column::Login).unwrap_or_default(),
                Layout::Own => student,
            },
            name: (!names.is_empty()).then(|| names.join(", ")),
            email: self.value(row, Column::Email).cloned(),
            logins: self.cells(row, Column::Login).filter(|cell| *cell != "-").cloned().collect(),
            is_from_lms: self.layout != Layout::Own,
            ..Enrolment::default()
        }
    }

    fn value<'a>(&'a self, row: &'a Row, column: Column) -> Option<&'a String> {
        self.cells(row, column).find(|cell| !["-", "n/a"].contains(&&*fold(cell)))
    }

    pub(super) fn enrolment(&self, row: &Row, scale: &Exact) -> Result<Enrolment, InputError> {
        let moment = |cell: Option<&str>, column| {
            let unread = |cell: &str, cause| {
                let header = &self.header().cells[self.place(column).unwrap_or_default()];
                let help = "write it year first, as in 2027-03-11 09:00";
                self.error(
                    row,
                    format!("`{}` under `{header}` {cause}", start_of(cell.as_bytes(), 80)),
                    help,
                )
            };
            cell.map(|cell| cell.parse().map_err(|cause| unread(cell, cause))).transpose()
        };
        let value = |column| self.value(row, column).map(String::as_str);
        let extension = value(Column::Status).and_then(|cell| EXTENSION.find(cell));
        let adjust = value(Column::Adjust).map(|cell| adjust(cell, scale)).transpose();
        Ok(Enrolment {
            group: value(Column::Group).map(Into::into),
            moodle_status: value(Column::Status).and_then(moodle_status),
            team: value(Column::Team).map(Into::into),
            submitted: moment(value(Column::Submitted), Column::Submitted)?,
            due: moment(value(Column::Due), Column::Due)?
                .or(moment(extension.map(|date| date.as_str().trim()), Column::Status)?),
            adjust: adjust.map_err(|(cause, help)| self.error(row, cause, help))?,
            note: self.cells(row, Column::Note).next().cloned(),
            ..self.identity(row)
        })
    }
}

fn moodle_status(status: &str) -> Option<MoodleStatus> {
    let starts = |words: [&str; 3]| words.iter().any(|word| fold(status).starts_with(word));
    let draft = starts(["draft", "borrador", "brouillon"]).then_some(MoodleStatus::Draft);
    starts(["submitted", "enviado", "remis"]).then_some(MoodleStatus::Submitted).or(draft)
}

/// The error is a cause and the next step.
fn adjust(cell: &str, scale: &Exact) -> Result<Adjust, (String, &'static str)> {
    let mut plain = fold(cell).replace(',', ".").replace(['−', '–'], "-");
    plain.retain(|letter| letter != '\'' && !letter.is_whitespace());
    // The help teaches only `set to`: a spreadsheet saves `=7.5` as `7.5`, which adds points.
    let score = ["setto", "set", "="].iter().find_map(|start| plain.strip_prefix(start));
    let Some(points) = exact::parse(score.unwrap_or(&plain)) else {
        let help = "write points to add or take, as in 1.5 or -2; or a score, as in `set to 7.5`";
        return Err((format!("`{cell}` under `adjust` is not a number"), help));
    };
    if score.is_none() {
        return Ok(Adjust::By(points));
    }
    if points < whole(0) || points > *scale {
        let help = "write a score from 0 to full marks";
        return Err((format!("`{cell}` under `adjust` is off the scale"), help));
    }
    Ok(Adjust::To(points))
}
