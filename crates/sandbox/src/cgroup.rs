//! Control groups, where the host grants them. They are a hard stop well above the limits, which
//! guards the host between two of the warden's looks. Verdicts come from the looks, on every host.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustix::process::{Pid, test_kill_process};

use crate::limits::{Limits, MB};

const MOUNT: &str = "/sys/fs/cgroup";
const PREFIX: &str = "gradekit-";

/// One warden's groups. In version 2 the two folders are the same.
#[derive(Debug)]
pub struct Cgroup {
    memory: PathBuf,
    pids: PathBuf,
    oom_kills: u64,
}

/// The folder of this process's group in the hierarchy of `controller`; "" is version 2.
fn own_group(controller: &str) -> Option<PathBuf> {
    let lines = fs::read_to_string("/proc/self/cgroup").ok()?;
    let path = lines
        .lines()
        .find_map(|line| line.split_once(':')?.1.strip_prefix(controller)?.strip_prefix(":/"))?;
    Some(Path::new(MOUNT).join(controller).join(path))
        .filter(|folder| folder.join("cgroup.procs").exists())
}

/// Where to make groups for memory and for processes.
fn parents() -> Option<[PathBuf; 2]> {
    let delegates = |folder: &&Path| {
        let enabled = fs::read_to_string(folder.join("cgroup.subtree_control")).unwrap_or_default();
        ["memory", "pids"]
            .iter()
            .all(|needed| enabled.split_whitespace().any(|name| name == *needed))
    };
    let version_1 = || Some([own_group("memory")?, own_group("pids")?]);
    // In version 2 a group with processes has no children, so ours go beside it. That would escape
    // any memory limit of its own, such as a cluster job's.
    let version_2 = || {
        let own = own_group("").filter(|own| number_in(&own.join("memory.max")).is_none())?;
        own.ancestors().take(2).find(delegates).map(|parent| [parent.to_owned(), parent.to_owned()])
    };
    version_1().or_else(version_2)
}

fn number_in(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

/// The memory that this process and its children can still use, if the system tells.
pub fn available_memory() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let free = line.trim_end_matches("kB").trim().parse::<u64>().ok()? * 1024;
    // In a container, the group's own folder is often mounted as the top.
    let groups =
        [("memory", "memory.limit_in_bytes"), ("", "memory.max")].map(|(controller, file)| {
            let own = own_group(controller).unwrap_or_else(|| Path::new(MOUNT).join(controller));
            own.ancestors().filter_map(|group| number_in(&group.join(file))).min()
        });
    groups.into_iter().flatten().chain([free]).min()
}

/// Removes the groups of graders that were killed.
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

/// Moves this process, which has one thread, into a group.
pub fn join(folder: &Path) -> io::Result<()> {
    // Version 1 can move just the thread, which spares a wait of some 10 ms.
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

    pub fn limit(&self, limits: &Limits) {
        // Files count as memory where the temporary folder is in RAM.
        let memory = (limits.memory_bytes * 3 / 2 + limits.scratch_bytes + 256 * MB).to_string();
        // Only one of the two memory files exists; and a limit that is refused leaves the last one.
        for (folder, file, value) in [
            (&self.memory, "memory.max", &memory),
            (&self.memory, "memory.limit_in_bytes", &memory),
            (&self.pids, "pids.max", &limits.process_backstop().to_string()),
        ] {
            let _ = fs::write(folder.join(file), value);
        }
    }

    /// Whether the kernel has killed a process here for memory since this was last asked.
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
