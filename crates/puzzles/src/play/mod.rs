//! The terminal games. Their rules are in the other modules; here is how they look and
//! answer keys. A game never reads a clock or a terminal itself, so tests can drive it.

pub mod boggle;
mod hangup;
pub mod life;
mod screen;
mod terminal;
pub mod wordsearch;

use std::time::Duration;

use ratatui::buffer::Buffer;
pub use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Position, Rect, Size};

pub use self::hangup::end_when_terminal_closes;
pub use self::screen::{clock, render, theme};
pub use self::terminal::play;

/// What the player did. Positions are those of the whole screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Key(KeyCode),
    /// The left button went down.
    Press(Position),
    Drag(Position),
    Release(Position),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Quit,
}

/// `now` is always the time since the game was first shown.
pub trait Game {
    fn title(&self) -> &'static str;

    /// The keys that work at the moment, each with what it does.
    fn keys(&self) -> Vec<(&'static str, &'static str)>;

    /// The least room that [`draw`](Self::draw) needs.
    fn least_size(&self) -> Size;

    /// Lets time pass, and tells how soon the screen will change by itself.
    fn tick(&mut self, now: Duration) -> Duration;

    fn handle(&mut self, input: Input, now: Duration) -> Flow;

    /// Draws within `area`, and remembers where things are for the mouse.
    fn draw(&mut self, area: Rect, buffer: &mut Buffer, now: Duration);

    /// A line to leave in the terminal once the game is closed.
    fn farewell(&self, now: Duration) -> String;
}
