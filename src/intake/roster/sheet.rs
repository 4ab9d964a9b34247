//! Parses one roster file, which is either the instructor's own list or a sheet exported by an LMS.

use std::fs;
use std::io::Read;
use std::path::Path;

use jiff::tz::TimeZone;

use super::columns::{OWN_HEADERS, RosterColumn, column_named, is_own_header, letters_and_digits};
use super::table::{CsvRow, CsvTable};
use super::{LmsSubmissionMetadata, RosterEntry, RosterScoreAdjustment, workbook};
use crate::course::{Course, DateTimeWithPrecision};
use crate::exact::{self, RationalNumber, whole};
use crate::input::{InputError, TextFile};
use crate::intake::Lms;
use crate::text::{list, normalize_name, start_of};

/// Values in the `team` column that mean "no team": words for working alone, and spreadsheet errors
/// from a failed lookup.
const NO_TEAM: [&str; 9] =
    ["none", "no", "alone", "solo", "individual", "seul", "#n/a", "#n/d", "#ref!"];

pub struct RosterSheet {
    /// The LMS that exported this sheet. It is `None` for a roster that the instructor wrote.
    pub lms: Option<Lms>,
    file: TextFile,
    has_bom: bool,
    has_crlf: bool,
    table: CsvTable,
    columns: Vec<Option<RosterColumn>>,
}

impl RosterSheet {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let is_header = |cells: &[String]| is_own_header(cells) || Lms::of_header(cells).is_some();
        let extension = normalize_name(&path.extension().unwrap_or_default().to_string_lossy());
        let as_saved = match &*extension {
            "xlsx" | "xlsm" => workbook::as_csv(path, is_header)?,
            // Blackboard's `.xls` export is really a tab-separated text file.
            "xls" if !is_an_old_workbook(path) => TextFile::as_saved(path)?,
            "xls" | "ods" | "numbers" => {
                let cause = "is a kind of sheet that gradekit does not read";
                return Err(InputError::new(path, cause, "save it as xlsx or CSV"));
            }
            _ => TextFile::as_saved(path)?,
        };
        let file = TextFile::new(path, &as_saved);
        let Some(table) = CsvTable::read(&file, is_header)? else {
            let help = "start it with a header, such as student,group or email,due; or give a sheet \
                        from Canvas, Blackboard or Brightspace, or a Moodle worksheet in English, \
                        Spanish or French";
            return Err(InputError::new(path, "has no `student` or `email` column", help));
        };
        let lms = Lms::of_header(&table.header.cells);
        let headers = lms.map_or(OWN_HEADERS, |lms| lms.format().headers());
        Ok(Self {
            lms,
            file,
            has_bom: as_saved.starts_with('\u{feff}'),
            has_crlf: as_saved.split('\n').next().is_some_and(|line| line.ends_with('\r')),
            columns: table.header.cells.iter().map(|cell| column_named(headers, cell)).collect(),
            table,
        })
    }

    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn header(&self) -> &CsvRow {
        &self.table.header
    }

    /// Splits the sheet's rows into students and other rows, such as Canvas's `Points Possible`.
    pub fn rows(&self) -> (Vec<&CsvRow>, Vec<&CsvRow>) {
        let has = |row: &CsvRow, column| self.cells(row, column).next().is_some();
        let is_student = |row: &&CsvRow| {
            let has_an_id = has(row, RosterColumn::Student) || has(row, RosterColumn::Login);
            self.lms.is_none() || has_an_id && !is_total_or_divider(row)
        };
        self.table.rows.iter().partition(is_student)
    }

    pub fn place(&self, column: RosterColumn) -> Option<usize> {
        self.columns.iter().position(|other| *other == Some(column))
    }

    pub fn places_meaning(&self, wanted: &[RosterColumn]) -> Vec<usize> {
        let is_wanted = |place: &usize| self.columns[*place].is_some_and(|it| wanted.contains(&it));
        (0..self.columns.len()).filter(is_wanted).collect()
    }

    /// Returns the indexes of the columns that have one of these headers.
    /// `headers` is a space-separated list of names in lower case, with only letters and digits.
    pub fn places_of(&self, headers: &str) -> Vec<usize> {
        let is_wanted = |place: &usize| {
            let header = letters_and_digits(&self.header().cells[*place]);
            headers.split(' ').any(|wanted| wanted == header)
        };
        (0..self.columns.len()).filter(is_wanted).collect()
    }

    /// Returns a row's non-empty cells in all the columns of the given kind.
    pub fn cells<'a>(
        &'a self,
        row: &'a CsvRow,
        column: RosterColumn,
    ) -> impl Iterator<Item = &'a String> {
        let cells = row.cells.iter().zip(&self.columns);
        cells
            .filter(move |(cell, meaning)| **meaning == Some(column) && !cell.is_empty())
            .map(|it| it.0)
    }

    pub fn error(&self, row: &CsvRow, cause: impl std::fmt::Display, help: &str) -> InputError {
        self.file.error(row.span.clone(), cause, help)
    }

    pub fn line(&self, row: &CsvRow) -> usize {
        self.file.text[..row.span.start].matches('\n').count() + 1
    }

    /// Writes `rows` as CSV in the style of this sheet: its separator, line endings and byte-order
    /// mark.
    pub fn write_csv_in_same_style(&self, rows: &[Vec<&str>], quotes_every_cell: bool) -> Vec<u8> {
        let mut builder = csv::WriterBuilder::new();
        // Write commas unless the sheet used semicolons, because LMSs do not accept every separator
        // that a spreadsheet can save.
        builder.delimiter(if self.table.separator == b';' { b';' } else { b',' });
        if self.has_crlf {
            builder.terminator(csv::Terminator::CRLF);
        }
        if quotes_every_cell {
            builder.quote_style(csv::QuoteStyle::Always);
        }
        let mut writer = builder.from_writer(Vec::from(if self.has_bom { "\u{feff}" } else { "" }));
        for row in rows {
            writer.write_record(row).expect("the rows are equally long");
        }
        writer.into_inner().expect("memory can be written to")
    }

    /// Fails if a column header is duplicated or misspelt.
    /// Otherwise returns a note that lists any unused columns.
    pub(super) fn check_header(&self) -> Result<Option<String>, InputError> {
        let error = |cause: String, help: &str| Err(self.error(self.header(), cause, help));
        let mut unused = Vec::new();
        for (place, cell) in self.header().cells.iter().enumerate().filter(|it| !it.1.is_empty()) {
            let is_meant = |(column, name): &(RosterColumn, &str)| match self.columns[place] {
                Some(meaning) => meaning == *column && self.place(meaning) != Some(place),
                None => {
                    name.len() > 4
                        && self.place(*column).is_none()
                        && strsim::osa_distance(&letters_and_digits(cell), name) == 1
                }
            };
            let own = OWN_HEADERS
                .iter()
                .map(|(it, names)| (*it, names.split(' ').next().unwrap_or(names)));
            let meant = own.filter(|_| self.lms.is_none()).find(is_meant);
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
                // An LMS's sheet has many irrelevant columns.
                // Report one as unused only if gradekit's own rosters use that header, since the
                // instructor may expect it to be read.
                (None, None)
                    if self.lms.is_none()
                        || column_named(OWN_HEADERS, cell).is_some()
                            && letters_and_digits(cell) != "name" =>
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

    /// Returns whether a row of the instructor's roster is a total, a divider or a footnote.
    /// A row with a date or a score adjustment is not a footnote, so it is an error if it names no
    /// student.
    pub(super) fn is_a_remark(&self, row: &CsvRow) -> bool {
        let is_empty = |column: &RosterColumn| self.value(row, *column).is_none();
        let names = [RosterColumn::Student, RosterColumn::Email, RosterColumn::Login];
        let facts = [RosterColumn::Submitted, RosterColumn::Due, RosterColumn::Adjust];
        self.lms.is_none() && (is_total_or_divider(row) || names.iter().chain(&facts).all(is_empty))
    }

    pub(super) fn skipped_rows_note(&self, rows: &[&CsvRow]) -> Option<String> {
        let name = self.file.path.file_name().unwrap_or_default().display();
        let starts = rows.iter().filter_map(|row| row.cells.iter().find(|cell| !cell.is_empty()));
        let starts = list(starts.map(|cell| format!("`{}`", start_of(cell.as_bytes(), 30))));
        (!rows.is_empty()).then(|| format!("Rows of {name} that name no student: {starts}."))
    }

    /// Returns whether the row's submission time is later than `time`.
    pub fn has_later_time(&self, row: &CsvRow, time: &str) -> bool {
        let first = |time: &str| {
            Some(time.parse::<DateTimeWithPrecision>().ok()?.readings(&TimeZone::UTC).first()?.0)
        };
        let own = self.value(row, RosterColumn::Submitted).and_then(first);
        own.zip(first(time)).is_some_and(|(own, other)| own > other)
    }

    /// Reads only the cells that identify a row's student: id, logins, name and email.
    pub fn identity(&self, row: &CsvRow) -> RosterEntry {
        let plain =
            |cell: &str| self.lms.map_or(cell, |lms| lms.format().plain_id(cell)).to_owned();
        let id = self.cells(row, RosterColumn::Student).next().map(|cell| plain(cell));
        let logins = self.cells(row, RosterColumn::Login).filter(|cell| *cell != "-");
        // Strip the `#` that Brightspace puts before a login.
        // No other LMS adds anything to a login.
        let logins: Vec<String> = logins.map(|cell| cell.trim_start_matches('#').into()).collect();
        let names: Vec<&str> = self.cells(row, RosterColumn::Name).map(String::as_str).collect();
        RosterEntry {
            // Fall back on the first login. On a GitHub Classroom roster, a student who has not
            // linked an account has only an `identifier`.
            student: id.filter(|id| !id.is_empty()).or(logins.first().cloned()).unwrap_or_default(),
            name: (!names.is_empty()).then(|| names.join(", ")),
            email: self.value(row, RosterColumn::Email).map(Into::into),
            logins,
            is_from_lms: self.lms.is_some(),
            lms: LmsSubmissionMetadata { system: self.lms, ..LmsSubmissionMetadata::default() },
            ..RosterEntry::default()
        }
    }

    /// Returns the row's value in the given column, or `None` if the cell is empty, `-` or `n/a`.
    pub fn value<'a>(&'a self, row: &'a CsvRow, column: RosterColumn) -> Option<&'a str> {
        self.cells(row, column)
            .map(String::as_str)
            .find(|cell| !["-", "n/a"].contains(&&*normalize_name(cell)))
    }

    pub fn moment(
        &self,
        row: &CsvRow,
        column: RosterColumn,
    ) -> Result<Option<DateTimeWithPrecision>, InputError> {
        self.value(row, column).map(|cell| self.parse_moment(row, column, cell)).transpose()
    }

    /// Parses `text` as a date and time.
    /// `row` and `column` say which cell the text came from, for the error message.
    pub fn parse_moment(
        &self,
        row: &CsvRow,
        column: RosterColumn,
        text: &str,
    ) -> Result<DateTimeWithPrecision, InputError> {
        text.parse().map_err(|cause| {
            let header = &self.header().cells[self.place(column).unwrap_or_default()];
            let cause = format!("`{}` under `{header}` {cause}", start_of(text.as_bytes(), 80));
            self.error(row, cause, "write it year first, as in 2027-03-11 09:00")
        })
    }

    /// Parses each of `rows` in full, and returns each row paired with its [`RosterEntry`].
    pub(super) fn enrolments<'a>(
        &self,
        rows: &[&'a CsvRow],
        course: &Course,
    ) -> Result<Vec<(&'a CsvRow, RosterEntry)>, InputError> {
        let mut read = Vec::new();
        let mut add = |row| self.enrolment(row, &course.scale).map(|it| read.push((row, it)));
        InputError::first_few(rows.iter().filter_map(|row| add(*row).err()))?;
        if let Some(lms) = self.lms {
            lms.format().read_rows(self, &mut read, &course.deadlines)?;
        }
        Ok(read)
    }

    fn enrolment(&self, row: &CsvRow, scale: &RationalNumber) -> Result<RosterEntry, InputError> {
        let adjust =
            self.value(row, RosterColumn::Adjust).map(|cell| parse_adjust(cell, scale)).transpose();
        let is_a_team = |name: &&str| {
            self.lms == Some(Lms::Moodle) || !NO_TEAM.contains(&&*normalize_name(name))
        };
        Ok(RosterEntry {
            group: self.value(row, RosterColumn::Group).map(Into::into),
            team: self.value(row, RosterColumn::Team).filter(is_a_team).map(Into::into),
            submitted: self.moment(row, RosterColumn::Submitted)?,
            due: self.moment(row, RosterColumn::Due)?,
            adjust: adjust.map_err(|(cause, help)| self.error(row, cause, help))?,
            note: self.cells(row, RosterColumn::Note).next().cloned(),
            ..self.identity(row)
        })
    }
}

fn is_total_or_divider(row: &CsvRow) -> bool {
    const SUMS: [&str; 5] = ["total", "totals", "average", "promedio", "moyenne"];
    let first = row.cells.iter().find(|cell| !cell.is_empty());
    first.is_some_and(|cell| SUMS.contains(&&*letters_and_digits(cell)))
        || row.cells.iter().all(|cell| letters_and_digits(cell).is_empty())
}

fn is_an_old_workbook(path: &Path) -> bool {
    let mut start = [0; 4];
    let _ = fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    start == [0xd0, 0xcf, 0x11, 0xe0] || start.starts_with(b"PK")
}

/// Parses a cell of the `adjust` column, such as `-2` or `set to 7.5`.
/// An error holds the cause and a help message.
fn parse_adjust(
    cell: &str,
    scale: &RationalNumber,
) -> Result<RosterScoreAdjustment, (String, &'static str)> {
    let mut plain = normalize_name(cell).replace(',', ".").replace(['−', '–'], "-");
    plain.retain(|letter| letter != '\'' && !letter.is_whitespace());
    // `=7.5` also sets a score, but the help suggests only `set to`.
    // A spreadsheet saves `=7.5` as `7.5`, which would add points instead.
    let score = ["setto", "set", "="].iter().find_map(|start| plain.strip_prefix(start));
    let Some(points) = exact::parse(score.unwrap_or(&plain)) else {
        let help = "write points to add or take, as in 1.5 or -2; or a score, as in `set to 7.5`";
        return Err((format!("`{cell}` under `adjust` is not a number"), help));
    };
    if score.is_none() {
        return Ok(RosterScoreAdjustment::By(points));
    }
    if points < whole(0) || points > *scale {
        let help = "write a score from 0 to full marks";
        return Err((format!("`{cell}` under `adjust` is off the scale"), help));
    }
    Ok(RosterScoreAdjustment::To(points))
}
