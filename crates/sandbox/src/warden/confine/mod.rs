//! Confinement on Linux. Landlock keeps a program to its files, a seccomp filter keeps it from
//! other processes and the network, and a supervisor decides what neither of them can.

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
use self::supervisor::Supervisor;
use self::view::Viewmaker;
use crate::Protections;
use crate::wire::{Findings, Setup};

/// What the warden set up once, and every program inherits.
pub struct Confinement {
    protections: Protections,
    supervisor: Option<Supervisor>,
    viewmaker: Option<Viewmaker>,
}

/// What one program may touch.
pub struct Enclosure {
    ruleset: Option<OwnedFd>,
    /// The root of the program's own view of the files, and its working folder in there.
    view: Option<(CString, CString)>,
    pub process_limit: Option<(Resource, u64)>,
}

impl Confinement {
    /// Confines the calling thread, which must be the only one. With namespaces it returns in a
    /// new process.
    pub fn start(protections: Protections, is_audit: bool) -> io::Result<Self> {
        if protections.seccomp && !protections.cgroups {
            outrank_programs();
        }
        if protections.namespaces {
            namespaces::enter()?;
        }
        let viewmaker = protections.needs_view().then(Viewmaker::start).transpose()?;
        let mut supervisor = None;
        if protections.seccomp {
            // Otherwise Linux takes each of root's programs for one that nearly gained privileges,
            // and undoes its fixed addresses. An ordinary user may not do this, and need not.
            for capability in CapabilitySet::all().iter() {
                let _ = rustix::thread::remove_capability_from_bounding_set(capability);
            }
            // Root without capabilities can read no other process's environment.
            keep_capabilities(if viewmaker.is_some() {
                CapabilitySet::SYS_CHROOT
            } else {
                CapabilitySet::empty()
            })?;
            set_no_new_privs(true)?;
            set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
            supervisor = Some(Supervisor::start(|| {
                filter::install(protections.kernel_guards_signals(), is_audit)
            })?);
        }
        Ok(Self { protections, supervisor, viewmaker })
    }

    pub fn enclosure(&self, setup: &Setup) -> io::Result<Enclosure> {
        let mut view = None;
        if let Some(viewmaker) = &self.viewmaker {
            viewmaker.make(setup)?;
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
        // Only a guard for the host, far above the limit that decides verdicts. It counts all of a
        // user's threads, except in a user namespace, and does not bind root.
        let others = if self.protections.namespaces { 0 } else { threads_on_host() + 4096 };
        let process_limit = self
            .protections
            .seccomp
            .then(|| (Resource::Nproc, others + setup.limits.process_backstop()));
        Ok(Enclosure { ruleset, view, process_limit })
    }

    /// The path through which to open a file for the program, so that it cannot reopen it to write.
    pub fn as_seen(&self, path: &Path) -> PathBuf {
        if self.viewmaker.is_some() { view::inside(path) } else { path.to_owned() }
    }

    /// Stops the run's processes from leaving their groups, so that all can be killed.
    pub fn close_run(&self) {
        self.supervisor.iter().for_each(Supervisor::close_run);
    }

    /// What the supervisor saw of the run that has ended.
    pub fn take_findings(&self) -> Findings {
        self.supervisor.as_ref().map(Supervisor::take_findings).unwrap_or_default()
    }
}

impl Enclosure {
    /// The Landlock ruleset.
    pub fn rules(&self) -> Option<BorrowedFd<'_>> {
        self.ruleset.as_ref().map(AsFd::as_fd)
    }

    /// Shuts the calling process in. It only makes system calls.
    pub fn enter(&self, is_pinned: bool) -> io::Result<()> {
        if is_pinned {
            PinnedCpu::give_way();
        }
        if let Some((root, folder)) = &self.view {
            rustix::process::chroot(&**root)?;
            rustix::process::chdir(&**folder)?;
            keep_capabilities(CapabilitySet::empty())?;
        }
        self.ruleset.as_ref().map_or(Ok(()), landlock::restrict)
    }
}

/// Root's programs have no limit on processes but the warden, so it must get a CPU however many
/// there are. Only root may do this, and what the warden starts has the usual priority again.
fn outrank_programs() {
    let no_priority = 0;
    if rustix::process::getpriority_process(None) == Ok(0)
        && rustix::process::setpriority_process(None, -20).is_ok()
    {
        // SAFETY: the last argument is a `sched_param`, which is one `int`.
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
    // In a container this may be made up, so it is trusted only to raise the limit.
    load.split(['/', ' ']).nth(4).and_then(|threads| threads.parse().ok()).unwrap_or(0).max(4096)
}

/// The result of a raw system call.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
