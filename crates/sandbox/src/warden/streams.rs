//! Opens stdin, stdout and stderr for one run of a program.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rustix::process::Pid;

use super::line_feeder::StdinLineFeeder;
use crate::inputs::STREAM;
use crate::protocol::StdinMode;

pub struct StandardStreams {
    stdin: File,
    stdout: (PipeReader, PipeWriter),
    stderr: (PipeReader, PipeWriter),
    line_feeder: Option<StdinLineFeeder>,
    feed: StdinMode,
}

/// A running program's pid, and the helper process's ends of its stdin, stdout and stderr.
pub struct StartedProgram {
    pub pid: Pid,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
    pub line_feeder: Option<StdinLineFeeder>,
    pub is_live: bool,
}

impl StandardStreams {
    pub fn open(input: &Path, feed: StdinMode) -> io::Result<Self> {
        let (stdin, line_feeder) = match feed {
            StdinMode::File => (File::open(input)?, None),
            StdinMode::Live => (open_pipe(&input.with_file_name(STREAM))?, None),
            StdinMode::Typed => {
                StdinLineFeeder::of(input).map(|(stdin, line_feeder)| (stdin, Some(line_feeder)))?
            }
        };
        Ok(Self { stdin, stdout: io::pipe()?, stderr: io::pipe()?, line_feeder, feed })
    }

    /// Returns the file descriptors that become the program's stdin, stdout and stderr.
    pub fn child_fds(&self) -> [BorrowedFd<'_>; 3] {
        [self.stdin.as_fd(), self.stdout.1.as_fd(), self.stderr.1.as_fd()]
    }

    pub fn started(self, pid: Pid) -> StartedProgram {
        let Self { stdout: (stdout, _), stderr: (stderr, _), line_feeder, feed, .. } = self;
        StartedProgram { pid, stdout, stderr, line_feeder, is_live: feed == StdinMode::Live }
    }
}

/// Opens a FIFO for reading without waiting for a writer, because the writer may already have
/// closed it. Reads from the returned file block as usual.
fn open_pipe(path: &Path) -> io::Result<File> {
    let pipe = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    rustix::fs::fcntl_setfl(&pipe, rustix::fs::OFlags::empty())?;
    Ok(pipe)
}
