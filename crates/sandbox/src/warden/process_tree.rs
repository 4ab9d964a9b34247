//! The warden's descendants: collecting those that end, and ending those that do not.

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
    /// Readable once a child has ended.
    deaths: UnixStream,
}

/// What the processes of one run that have ended used.
#[derive(Default)]
pub struct Tally {
    /// How the first process ended.
    pub status: Option<ExitStatus>,
    pub cpu: Duration,
    /// The most that any one process held.
    pub peak_memory: u64,
}

impl ProcessTree {
    /// Makes this process the parent of every orphan among its descendants.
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

    /// Collects the children that have ended, and tells whether any are left.
    pub fn collect(&mut self, first: Option<Pid>, tally: &mut Tally) -> bool {
        let _ = self.deaths.read(&mut [0; 256]);
        // A program can leave orphans as fast as they are collected, and its limits need a look too.
        for _ in 0..256 {
            match wait(libc::WNOHANG, first, tally) {
                Waited::Collected => {}
                Waited::NoneEnded => return true,
                Waited::NoChildren => return false,
            }
        }
        true
    }

    /// Kills and collects every descendant. Whole groups are killed, since that cannot race with a
    /// fork; and whoever is missed becomes our child once its parent is dead.
    pub fn end_all(&mut self, first: Pid, tally: &mut Tally) {
        kill(-first.as_raw_pid());
        self.end_descendants(Some(first), tally);
    }

    /// Ends whatever a start that failed has left.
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
    // SAFETY: `rusage` is plain numbers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers lead to values that outlive the call.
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
