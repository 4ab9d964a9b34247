//! Finds and kills the processes left running when a warden (a sandbox's helper process) is killed.
//!
//! Each warden marks itself by setting `RLIMIT_LOCKS`, which Linux does not enforce, to a large
//! number that identifies its sandbox. Child processes inherit this mark, and the seccomp
//! supervisor stops them from changing it.

use std::fs;
use std::path::Path;

use rustix::process::{Pid, Signal, getpgid, kill_process, kill_process_group};

/// Hashes a sandbox's folder path into the number that marks the sandbox's processes.
pub fn mark(folder: &Path) -> u64 {
    let hash = blake3::hash(folder.as_os_str().as_encoded_bytes());
    let (words, _) = hash.as_bytes().as_chunks();
    (u64::from_le_bytes(words[0]) >> 2) | (1 << 61)
}

/// Sets the sandbox's identifying mark on this process. Every process that it starts inherits the
/// mark.
#[cfg(target_os = "linux")]
pub fn mark_self(mark: u64) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    let _ = setrlimit(Resource::Locks, Rlimit { current: Some(mark), maximum: Some(mark) });
}

#[cfg(not(target_os = "linux"))]
pub fn mark_self(_: u64) {}

/// Kills every process that has one of these marks.
pub fn kill_marked(marks: &[u64]) {
    // Scan repeatedly, because a marked process may fork during a scan. Remember the killed pids,
    // because a killed process stays listed until its parent reaps it.
    let mut killed = std::collections::HashSet::new();
    loop {
        let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids =
            processes.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
        let found: Vec<Pid> = pids
            .filter(|pid| {
                mark_of(*pid).is_some_and(|mark| marks.contains(&mark)) && killed.insert(*pid)
            })
            .collect();
        if found.is_empty() {
            return;
        }
        for pid in found {
            // Killing the whole process group is safe, because the process's session contains only
            // processes of the sandbox.
            let _ = getpgid(Some(pid)).and_then(|group| kill_process_group(group, Signal::KILL));
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

fn mark_of(process: Pid) -> Option<u64> {
    let limits = fs::read_to_string(format!("/proc/{}/limits", process.as_raw_pid())).ok()?;
    limits.lines().find_map(|line| {
        line.strip_prefix("Max file locks")?.split_whitespace().nth(1)?.parse().ok()
    })
}
