//! The shape of the sheet that goes back to an LMS.

use num_traits::Signed;

use crate::exact::{self, Exact, whole};
use crate::input::InputError;
use crate::intake::roster::{Row, Sheet};
use crate::text::{list, normalize_name};

/// Columns are known by their places in the downloaded sheet.
pub struct UploadForm<'a> {
    pub grade: usize,
    pub maximum: Exact,
    /// The columns to upload, without those for comments.
    pub columns: Vec<usize>,
    pub comment: Option<usize>,
    /// The columns that are uploaded only when comments are. `comment` is one of them.
    pub comment_columns: Vec<usize>,
    /// The rows between the header and the students.
    pub lead_rows: Vec<&'a Row>,
    pub has_decimal_comma: bool,
    /// The sheet shows each grade rounded to this many decimals.
    pub shown_decimals: usize,
    pub quotes_every_cell: bool,
    /// What the instructor should know before any upload.
    pub advice: Option<&'static str>,
    /// The same, before an upload that has late work in it.
    pub advice_if_late: Option<&'static str>,
}

impl UploadForm<'_> {
    /// A form for grades alone.
    pub(super) fn new(mut columns: Vec<usize>, grade: usize, maximum: &Number) -> Self {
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

/// What the LMS has for a student so far.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GradeCell {
    Empty,
    /// Work was handed in, and has no grade yet.
    AwaitsGrade,
    Graded,
    Excused,
    Locked,
}

impl GradeCell {
    pub(super) fn of_text(cell: &str) -> Self {
        if ["", "-"].contains(&cell) { Self::Empty } else { Self::Graded }
    }
}

/// A number as a sheet writes it, such as `10`, `6,67` or `1,000.00`.
#[derive(Debug, Clone)]
pub struct Number {
    pub value: Exact,
    pub decimals: usize,
    mark: Option<char>,
}

impl Number {
    /// The last point or comma is the decimal mark. Any others group thousands.
    pub fn read(written: &str) -> Option<Self> {
        let (units, decimals) = written.rsplit_once(['.', ',']).unwrap_or((written, ""));
        let mark = written[units.len()..].chars().next();
        let units = units.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
        let value = exact::parse(&format!("{units}.{decimals}"))?;
        Some(Self { value, decimals: decimals.len(), mark })
    }

    /// Whether `grade` looks like this number when it is rounded to so many decimals.
    pub fn could_show(&self, grade: &Exact, decimals: usize) -> bool {
        let unit = whole(10).pow(decimals as i32);
        (grade * &unit).round() == &self.value * &unit
    }

    /// Reads an assignment's full marks, which stand in `row`.
    pub(super) fn maximum(sheet: &Sheet, row: &Row, written: &str) -> Result<Self, InputError> {
        Self::read(written).filter(|number| number.value.is_positive()).ok_or_else(|| {
            let help = "give the assignment points in the LMS, and download the sheet again";
            sheet.error(row, format!("`{written}` is not a maximum grade"), help)
        })
    }
}

/// Which assignment to fill in, in a sheet that has a column for each.
#[derive(Debug, Clone, Copy)]
pub struct WantedColumn<'a> {
    /// The name or number that the instructor gave.
    pub given: Option<&'a str>,
    pub course_title: &'a str,
}

impl WantedColumn<'_> {
    /// The column's place. `names_in` gives an assignment's name and number from its header, and
    /// `None` for any other column.
    pub(super) fn find(
        self,
        sheet: &Sheet,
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
