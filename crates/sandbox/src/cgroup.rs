//! Limits memory and process count with cgroups, where the host allows it. The cgroup limits are
//! well above the run's own, and only protect the host between two usage samples. Verdicts come
//! from the samples, on every host.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustix::process::{Pid, test_kill_process};

use crate::limits::{MB, ResourceLimits};

const MOUNT: &str = "/sys/fs/cgroup";
const PREFIX: &str = "gradekit-";

/// The memory cgroup and the pids cgroup of one sandbox. With cgroup v2, both are the same folder.
#[derive(Debug)]
pub struct Cgroup {
    memory: PathBuf,
    pids: PathBuf,
    oom_kills: u64,
}

/// Returns the folder of this process's cgroup for `controller`. Pass "" for cgroup v2.
fn own_group(controller: &str) -> Option<PathBuf> {
    let lines = fs::read_to_string("/proc/self/cgroup").ok()?;
    let path = lines
        .lines()
        .find_map(|line| line.split_once(':')?.1.strip_prefix(controller)?.strip_prefix(":/"))?;
    Some(Path::new(MOUNT).join(controller).join(path))
        .filter(|folder| folder.join("cgroup.procs").exists())
}

/// Returns the parent folders in which to create the memory cgroup and the pids cgroup.
fn parents() -> Option<[PathBuf; 2]> {
    let delegates = |folder: &&Path| {
        let enabled = fs::read_to_string(folder.join("cgroup.subtree_control")).unwrap_or_default();
        ["memory", "pids"]
            .iter()
            .all(|needed| enabled.split_whitespace().any(|name| name == *needed))
    };
    let version_1 = || Some([own_group("memory")?, own_group("pids")?]);
    // In cgroup v2, a group that contains processes cannot have child groups, so new groups become
    // siblings of this process's group. A sibling would escape that group's memory limit (a cluster
    // job's, for example), so cgroups are not used if it has one.
    let version_2 = || {
        let own = own_group("").filter(|own| number_in(&own.join("memory.max")).is_none())?;
        own.ancestors().take(2).find(delegates).map(|parent| [parent.to_owned(), parent.to_owned()])
    };
    version_1().or_else(version_2)
}

fn number_in(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

/// Returns how many bytes of memory this process and its children can still use, or `None` if the
/// system does not report it.
pub fn available_memory() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let free = line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024;
    // In a container, the process's own cgroup is often mounted as the root of the hierarchy.
    let groups =
        [("memory", "memory.limit_in_bytes"), ("", "memory.max")].map(|(controller, file)| {
            let own = own_group(controller).unwrap_or_else(|| Path::new(MOUNT).join(controller));
            own.ancestors().filter_map(|group| number_in(&group.join(file))).min()
        });
    groups.into_iter().flatten().chain([free]).min()
}

/// Removes the cgroups left behind by grader processes that were killed.
pub fn remove_abandoned() {
    for entry in
        parents().iter().flatten().filter_map(|parent| parent.read_dir().ok()).flatten().flatten()
    {
        let name = entry.file_name().to_string_lossy().into_owned();
        let owner = name
            .strip_prefix(PREFIX)
            .and_then(|rest| Pid::from_raw(rest.split('-').next()?.parse().ok()?));
        if owner.is_some_and(|owner| test_kill_process(owner) == Err(rustix::io::Errno::SRCH)) {
            let _ = fs::remove_dir(entry.path());
        }
    }
}

/// Moves this process into a cgroup. The process must have only one thread.
pub fn join(folder: &Path) -> io::Result<()> {
    // With cgroup v1, moving only the thread avoids a wait of about 10 ms.
    let thread_file = Some(folder.join("tasks")).filter(|file| file.exists());
    fs::write(thread_file.unwrap_or_else(|| folder.join("cgroup.procs")), "0")
}

impl Cgroup {
    pub fn is_granted() -> bool {
        let may_write =
            |parent: &PathBuf| rustix::fs::access(parent, rustix::fs::Access::WRITE_OK).is_ok();
        parents().is_some_and(|parents| parents.iter().all(may_write))
    }

    pub fn create() -> io::Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let name = format!("{PREFIX}{}-{}", std::process::id(), MADE.fetch_add(1, Relaxed));
        let [memory, pids] =
            parents().ok_or(io::ErrorKind::Unsupported)?.map(|parent| parent.join(&name));
        let cgroup = Self { memory, pids, oom_kills: 0 };
        cgroup.folders().iter().try_for_each(fs::create_dir_all)?;
        Ok(cgroup)
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.memory.clone(), self.pids.clone()];
        folders.dedup();
        folders
    }

    pub fn limit(&self, limits: &ResourceLimits) {
        // Files count toward the cgroup's memory when the temporary folder is in RAM.
        let memory = (limits.memory_bytes * 3 / 2 + limits.scratch_bytes + 256 * MB).to_string();
        // Write errors are ignored. Only one of the two memory limit files exists, and if the
        // kernel rejects a limit, the previous limit stays in force.
        for (folder, file, value) in [
            (&self.memory, "memory.max", &memory),
            (&self.memory, "memory.limit_in_bytes", &memory),
            (&self.pids, "pids.max", &limits.process_backstop().to_string()),
        ] {
            let _ = fs::write(folder.join(file), value);
        }
    }

    /// Returns whether the OOM killer has killed a process in this cgroup since the last call.
    pub fn ran_out_of_memory(&mut self) -> bool {
        let events = ["memory.events", "memory.oom_control"]
            .map(|file| fs::read_to_string(self.memory.join(file)));
        let mut lines = events.iter().flatten().flat_map(|text| text.lines());
        let kills =
            lines.find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0);
        std::mem::replace(&mut self.oom_kills, kills) < kills
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        let _ = [&self.memory, &self.pids].map(fs::remove_dir);
    }
}
