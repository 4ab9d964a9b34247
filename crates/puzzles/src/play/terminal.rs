//! Runs a game in the terminal, and restores the terminal's state however the game ends.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode};
use ratatui::crossterm::event::{KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::crossterm::{cursor, execute};
use ratatui::layout::Position;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::{ContinueOrQuit, PlayerInputEvent, TerminalGame, hangup, render};

/// The longest time that the event loop blocks, which bounds how late it notices a signal.
const MAX_POLL_TIME: Duration = Duration::from_millis(200);

/// Runs `game` in the terminal until the player quits, and returns the game's closing summary.
pub fn play(game: &mut dyn TerminalGame) -> io::Result<String> {
    if hangup::stdio_are_terminals().contains(&false) {
        return Err(io::Error::other(
            "this game needs a terminal\n  help: run it with no pipe or redirection",
        ));
    }
    let is_told_to_stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::clone(&is_told_to_stop))?;
    }
    // `try_init` installs a panic hook that leaves the alternate screen before the message prints.
    let mut terminal = ratatui::try_init()?;
    let _restore = TerminalRestoreGuard;
    execute!(io::stdout(), EnableMouseCapture)?;
    let start = Instant::now();
    while !is_told_to_stop.load(Ordering::Relaxed) {
        let next_change = start.elapsed() + game.tick(start.elapsed()).min(MAX_POLL_TIME);
        let mut is_shown = false;
        terminal.draw(|frame| is_shown = render(game, frame.buffer_mut(), start.elapsed()))?;
        // Handle all queued events before drawing again, so that a mouse drag never lags.
        let mut wait = next_change.saturating_sub(start.elapsed());
        while event::poll(std::mem::take(&mut wait))? {
            let flow = match event::read()? {
                Event::Key(key)
                    if key.modifiers.contains(KeyModifiers::CONTROL)
                        && key.code == KeyCode::Char('c') =>
                {
                    ContinueOrQuit::Quit
                }
                event => input(&event)
                    .filter(|_| is_shown)
                    .map_or(ContinueOrQuit::Continue, |input| game.handle(input, start.elapsed())),
            };
            if flow == ContinueOrQuit::Quit {
                return Ok(game.farewell(start.elapsed()));
            }
        }
    }
    Ok(game.farewell(start.elapsed()))
}

fn input(event: &Event) -> Option<PlayerInputEvent> {
    match event {
        Event::Key(key)
            if key.kind != KeyEventKind::Release
                && !key.modifiers.contains(KeyModifiers::CONTROL) =>
        {
            Some(PlayerInputEvent::Key(key.code))
        }
        Event::Mouse(mouse) => {
            let position = Position::new(mouse.column, mouse.row);
            match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Some(PlayerInputEvent::Press(position)),
                MouseEventKind::Drag(MouseButton::Left) => Some(PlayerInputEvent::Drag(position)),
                MouseEventKind::Up(MouseButton::Left) => Some(PlayerInputEvent::Release(position)),
                _ => None,
            }
        }
        _ => None,
    }
}

struct TerminalRestoreGuard;

impl Drop for TerminalRestoreGuard {
    fn drop(&mut self) {
        // Exit if the terminal has closed. Otherwise ratatui would fail to restore it, and then
        // panic when it cannot print that error.
        if hangup::stdio_are_terminals().contains(&false) {
            hangup::exit_as_hung_up();
        }
        let _ = execute!(io::stdout(), DisableMouseCapture, cursor::Show);
        // After a panic, ratatui's hook has already left the alternate screen. Leaving it twice
        // would move the cursor back over the panic message.
        if !std::thread::panicking() {
            let _ = ratatui::try_restore();
        }
    }
}
