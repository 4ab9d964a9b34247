//! Manages the helper process's descendants: reaps those that have exited, and kills the rest when
//! a run ends.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{Pid, getpgid, getpgrp};

use super::confine::unsupervised::kill;
use super::sample;

pub struct ProcessTree {
    /// A socket that becomes readable when a child process exits (on `SIGCHLD`).
    child_exits: UnixStream,
}

/// The exit status and total resource usage of the processes of one run that have been reaped.
#[derive(Default)]
pub struct ExitedProcessesResourceUsage {
    /// The exit status of the program's main process, once that process has been reaped.
    pub status: Option<ExitStatus>,
    pub cpu: Duration,
    /// The peak memory use of the largest single process, in bytes.
    pub peak_memory: u64,
}

impl ProcessTree {
    /// Makes this process a subreaper, so that it becomes the parent of any orphaned descendant.
    pub fn adopt_orphans() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        let (child_exits, signal_writer) = UnixStream::pair()?;
        child_exits.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, signal_writer)?;
        Ok(Self { child_exits })
    }

    pub fn child_exits(&self) -> BorrowedFd<'_> {
        self.child_exits.as_fd()
    }

    /// Reaps the child processes that have exited, and returns whether any children may remain.
    pub fn reap(
        &mut self,
        main_pid: Option<Pid>,
        totals: &mut ExitedProcessesResourceUsage,
    ) -> bool {
        let _ = self.child_exits.read(&mut [0; 256]);
        // The loop is bounded because a program can create orphans as fast as they are reaped, and
        // the caller must also get time to check the resource limits.
        for _ in 0..256 {
            match wait(libc::WNOHANG, main_pid, totals) {
                ChildWaitResult::Reaped => {}
                ChildWaitResult::NoneEnded => return true,
                ChildWaitResult::NoChildren => return false,
            }
        }
        true
    }

    /// Kills and reaps every descendant. Whole process groups are killed, because that cannot race
    /// with a fork. A missed process becomes this process's child when its parent dies, and is
    /// killed then.
    pub fn kill_all(&mut self, main_pid: Pid, totals: &mut ExitedProcessesResourceUsage) {
        kill(-main_pid.as_raw_pid());
        self.kill_descendants(Some(main_pid), totals);
    }

    /// Kills and reaps any processes left over after a program failed to start.
    pub fn kill_leftovers(&mut self) {
        self.kill_descendants(None, &mut ExitedProcessesResourceUsage::default());
    }

    fn kill_descendants(
        &mut self,
        main_pid: Option<Pid>,
        totals: &mut ExitedProcessesResourceUsage,
    ) {
        let mut killed_groups = HashSet::from([getpgrp()]);
        while self.reap(main_pid, totals) {
            let unreaped_main = main_pid.filter(|_| totals.status.is_none());
            let mut pending: VecDeque<Pid> =
                sample::own_children().into_iter().chain(unreaped_main).collect();
            if pending.is_empty() && sample::has_fork_server() {
                return;
            }
            let options = if pending.is_empty() { libc::WNOHANG } else { 0 };
            while let Some(process) = pending.pop_front() {
                if let Some(group) =
                    getpgid(Some(process)).ok().filter(|group| killed_groups.insert(*group))
                {
                    kill(-group.as_raw_pid());
                    pending.extend(sample::children(process));
                }
                kill(process.as_raw_pid());
            }
            wait(options, main_pid, totals);
        }
    }
}

enum ChildWaitResult {
    Reaped,
    NoneEnded,
    NoChildren,
}

fn wait(
    options: i32,
    main_pid: Option<Pid>,
    totals: &mut ExitedProcessesResourceUsage,
) -> ChildWaitResult {
    let mut status = 0;
    // SAFETY: `rusage` contains only integers, so all zeros is a valid value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers point to values that outlive the call.
    let pid = unsafe { libc::wait4(-1, &mut status, options, &mut usage) };
    match pid {
        -1 if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted => {
            return ChildWaitResult::NoChildren;
        }
        -1 | 0 => return ChildWaitResult::NoneEnded,
        _ => {}
    }
    if Pid::from_raw(pid).is_some_and(sample::is_fork_server) {
        sample::set_fork_server(None);
        return ChildWaitResult::Reaped;
    }
    if Pid::from_raw(pid) == main_pid {
        totals.status.get_or_insert(ExitStatus::from_raw(status));
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    totals.cpu += time(usage.ru_utime) + time(usage.ru_stime);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    totals.peak_memory = totals.peak_memory.max(usage.ru_maxrss as u64 * unit);
    ChildWaitResult::Reaped
}
