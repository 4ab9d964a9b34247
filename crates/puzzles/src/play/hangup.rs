//! Exits the process when the terminal that a game runs in is closed.
//!
//! The game's event loop cannot detect this, because crossterm retries reading a closed terminal
//! forever. SIGHUP is not always delivered either.

use std::io::{self, IsTerminal};
use std::time::Duration;

use signal_hook::consts::SIGHUP;

const CHECK_EVERY: Duration = Duration::from_millis(200);

/// Starts a background thread that exits the process when the terminal on stdin or stdout closes.
pub fn end_when_terminal_closes() {
    let at_start = stdio_are_terminals();
    if at_start.contains(&true) {
        std::thread::spawn(move || {
            while stdio_are_terminals() == at_start {
                std::thread::sleep(CHECK_EVERY);
            }
            exit_as_hung_up();
        });
    }
}

/// Returns whether stdin and stdout are terminals. A closed terminal counts as not a terminal.
pub(super) fn stdio_are_terminals() -> [bool; 2] {
    [io::stdin().is_terminal(), io::stdout().is_terminal()]
}

/// Exits with the status that a shell reports after SIGHUP. The terminal is gone, so it is not
/// restored.
pub(super) fn exit_as_hung_up() -> ! {
    std::process::exit(128 + SIGHUP)
}
