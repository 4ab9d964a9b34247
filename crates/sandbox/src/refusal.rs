//! What the sandbox kept a program from doing.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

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
