//! Draws the parts that all terminal games share: a border, a title and a list of keys.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Widget, Wrap};

use super::TerminalGame;

/// Text styles that use the terminal's own palette, so the games suit light and dark themes.
pub mod theme {
    use ratatui::style::Style;

    pub const ACCENT: Style = Style::new().cyan().bold();
    pub const GOOD: Style = Style::new().green();
    pub const BAD: Style = Style::new().red();
    pub const QUIET: Style = Style::new().dim();
}

/// Draws a game with its border and key help. If the window is too small, draws a message about
/// that instead and returns false.
pub fn render(game: &mut dyn TerminalGame, buffer: &mut Buffer, now: Duration) -> bool {
    let window = buffer.area;
    let frame = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(theme::QUIET)
        .padding(Padding::horizontal(1));
    let frame = frame.title(Span::styled(format!(" {} ", game.title()), theme::ACCENT.not_dim()));
    let least = game.least_size();
    let keys = key_lines(&game.keys(), window.width.max(least.width.saturating_add(4)));
    let needed = Size::new(
        least.width.saturating_add(4),
        least.height.saturating_add(2 + keys.len() as u16),
    );
    if window.width < needed.width || window.height < needed.height {
        let text = format!(
            "The window is {}×{}. Make it {}×{}, or press Ctrl-C.",
            window.width, window.height, needed.width, needed.height
        );
        Paragraph::new(text).wrap(Wrap { trim: true }).render(window, buffer);
        return false;
    }
    let framed = Rect { height: window.height - keys.len() as u16, ..window };
    let inner = frame.inner(framed);
    frame.render(framed, buffer);
    Paragraph::new(keys).render(
        Rect { y: framed.bottom(), height: window.height - framed.height, ..window },
        buffer,
    );
    game.draw(inner, buffer, now);
    true
}

/// Wraps the key help into lines of `width` columns, keeping each key with its description.
fn key_lines(keys: &[(&'static str, &'static str)], width: u16) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    for (key, does) in keys {
        let entry = [
            Span::raw(" "),
            Span::styled(*key, theme::ACCENT),
            Span::styled(format!(" {does} "), Style::new()),
        ];
        let entry_width: usize = entry.iter().map(Span::width).sum();
        match lines.last_mut().filter(|line| line.width() + entry_width <= usize::from(width)) {
            Some(line) => line.extend(entry),
            None => lines.push(Line::from(entry.to_vec())),
        }
    }
    lines
}

/// Formats a duration as minutes and whole seconds, such as `2:05`.
pub fn clock(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}
