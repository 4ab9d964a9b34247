//! What the grader and a warden say to each other.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::usage::Usage;
use super::{Ending, Protections, Refusal};
use crate::limits::Limits;

/// The grader's first message.
#[derive(Debug, Serialize, Deserialize)]
pub struct Greeting {
    pub protections: Protections,
    pub cgroups: Vec<PathBuf>,
    /// What tells the warden's processes from all others.
    pub mark: u64,
    /// Whether to find out which files each program is refused. That makes it slower.
    pub is_audit: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Holds for every run until the next one, so that its cost is not paid for each case.
    Setup(Box<Setup>),
    /// A run that is pinned to one CPU is slower, but keeps signals from interrupting calls that wait for the supervisor.
    Run {
        words: Vec<String>,
        is_pinned: bool,
        feed: Feed,
        may_fork: bool,
    },
    Quit,
}

/// How a program gets its input.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Feed {
    File,
    /// From the grader through a pipe, and its output is passed on at once.
    Live,
    /// From the file through a pipe, a line at a time.
    Typed,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Setup {
    pub env: Vec<(String, String)>,
    pub folder: PathBuf,
    pub stdin: PathBuf,
    pub merge_output: bool,
    pub is_audit: bool,
    pub readable: Vec<PathBuf>,
    /// The scratch folder comes first.
    pub writable: Vec<PathBuf>,
    /// What the writable folders may hold, with what was in them at the start.
    pub room: Usage,
    pub limits: Limits,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    pub ending: Ending,
    pub cpu: Duration,
    pub peak_memory: u64,
    pub was_forked: bool,
    pub typed_at: Vec<usize>,
    pub findings: Findings,
}

/// What the supervisor saw of a run.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub refused: Vec<Refusal>,
    /// The most memory that was asked for at once, if that was a gigabyte or more.
    pub largest_allocation: u64,
    /// A file's date may have been put back, so it proves nothing.
    pub touched_files: bool,
    /// A signal came while a call waited for the supervisor, and may have made it fail.
    pub was_interrupted: bool,
}

/// The warden's last frame for a run. The error is the grader's fault, in words.
pub type Reply = Result<Report, String>;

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

/// A frame's tag, and the length of the payload that follows.
pub fn read_header(input: &mut impl Read) -> io::Result<(u8, usize)> {
    let mut header = [0; 5];
    input.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    Ok((tag, u32::from_le_bytes(length) as usize))
}

/// Adds a payload to what `to` holds, and gives that part.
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
