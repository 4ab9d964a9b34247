//! A run on one CPU, on which the program gives way to the supervisor. The supervisor then takes
//! each call before any other process of the program can send the signal that would interrupt it.

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Holds the warden's threads, and so what they start, to one CPU until it is dropped.
pub struct PinnedCpu(Option<CpuSet>);

impl PinnedCpu {
    pub fn begin() -> Self {
        let (before, mut one) = (sched_getaffinity(None).ok(), CpuSet::new());
        one.set(sched_getcpu());
        move_threads_to(&one);
        Self(before)
    }

    /// Has the calling process run only when nothing else would.
    pub(super) fn give_way() {
        let no_priority = 0;
        // SAFETY: the last argument is a `sched_param`, which is one `int`.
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
