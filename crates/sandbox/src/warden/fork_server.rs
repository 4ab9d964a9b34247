//! Speeds up Python test cases with a fork server: a confined interpreter that is paused before it reads
//! the script, and is forked for each case.

use std::io::{self, IoSlice, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Pid, WaitOptions, waitpid};

use super::confine::unsupervised;
use super::launch::ProgramLauncher;
use super::process_tree::ProcessTree;
use super::sample;
use super::streams::StartedProgram;
use crate::protocol::StdinMode;

/// The path and source of the Python module that pauses the interpreter so that it can be forked.
/// Python imports the module from `PYTHONPATH` at startup.
pub const HOOK: (&str, &str) = ("python/sitecustomize.py", include_str!("sitecustomize.py"));
/// How long to wait for the paused interpreter to fork. After a timeout, each test case starts its
/// own interpreter.
const FORK_TIMEOUT: Duration = Duration::from_secs(5);

/// Starts Python test cases by forking a paused interpreter. After one failure, it stops trying
/// until the sandbox is set up again.
#[derive(Default)]
pub struct PythonForkServerLauncher {
    fork_server: Option<PythonForkServer>,
    has_failed: bool,
}

impl PythonForkServerLauncher {
    /// Starts the program as a fork. Returns `None` if the caller must start it normally instead.
    pub fn start(
        &mut self,
        launcher: &ProgramLauncher,
        words: &[String],
        process_tree: &mut ProcessTree,
    ) -> Option<StartedProgram> {
        // Forking requires Landlock. Nothing else stops a forked test case from tampering with the
        // parent interpreter, from which later cases are forked.
        let rules = launcher.rules().filter(|_| !self.has_failed)?;
        let known = self.fork_server.take().filter(|fork_server| fork_server.words == words);
        let fork_server = known.map_or_else(|| PythonForkServer::start(launcher, words), Ok);
        let forked = fork_server
            .and_then(|mut fork_server| Ok((fork_server.fork(launcher, rules)?, fork_server)));
        let started;
        (started, self.fork_server) = forked.ok().unzip();
        self.has_failed = started.is_none();
        if self.has_failed {
            process_tree.kill_leftovers();
        }
        started
    }
}

struct PythonForkServer {
    words: Vec<String>,
    pid: Pid,
    socket: UnixStream,
}

impl PythonForkServer {
    fn start(launcher: &ProgramLauncher, words: &[String]) -> io::Result<Self> {
        // Do not fork if the scratch folder has a `.local` entry, because Python would load user
        // packages from there at startup.
        if launcher.setup.writable[0].join(".local").symlink_metadata().is_ok() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let (socket, child_socket) = UnixStream::pair()?;
        socket.set_read_timeout(Some(FORK_TIMEOUT))?;
        fcntl_setfd(&child_socket, FdFlags::empty())?;
        let hook = launcher.setup.stdin.with_file_name(HOOK.0);
        let env = [
            format!("PYTHONPATH={}", hook.parent().unwrap_or(Path::new("")).display()),
            format!("GRADEKIT_WARDEN={}", child_socket.as_raw_fd()),
        ];
        // The paused interpreter gets the same kinds of standard streams as a test case, because
        // Python inspects them only once, at startup.
        let pid = launcher.launch(words, &env, false, StdinMode::File)?.pid;
        sample::set_fork_server(Some(pid));
        Ok(Self { words: words.to_vec(), pid, socket })
    }

    fn fork(
        &mut self,
        launcher: &ProgramLauncher,
        rules: BorrowedFd,
    ) -> io::Result<StartedProgram> {
        let streams = launcher.streams(StdinMode::File)?;
        let (start_reader, mut start) = io::pipe()?;
        let [stdin, stdout, stderr] = streams.child_fds();
        let descriptors = [stdin, stdout, stderr, rules, start_reader.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(5))];
        let mut message = SendAncillaryBuffer::new(&mut space);
        message.push(SendAncillaryMessage::ScmRights(&descriptors));
        sendmsg(&self.socket, &[IoSlice::new(b"?")], &mut message, SendFlags::empty())?;
        self.socket.read_exact(&mut [0])?;
        let [pid] = sample::own_children()[..] else { return Err(io::ErrorKind::NotFound.into()) };
        unsupervised::new_process_group(pid.as_raw_pid())?;
        start.write_all(b"!")?;
        Ok(streams.started(pid))
    }
}

impl Drop for PythonForkServer {
    fn drop(&mut self) {
        if sample::is_fork_server(self.pid) {
            unsupervised::kill(-self.pid.as_raw_pid());
            while waitpid(Some(self.pid), WaitOptions::empty()).err()
                == Some(rustix::io::Errno::INTR)
            {}
            sample::set_fork_server(None);
        }
    }
}
