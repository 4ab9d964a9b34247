//! The terminal word-search game: its state, and its handling of keys and mouse clicks.

mod board;
mod draw;

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use ratatui::text::Span;

use self::board::GridViewport;
use super::{ContinueOrQuit, KeyCode, PlayerInputEvent, TerminalGame, clock, theme};
use crate::grid::{Cell, Direction};
use crate::seeded::Random;
use crate::wordsearch::puzzle::{Hunt, Recipe, RecipeError, straight_line};
use gradekit_text::count;

pub struct WordSearchGame {
    recipe: Recipe,
    seed: u32,
    random: Random,
    round: RoundState,
}

/// The state of play on one word-search grid. Restarting the game creates a new round.
struct RoundState {
    hunt: Hunt,
    board: GridViewport,
    cursor: Cell,
    /// The first cell of the line that the player is selecting. The line ends at the cursor.
    anchor: Option<Cell>,
    message: Span<'static>,
    started: Duration,
    won_after: Option<Duration>,
}

impl WordSearchGame {
    /// Creates a game whose first puzzle is generated from `recipe` and `seed`.
    pub fn new(recipe: Recipe, seed: u32) -> Result<Self, RecipeError> {
        let mut random = Random::new(seed);
        let round = RoundState::new(Hunt::new(recipe.make(&mut random)?), Duration::ZERO);
        Ok(Self { recipe, seed, random, round })
    }

    pub fn hunt(&self) -> &Hunt {
        &self.round.hunt
    }

    /// Returns the screen position of a cell's letter in the last frame, if the cell was visible.
    pub fn position_of(&self, cell: Cell) -> Option<Position> {
        self.round.board.position_of(cell)
    }

    fn restart(&mut self, keeps_words: bool, now: Duration) {
        let answers = &self.round.hunt.puzzle().answers;
        let (words, draws) = if keeps_words {
            (answers.iter().map(|answer| answer.word.clone()).collect(), 0)
        } else {
            (Vec::new(), answers.len())
        };
        (self.recipe.words, self.recipe.draws) = (words, draws);
        match self.recipe.make(&mut self.random) {
            Ok(puzzle) => self.round = RoundState::new(Hunt::new(puzzle), now),
            Err(refusal) => {
                let text = format!("No new grid: {}.", refusal.cause);
                self.round.message = Span::styled(text, theme::BAD);
            }
        }
    }
}

impl RoundState {
    fn new(hunt: Hunt, now: Duration) -> Self {
        Self {
            board: GridViewport::new(&hunt.puzzle().grid),
            hunt,
            cursor: (0, 0),
            anchor: None,
            message: Span::styled("Drag across a word, or select its letters.", theme::QUIET),
            started: now,
            won_after: None,
        }
    }

    fn time(&self, now: Duration) -> Duration {
        self.won_after.unwrap_or(now.saturating_sub(self.started))
    }

    fn handle(&mut self, input: PlayerInputEvent) {
        match input {
            PlayerInputEvent::Key(KeyCode::Up) => self.step((-1, 0)),
            PlayerInputEvent::Key(KeyCode::Down) => self.step((1, 0)),
            PlayerInputEvent::Key(KeyCode::Left) => self.step((0, -1)),
            PlayerInputEvent::Key(KeyCode::Right) => self.step((0, 1)),
            PlayerInputEvent::Key(KeyCode::Char(' ')) => self.finish_line(self.cursor),
            PlayerInputEvent::Key(KeyCode::Enter) => match self.anchor {
                Some(anchor) => self.finish_line(anchor),
                None => {
                    self.anchor = Some(self.cursor);
                    self.message = Span::raw("Go to the word's other end, and press Enter.");
                }
            },
            PlayerInputEvent::Key(KeyCode::Esc | KeyCode::Backspace) => self.clear(Span::default()),
            PlayerInputEvent::Key(_) => {}
            PlayerInputEvent::Press(place) => {
                self.anchor = self.board.cell_at(place);
                self.cursor = self.anchor.unwrap_or(self.cursor);
            }
            PlayerInputEvent::Drag(place) | PlayerInputEvent::Release(place) => {
                let Some(anchor) = self.anchor else { return };
                self.cursor = self.board.cell_at(place).unwrap_or(self.cursor);
                if matches!(input, PlayerInputEvent::Release(_)) {
                    self.finish_line(anchor);
                }
            }
        }
    }

    fn step(&mut self, direction: Direction) {
        self.cursor = self.hunt.puzzle().grid.step(self.cursor, direction).unwrap_or(self.cursor);
    }

    /// Checks whether the line of cells from `start` to the cursor is a hidden word. If the line is
    /// a single cell, toggles that cell's selection instead.
    fn finish_line(&mut self, start: Cell) {
        self.anchor = None;
        let found = match straight_line(start, self.cursor) {
            Some(_) if start == self.cursor => self.hunt.toggle(start),
            Some(cells) => self.hunt.select(cells),
            None => return self.clear(Span::styled("✗ Words lie in a straight line.", theme::BAD)),
        };
        match found {
            Some(answer) => {
                self.message = Span::styled(format!("✓ Found {}.", answer.word), theme::GOOD);
            }
            None if start == self.cursor => self.message = Span::default(),
            None => self.clear(Span::styled("✗ That is not one of the words left.", theme::BAD)),
        }
    }

    fn clear(&mut self, message: Span<'static>) {
        self.hunt.select(Vec::new());
        (self.anchor, self.message) = (None, message);
    }

    fn result(&self, now: Duration) -> String {
        let words = count(self.hunt.puzzle().answers.len(), "word");
        let time = clock(self.time(now));
        match self.won_after {
            Some(_) => format!("Solved! You found {words} in {time}."),
            None => {
                format!("Stopped after {time}, with {} of {words} found.", self.hunt.found().len())
            }
        }
    }
}

impl TerminalGame for WordSearchGame {
    fn title(&self) -> &'static str {
        "Word search"
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let playing = [("←↑↓→", "move"), ("Space", "select"), ("Enter", "line"), ("Esc", "clear")];
        let playing = playing.into_iter().filter(|_| self.round.won_after.is_none());
        playing.chain([("r", "restart"), ("n", "new words"), ("q", "quit")]).collect()
    }

    fn least_size(&self) -> Size {
        draw::MIN_SIZE
    }

    fn tick(&mut self, now: Duration) -> Duration {
        Duration::from_secs(1) - Duration::from_nanos(self.round.time(now).subsec_nanos().into())
    }

    fn handle(&mut self, input: PlayerInputEvent, now: Duration) -> ContinueOrQuit {
        match input {
            PlayerInputEvent::Key(KeyCode::Char('q' | 'Q')) => return ContinueOrQuit::Quit,
            PlayerInputEvent::Key(KeyCode::Char('r' | 'R')) => self.restart(true, now),
            PlayerInputEvent::Key(KeyCode::Char('n' | 'N')) => self.restart(false, now),
            _ if self.round.won_after.is_some() => {}
            _ => {
                let round = &mut self.round;
                round.handle(input);
                if round.hunt.is_won() {
                    round.won_after = Some(round.time(now));
                    round.message = Span::styled(round.result(now), theme::GOOD.bold());
                }
            }
        }
        ContinueOrQuit::Continue
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, now: Duration) {
        self.round.draw(area, buffer, now);
    }

    fn farewell(&self, now: Duration) -> String {
        format!("{} The seed was {}.", self.round.result(now), self.seed)
    }
}
