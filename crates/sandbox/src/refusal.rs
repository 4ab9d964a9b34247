//! Describes the operations that the sandbox can deny to a program.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum DeniedOperation {
    /// The program was denied reading a file. The path is stored as the program wrote it.
    Read(PathBuf),
    Write(PathBuf),
    Network,
    OutsideSocket,
    /// The program tried to use System V shared memory, semaphores or message queues, or POSIX
    /// message queues.
    Ipc,
    MemoryFile,
    WatchFiles,
    ChangePermissions,
    ChangeDate,
    SignalAnother,
    TraceAnother,
    ControlAnother,
}

impl DeniedOperation {
    pub fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Read(path) | Self::Write(path) => Some(path),
            _ => None,
        }
    }

    /// Returns keywords which, in a program's source or output, show that the program made the
    /// denied call on purpose. Language runtimes try some calls on their own; for all other calls
    /// the list is empty.
    pub fn intent_keywords(&self) -> &'static [&'static str] {
        match self {
            Self::Network => &[
                "socket", "http", "java.net", "urllib", "requests", "tcp", "udp", "asyncio", "net.",
            ],
            Self::MemoryFile => &["memfd"],
            Self::WatchFiles => &["inotify", "watchservice", "fs.watch"],
            _ => &[],
        }
    }
}
