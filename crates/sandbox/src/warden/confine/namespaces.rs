//! Isolates programs in Linux namespaces, where the host allows it. Programs then have no network
//! and see no outside processes. The helper process becomes pid 1, so no program outlives it.

use std::{fs, io};

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::process::{
    Pid, Signal, WaitOptions, getegid, geteuid, set_parent_process_death_signal, waitpid,
};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::checked;

/// Creates the namespaces and forks. Only the child returns, inside the namespaces. The parent
/// waits for the child and then exits.
pub fn enter() -> io::Result<()> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let kinds = UnshareFlags::NEWUSER
        | UnshareFlags::NEWPID
        | UnshareFlags::NEWNS
        | UnshareFlags::NEWNET
        | UnshareFlags::NEWIPC;
    // SAFETY: the flags do not unshare the file descriptor table.
    unsafe { unshare_unsafe(kinds) }?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    // SAFETY: the process has only one thread, so the forked child may safely run any code.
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
