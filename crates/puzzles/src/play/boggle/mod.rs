//! The terminal Boggle game, in which the player has three minutes to find words on sixteen dice.

mod dice;
mod entry;
mod lines;
mod table;
mod view;

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use self::entry::WordBeingEntered;
pub use self::lines::play_lines;
use self::table::{SeededBoggleRound, accepted_message, refused_message};
use super::{ContinueOrQuit, KeyCode, PlayerInputEvent, TerminalGame};
use crate::boggle::{Find, Lexicon, ROUND_TIME, time_left};
use crate::grid::Cell;

/// The full-screen Boggle game. Each new round uses the next seed, so any board can be replayed.
pub struct BoggleGame<'a> {
    table: SeededBoggleRound<'a>,
    /// The word list's display name: its language, or the name of the player's own list.
    list_name: String,
    started: Duration,
    entry: WordBeingEntered,
    /// The message about the last submitted word: `Ok` if it scored, `Err` if it was rejected.
    reply: Option<Result<String, String>>,
    ending: Option<RoundResult>,
    /// The index, in [`Self::listed_words`], of the word whose path is highlighted on the board.
    selected: Option<usize>,
    on_release: MouseReleaseAction,
    /// The clickable screen areas from the last drawn frame, each with what it stands for.
    targets: Vec<(Rect, ClickTarget)>,
}

struct RoundResult {
    elapsed: Duration,
    missed: Vec<Find>,
}

#[derive(Clone, Copy)]
enum ClickTarget {
    Die(Cell),
    Word(usize),
    NewRound,
}

/// The action to take when the player releases the mouse button.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MouseReleaseAction {
    /// Releasing does nothing: the button is already up, or was pressed outside the dice.
    None,
    Pick,
    Submit,
}

impl<'a> BoggleGame<'a> {
    pub fn new(lexicon: &'a dyn Lexicon, list_name: &str, seed: u32) -> Self {
        Self {
            table: SeededBoggleRound::new(lexicon, seed),
            list_name: list_name.to_owned(),
            started: Duration::ZERO,
            entry: WordBeingEntered::default(),
            reply: None,
            ending: None,
            selected: None,
            on_release: MouseReleaseAction::None,
            targets: Vec::new(),
        }
    }

    fn elapsed(&self, now: Duration) -> Duration {
        self.ending.as_ref().map_or(now.saturating_sub(self.started), |ending| ending.elapsed)
    }

    /// Returns the words listed beside the board: the found words during a round, and the best
    /// missed words after it.
    fn listed_words(&self) -> &[Find] {
        self.ending.as_ref().map_or(&self.table.found, |ending| &ending.missed)
    }

    fn submit(&mut self, now: Duration) {
        let (entry, elapsed) = (std::mem::take(&mut self.entry), self.elapsed(now));
        self.on_release = MouseReleaseAction::None;
        if entry.is_empty() {
            return;
        }
        let played = self.table.play(entry.text(), elapsed);
        self.selected = played.is_ok().then_some(0);
        self.reply = Some(match played {
            Ok(find) => {
                find.path = entry.path().to_vec();
                Ok(accepted_message(find))
            }
            Err(refusal) => Err(refused_message(entry.text(), refusal)),
        });
    }

    fn end_round(&mut self, now: Duration) {
        self.reply = None;
        self.submit(now);
        let missed = self.table.best_missed();
        self.selected = (!missed.is_empty()).then_some(0);
        self.ending = Some(RoundResult { elapsed: self.elapsed(now), missed });
    }

    fn new_round(&mut self, now: Duration) {
        let next = Self::new(self.table.lexicon, &self.list_name, self.table.seed.wrapping_add(1));
        *self = Self { started: now, ..next };
    }

    fn move_selection(&mut self, step: isize) {
        let wanted = self.selected.map_or(0, |place| place.saturating_add_signed(step));
        self.selected = self.listed_words().len().checked_sub(1).map(|last| wanted.min(last));
    }

    /// Handles a key press. Letters and Enter are ignored once the round is over, because the
    /// player may still be typing.
    fn press_key(&mut self, key: KeyCode, now: Duration) -> ContinueOrQuit {
        let board = self.table.round.board();
        match (key, self.ending.is_some()) {
            (KeyCode::Up, _) => self.move_selection(-1),
            (KeyCode::Down, _) => self.move_selection(1),
            (KeyCode::Tab, true) => self.new_round(now),
            (KeyCode::Esc, true) => return ContinueOrQuit::Quit,
            (KeyCode::Esc, false) if self.entry.is_empty() => self.end_round(now),
            (KeyCode::Esc, false) => self.entry = WordBeingEntered::default(),
            (KeyCode::Enter, false) => self.submit(now),
            (KeyCode::Backspace, false) => self.entry.erase_letter(board),
            (KeyCode::Char(c), false) => self.entry.type_character(c, board),
            _ => {}
        }
        ContinueOrQuit::Continue
    }

    fn press_button(&mut self, place: Position, now: Duration) {
        self.on_release = MouseReleaseAction::None;
        match self.target_at(place) {
            Some((_, ClickTarget::Die(cell))) if self.ending.is_none() => {
                let is_last = self.entry.path().last() == Some(&cell);
                self.on_release =
                    if is_last { MouseReleaseAction::Submit } else { MouseReleaseAction::Pick };
                self.entry.click(cell, self.table.round.board());
            }
            Some((_, ClickTarget::Word(place))) => self.selected = Some(place),
            Some((_, ClickTarget::NewRound)) => self.new_round(now),
            _ => {}
        }
    }

    fn drag_to(&mut self, place: Position) {
        if self.on_release != MouseReleaseAction::None
            && let Some((die, ClickTarget::Die(cell))) = self.target_at(place)
            && dice::drag_area(die).contains(place)
            && self.entry.drag(cell, self.table.round.board())
        {
            self.on_release = MouseReleaseAction::Submit;
        }
    }

    fn release_button(&mut self, now: Duration) {
        match std::mem::replace(&mut self.on_release, MouseReleaseAction::None) {
            // Clicking the only selected die again, or dragging back to it, deselects it.
            MouseReleaseAction::Submit if self.entry.path().len() == 1 => {
                self.entry = WordBeingEntered::default()
            }
            MouseReleaseAction::Submit => self.submit(now),
            MouseReleaseAction::Pick | MouseReleaseAction::None => {}
        }
    }

    fn target_at(&self, place: Position) -> Option<(Rect, ClickTarget)> {
        self.targets.iter().copied().find(|(area, _)| area.contains(place))
    }
}

impl TerminalGame for BoggleGame<'_> {
    fn title(&self) -> &'static str {
        "Boggle"
    }

    fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let (paths, quit) = (("↑↓", "show a path"), ("Ctrl-C", "quit"));
        if self.ending.is_some() {
            vec![paths, ("Tab", "new round"), ("Esc", "quit")]
        } else if self.entry.is_empty() {
            vec![("A-Z", "or drag: spell"), paths, ("Esc", "end the round"), quit]
        } else {
            vec![("Enter", "play the word"), ("Backspace", "undo"), ("Esc", "clear"), quit]
        }
    }

    fn least_size(&self) -> Size {
        view::SIZE
    }

    fn tick(&mut self, now: Duration) -> Duration {
        if self.ending.is_none() && self.elapsed(now) > ROUND_TIME {
            self.end_round(now);
        }
        match time_left(self.elapsed(now)).subsec_nanos() {
            nanos if nanos > 0 && self.ending.is_none() => Duration::from_nanos(nanos.into()),
            _ => Duration::from_secs(1),
        }
    }

    fn handle(&mut self, input: PlayerInputEvent, now: Duration) -> ContinueOrQuit {
        self.tick(now);
        match input {
            PlayerInputEvent::Key(key) => return self.press_key(key, now),
            PlayerInputEvent::Press(place) => self.press_button(place, now),
            PlayerInputEvent::Drag(place) => self.drag_to(place),
            PlayerInputEvent::Release(_) => self.release_button(now),
        }
        ContinueOrQuit::Continue
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, now: Duration) {
        self.targets = view::draw(self, area, buffer, now);
    }

    fn farewell(&self, _: Duration) -> String {
        self.table.farewell()
    }
}
