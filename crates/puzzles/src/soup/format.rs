//! The input and output formats of the letter soup exercise, which finds words in a grid.

use std::fmt;
use std::str::FromStr;

use super::{Hit, Soup, letters_without_spaces};
use crate::grid::Grid;
use crate::input::{InputLine, LineError, LineReader, quote};

/// The maximum number of words that an input may list.
pub const MAX_WORDS: usize = 1_000_000;

/// The maximum number of letters in a listed word. This bounds the search work per grid cell.
pub const MAX_WORD_LETTERS: usize = 256;

impl FromStr for Soup {
    type Err = LineError;

    fn from_str(text: &str) -> Result<Self, LineError> {
        let (words, grid) = read_soup(text, letters_without_spaces)?;
        Ok(Self { words: words.into_iter().map(str::to_owned).collect(), grid })
    }
}

/// Parses an input into its word list and its grid. `cells_of` splits a row's text into cells.
pub(super) fn read_soup<T>(
    text: &str,
    mut cells_of: impl FnMut(&str) -> Vec<T>,
) -> Result<(Vec<&str>, Grid<T>), LineError> {
    let mut reader = LineReader::new(text);
    let first = reader.line("the number of words", "start with that number, such as `2`")?;
    let count = first.count(first.text, "words", 0..=MAX_WORDS)?;
    let recount = format!("check that line {} gives the number of words listed", first.number);

    let mut words = Vec::new();
    for number in 1..=count {
        let line = reader.line(format_args!("word {number} of {count}"), &recount)?;
        if size_fields(line).is_some() {
            return Err(line.unexpected(&format!("word {number} of {count}"), recount));
        }
        words.push(read_word(line)?);
    }

    let wanted = "the grid's size as `ROWS COLUMNS`";
    let header = reader.line(wanted, "add a line such as `3 4`, and then the rows")?;
    let size = size_fields(header).ok_or_else(|| {
        header.unexpected(wanted, format!("write two numbers such as `3 4`, or {recount}"))
    })?;
    Ok((words, reader.final_grid(header, size, |row| Ok(cells_of(row.text)))?))
}

fn read_word(line: InputLine<'_>) -> Result<&str, LineError> {
    // A letter takes at least one byte, so only words with many bytes need their letters counted.
    let may_be_long = line.text.len() > MAX_WORD_LETTERS;
    if may_be_long && letters_without_spaces(line.text).len() > MAX_WORD_LETTERS {
        let cause = format!("{} has over {MAX_WORD_LETTERS} letters", quote(line.text));
        return Err(line.error(cause, "shorten it, or put each word on a line of its own"));
    }
    Ok(line.text)
}

/// Returns the two numbers of a `ROWS COLUMNS` line, or `None` if the line holds anything else.
fn size_fields(line: InputLine<'_>) -> Option<[&str; 2]> {
    let is_number = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
    let mut fields = line.text.split_whitespace();
    let mut number = || fields.next().filter(|field| is_number(field));
    let size = [number()?, number()?];
    fields.next().is_none().then_some(size)
}

impl fmt::Display for Soup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.words.len())?;
        self.words.iter().try_for_each(|word| writeln!(f, "{word}"))?;
        write!(f, "{} {}\n{}", self.grid.height(), self.grid.width(), self.grid)
    }
}

/// Formats a found word as an output line: the word, then its cells from the first letter on. Rows
/// and columns are counted from 1.
///
/// ```
/// use gradekit_puzzles::soup::format_hit;
///
/// let hit = ("ir".to_owned(), vec![(0, 1), (0, 0)]);
/// assert_eq!(format_hit(&hit), "ir: [1,1] [1,2]");
/// ```
pub fn format_hit((word, stack): &Hit) -> String {
    crate::grid::format_path(word, stack.iter().rev())
}
