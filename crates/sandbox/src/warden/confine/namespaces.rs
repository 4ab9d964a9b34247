//! Namespaces, where the host grants them: no network, no other process in sight, and nothing
//! that outlives the warden, which becomes their first process.

use std::{fs, io};

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::process::{
    Pid, Signal, WaitOptions, getegid, geteuid, set_parent_process_death_signal, waitpid,
};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::checked;

/// Returns in a child inside the namespaces. The calling process waits for it, and exits.
pub fn enter() -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let kinds = UnshareFlags::NEWUSER
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC;
    // SAFETY: the table of descriptors is not among what is unshared.
    unsafe { unshare_unsafe(kinds) }?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    // SAFETY: this is the only thread, so the child may do anything.
    if let Some(child) = Pid::from_raw(checked(unsafe { libc::fork() })? as i32) {
        while waitpid(Some(child), WaitOptions::empty())
            .is_err_and(|cause| cause == rustix::io::Errno::INTR)
        {}
        std::process::exit(0);
    }
    set_parent_process_death_signal(Some(Signal::KILL))?;
    rustix::process::setsid()?;
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    Ok(mount(
        "proc",
        "/proc",
        "proc",
        MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC,
        None,
    )?)
}
