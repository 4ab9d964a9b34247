//! Where the grid's cells are on the screen. A grid larger than the window scrolls.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect, Size};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};
use unicode_width::UnicodeWidthStr;

use crate::grid::{Cell, Grid};
use crate::letter::Letter;
use crate::play::theme;

pub struct Board {
    side: u16,
    /// The widest letter, and a mark on each side of it.
    pub cell_width: u16,
    /// The cells in view: `x` counts columns and `y` rows.
    view: Rect,
    /// Where the first of them is on the screen.
    origin: Position,
}

impl Board {
    pub fn new(grid: &Grid<Letter>) -> Self {
        let widest = grid.rows().flatten().map(|letter| letter.to_string().width()).max();
        let cell_width = widest.unwrap_or(1).min(8) as u16 + 2;
        Self { side: grid.width() as u16, cell_width, view: Rect::ZERO, origin: Position::ORIGIN }
    }

    /// The size, with the border, that shows as many cells as fit in `room`.
    pub fn size_within(&self, room: Size) -> Size {
        let columns = self.side.min(room.width.saturating_sub(2) / self.cell_width);
        Size::new(columns * self.cell_width + 2, room.height.min(self.side + 2))
    }

    /// Takes its place with `cursor` in view, and draws a border that points to any hidden cells.
    pub fn draw_frame(&mut self, area: Rect, (row, column): Cell, buffer: &mut Buffer) {
        let inner = area.inner(Margin::new(1, 1));
        let (width, height) = (inner.width / self.cell_width, inner.height);
        let follow = |first: u16, shown: u16, cursor: u16| {
            first.max((cursor + 1).saturating_sub(shown)).min(cursor).min(self.side - shown)
        };
        let x = follow(self.view.x, width, column as u16);
        let y = follow(self.view.y, height, row as u16);
        (self.view, self.origin) = (Rect::new(x, y, width, height), inner.as_position());

        let is_hidden = [x > 0, y > 0, y + height < self.side, x + width < self.side];
        let arrows = "←↑↓→".chars().zip(is_hidden).filter(|&(_, is_hidden)| is_hidden);
        let arrows = String::from_iter(arrows.map(|(arrow, _)| arrow));
        let mut frame =
            Block::bordered().border_type(BorderType::Rounded).border_style(theme::QUIET);
        if !arrows.is_empty() {
            let more = Line::styled(format!(" more {arrows} "), theme::ACCENT.not_dim());
            frame = frame.title_bottom(more.centered());
        }
        frame.render(area, buffer);
    }

    pub fn cells_in_view(&self) -> impl Iterator<Item = Cell> {
        self.view.positions().map(|place| (place.y.into(), place.x.into()))
    }

    /// Where a cell's letter starts.
    pub fn position_of(&self, (row, column): Cell) -> Option<Position> {
        let (x, y) = (column.try_into().ok()?, row.try_into().ok()?);
        self.view.contains(Position::new(x, y)).then(|| Position {
            x: self.origin.x + (x - self.view.x) * self.cell_width + 1,
            y: self.origin.y + (y - self.view.y),
        })
    }

    pub fn cell_at(&self, place: Position) -> Option<Cell> {
        let column = place.x.checked_sub(self.origin.x)? / self.cell_width;
        let row = place.y.checked_sub(self.origin.y)?;
        (column < self.view.width && row < self.view.height)
            .then(|| ((self.view.y + row).into(), (self.view.x + column).into()))
    }
}
