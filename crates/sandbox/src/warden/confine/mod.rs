//! Confines programs on Linux. Landlock restricts file access, and a seccomp filter blocks access
//! to other processes and the network. A supervisor thread decides the system calls that neither of
//! them can.

mod filter;
mod landlock;
mod namespaces;
mod pinned_cpu;
mod supervisor;
mod view;

use std::ffi::CString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::process::{DumpableBehavior, Resource, set_dumpable_behavior};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

pub use self::filter::unsupervised;
pub use self::landlock::abi as landlock_abi;
pub use self::pinned_cpu::PinnedCpu;
use self::supervisor::SeccompSupervisor;
use self::view::PrivateRootMounter;
use crate::SandboxProtections;
use crate::protocol::{RecordedSyscallActivity, SandboxRunConfig};

/// The protections that the helper process sets up once, and that every program inherits.
pub struct InstalledSandboxProtections {
    protections: SandboxProtections,
    supervisor: Option<SeccompSupervisor>,
    view_builder: Option<PrivateRootMounter>,
}

/// The restrictions specific to one program: the files it may access and its process limit.
pub struct ProgramRestrictions {
    ruleset: Option<OwnedFd>,
    /// The folder to `chroot` into and the working folder inside it, when mounts restrict the
    /// program's file access.
    view: Option<(CString, CString)>,
    pub process_limit: Option<(Resource, u64)>,
}

impl InstalledSandboxProtections {
    /// Confines the calling thread, which must be the process's only thread. If namespaces are
    /// enabled, this function forks and returns only in the child.
    pub fn start(protections: SandboxProtections, is_audit: bool) -> io::Result<Self> {
        if protections.seccomp && !protections.cgroups {
            raise_own_priority();
        }
        if protections.namespaces {
            namespaces::enter()?;
        }
        let view_builder = protections.needs_view().then(PrivateRootMounter::start).transpose()?;
        let mut supervisor = None;
        if protections.seccomp {
            // Empty the capability bounding set. Otherwise Linux treats each program that root runs
            // as an attempt to gain privileges, and turns address randomization back on. The calls
            // fail for an ordinary user, who does not need them.
            for capability in CapabilitySet::all().iter() {
                let _ = rustix::thread::remove_capability_from_bounding_set(capability);
            }
            // Drop capabilities, so that even root cannot read another process's environment.
            keep_capabilities(if view_builder.is_some() {
                CapabilitySet::SYS_CHROOT
            } else {
                CapabilitySet::empty()
            })?;
            set_no_new_privs(true)?;
            set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
            supervisor = Some(SeccompSupervisor::start(|| {
                filter::install(protections.kernel_guards_signals(), is_audit)
            })?);
        }
        Ok(Self { protections, supervisor, view_builder })
    }

    pub fn restrictions(&self, setup: &SandboxRunConfig) -> io::Result<ProgramRestrictions> {
        let mut view = None;
        if let Some(view_builder) = &self.view_builder {
            view_builder.make(setup)?;
            view = Some((
                CString::new(view::ROOT)?,
                CString::new(setup.folder.as_os_str().as_encoded_bytes())?,
            ));
        }
        if let Some(supervisor) = &self.supervisor {
            supervisor.set_up(setup);
        }
        let ruleset =
            self.protections.landlock.map(|abi| landlock::ruleset(abi, setup)).transpose()?;
        // `RLIMIT_NPROC` only protects the host, and is far above the limit that decides verdicts.
        // Outside a user namespace it counts all of the user's threads. It does not apply to root.
        let others = if self.protections.namespaces { 0 } else { threads_on_host() + 4096 };
        let process_limit = self
            .protections
            .seccomp
            .then(|| (Resource::Nproc, others + setup.limits.process_backstop()));
        Ok(ProgramRestrictions { ruleset, view, process_limit })
    }

    /// Returns the path at which to open a file that will be passed to the program. With a mount
    /// view, the path is on a read-only mount, so the program cannot reopen the file for writing.
    pub fn path_for_program(&self, path: &Path) -> PathBuf {
        if self.view_builder.is_some() { view::inside(path) } else { path.to_owned() }
    }

    /// Stops the run's processes from leaving their process groups, so that all can be killed.
    pub fn close_run(&self) {
        self.supervisor.iter().for_each(SeccompSupervisor::close_run);
    }

    /// Returns and resets what the seccomp supervisor recorded during the run that just ended.
    pub fn take_findings(&self) -> RecordedSyscallActivity {
        self.supervisor.as_ref().map(SeccompSupervisor::take_findings).unwrap_or_default()
    }
}

impl ProgramRestrictions {
    /// Returns the file descriptor of the Landlock ruleset, if Landlock is in use.
    pub fn rules(&self) -> Option<BorrowedFd<'_>> {
        self.ruleset.as_ref().map(AsFd::as_fd)
    }

    /// Applies the restrictions to the calling process. This function only makes system calls, so
    /// it is safe to call between fork and exec.
    pub fn enter(&self, is_pinned: bool) -> io::Result<()> {
        if is_pinned {
            PinnedCpu::set_idle_priority();
        }
        if let Some((root, folder)) = &self.view {
            rustix::process::chroot(&**root)?;
            rustix::process::chdir(&**folder)?;
            keep_capabilities(CapabilitySet::empty())?;
        }
        self.ruleset.as_ref().map_or(Ok(()), landlock::restrict)
    }
}

/// Raises the helper process's scheduling priority, which only root may do. `RLIMIT_NPROC` does not
/// apply to root, so the helper must get CPU time to stop a fork bomb itself. The helper's children
/// start with normal priority.
fn raise_own_priority() {
    let no_priority = 0;
    if rustix::process::getpriority_process(None) == Ok(0)
        && rustix::process::setpriority_process(None, -20).is_ok()
    {
        // SAFETY: the last argument must point to a `sched_param`, which is a single `int`.
        unsafe {
            libc::syscall(
                libc::SYS_sched_setscheduler,
                0,
                libc::SCHED_OTHER | libc::SCHED_RESET_ON_FORK,
                &no_priority,
            )
        };
    }
}

fn keep_capabilities(kept: CapabilitySet) -> io::Result<()> {
    let sets =
        CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(set_capabilities(None, sets)?)
}

fn threads_on_host() -> u64 {
    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    // A container may report a fake thread count, so the count is used only if it is above 4096.
    load.split(['/', ' ']).nth(4).and_then(|threads| threads.parse().ok()).unwrap_or(0).max(4096)
}

/// Converts a raw system call's return value to a `Result`. A value of -1 becomes the `errno`
/// error.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
