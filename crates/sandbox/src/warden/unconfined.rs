//! Stubs that replace the confinement code on systems other than Linux, where only resource limits
//! apply.

use std::io;
use std::path::{Path, PathBuf};

use rustix::process::Resource;

use crate::SandboxProtections;
use crate::protocol::{RecordedSyscallActivity, SandboxRunConfig};

pub struct InstalledSandboxProtections;

pub struct ProgramRestrictions {
    pub process_limit: Option<(Resource, u64)>,
}

pub struct PinnedCpu;

impl PinnedCpu {
    pub fn begin() -> Self {
        Self
    }
}

pub fn landlock_abi() -> u8 {
    0
}

impl InstalledSandboxProtections {
    pub fn start(protections: SandboxProtections, _is_audit: bool) -> io::Result<Self> {
        if protections == SandboxProtections::default() {
            Ok(Self)
        } else {
            Err(io::Error::other("only Linux can confine programs"))
        }
    }

    pub fn restrictions(&self, _: &SandboxRunConfig) -> io::Result<ProgramRestrictions> {
        Ok(ProgramRestrictions { process_limit: None })
    }

    pub fn path_for_program(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    pub fn close_run(&self) {}

    pub fn take_findings(&self) -> RecordedSyscallActivity {
        RecordedSyscallActivity::default()
    }
}

impl ProgramRestrictions {
    pub fn rules(&self) -> Option<std::os::fd::BorrowedFd<'_>> {
        None
    }

    pub fn enter(&self, _is_pinned: bool) -> io::Result<()> {
        Ok(())
    }
}

pub mod unsupervised {
    /// Sends `SIGKILL` to a process, or to a process group if `target` is negative.
    pub fn kill(target: i32) {
        // SAFETY: `kill` takes only integers, and no pointers.
        unsafe { libc::kill(target, libc::SIGKILL) };
    }

    /// Makes `process` the leader of a new process group. Pass 0 for the calling process.
    pub fn new_process_group(process: i32) -> std::io::Result<()> {
        Ok(rustix::process::setpgid(rustix::process::Pid::from_raw(process), None)?)
    }
}
