//! Draws the Boggle screen: the countdown on top, the dice beside a word list, and the input below.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Widget, Wrap};

use super::table::countdown;
use super::{BoggleGame, ClickTarget, dice};
use crate::boggle::{ROUND_TIME, SHORTEST_WORD, time_left};
use crate::play::theme::{ACCENT, BAD, GOOD, QUIET};
use gradekit_text::{count, one_line};

const LIST_WIDTH: u16 = 28;
pub const SIZE: Size = Size::new(dice::SIZE.width + 4 + LIST_WIDTH, dice::SIZE.height + 5);
const LOW_TIME_WARNING: Duration = Duration::from_secs(20);
const BOLD: Style = Style::new().bold();

type ClickAreas = Vec<(Rect, ClickTarget)>;

/// Draws the Boggle game, and returns the screen areas that the player can click.
pub fn draw(game: &BoggleGame, area: Rect, buffer: &mut Buffer, now: Duration) -> ClickAreas {
    let area = area.centered(Length(SIZE.width), Length(SIZE.height));
    let rows = [1, 1, dice::SIZE.height, 1, 1, 1].map(Length);
    let [top, _, middle, _, prompt, bottom] = Layout::vertical(rows).areas(area);
    let columns = Layout::horizontal([Length(dice::SIZE.width), Fill(1), Length(LIST_WIDTH)]);
    let [timer, _, score] = columns.areas(top);
    let [board_area, _, list] = columns.areas(middle);

    timer_line(game.elapsed(now), timer.width).render(timer, buffer);
    Line::styled(format!(" Score {}", game.table.round.score()), BOLD).render(score, buffer);
    let seed = format!("seed {} ", game.table.seed);
    Line::styled(seed, QUIET.not_bold()).right_aligned().render(right_part(score, 16), buffer);

    let board = game.table.round.board();
    let (path, style) = match game.selected.filter(|_| game.entry.is_empty()) {
        Some(place) if game.ending.is_none() => (&game.listed_words()[place].path[..], GOOD),
        Some(place) => (&game.listed_words()[place].path[..], ACCENT),
        None => (game.entry.path(), ACCENT),
    };
    dice::draw(board, path, style, board_area, buffer);

    let mut targets = draw_list(game, list, buffer);
    let die = |cell| (dice::die_area(board_area, cell), ClickTarget::Die(cell));
    targets.extend(board.grid().cells().map(die));
    prompt_line(game).render(prompt, buffer);
    message_line(game).render(bottom, buffer);
    if game.ending.is_some() {
        let label = Span::styled("[ New round ]", ACCENT);
        let button = right_part(prompt, label.width() as u16);
        label.render(button, buffer);
        targets.push((button, ClickTarget::NewRound));
    }
    targets
}

fn right_part(area: Rect, width: u16) -> Rect {
    Rect { x: area.right() - width, width, ..area }
}

fn timer_line(elapsed: Duration, width: u16) -> Line<'static> {
    let left = time_left(elapsed);
    let style = if left <= LOW_TIME_WARNING { BAD.bold() } else { ACCENT };
    let label = Span::styled(format!("{} ", countdown(elapsed)), style);
    let length = usize::from(width) - label.width();
    let full = (left.div_duration_f64(ROUND_TIME) * length as f64).ceil() as usize;
    let spent = Span::styled("·".repeat(length - full), QUIET);
    Line::from_iter([label, Span::styled("━".repeat(full), style), spent])
}

fn prompt_line(game: &BoggleGame) -> Line<'static> {
    let Some(ending) = &game.ending else {
        let typed = Span::styled(one_line(&game.entry.text().to_uppercase()), BOLD);
        return Line::from_iter([Span::styled("› ", ACCENT), typed, Span::styled("_", ACCENT)]);
    };
    let reason = if ending.elapsed > ROUND_TIME { "Time is up" } else { "Round over" };
    Line::styled(format!("{reason}: {}", game.table.result()), BOLD)
}

fn message_line<'a>(game: &'a BoggleGame) -> Line<'a> {
    match &game.reply {
        Some(Ok(message)) => Line::styled(message.as_str(), GOOD),
        Some(Err(message)) => Line::styled(message.as_str(), BAD),
        None => Line::default(),
    }
}

fn draw_list(game: &BoggleGame, area: Rect, buffer: &mut Buffer) -> ClickAreas {
    let title = match game.ending {
        Some(_) => " Best words missed ".to_owned(),
        None => {
            let all = count(game.table.round.finds().len(), "word");
            format!(" {} of {all} ", game.table.found.len())
        }
    };
    let frame = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(QUIET)
        .padding(Padding::horizontal(1))
        .title(Span::styled(title, BOLD.not_dim()))
        .title_bottom(Line::from(format!(" {} ", one_line(&game.list_name))).right_aligned());
    let inner = frame.inner(area);
    frame.render(area, buffer);
    if game.listed_words().is_empty() {
        let note = Paragraph::new(empty_list_note(game)).style(QUIET);
        note.wrap(Wrap { trim: true }).render(inner, buffer);
    }

    let first = game.selected.unwrap_or(0).saturating_sub(usize::from(inner.height) - 1);
    let mut targets = ClickAreas::new();
    for ((place, find), row) in game.listed_words().iter().enumerate().skip(first).zip(inner.rows())
    {
        let is_selected = game.selected == Some(place);
        let (mark, style) = if is_selected { ('▸', ACCENT) } else { (' ', Style::new()) };
        let text = format!("{mark} {:<19}{:>3}", find.word.to_uppercase(), find.points);
        Line::styled(text, style).render(row, buffer);
        targets.push((row, ClickTarget::Word(place)));
    }
    targets
}

fn empty_list_note(game: &BoggleGame) -> String {
    if game.table.round.finds().is_empty() {
        "\nNo word of this list is on the board. The dice have the letters A to Z.".to_owned()
    } else if game.ending.is_some() {
        "\nNone. Well played!".to_owned()
    } else {
        format!(
            "\nSpell words of {SHORTEST_WORD} letters or more along dice that touch, diagonals \
             too, using each die once.\n\nType a word and press Enter, drag across its dice, or \
             click each one and the last one again."
        )
    }
}
