//! Renders a word-search puzzle as plain text.

use unicode_width::UnicodeWidthStr;

use super::{Answer, Puzzle};
use crate::grid::arrow;
use crate::wordsearch::call::rows;

const LINE_WIDTH: usize = 80;

/// A printable handout of a word-search puzzle, which can be rendered as text or HTML.
#[derive(Clone, Copy, Debug)]
pub struct Sheet<'a> {
    /// The puzzle to print.
    pub puzzle: &'a Puzzle,
    /// The handout's heading, which must be a single line.
    pub title: &'a str,
    /// The random seed. It is printed with the answers, so that the puzzle can be generated again.
    pub seed: u32,
}

impl Sheet<'_> {
    /// Returns the handout as plain text: the title, the grid, the word list and the answers.
    pub fn text(&self) -> String {
        let Puzzle { grid, answers } = self.puzzle;
        let words: Vec<_> = answers.iter().map(|answer| answer.word.to_string()).collect();
        let places: Vec<_> =
            answers.iter().map(|a| format!("{} {}", a.word, a.format_location())).collect();
        let list = |entries: &[String]| {
            const GAP: usize = 3;
            table(entries, (LINE_WIDTH / (widest(entries) + GAP)).max(1), GAP)
        };
        format!(
            "{}\n\n{}\n{}\nAnswers ({})\n\n{}",
            self.title,
            table(&rows(grid).concat(), grid.width(), 1),
            list(&words),
            self.legend(),
            list(&places)
        )
    }

    pub(super) fn legend(&self) -> String {
        format!("first letter's row, column and direction; seed {}", self.seed)
    }
}

impl Answer {
    /// Formats the word's start row and column, counted from 1, and its direction, as in `3,1 →`.
    pub(super) fn format_location(&self) -> String {
        let Some(&(row, column)) = self.cells.first() else { return String::new() };
        let next = self.cells.get(1).copied().unwrap_or((row, column));
        format!("{},{} {}", row + 1, column + 1, arrow((row, column), next))
    }
}

pub(super) fn widest(entries: &[String]) -> usize {
    entries.iter().map(|entry| entry.width()).max().unwrap_or(0)
}

fn table(entries: &[String], columns: usize, gap: usize) -> String {
    let width = widest(entries) + gap;
    let padded = |entry: &String| entry.clone() + &" ".repeat(width - entry.width());
    let line = |row: &[String]| String::from_iter(row.iter().map(padded)).trim_end().to_owned();
    entries.chunks(columns).map(|row| line(row) + "\n").collect()
}
