//! Describes the grade sheet that is uploaded to a learning management system (LMS).

use num_traits::Signed;

use crate::exact::{self, RationalNumber, whole};
use crate::input::InputError;
use crate::intake::roster::{CsvRow, RosterSheet};
use crate::text::{list, normalize_name};

/// The layout and number format of a grade sheet to upload to an LMS.
/// Columns are given as indexes into the sheet that was downloaded.
pub struct GradeUploadLayout<'a> {
    pub grade: usize,
    pub maximum: RationalNumber,
    /// The indexes of the columns to upload, except the comment columns.
    pub columns: Vec<usize>,
    pub comment: Option<usize>,
    /// The indexes of the columns that are uploaded only together with comments.
    /// They include the `comment` column.
    pub comment_columns: Vec<usize>,
    /// The rows to copy between the header and the students, such as Canvas's `Points Possible`.
    pub lead_rows: Vec<&'a CsvRow>,
    pub has_decimal_comma: bool,
    /// The number of decimal places to which the LMS's sheet rounds each grade.
    pub shown_decimals: usize,
    pub quotes_every_cell: bool,
    /// Advice to show the instructor before they upload the grades.
    pub advice: Option<&'static str>,
    /// Advice to show the instructor before they upload grades that include late work.
    pub advice_if_late: Option<&'static str>,
}

impl GradeUploadLayout<'_> {
    /// Creates the layout of an upload that has grades and no comments.
    pub(super) fn new(
        mut columns: Vec<usize>,
        grade: usize,
        maximum: &FormattedGradeSheetNumber,
    ) -> Self {
        columns.push(grade);
        columns.sort_unstable();
        columns.dedup();
        Self {
            grade,
            maximum: maximum.value.clone(),
            columns,
            comment: None,
            comment_columns: Vec::new(),
            lead_rows: Vec::new(),
            has_decimal_comma: maximum.mark == Some(','),
            shown_decimals: maximum.decimals.max(2),
            quotes_every_cell: false,
            advice: None,
            advice_if_late: None,
        }
    }
}

/// The state of a student's grade cell in the sheet downloaded from the LMS.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LmsGradeCellState {
    Empty,
    /// The student handed in work, which has no grade yet.
    AwaitsGrade,
    Graded,
    Excused,
    Locked,
}

impl LmsGradeCellState {
    pub(super) fn of_text(cell: &str) -> Self {
        if ["", "-"].contains(&cell) { Self::Empty } else { Self::Graded }
    }
}

/// A number parsed from a grade sheet, with its format. Examples are `10`, `6,67` and `1,000.00`.
#[derive(Debug, Clone)]
pub struct FormattedGradeSheetNumber {
    pub value: RationalNumber,
    pub decimals: usize,
    mark: Option<char>,
}

impl FormattedGradeSheetNumber {
    /// Parses a number.
    /// The last point or comma is the decimal mark, and any others separate thousands.
    pub fn read(written: &str) -> Option<Self> {
        let (units, decimals) = written.rsplit_once(['.', ',']).unwrap_or((written, ""));
        let mark = written[units.len()..].chars().next();
        let units = units.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
        let value = exact::parse(&format!("{units}.{decimals}"))?;
        Some(Self { value, decimals: decimals.len(), mark })
    }

    /// Returns whether `grade`, rounded to `decimals` decimal places, equals this number.
    pub fn equals_rounded(&self, grade: &RationalNumber, decimals: usize) -> bool {
        let unit = whole(10).pow(decimals as i32);
        (grade * &unit).round() == &self.value * &unit
    }

    /// Parses an assignment's maximum grade, which must be positive. An error quotes `row`.
    pub(super) fn maximum(
        sheet: &RosterSheet,
        row: &CsvRow,
        written: &str,
    ) -> Result<Self, InputError> {
        Self::read(written).filter(|number| number.value.is_positive()).ok_or_else(|| {
            let help = "give the assignment points in the LMS, and download the sheet again";
            sheet.error(row, format!("`{written}` is not a maximum grade"), help)
        })
    }
}

/// Selects the assignment whose grades to fill in, when an LMS's sheet has a column for each
/// assignment.
#[derive(Debug, Clone, Copy)]
pub struct AssignmentColumnSelector<'a> {
    /// The assignment's name or number, as the instructor gave it with `--assignment`.
    pub given: Option<&'a str>,
    pub course_title: &'a str,
}

impl AssignmentColumnSelector<'_> {
    /// Returns the index of the selected assignment's column. `names_in` extracts an assignment's
    /// name and number from a header, and returns `None` for other columns.
    pub(super) fn find(
        self,
        sheet: &RosterSheet,
        names_in: impl Fn(&str) -> Option<Vec<String>>,
    ) -> Result<usize, InputError> {
        let wanted = normalize_name(self.given.unwrap_or(self.course_title));
        let headers = &sheet.header().cells;
        let (mut assignments, mut matching) = (Vec::new(), Vec::new());
        for (place, header) in headers.iter().enumerate() {
            let Some(names) = names_in(header) else { continue };
            assignments.push(place);
            if names.iter().chain([header]).any(|name| normalize_name(name) == wanted) {
                matching.push(place);
            }
        }
        let help = match (&matching[..], &assignments[..]) {
            ([only], _) => return Ok(*only),
            (_, [only]) if self.given.is_none() => return Ok(*only),
            (_, []) => {
                "make an assignment with points in the LMS, and download the sheet again".into()
            }
            _ => {
                let known = list(assignments.iter().map(|place| format!("`{}`", headers[*place])));
                format!("give --assignment the name or number of one of {known}")
            }
        };
        Err(sheet.error(sheet.header(), "it is not clear which assignment to fill in", &help))
    }
}
