//! Samples the helper process's live descendants through `/proc`. On a system without `/proc`, a
//! sample contains no processes.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;

use rustix::process::Pid;

/// A thread's scheduling state. The variants are ordered from least to most active.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ThreadSchedulingState {
    #[default]
    Asleep,
    /// The thread is in uninterruptible sleep, which usually means waiting for the disk.
    InKernel,
    /// The thread is running, or is waiting for a CPU.
    Runnable,
}

#[derive(Debug, Default)]
pub struct ProcessTreeSample {
    pub processes: Vec<ProcessSample>,
    pub threads: u64,
    /// The state of the most active thread in the sample.
    pub activity: ThreadSchedulingState,
}

#[derive(Debug)]
pub struct ProcessSample {
    pub pid: Pid,
    /// The process's start time. Pids are reused, but pid and start time together are unique.
    pub started: u64,
    pub own_cpu: Duration,
    /// The CPU time of the child processes that this process has reaped.
    pub reaped_cpu: Duration,
    resident: u64,
    /// The `/proc` folder of one of the process's live threads. The main thread may have exited
    /// before the others.
    thread: String,
}

/// The fields of `/proc/<pid>/stat` that follow the command name. They are accessed by the field
/// numbers given in proc(5).
struct ProcStat(String);

impl ProcStat {
    fn read(folder: &str) -> Option<Self> {
        let bytes = fs::read(format!("{folder}/stat")).ok()?;
        Some(Self(String::from_utf8_lossy(&bytes).rsplit_once(") ")?.1.to_owned()))
    }

    fn number(&self, field: usize) -> u64 {
        self.0.split(' ').nth(field - 3).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    fn time(&self, user: usize, system: usize) -> Duration {
        let ticks = self.number(user) + self.number(system);
        Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
    }

    fn activity(&self) -> ThreadSchedulingState {
        match self.0.as_bytes().first() {
            Some(b'R') => ThreadSchedulingState::Runnable,
            Some(b'D') => ThreadSchedulingState::InKernel,
            _ => ThreadSchedulingState::Asleep,
        }
    }

    fn has_yet_to_exec(&self) -> bool {
        const PF_FORKNOEXEC: u64 = 0x40;
        self.number(9) & PF_FORKNOEXEC != 0
    }
}

fn threads_of(process: &str) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(format!("{process}/task")).into_iter().flatten().flatten();
    entries.map(|entry| entry.path().to_string_lossy().into_owned())
}

fn children_of(thread: &str) -> Vec<Pid> {
    let list = fs::read_to_string(format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

pub fn children(process: Pid) -> Vec<Pid> {
    threads_of(&format!("/proc/{}", process.as_raw_pid()))
        .flat_map(|thread| children_of(&thread))
        .collect()
}

/// The pid of the paused Python interpreter (the fork server), or 0 if there is none. This child belongs
/// to no run, so it is not measured or killed with one.
static FORK_SERVER_PID: AtomicI32 = AtomicI32::new(0);

pub fn set_fork_server(child: Option<Pid>) {
    FORK_SERVER_PID.store(Pid::as_raw(child), Relaxed);
}

pub fn is_fork_server(process: Pid) -> bool {
    FORK_SERVER_PID.load(Relaxed) == process.as_raw_pid()
}

pub fn has_fork_server() -> bool {
    FORK_SERVER_PID.load(Relaxed) != 0
}

pub fn own_children() -> Vec<Pid> {
    let mut children = children(rustix::process::getpid());
    children.retain(|child| !is_fork_server(*child));
    children
}

#[cfg(target_os = "linux")]
pub fn parent_of(thread: i32) -> Option<i32> {
    ProcStat::read(&format!("/proc/{thread}")).map(|stat| stat.number(4) as i32)
}

/// Returns whether a process or thread belongs to the sandboxed program. The helper process's own
/// threads do not.
#[cfg(target_os = "linux")]
pub fn is_descendant(thread: i32) -> bool {
    let warden = rustix::process::getpid().as_raw_pid();
    let descends = || {
        std::iter::successors(parent_of(thread), |&child| parent_of(child))
            .any(|ancestor| ancestor == warden)
    };
    // Try twice, because an ancestor may exit during the walk up the tree. Its children are then
    // reparented, and the second walk follows the new parent.
    !Pid::from_raw(thread.max(0)).is_some_and(is_fork_server) && (descends() || descends())
}

/// Returns the state of the seccomp supervisor's threads. A program blocked on a busy supervisor
/// appears to be asleep, but is really waiting for a CPU.
fn supervisor_activity() -> ThreadSchedulingState {
    let own = format!("/{}", rustix::process::getpid().as_raw_pid());
    let others = threads_of("/proc/self").filter(|thread| !thread.ends_with(&own));
    others.filter_map(|thread| Some(ProcStat::read(&thread)?.activity())).max().unwrap_or_default()
}

impl ProcessTreeSample {
    /// Samples every descendant process, but stops early once the thread count exceeds the limit.
    pub fn take(max_threads: u64) -> Self {
        let mut sample = Self { activity: supervisor_activity(), ..Self::default() };
        let mut pending: Vec<(Pid, bool)> =
            own_children().into_iter().map(|pid| (pid, false)).collect();
        while let Some((pid, parent_in_kernel)) = pending.pop() {
            let folder = format!("/proc/{}", pid.as_raw_pid());
            let Some(stat) = ProcStat::read(&folder) else { continue };
            // Skip duplicates: a process that is reparented during the scan is listed under both
            // parents.
            if sample.processes.iter().any(|seen| seen.pid == pid) {
                continue;
            }
            sample.threads += stat.number(20).max(1);
            // Stop as soon as the thread limit is exceeded, because this process gets little CPU
            // time during a fork bomb.
            if sample.threads + pending.len() as u64 > max_threads {
                sample.threads += pending.len() as u64;
                break;
            }
            let (mut pages, mut live_thread) = (0, folder.clone());
            for thread in threads_of(&folder) {
                let Some(stat) = ProcStat::read(&thread) else { continue };
                sample.activity = sample.activity.max(stat.activity());
                let in_kernel = stat.activity() == ThreadSchedulingState::InKernel;
                pending.extend(children_of(&thread).into_iter().map(|child| (child, in_kernel)));
                if stat.number(24) > pages {
                    (pages, live_thread) = (stat.number(24), thread);
                }
            }
            // Between vfork and exec, a child reports its parent's memory as its own, so do not
            // count that memory twice.
            let borrowed = parent_in_kernel && stat.has_yet_to_exec();
            sample.processes.push(ProcessSample {
                pid,
                started: stat.number(22),
                own_cpu: stat.time(14, 15),
                reaped_cpu: stat.time(16, 17),
                resident: if borrowed { 0 } else { pages * rustix::param::page_size() as u64 },
                thread: live_thread,
            });
        }
        Self { activity: sample.activity.max(supervisor_activity()), ..sample }
    }

    /// Returns whether the processes together use more than `limit` bytes of memory. Shared memory
    /// is counted once.
    pub fn exceeds_memory(&self, limit: u64) -> bool {
        let holders = || self.processes.iter().filter(|process| process.resident > 0);
        holders().map(|process| process.resident).sum::<u64>() > limit
            && (holders().any(|process| process.resident > limit)
                || holders().map(ProcessSample::proportional_memory).sum::<u64>() > limit)
    }

    /// Returns the total size of the files that are deleted but still open. A directory walk cannot
    /// find these files.
    pub fn deleted_file_bytes(&self) -> u64 {
        let folders = self
            .processes
            .iter()
            .filter_map(|process| fs::read_dir(format!("{}/fd", process.thread)).ok());
        let open = folders.flatten().flatten().filter_map(|entry| fs::metadata(entry.path()).ok());
        let deleted = open.filter(|file| file.is_file() && file.nlink() == 0);
        let sizes: std::collections::HashMap<_, _> =
            deleted.map(|file| ((file.dev(), file.ino()), file.blocks() * 512)).collect();
        sizes.values().sum()
    }
}

impl ProcessSample {
    /// Returns the process's proportional set size (PSS) in bytes. PSS is accurate but slow to
    /// measure, so it is read only when the program is near its memory limit.
    fn proportional_memory(&self) -> u64 {
        match fs::read_to_string(format!("{}/smaps_rollup", self.thread)) {
            Ok(text) => {
                let line =
                    text.lines().find_map(|line| line.strip_prefix("Pss:")).unwrap_or_default();
                line.trim_end_matches("kB").trim().parse::<u64>().unwrap_or(0) * 1024
            }
            Err(cause) if cause.kind() == std::io::ErrorKind::PermissionDenied => self.resident,
            Err(_) => 0,
        }
    }
}
