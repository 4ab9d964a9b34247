//! Describes how a sandboxed program ended and which of its operations were blocked. These types
//! can be serialized and shown to users.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::limits::{MB, ResourceLimits};
use crate::sandbox::{DeniedOperation, LimitedResource, ProgramTermination};
use crate::text::one_line;

/// How a program's run ended, including any limit that it exceeded. Its `Display` text completes a
/// sentence that starts with "the program".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum ProgramTerminationMessage {
    #[error("exited with status {status}")]
    Exited { status: i32 },
    #[error("was ended by {signal}")]
    Signalled { signal: String },
    #[error("used more than {seconds} s of CPU time")]
    UsedCpu { seconds: f64 },
    #[error("slept or waited for more than {seconds} s")]
    Waited { seconds: f64 },
    #[error("needed more than {megabytes} MB of memory")]
    UsedMemory { megabytes: f64 },
    #[error("printed more than {megabytes} MB")]
    PrintedTooMuch { megabytes: f64 },
    #[error("started more than {processes} processes and threads")]
    StartedTooMany { processes: u64 },
    #[error("wrote more than {megabytes} MB or {files} files")]
    WroteTooMuch { megabytes: f64, files: u64 },
}

impl ProgramTerminationMessage {
    pub fn new(ending: ProgramTermination, limits: &ResourceLimits) -> Self {
        let megabytes = |bytes: u64| (bytes as f64 / MB as f64 * 1000.0).round() / 1000.0;
        let resource = match ending {
            ProgramTermination::Exited(status) => return Self::Exited { status },
            ProgramTermination::Signalled(number) => {
                let name = signal_hook::low_level::signal_name(number);
                let signal = name.map_or_else(|| format!("signal {number}"), String::from);
                return Self::Signalled { signal };
            }
            ProgramTermination::Exceeded(resource) => resource,
        };
        match resource {
            LimitedResource::Cpu => Self::UsedCpu { seconds: limits.cpu.as_secs_f64() },
            LimitedResource::Wall => Self::Waited { seconds: limits.wall.as_secs_f64() },
            LimitedResource::Memory => {
                Self::UsedMemory { megabytes: megabytes(limits.memory_bytes) }
            }
            LimitedResource::Output => {
                Self::PrintedTooMuch { megabytes: megabytes(limits.output_bytes) }
            }
            LimitedResource::Processes => Self::StartedTooMany { processes: limits.processes },
            LimitedResource::Scratch => Self::WroteTooMuch {
                megabytes: megabytes(limits.scratch_bytes),
                files: limits.scratch_files,
            },
        }
    }
}

/// An operation that the sandbox blocked. Its `Display` text completes a sentence that starts with
/// "it tried to".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub enum DeniedOperationMessage {
    #[error("use the network")]
    UseTheNetwork,
    #[error("use a socket outside its folder")]
    UseASocket,
    #[error("read {path}, which is outside its folder")]
    ReadOutside { path: String },
    #[error("write {path}, which is outside its folder")]
    WriteOutside { path: String },
    #[error(
        "use shared memory, a semaphore or a message queue (shmget, semget, msgget or mq_open)"
    )]
    UseIpc,
    #[error("make a file in memory (memfd_create)")]
    UseAMemoryFile,
    #[error("watch files for changes (inotify)")]
    WatchFiles,
    #[error("change the permissions of a file outside its folder")]
    ChangePermissions,
    #[error("change the date of a file outside its folder")]
    ChangeDate,
    #[error("signal a process that it did not start")]
    SignalAnother,
    #[error("trace a process that it did not start")]
    TraceAnother,
    #[error("change the priority, limits or group of a process that it did not start")]
    ControlAnother,
}

impl From<&DeniedOperation> for DeniedOperationMessage {
    fn from(refusal: &DeniedOperation) -> Self {
        let shown = |path: &Path| one_line(&path.to_string_lossy());
        match refusal {
            DeniedOperation::Read(path) => Self::ReadOutside { path: shown(path) },
            DeniedOperation::Write(path) => Self::WriteOutside { path: shown(path) },
            DeniedOperation::Network => Self::UseTheNetwork,
            DeniedOperation::OutsideSocket => Self::UseASocket,
            DeniedOperation::Ipc => Self::UseIpc,
            DeniedOperation::MemoryFile => Self::UseAMemoryFile,
            DeniedOperation::WatchFiles => Self::WatchFiles,
            DeniedOperation::ChangePermissions => Self::ChangePermissions,
            DeniedOperation::ChangeDate => Self::ChangeDate,
            DeniedOperation::SignalAnother => Self::SignalAnother,
            DeniedOperation::TraceAnother => Self::TraceAnother,
            DeniedOperation::ControlAnother => Self::ControlAnother,
        }
    }
}

impl DeniedOperationMessage {
    /// Returns advice for the instructor on how to grade a program that needs this blocked
    /// operation.
    pub fn next_step(&self) -> &'static str {
        match self {
            Self::ReadOutside { .. } => "to allow this, add that path to `readable` in TESTS.json",
            _ => "read the code, and if you trust it, grade this student with --no-sandbox",
        }
    }
}
