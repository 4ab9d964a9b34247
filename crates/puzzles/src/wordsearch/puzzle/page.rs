//! Renders a word search as a printable HTML page. The grid is SVG, so any size fits on one sheet.

use std::collections::HashSet;

use super::text::widest;
use super::{Answer, Sheet};
use crate::wordsearch::call::rows;

/// The side length of one grid cell, in SVG units.
const CELL: usize = 20;

/// The printable width of the page, in millimetres.
const SHEET_WIDTH: usize = 180;
/// The maximum side length of a printed grid cell, in millimetres.
const LARGEST_CELL: usize = 15;
/// The maximum height of the printed word list, in millimetres.
const LIST_HEIGHT: f64 = 62.0;

const HIGHLIGHT_COLOURS: [&str; 6] =
    ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#0072b2", "#d55e00"];

impl Sheet<'_> {
    /// Returns a self-contained HTML page, with the puzzle on one sheet and the answers on another.
    pub fn html(&self) -> String {
        let title = escape(self.title);
        format!(
            "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
             <style>\n{}</style>\n</head>\n<body>\n\
             <section>\n<h1 dir=\"auto\">{title}</h1>\n{}{}</section>\n\
             <section>\n<h1 dir=\"auto\">{title}</h1>\n<p>Answer key ({})</p>\n{}{}</section>\n\
             </body>\n</html>\n",
            include_str!("page.css"),
            self.drawing(false),
            self.word_list(|_| String::new()),
            self.legend(),
            self.drawing(true),
            self.word_list(Answer::format_location),
        )
    }

    fn drawing(&self, is_key: bool) -> String {
        let (size, answers) = (self.puzzle.grid.width(), &self.puzzle.answers);
        // The grid has a margin of one cell, where the answer key shows row and column numbers.
        let middle = |index: usize| (index + 1) * CELL + CELL / 2;
        let text = |class: &str, x: usize, y: usize, text: &str| {
            format!("<text{class} x=\"{x}\" y=\"{y}\">{}</text>", escape(text))
        };
        let (side, frame) = ((size + 2) * CELL, size * CELL + 4);
        let mut svg = format!(
            "<svg viewBox=\"0 0 {side} {side}\" width=\"{}mm\">\n\
             <rect x=\"{corner}\" y=\"{corner}\" width=\"{frame}\" height=\"{frame}\" rx=\"4\"/>\n",
            SHEET_WIDTH.min((size + 2) * LARGEST_CELL),
            corner = CELL - 2,
        );
        if is_key {
            for index in 0..size {
                for (x, y) in [(middle(index), CELL / 2), (CELL / 2, middle(index))] {
                    svg += &text(" class=\"ruler\"", x, y, &(index + 1).to_string());
                }
            }
            for (answer, colour) in answers.iter().zip(HIGHLIGHT_COLOURS.iter().cycle()) {
                if let Some((first, last)) = answer.cells.first().zip(answer.cells.last()) {
                    let [y1, x1, y2, x2] = [first.0, first.1, last.0, last.1].map(middle);
                    svg += &format!(
                        "<line x1=\"{x1}\" y1=\"{y1}\" x2=\"{x2}\" y2=\"{y2}\" stroke=\"{colour}\"/>\n"
                    );
                }
            }
        }
        let hidden: HashSet<_> = answers.iter().flat_map(|answer| &answer.cells).collect();
        for (row, letters) in rows(&self.puzzle.grid).iter().enumerate() {
            for (column, letter) in letters.iter().enumerate() {
                let is_faint = is_key && !hidden.contains(&(row, column));
                let class = if is_faint { " class=\"filler\"" } else { "" };
                svg += &text(class, middle(column), middle(row), letter);
            }
            svg += "\n";
        }
        svg + "</svg>\n"
    }

    fn word_list(&self, note: impl Fn(&Answer) -> String) -> String {
        let answers = &self.puzzle.answers;
        let plain: Vec<_> = answers.iter().map(|a| format!("{} {}", a.word, note(a))).collect();
        let (font_size, rows) = fit_list(plain.len(), widest(&plain));
        let item = |answer: &Answer| {
            let word = escape(&answer.word.to_string());
            format!("<li><bdi>{word}</bdi> <span>{}</span></li>\n", note(answer))
        };
        format!(
            "<ul style=\"font-size: {font_size:.2}mm; grid-template-rows: repeat({rows}, auto)\">\n\
             {}</ul>\n",
            String::from_iter(answers.iter().map(item))
        )
    }
}

/// Returns the largest font size, in millimetres, at which the word list fits below the grid, and
/// the number of rows that the list then has.
fn fit_list(entries: usize, widest: usize) -> (f64, usize) {
    // These sizes are in ems. The letter width allows for wide letters: capitals and Cyrillic.
    const LETTER_WIDTH: f64 = 0.68;
    const LINE_HEIGHT: f64 = 1.4;
    let mut font_size = 5.0;
    loop {
        let column_width = font_size * (LETTER_WIDTH * widest as f64 + 1.0);
        let columns = (SHEET_WIDTH as f64 / column_width) as usize;
        let rows = entries.div_ceil(columns.max(1));
        if columns > 0 && rows as f64 * LINE_HEIGHT * font_size <= LIST_HEIGHT {
            return (font_size, rows);
        }
        font_size *= 0.95;
    }
}

fn escape(text: &str) -> String {
    maud::html! { (text) }.into_string()
}
