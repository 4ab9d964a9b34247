//! Opens stdin, stdout and stderr for one run of a program.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use rustix::process::Pid;

use super::typist::Typist;
use crate::inputs::STREAM;
use crate::wire::Feed;

pub struct Streams {
    stdin: File,
    stdout: (PipeReader, PipeWriter),
    stderr: (PipeReader, PipeWriter),
    typist: Option<Typist>,
    feed: Feed,
}

/// A running program's pid, and the helper process's ends of its stdin, stdout and stderr.
pub struct Started {
    pub pid: Pid,
    pub stdout: PipeReader,
    pub stderr: PipeReader,
    pub typist: Option<Typist>,
    pub is_live: bool,
}

impl Streams {
    pub fn open(input: &Path, feed: Feed) -> io::Result<Self> {
        let (stdin, typist) = match feed {
            Feed::File => (File::open(input)?, None),
            Feed::Live => (open_pipe(&input.with_file_name(STREAM))?, None),
            Feed::Typed => Typist::of(input).map(|(keys, typist)| (keys, Some(typist)))?,
        };
        Ok(Self { stdin, stdout: io::pipe()?, stderr: io::pipe()?, typist, feed })
    }

    /// Returns the file descriptors that become the program's stdin, stdout and stderr.
    pub fn programs(&self) -> [BorrowedFd<'_>; 3] {
        [self.stdin.as_fd(), self.stdout.1.as_fd(), self.stderr.1.as_fd()]
    }

    pub fn started(self, pid: Pid) -> Started {
        let Self { stdout: (stdout, _), stderr: (stderr, _), typist, feed, .. } = self;
        Started { pid, stdout, stderr, typist, is_live: feed == Feed::Live }
    }
}

/// Opens a FIFO for reading without waiting for a writer, because the writer may already have
/// closed it. Reads from the returned file block as usual.
fn open_pipe(path: &Path) -> io::Result<File> {
    let pipe = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    rustix::fs::fcntl_setfl(&pipe, rustix::fs::OFlags::empty())?;
    Ok(pipe)
}
