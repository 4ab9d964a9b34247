//! The warden: the helper process that starts sandboxed programs, and is responsible for every
//! process that they create.

#[cfg_attr(not(target_os = "linux"), path = "unconfined.rs")]
mod confine;
mod fork_server;
mod inheritance;
mod launch;
mod line_feeder;
mod meter;
mod process_tree;
mod sample;
mod spawn;
mod streams;
mod watch;

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Write};
use std::os::fd::AsFd;

use serde::de::DeserializeOwned;

use self::confine::InstalledSandboxProtections;
pub use self::confine::landlock_abi;
pub use self::fork_server::HOOK as PYTHON_HOOK;
use self::fork_server::PythonForkServerLauncher;
use self::launch::ProgramLauncher;
use self::process_tree::ProcessTree;
use super::protocol::{
    self, RunExitAndResourceUsage, SandboxHelperInitMessage, SandboxHelperRequest,
    SandboxHelperRunReply, StdinMode,
};
use super::{GradingMachineError, cgroup, orphans, workspace};

/// Handles the grader's requests over stdin and stdout, until the grader sends `Quit` or dies.
pub fn serve() -> io::Result<()> {
    // Start a new session, so that Ctrl-C kills only the grader and this process can clean up.
    rustix::process::setsid()?;
    let workspace = std::env::current_dir()?;
    serve_requests().or_else(|_| workspace::remove_when_abandoned(&workspace))
}

fn read_message<T: DeserializeOwned>(requests: &mut BufReader<File>) -> io::Result<T> {
    let (_, length) = protocol::read_header(requests)?;
    Ok(serde_json::from_slice(protocol::read_payload(requests, length, &mut Vec::new())?)?)
}

fn serve_requests() -> io::Result<()> {
    let mut requests = BufReader::new(File::from(io::stdin().as_fd().try_clone_to_owned()?));
    let mut replies = BufWriter::new(File::from(io::stdout().as_fd().try_clone_to_owned()?));
    inheritance::normalise()?;
    let SandboxHelperInitMessage { protections, cgroups, mark, is_audit } =
        read_message(&mut requests)?;
    orphans::mark_self(mark);
    let confinement = cgroups
        .iter()
        .try_for_each(|folder| cgroup::join(folder))
        .and_then(|()| InstalledSandboxProtections::start(protections, is_audit))
        .map_err(|cause| {
            format!("the sandbox does not start ({cause}): see what `gradekit doctor` says")
        });
    let mut process_tree = ProcessTree::adopt_orphans()?;
    let mut launcher = Err("nothing was set up".to_owned());
    let mut forker = PythonForkServerLauncher::default();
    loop {
        let (words, is_pinned, feed, may_fork) = match read_message(&mut requests)? {
            SandboxHelperRequest::Setup(setup) => {
                forker = PythonForkServerLauncher::default();
                launcher = confinement.as_ref().map_err(String::clone).and_then(|confinement| {
                    ProgramLauncher::new(*setup, confinement)
                        .map_err(|cause| format!("the sandbox cannot be set up ({cause}): see what `gradekit doctor` says"))
                });
                continue;
            }
            SandboxHelperRequest::Run { words, is_pinned, feed, may_fork } => {
                (words, is_pinned, feed, may_fork)
            }
            SandboxHelperRequest::Quit => return Ok(()),
        };
        let _pinned = is_pinned.then(confine::PinnedCpu::begin);
        let reply: SandboxHelperRunReply = match &launcher {
            Ok(launcher) => {
                let may_fork = may_fork && !is_pinned && feed == StdinMode::File;
                let forked =
                    may_fork.then(|| forker.start(launcher, &words, &mut process_tree)).flatten();
                let was_forked = forked.is_some();
                match forked.map_or_else(|| launcher.launch(&words, &[], is_pinned, feed), Ok) {
                    Ok(started) => {
                        let grader = requests.get_ref().as_fd();
                        let report = watch::watch(
                            started,
                            launcher,
                            &mut process_tree,
                            grader,
                            &mut replies,
                        )?;
                        Ok(RunExitAndResourceUsage { was_forked, ..report })
                    }
                    Err(cause) => Err(cannot_start(&words, cause)),
                }
            }
            Err(cause) => Err(cause.clone()),
        };
        protocol::write_message(&mut replies, &reply)?;
        replies.flush()?;
    }
}

fn cannot_start(words: &[String], cause: io::Error) -> String {
    let name = words.first().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    match cause.raw_os_error() {
        Some(libc::ENOEXEC | libc::ENOENT) => format!(
            "`{name}` was made for another kind of machine, or needs an interpreter that is not here: ask for its sources"
        ),
        Some(libc::EACCES) => format!(
            "`{name}` may not be run: check its permissions, list its folder under the course's `readable`, or set TMPDIR to a folder that allows programs"
        ),
        _ => GradingMachineError::from(cause).0,
    }
}
