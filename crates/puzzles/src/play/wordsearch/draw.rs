//! Draws a word-search round: the grid, the word list beside it, a status line and a message line.

use std::collections::HashMap;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect, Size};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::RoundState;
use crate::play::{clock, theme};
use crate::wordsearch::puzzle::straight_line;

const WORD_COLOURS: [Color; 10] = [
    Color::Green,
    Color::Yellow,
    Color::Magenta,
    Color::Cyan,
    Color::LightRed,
    Color::LightBlue,
    Color::LightGreen,
    Color::LightMagenta,
    Color::LightYellow,
    Color::LightCyan,
];

/// The number of blank columns between the grid and the word list, and between columns of words.
const GAP: u16 = 2;
const WORD_WIDTHS: (usize, usize) = (11, 26);

/// The minimum screen area, which fits the messages and a useful part of a large grid.
pub const MIN_SIZE: Size = Size::new(46, 10);

fn found_style(index: usize) -> Style {
    Style::new().black().bg(WORD_COLOURS[index % WORD_COLOURS.len()])
}

impl RoundState {
    pub fn draw(&mut self, area: Rect, buffer: &mut Buffer, now: Duration) {
        let word_width = self.word_width();
        let room = Size::new(area.width - word_width - GAP, area.height - 2);
        let board = self.board.size_within(room);
        let words = self.hunt.puzzle().answers.len() as u16;
        // The word list starts beside the grid's first row. It grows down, then into more columns.
        let height = board.height.max(room.height.min(words + 1));
        let columns =
            words.div_ceil(height - 1).min((area.width - board.width) / (word_width + GAP));

        let spacing = u16::from(area.height >= height + 4);
        let [status, middle, message] =
            Layout::vertical([1, height, 1]).flex(Flex::Center).spacing(spacing).areas(area);
        let widths = [board.width, columns * (word_width + GAP)].map(Constraint::Length);
        let [left, right] = Layout::horizontal(widths).flex(Flex::Center).areas(middle);

        let found = self.hunt.found().len();
        let progress = format!("{found} of {words} found   {}", clock(self.time(now)));
        Line::styled(progress, Style::new().bold()).centered().render(status, buffer);
        self.board.draw_frame(Rect { height: board.height, ..left }, self.cursor, buffer);
        self.draw_letters(buffer);
        self.draw_words(Rect { y: right.y + 1, height: height - 1, ..right }, buffer);
        // Left-align the message in a centred area, so that a long message keeps its beginning.
        let fitted = message.centered_horizontally(Constraint::Length(self.message.width() as u16));
        (&self.message).render(fitted, buffer);
    }

    /// Returns the width of a word-list column: the longest word plus its check mark, within
    /// limits.
    fn word_width(&self) -> u16 {
        let widths = self.hunt.puzzle().answers.iter().map(|a| a.word.to_string().width() + 2);
        widths.fold(WORD_WIDTHS.0, usize::max).min(WORD_WIDTHS.1) as u16
    }

    /// Draws the grid's letters. Markers repeat what the colours show: `[a]` is selected, `›a‹` has
    /// the cursor, and `·a` is part of a found word.
    fn draw_letters(&self, buffer: &mut Buffer) {
        let mut found_word_at = HashMap::new();
        for (index, answer) in self.hunt.found().iter().enumerate() {
            found_word_at.extend(answer.cells.iter().map(|&cell| (cell, index)));
        }
        let line =
            self.anchor.map(|start| straight_line(start, self.cursor).unwrap_or(vec![start]));
        let line = line.unwrap_or_default();
        for cell in self.board.cells_in_view() {
            let letter = self.hunt.puzzle().grid.get(cell);
            let Some((letter, place)) = letter.zip(self.board.position_of(cell)) else { continue };
            let has_cursor = cell == self.cursor && self.won_after.is_none();
            let is_selected = line.contains(&cell) || self.hunt.selected().contains(&cell);
            let (marks, style) = match found_word_at.get(&cell) {
                _ if is_selected => (["[", "]"], theme::ACCENT),
                _ if has_cursor => (["›", "‹"], Style::new().bold()),
                Some(&index) => (["·", " "], found_style(index)),
                None if self.won_after.is_some() => ([" ", " "], theme::QUIET),
                None => ([" ", " "], Style::new()),
            };
            let style = if has_cursor { style.reversed() } else { style };
            let width = self.board.cell_width;
            buffer.set_style(Rect::new(place.x - 1, place.y, width, 1), style);
            buffer.set_string(place.x - 1, place.y, marks[0], style);
            buffer.set_stringn(place.x, place.y, letter.to_string(), usize::from(width - 2), style);
            buffer.set_string(place.x + width - 2, place.y, marks[1], style);
        }
    }

    /// Draws the word list. Words not yet found come first, so they stay visible if space runs out.
    fn draw_words(&self, area: Rect, buffer: &mut Buffer) {
        let pending = self.hunt.pending().map(|a| (format!("  {}", a.word), Style::new()));
        let found = self.hunt.found().iter().enumerate();
        let found = found.map(|(index, a)| (format!("✓ {}", a.word), found_style(index)));
        let mut entries: Vec<_> = pending.chain(found).collect();

        let width = self.word_width();
        let places = usize::from(area.width / (width + GAP) * area.height);
        if entries.len() > places {
            let hidden = entries.split_off(places - 1).len();
            entries.push((format!("  {hidden} more"), theme::QUIET));
        }
        for (index, (text, style)) in (0..).zip(entries) {
            let x = area.x + GAP + index / area.height * (width + GAP);
            buffer.set_stringn(x, area.y + index % area.height, text, width.into(), style);
        }
    }
}
