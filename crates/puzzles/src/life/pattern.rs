//! Parses Game of Life pattern files, in the RLE and plain-text `.cells` formats.

use std::str::FromStr;

use crate::grid::{Cell, Grid};
use crate::input::{InputLine, LineError, LineReader};

/// The maximum number of rows, and of columns, of a Game of Life [`Pattern`].
pub const MAX_PATTERN_SIDE: usize = 4000;

/// A Game of Life pattern, such as a glider. [`str::parse`] detects whether the text is in the RLE
/// or the `.cells` format.
///
/// ```
/// use gradekit_puzzles::life::Pattern;
///
/// let glider: Pattern = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!".parse()?;
/// assert_eq!(glider, "!Name: Glider\n.O.\n..O\nOOO".parse()?);
/// assert_eq!(glider.size(), (3, 3));
/// # Ok::<(), gradekit_puzzles::input::LineError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pattern {
    /// The pattern's name, if the comments of the pattern file give one.
    pub name: Option<String>,
    /// The pattern's rows. Each row ends at its last live cell.
    rows: Vec<Vec<bool>>,
}

impl Pattern {
    /// Returns the pattern's height and width, measured up to the last live cell.
    pub fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows.iter().map(Vec::len).max().unwrap_or(0))
    }

    /// Returns a grid of the given size with the pattern in its centre. Returns `None` if the
    /// pattern does not fit, or if a side is longer than twice [`MAX_PATTERN_SIDE`].
    pub fn centred(&self, height: usize, width: usize) -> Option<Grid<bool>> {
        let (top, left) =
            (height.checked_sub(self.size().0)? / 2, width.checked_sub(self.size().1)? / 2);
        let at = |(row, column): Cell| {
            self.rows.get(row.checked_sub(top)?)?.get(column.checked_sub(left)?)
        };
        (height.max(width) <= 2 * MAX_PATTERN_SIDE)
            .then(|| Grid::from_fn(height, width, |cell| at(cell) == Some(&true)))
    }

    fn add_live_run(
        &mut self,
        (row, column): Cell,
        length: usize,
        line: InputLine,
    ) -> Result<(), LineError> {
        let end = column.saturating_add(length);
        if row >= MAX_PATTERN_SIDE || end > MAX_PATTERN_SIDE {
            return Err(line.error(
                format!("the pattern is larger than {MAX_PATTERN_SIDE} cells a side"),
                "choose a smaller one",
            ));
        }
        self.rows.resize(self.rows.len().max(row + 1), Vec::new());
        self.rows[row].resize(column, false);
        self.rows[row].resize(end, true);
        Ok(())
    }

    fn read_rle<'a>(
        &mut self,
        header: InputLine,
        lines: impl Iterator<Item = InputLine<'a>>,
    ) -> Result<(), LineError> {
        check_rule(
            header,
            header.text.to_lowercase().split_once("rule").map_or("b3/s23", |(_, rule)| rule),
        )?;
        let ((mut row, mut column), mut count): (Cell, Option<usize>) = ((0, 0), None);
        let mut last = header;
        for line in lines {
            last = line;
            for tag in line.text.chars().filter(|tag| !tag.is_whitespace()) {
                if let Some(digit) = tag.to_digit(10) {
                    count =
                        Some(count.unwrap_or(0).saturating_mul(10).saturating_add(digit as usize));
                    continue;
                }
                let run = count.take().unwrap_or(1);
                match tag.to_ascii_lowercase() {
                    '!' => return Ok(()),
                    '$' => {
                        (row, column) = (row.saturating_add(run), if run == 0 { column } else { 0 })
                    }
                    'b' | '.' => column = column.saturating_add(run),
                    // Any other letter is a live cell: some RLE files use letters as colours.
                    'a'..='z' if run == 0 => {}
                    'a'..='z' => {
                        self.add_live_run((row, column), run, line)?;
                        column += run;
                    }
                    _ => {
                        return Err(line.error(
                            format!("{tag:?} is not part of RLE"),
                            "use b for dead, o for alive, $ for a row's end and ! at the end",
                        ));
                    }
                }
            }
        }
        Err(last.error(
            "the pattern has no ! at its end, so it may be cut short",
            "copy all of it, or add the !",
        ))
    }

    fn read_cells<'a>(
        &mut self,
        lines: impl Iterator<Item = InputLine<'a>>,
    ) -> Result<(), LineError> {
        let (mut first, mut comments) = (None, 0);
        for line in lines {
            if is_comment(line) {
                comments += 1;
                continue;
            }
            // The reader skips blank lines, but each is an empty row, so count rows by line number.
            let row = line.number - comments - *first.get_or_insert(line.number - comments);
            for (column, mark) in line.text.chars().enumerate() {
                match mark {
                    '.' | '0' => {}
                    'O' | 'o' | '*' | 'X' | 'x' | '1' => {
                        self.add_live_run((row, column), 1, line)?
                    }
                    _ => return Err(line.error(
                        format!("{mark:?} is not a cell"),
                        "use . for dead and O for alive; or start an RLE file with its x = line",
                    )),
                }
            }
        }
        Ok(())
    }
}

fn is_comment(line: InputLine) -> bool {
    line.text.starts_with(['#', '!'])
}

fn check_rule(line: InputLine, rule: &str) -> Result<(), LineError> {
    let rule: String =
        rule.to_lowercase().chars().filter(|mark| !mark.is_whitespace() && *mark != '=').collect();
    if ["b3/s23", "b3s23", "s23/b3", "23/3", "life"].contains(&rule.as_str()) {
        Ok(())
    } else {
        Err(line.error(
            "this pattern is for other rules, or edges that wrap",
            "choose one whose rule is B3/S23",
        ))
    }
}

impl FromStr for Pattern {
    type Err = LineError;

    fn from_str(text: &str) -> Result<Self, LineError> {
        let mut lines = LineReader::new(text).peekable();
        let mut pattern = Self::default();
        while let Some(comment) = lines.next_if(|line| is_comment(*line)) {
            if let Some(rule) = comment.text.strip_prefix("#r ") {
                check_rule(comment, rule)?;
            }
            let name = comment.text.strip_prefix("#N ").or(comment.text.strip_prefix("!Name:"));
            pattern.name = pattern.name.or(name.map(|name| name.trim().to_owned()));
        }
        match lines.next_if(|line| line.text.starts_with(['x', 'X']) && line.text.contains('=')) {
            Some(header) => {
                pattern.read_rle(header, lines.filter(|line| !line.text.starts_with('#')))?
            }
            None => pattern.read_cells(lines)?,
        }
        if pattern.rows.is_empty() {
            return Err(LineError {
                line: 1,
                cause: "the pattern has no live cell".into(),
                next_step: "give an RLE or .cells file".into(),
            });
        }
        Ok(pattern)
    }
}
