//! An animated, interactive Game of Life for the terminal.

mod view;

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use self::view::{WorldViewport, ZoomLevel};
use super::{ContinueOrQuit, KeyCode, PlayerInputEvent, TerminalGame, theme};
use crate::grid::{Cell, Grid};
use crate::life::{World, random_grid};
use crate::seeded::Random;

/// The animation speeds that the player can choose from, in generations per second.
const SPEEDS: [u32; 8] = [1, 2, 5, 10, 20, 30, 60, 240];
const MAX_CELL_UPDATES_PER_FRAME: usize = 50_000_000;
const FRAME: Duration = Duration::from_millis(16);

pub struct LifeGame {
    start: World,
    world: World,
    generation: u64,
    seed: u32,
    /// The display name of the starting pattern, or `None` if it was generated from `seed`.
    name: Option<String>,
    speed_index: usize,
    /// The time at which the latest generation was due, or `None` while the game is paused.
    last_step: Option<Duration>,
    cursor: Cell,
    /// During a mouse drag: whether it paints cells alive or dead, and the last cell it reached.
    brush: Option<(bool, Cell)>,
    view: WorldViewport,
}

impl LifeGame {
    /// Creates a running game on a random grid, in which about a tenth of the cells are alive.
    pub fn random(height: usize, width: usize, seed: u32) -> Self {
        Self {
            name: None,
            last_step: Some(Duration::ZERO),
            ..Self::of(&random_grid(height, width, &mut Random::new(seed)), String::new(), seed)
        }
    }

    /// Creates a game that starts from `grid`, paused so that the player can see the pattern.
    /// `seed` is used if the player later asks for a random grid.
    pub fn of(grid: &Grid<bool>, name: String, seed: u32) -> Self {
        let world = World::new(grid);
        let cursor = (grid.height() / 2, grid.width() / 2);
        Self {
            start: world.clone(),
            world,
            generation: 0,
            seed,
            name: Some(name),
            speed_index: 3,
            last_step: None,
            cursor,
            brush: None,
            view: WorldViewport::default(),
        }
    }

    fn start_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| format!("seed {}", self.seed))
    }

    fn interval(&self) -> Duration {
        Duration::from_secs(1) / SPEEDS[self.speed_index]
    }

    fn advance(&mut self, generations: u32) {
        self.world.advance(generations as usize);
        self.generation += u64::from(generations);
    }

    fn restart(&mut self, start: World) {
        (self.world, self.start, self.generation) = (start.clone(), start, 0);
    }

    /// Pauses the game and sets a cell. An edit at generation 0 also changes the starting pattern,
    /// which the `r` key restores.
    fn set(&mut self, cell: Cell, is_alive: bool) {
        self.last_step = None;
        self.world.set(cell, is_alive);
        if self.generation == 0 {
            self.start.set(cell, is_alive);
        }
    }

    /// Paints every cell on the line between two cells, because a fast mouse drag skips some.
    fn paint(&mut self, from: Cell, to: Cell, is_alive: bool) {
        let steps = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1)).max(1);
        let between =
            |a: usize, b: usize, step: usize| (a * (steps - step) + b * step + steps / 2) / steps;
        for step in 0..=steps {
            self.set((between(from.0, to.0, step), between(from.1, to.1, step)), is_alive);
        }
        (self.brush, self.cursor) = (Some((is_alive, to)), to);
    }

    fn press(&mut self, key: KeyCode, now: Duration) -> ContinueOrQuit {
        let ((row, column), (height, width)) = (self.cursor, self.world.size());
        match key {
            KeyCode::Char('q') | KeyCode::Esc => return ContinueOrQuit::Quit,
            KeyCode::Char(' ') => self.last_step = self.last_step.xor(Some(now)),
            KeyCode::Char('s' | '.') => {
                self.last_step = None;
                self.advance(1);
            }
            KeyCode::Char('+' | '=') => {
                self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1)
            }
            KeyCode::Char('-') => self.speed_index = self.speed_index.saturating_sub(1),
            KeyCode::Char('r') => self.restart(self.start.clone()),
            KeyCode::Char('n') => {
                (self.seed, self.name) = (self.seed.wrapping_add(1), None);
                self.restart(World::new(&random_grid(height, width, &mut Random::new(self.seed))));
            }
            KeyCode::Char('c') => {
                (self.last_step, self.name) = (None, Some("your own".into()));
                self.restart(World::new(&self.world.to_grid().map(|_| false)));
            }
            KeyCode::Char('z') => self.view.zoom_to(if self.view.zoom == Some(ZoomLevel::Near) {
                ZoomLevel::Far
            } else {
                ZoomLevel::Near
            }),
            KeyCode::Enter => self.set(self.cursor, !self.world.is_alive(self.cursor)),
            KeyCode::Up => self.cursor.0 = row.saturating_sub(1),
            KeyCode::Down => self.cursor.0 = (row + 1).min(height.saturating_sub(1)),
            KeyCode::Left => self.cursor.1 = column.saturating_sub(1),
            KeyCode::Right => self.cursor.1 = (column + 1).min(width.saturating_sub(1)),
            _ => {}
        }
        ContinueOrQuit::Continue
    }
}

impl TerminalGame for LifeGame {
    fn title(&self) -> &'static str {
        "Life"
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let is_near = self.view.zoom == Some(ZoomLevel::Near);
        vec![
            ("Space", if self.last_step.is_some() { "pause" } else { "run  " }),
            ("s", "step"),
            ("+ -", "speed"),
            ("z", "zoom"),
            ("r", "rewind"),
            ("n", "random"),
            ("c", "clear"),
            ("q", "quit"),
            ("←↑↓→", "move"),
            ("Enter", "flip a cell"),
            ("Click", if is_near { "or drag to draw   " } else { "to zoom in to draw" }),
        ]
    }

    fn least_size(&self) -> Size {
        Size::new(36, 6)
    }

    fn tick(&mut self, now: Duration) -> Duration {
        let Some(last) = self.last_step else { return Duration::MAX };
        let (interval, behind) = (self.interval(), now.saturating_sub(last));
        let due = (behind.as_nanos() / interval.as_nanos()) as u32;
        // Cap the work per frame, so that a large grid slows down instead of building a backlog.
        let (height, width) = self.world.size();
        let affordable = (MAX_CELL_UPDATES_PER_FRAME / (height * width).max(1)).max(1) as u32;
        self.advance(due.min(affordable));
        let last = last + interval * due;
        self.last_step = Some(last);
        (last + interval).saturating_sub(now).max(FRAME)
    }

    fn handle(&mut self, input: PlayerInputEvent, now: Duration) -> ContinueOrQuit {
        match input {
            PlayerInputEvent::Key(key) => return self.press(key, now),
            PlayerInputEvent::Press(position) => match self.view.cell_at(position) {
                Some(cell) if self.view.zoom == Some(ZoomLevel::Near) => {
                    self.paint(cell, cell, !self.world.is_alive(cell))
                }
                Some(cell) => {
                    (self.cursor, self.last_step) = (cell, None);
                    self.view.zoom_to(ZoomLevel::Near);
                }
                None => {}
            },
            PlayerInputEvent::Drag(position) => {
                if let Some(((is_alive, from), to)) = self.brush.zip(self.view.cell_at(position)) {
                    self.paint(from, to, is_alive);
                }
            }
            PlayerInputEvent::Release(_) => self.brush = None,
        }
        ContinueOrQuit::Continue
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, _: Duration) {
        let [status, world] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(area);
        let is_whole =
            self.view.draw(&self.world, self.cursor, self.last_step.is_none(), world, buffer);
        let pace = if self.last_step.is_some() { "running" } else { "paused" };
        let (height, width) = self.world.size();
        let figures = Line::from(vec![
            Span::raw("Generation "),
            Span::styled(format!("{:<5}", self.generation), theme::ACCENT),
            Span::raw(" Population "),
            Span::styled(format!("{:<5}", self.world.population()), theme::ACCENT),
            Span::raw(format!(" {pace} {}/s", SPEEDS[self.speed_index])),
        ]);
        let partial_note =
            if is_whole { String::new() } else { format!(", part of {height}×{width}") };
        let about = Line::styled(format!("{}{partial_note}", self.start_name()), theme::QUIET)
            .right_aligned();
        if figures.width() + about.width() < usize::from(status.width) {
            about.render(status, buffer);
        }
        figures.render(status, buffer);
    }

    fn farewell(&self, _: Duration) -> String {
        format!(
            "Life, {}: generation {}, population {}.",
            self.start_name(),
            self.generation,
            self.world.population()
        )
    }
}
