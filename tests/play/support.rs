use std::time::Duration;

use gradekit::play::{ContinueOrQuit, KeyCode, PlayerInputEvent, TerminalGame, render};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use unicode_width::UnicodeWidthStr;

/// A game in a window of 80×24 whose clock moves only when told to.
pub struct Player<G> {
    pub game: G,
    pub now: Duration,
    pub window: Rect,
}

impl<G: TerminalGame> Player<G> {
    pub fn new(game: G) -> Self {
        Self { game, now: Duration::ZERO, window: Rect::new(0, 0, 80, 24) }
    }

    pub fn resize(&mut self, width: u16, height: u16) -> &mut Self {
        self.window = Rect::new(0, 0, width, height);
        self
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.now += Duration::from_secs_f64(seconds);
        self.game.tick(self.now);
        self
    }

    /// Draws first, as the terminal's loop does.
    pub fn send(&mut self, input: PlayerInputEvent) -> ContinueOrQuit {
        self.buffer();
        self.game.handle(input, self.now)
    }

    pub fn press(&mut self, key: KeyCode) -> &mut Self {
        assert_eq!(self.send(PlayerInputEvent::Key(key)), ContinueOrQuit::Continue);
        self
    }

    /// `\n` is Enter.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for letter in text.chars() {
            self.press(if letter == '\n' { KeyCode::Enter } else { KeyCode::Char(letter) });
        }
        self
    }

    /// Presses the button at the first place, drags through the rest and lets go at the last.
    pub fn drag(&mut self, places: &[Position]) -> &mut Self {
        self.send(PlayerInputEvent::Press(places[0]));
        for &place in &places[1..] {
            self.send(PlayerInputEvent::Drag(place));
        }
        self.send(PlayerInputEvent::Release(places[places.len() - 1]));
        self
    }

    pub fn buffer(&mut self) -> Buffer {
        self.game.tick(self.now);
        let mut buffer = Buffer::empty(self.window);
        render(&mut self.game, &mut buffer, self.now);
        buffer
    }

    /// The screen without its colours.
    pub fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let line = |y| {
            let mut line = String::new();
            while line.width() < usize::from(buffer.area.width) {
                line += buffer[(line.width() as u16, y)].symbol();
            }
            line.trim_end().to_owned() + "\n"
        };
        (0..buffer.area.height).map(line).collect()
    }
}
