//! Draws the Boggle dice in the terminal, with arrows that show a word's path.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect, Size};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Widget};

use crate::boggle::{Board, SIDE};
use crate::grid::{Cell, arrow};
use crate::play::theme;

const DIE: Size = Size::new(7, 3);
/// The distance from one die to the next, in terminal cells. The gaps between dice hold the arrows,
/// and let the mouse drag diagonally without touching another die.
const DIE_SPACING: Size = Size::new(10, 4);
pub const SIZE: Size = Size::new(
    DIE_SPACING.width * (SIDE as u16 - 1) + DIE.width,
    DIE_SPACING.height * (SIDE as u16 - 1) + DIE.height,
);

/// Returns the screen rectangle of the die at a board cell, when the board is drawn in `area`.
pub fn die_area(area: Rect, (row, column): Cell) -> Rect {
    let (x, y) =
        (area.x + column as u16 * DIE_SPACING.width, area.y + row as u16 * DIE_SPACING.height);
    Rect::from((Position::new(x, y), DIE))
}

/// Returns the inner part of a die, which a mouse drag must reach to select the die. A drag that
/// only brushes the die's side selects nothing.
pub fn drag_area(die: Rect) -> Rect {
    die.inner(Margin::new(1, 0))
}

/// Draws the dice and highlights `path`. The path's first die has a double border, and its other
/// dice have a thick border.
pub fn draw(board: &Board, path: &[Cell], style: Style, area: Rect, buffer: &mut Buffer) {
    for cell in board.grid().cells() {
        let (border, border_style, face_style) = match path.iter().position(|&on| on == cell) {
            None => (BorderType::Rounded, theme::QUIET, Style::new()),
            Some(0) => (BorderType::Double, style, style),
            Some(_) => (BorderType::Thick, style, style),
        };
        let die = Block::bordered().border_type(border).border_style(border_style);
        let face = Line::styled(board.spell(&[cell]).to_uppercase(), face_style.bold());
        face.centered().render(die.inner(die_area(area, cell)), buffer);
        die.render(die_area(area, cell), buffer);
    }
    for (&from, &to) in path.iter().zip(path.iter().skip(1)) {
        let (one, other) = (die_area(area, from), die_area(area, to));
        let gap = &mut buffer[((one.x + other.right()) / 2, (one.y + other.bottom()) / 2)];
        let is_crossing = gap.symbol() != " ";
        gap.set_symbol(if is_crossing { "╳" } else { arrow(from, to) }).set_style(style.bold());
    }
}
