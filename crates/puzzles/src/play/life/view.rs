//! Draws the visible part of the Game of Life grid, and maps screen positions to its cells.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Position, Rect};

use crate::grid::Cell;
use crate::life::World;
use crate::play::theme;

/// The scale at which Game of Life cells are drawn. Both scales make cells look square, given that
/// a terminal character is twice as tall as it is wide.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ZoomLevel {
    /// Each cell is two characters wide, which is large enough to click.
    Near,
    /// Each character shows two cells, one above the other.
    Far,
}

impl ZoomLevel {
    /// Returns how many rows and columns of cells fit in `area` at this zoom level.
    pub fn cells_that_fit(self, area: Rect) -> (usize, usize) {
        let (height, width) = (usize::from(area.height), usize::from(area.width));
        if self == Self::Near { (height, width / 2) } else { (height * 2, width) }
    }
}

#[derive(Debug, Default)]
pub struct WorldViewport {
    /// The zoom level. It is `None` until the first frame, which picks one to suit the window.
    pub zoom: Option<ZoomLevel>,
    area: Rect,
    /// The top-left visible cell. `None` makes the next frame centre the view on the cursor.
    corner: Option<Cell>,
}

impl WorldViewport {
    pub fn zoom_to(&mut self, zoom: ZoomLevel) {
        (self.zoom, self.corner) = (Some(zoom), None);
    }

    pub fn cell_at(&self, position: Position) -> Option<Cell> {
        let (top, left) = self.corner.filter(|_| self.area.contains(position))?;
        let (down, across) =
            (usize::from(position.y - self.area.y), usize::from(position.x - self.area.x));
        Some(if self.zoom == Some(ZoomLevel::Near) {
            (top + down, left + across / 2)
        } else {
            (top + down * 2, left + across)
        })
    }

    /// Draws as much of the world as fits around the cursor, and highlights the cursor if
    /// `shows_cursor` is set. Returns whether the whole world is visible.
    pub fn draw(
        &mut self,
        world: &World,
        cursor: Cell,
        shows_cursor: bool,
        area: Rect,
        buffer: &mut Buffer,
    ) -> bool {
        let (height, width) = world.size();
        let fits = |zoom: ZoomLevel| {
            zoom.cells_that_fit(area).0 >= height && zoom.cells_that_fit(area).1 >= width
        };
        let zoom = *self.zoom.get_or_insert(if fits(ZoomLevel::Near) {
            ZoomLevel::Near
        } else {
            ZoomLevel::Far
        });
        let (rows, columns) =
            (zoom.cells_that_fit(area).0.min(height), zoom.cells_that_fit(area).1.min(width));
        let follow = |start: Option<usize>, cursor: usize, shown: usize, all: usize| {
            let start = start.unwrap_or(cursor.saturating_sub(shown / 2));
            start.clamp((cursor + 1).saturating_sub(shown), cursor).min(all - shown)
        };
        let (top, left) = self.corner.unzip();
        self.corner =
            Some((follow(top, cursor.0, rows, height), follow(left, cursor.1, columns, width)));
        let (lines, characters) =
            if zoom == ZoomLevel::Near { (rows, columns * 2) } else { (rows.div_ceil(2), columns) };
        self.area =
            area.centered(Constraint::Length(characters as u16), Constraint::Length(lines as u16));
        for position in self.area.positions() {
            let Some(cell @ (row, column)) = self.cell_at(position) else { continue };
            let is_left = (position.x - self.area.x).is_multiple_of(2);
            let is_cursor = shows_cursor
                && column == cursor.1
                && (row == cursor.0 || zoom == ZoomLevel::Far && row + 1 == cursor.0);
            let (symbol, style) =
                match (zoom, world.is_alive(cell), world.is_alive((row + 1, column))) {
                    (ZoomLevel::Near, true, _) if is_cursor => ("▒", theme::ACCENT),
                    (ZoomLevel::Near, false, _) if is_cursor => {
                        (if is_left { "[" } else { "]" }, theme::ACCENT)
                    }
                    (ZoomLevel::Near, true, _) => ("█", theme::GOOD),
                    (ZoomLevel::Near, false, _) => (if is_left { "·" } else { " " }, theme::QUIET),
                    (ZoomLevel::Far, false, false) if is_cursor => ("+", theme::ACCENT),
                    (ZoomLevel::Far, upper, lower) => (
                        [" ", "▄", "▀", "█"][usize::from(upper) * 2 + usize::from(lower)],
                        if is_cursor { theme::ACCENT } else { theme::GOOD },
                    ),
                };
            buffer[position].set_symbol(symbol).set_style(style);
        }
        fits(zoom)
    }
}
