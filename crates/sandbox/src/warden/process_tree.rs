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
    deaths: UnixStream,
}

/// The exit status and total resource usage of the processes of one run that have been reaped.
#[derive(Default)]
pub struct Tally {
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
        let (deaths, herald) = UnixStream::pair()?;
        deaths.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, herald)?;
        Ok(Self { deaths })
    }

    pub fn deaths(&self) -> BorrowedFd<'_> {
        self.deaths.as_fd()
    }

    /// Reaps the child processes that have exited, and returns whether any children may remain.
    pub fn collect(&mut self, first: Option<Pid>, tally: &mut Tally) -> bool {
        let _ = self.deaths.read(&mut [0; 256]);
        // The loop is bounded because a program can create orphans as fast as they are reaped, and
        // the caller must also get time to check the resource limits.
        for _ in 0..256 {
            match wait(libc::WNOHANG, first, tally) {
                Waited::Collected => {}
                Waited::NoneEnded => return true,
                Waited::NoChildren => return false,
            }
        }
        true
    }

    /// Kills and reaps every descendant. Whole process groups are killed, because that cannot race
    /// with a fork. A missed process becomes this process's child when its parent dies, and is
    /// killed then.
    pub fn end_all(&mut self, first: Pid, tally: &mut Tally) {
        kill(-first.as_raw_pid());
        self.end_descendants(Some(first), tally);
    }

    /// Kills and reaps any processes left over after a program failed to start.
    pub fn end_the_rest(&mut self) {
        self.end_descendants(None, &mut Tally::default());
    }

    fn end_descendants(&mut self, first: Option<Pid>, tally: &mut Tally) {
        let mut killed_groups = HashSet::from([getpgrp()]);
        while self.collect(first, tally) {
            let unseen_first = first.filter(|_| tally.status.is_none());
            let mut pending: VecDeque<Pid> =
                sample::own_children().into_iter().chain(unseen_first).collect();
            if pending.is_empty() && sample::spares_any() {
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
            wait(options, first, tally);
        }
    }
}

enum Waited {
    Collected,
    NoneEnded,
    NoChildren,
}

fn wait(options: i32, first: Option<Pid>, tally: &mut Tally) -> Waited {
    let mut status = 0;
    // SAFETY: `rusage` contains only integers, so all zeros is a valid value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers point to values that outlive the call.
    let pid = unsafe { libc::wait4(-1, &mut status, options, &mut usage) };
    match pid {
        -1 if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted => {
            return Waited::NoChildren;
        }
        -1 | 0 => return Waited::NoneEnded,
        _ => {}
    }
    if Pid::from_raw(pid).is_some_and(sample::is_spared) {
        sample::spare(None);
        return Waited::Collected;
    }
    if Pid::from_raw(pid) == first {
        tally.status.get_or_insert(ExitStatus::from_raw(status));
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    tally.cpu += time(usage.ru_utime) + time(usage.ru_stime);
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    tally.peak_memory = tally.peak_memory.max(usage.ru_maxrss as u64 * unit);
    Waited::Collected
}
