//! Pins a run to one CPU, on which the program has lower priority than the seccomp supervisor. The
//! supervisor then receives each system call before another of the program's processes can send a
//! signal that would interrupt the call.

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// A guard that pins this process's threads, and the programs they start, to one CPU until the
/// guard is dropped.
pub struct PinnedCpu(Option<CpuSet>);

impl PinnedCpu {
    pub fn begin() -> Self {
        let (before, mut one) = (sched_getaffinity(None).ok(), CpuSet::new());
        one.set(sched_getcpu());
        move_threads_to(&one);
        Self(before)
    }

    /// Gives the calling process idle priority, so that it runs only when the CPU has no other
    /// work.
    pub(super) fn set_idle_priority() {
        let no_priority = 0;
        // SAFETY: the last argument must point to a `sched_param`, which is a single `int`.
        unsafe { libc::syscall(libc::SYS_sched_setscheduler, 0, libc::SCHED_IDLE, &no_priority) };
    }
}

impl Drop for PinnedCpu {
    fn drop(&mut self) {
        self.0.iter().for_each(move_threads_to);
    }
}

fn move_threads_to(cpus: &CpuSet) {
    for entry in std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten() {
        let thread = entry.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?));
        let _ = sched_setaffinity(thread, cpus);
    }
}
