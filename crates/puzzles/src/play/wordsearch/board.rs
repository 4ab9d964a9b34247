//! Maps word-search grid cells to screen positions, and scrolls a grid larger than the window.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect, Size};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};
use unicode_width::UnicodeWidthStr;

use crate::grid::{Cell, Grid};
use crate::letter::Letter;
use crate::play::theme;

pub struct GridViewport {
    side: u16,
    /// A grid cell's width in terminal columns: the widest letter, plus a marker on each side.
    pub cell_width: u16,
    /// The visible part of the grid, in cells: `x` counts columns and `y` counts rows.
    view: Rect,
    /// The screen position of the top-left visible cell.
    origin: Position,
}

impl GridViewport {
    pub fn new(grid: &Grid<Letter>) -> Self {
        let widest = grid.rows().flatten().map(|letter| letter.to_string().width()).max();
        let cell_width = widest.unwrap_or(1).min(8) as u16 + 2;
        Self { side: grid.width() as u16, cell_width, view: Rect::ZERO, origin: Position::ORIGIN }
    }

    /// Returns the grid's size on screen, border included, when it shows all cells that fit `room`.
    pub fn size_within(&self, room: Size) -> Size {
        let columns = self.side.min(room.width.saturating_sub(2) / self.cell_width);
        Size::new(columns * self.cell_width + 2, room.height.min(self.side + 2))
    }

    /// Places the grid in `area`, scrolls the cursor into view, and draws the border. Arrows on the
    /// border point to any cells that are out of view.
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

    /// Returns the screen position of a cell's letter, or `None` if the cell is out of view.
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
