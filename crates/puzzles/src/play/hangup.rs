//! Ends a game whose terminal has closed.
//!
//! The game's own loop cannot do this: crossterm reads a closed terminal again and again, and never
//! returns. SIGHUP does not always come either.

use std::io::{self, IsTerminal};
use std::time::Duration;

use signal_hook::consts::SIGHUP;

const CHECK_EVERY: Duration = Duration::from_millis(200);

/// From now on, the process ends when a terminal that it reads or writes closes.
pub fn end_when_terminal_closes() {
    let at_start = terminals();
    if at_start.contains(&true) {
        std::thread::spawn(move || {
            while terminals() == at_start {
                std::thread::sleep(CHECK_EVERY);
            }
            end();
        });
    }
}

/// Whether standard input and output are terminals. One that has closed is not.
pub(super) fn terminals() -> [bool; 2] {
    [io::stdin().is_terminal(), io::stdout().is_terminal()]
}

/// Ends with the status that a shell shows after SIGHUP. No terminal is left to restore.
pub(super) fn end() -> ! {
    std::process::exit(128 + SIGHUP)
}
