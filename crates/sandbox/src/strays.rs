//! Finds the processes of a warden that was itself killed.
//!
//! Each warden starts with a limit on file locks, which Linux does not enforce, set to a large
//! number that stands for its sandbox. Children inherit it, and the supervisor keeps it as it is.

use std::fs;
use std::path::Path;

use rustix::process::{Pid, Signal, getpgid, kill_process, kill_process_group};

/// The mark of the sandbox that has this folder.
pub fn mark(folder: &Path) -> u64 {
    let hash = blake3::hash(folder.as_os_str().as_encoded_bytes());
    let (words, _) = hash.as_bytes().as_chunks();
    (u64::from_le_bytes(words[0]) >> 2) | (1 << 61)
}

/// Marks this process and all that it starts.
#[cfg(target_os = "linux")]
pub fn wear(mark: u64) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    let _ = setrlimit(Resource::Locks, Rlimit { current: Some(mark), maximum: Some(mark) });
}

#[cfg(not(target_os = "linux"))]
pub fn wear(_: u64) {}

/// Kills every process that has one of these marks.
pub fn kill_marked(marks: &[u64]) {
    // They may start others meanwhile; but a killed one can linger until its parent collects it.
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
            // Its session is the sandbox's own, and so is every group in it.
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
