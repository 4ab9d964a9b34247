//! What the sandbox kept a program from doing.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::sentences::endings as say;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    /// The path is as the program gave it.
    Read(PathBuf),
    Write(PathBuf),
    Network,
    OutsideSocket,
    /// System V shared memory, semaphores or message queues, or POSIX message queues.
    Ipc,
    MemoryFile,
    WatchFiles,
    ChangePermissions,
    ChangeDate,
    SignalAnother,
    TraceAnother,
    ControlAnother,
}

impl Refusal {
    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Read(path) | Self::Write(path) => Some(path),
            _ => None,
        }
    }

    /// Runtimes try some calls without being asked. A program that means such a call has one of
    /// these words in its text or its output. There are none for the other calls.
    pub fn words_in_a_caller(&self) -> &'static [&'static str] {
        match self {
            Self::Network => &[
                "socket", "http", "java.net", "urllib", "requests", "tcp", "udp", "asyncio", "net.",
            ],
            Self::MemoryFile => &["memfd"],
            Self::WatchFiles => &["inotify", "watchservice", "fs.watch"],
            _ => &[],
        }
    }

    /// What the instructor can do about it.
    pub fn next_step(&self) -> &'static str {
        match self {
            Self::Read(_) => "if it may, add that path to `readable` in TESTS.json",
            _ => "read the code, and if you trust it, grade this student with --no-sandbox",
        }
    }
}

/// In words that follow "it tried to".
impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let shown = |path: &PathBuf| crate::text::one_line(&path.to_string_lossy());
        out.write_str(&match self {
            Self::Read(path) => say::read_outside(&shown(path)),
            Self::Write(path) => say::write_outside(&shown(path)),
            Self::Network => say::use_the_network(),
            Self::OutsideSocket => say::use_a_socket(),
            Self::Ipc => say::use_ipc(),
            Self::MemoryFile => say::use_a_memory_file(),
            Self::WatchFiles => say::watch_files(),
            Self::ChangePermissions => say::change_permissions(),
            Self::ChangeDate => say::change_date(),
            Self::SignalAnother => say::signal_another(),
            Self::TraceAnother => say::trace_another(),
            Self::ControlAnother => say::control_another(),
        })
    }
}
