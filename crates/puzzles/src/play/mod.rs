//! The drawing and input handling of the terminal games. The games' rules are in other modules. A
//! game never reads the clock or the terminal itself, so tests can drive it.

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

/// A keyboard or mouse event from the player. Mouse positions are relative to the whole screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayerInputEvent {
    /// The player pressed this key.
    Key(KeyCode),
    /// The player pressed the left mouse button at this position.
    Press(Position),
    /// The player moved the mouse to this position while holding the left button.
    Drag(Position),
    /// The player released the left mouse button at this position.
    Release(Position),
}

/// Whether a game keeps running or quits after it has handled an input event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ContinueOrQuit {
    Continue,
    Quit,
}

/// A full-screen terminal game. In every method, `now` is the time since the game was first shown.
pub trait TerminalGame {
    fn title(&self) -> &'static str;

    /// Returns the currently active keys for the help line, as `(key, description)` pairs.
    fn keys(&self) -> Vec<(&'static str, &'static str)>;

    /// Returns the minimum screen area that [`draw`](Self::draw) needs.
    fn least_size(&self) -> Size;

    /// Advances the game to the time `now`, and returns how long until the screen needs redrawing.
    fn tick(&mut self, now: Duration) -> Duration;

    fn handle(&mut self, input: PlayerInputEvent, now: Duration) -> ContinueOrQuit;

    /// Draws the game within `area`, and records the layout for handling mouse events.
    fn draw(&mut self, area: Rect, buffer: &mut Buffer, now: Duration);

    /// Returns a summary line to print in the terminal after the game closes.
    fn farewell(&self, now: Duration) -> String;
}
