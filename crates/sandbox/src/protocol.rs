//! Defines the messages between the grader and the warden, the sandbox's helper process.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::disk_usage::DiskUsage;
use super::{DeniedOperation, ProgramTermination, SandboxProtections};
use crate::limits::ResourceLimits;

/// The first message that the grader sends to a new helper process.
#[derive(Debug, Serialize, Deserialize)]
pub struct SandboxHelperInitMessage {
    pub protections: SandboxProtections,
    pub cgroups: Vec<PathBuf>,
    /// A number that identifies this sandbox's processes, so that leftover ones can be killed.
    pub mark: u64,
    /// Whether to record which files each program is denied. Recording slows the program down.
    pub is_audit: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum SandboxHelperRequest {
    /// Sets the configuration for all runs until the next `Setup` request, so that the setup cost
    /// is not paid for each test case.
    Setup(Box<SandboxRunConfig>),
    /// Runs the command line `words` once. Pinning the run to one CPU is slower, but stops signals
    /// from interrupting system calls that are waiting for the seccomp supervisor.
    Run {
        words: Vec<String>,
        is_pinned: bool,
        feed: StdinMode,
        may_fork: bool,
    },
    Quit,
}

/// Selects how a program receives its standard input.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum StdinMode {
    File,
    /// Input arrives from the grader through a pipe while the program runs, and the program's
    /// output is forwarded immediately.
    Live,
    /// The input file is sent through a pipe one line at a time, as if a person were typing.
    Typed,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct SandboxRunConfig {
    pub env: Vec<(String, String)>,
    pub folder: PathBuf,
    pub stdin: PathBuf,
    pub merge_output: bool,
    pub is_audit: bool,
    pub readable: Vec<PathBuf>,
    /// The folders that the program may write to. The first is the scratch folder.
    pub writable: Vec<PathBuf>,
    /// The maximum total size and file count of the writable folders, including the files that were
    /// there before the run.
    pub room: DiskUsage,
    pub limits: ResourceLimits,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RunExitAndResourceUsage {
    pub ending: ProgramTermination,
    pub cpu: Duration,
    pub peak_memory: u64,
    pub was_forked: bool,
    pub typed_at: Vec<usize>,
    pub findings: RecordedSyscallActivity,
}

/// The facts that the seccomp supervisor recorded during one run.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RecordedSyscallActivity {
    pub refused: Vec<DeniedOperation>,
    /// The size in bytes of the largest single allocation requested. Allocations under a gigabyte
    /// are not recorded.
    pub largest_allocation: u64,
    /// Whether the program made a file call that the supervisor handles, such as setting a
    /// timestamp. If so, unchanged timestamps do not prove that the files are unchanged.
    pub touched_files: bool,
    /// Whether a signal arrived while a system call was waiting for the seccomp supervisor. The
    /// signal may have made that call fail.
    pub was_interrupted: bool,
}

/// The helper process's final message for a run. An error describes a failure of the grader, never
/// one of the program being run.
pub type SandboxHelperRunReply = Result<RunExitAndResourceUsage, String>;

pub const MESSAGE: u8 = 0;
pub const STDOUT: u8 = 1;
pub const STDERR: u8 = 2;

pub fn write_frame(out: &mut impl Write, tag: u8, payload: &[u8]) -> io::Result<()> {
    out.write_all(&[tag])?;
    out.write_all(&(payload.len() as u32).to_le_bytes())?;
    out.write_all(payload)
}

pub fn write_message(out: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    write_frame(out, MESSAGE, &serde_json::to_vec(message)?)
}

/// Reads a frame's header, and returns the frame's tag and the length of its payload.
pub fn read_header(input: &mut impl Read) -> io::Result<(u8, usize)> {
    let mut header = [0; 5];
    input.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    Ok((tag, u32::from_le_bytes(length) as usize))
}

/// Reads `length` bytes of payload, appends them to `to`, and returns the appended bytes.
pub fn read_payload<'a>(
    input: &mut impl Read,
    length: usize,
    to: &'a mut Vec<u8>,
) -> io::Result<&'a [u8]> {
    let start = to.len();
    to.resize(start + length, 0);
    input.read_exact(&mut to[start..])?;
    Ok(&to[start..])
}
