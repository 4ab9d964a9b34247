//! What one run of a program may use.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MB: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of the whole process tree.
    pub cpu: Duration,
    /// Time spent sleeping or blocked. Waiting for a CPU does not count.
    pub wall: Duration,
    pub memory_bytes: u64,
    /// Standard output and standard error, each.
    pub output_bytes: u64,
    /// Processes and threads alive at once.
    pub processes: u64,
    /// What the program may add to the folders that it can write.
    pub scratch_bytes: u64,
    pub scratch_files: u64,
}

impl Limits {
    /// Where the kernel refuses further processes: far enough above the limit that the warden sees
    /// it passed first, with room for the warden's own threads.
    pub fn process_backstop(&self) -> u64 {
        self.processes * 2 + 16
    }

    /// The defaults for a case.
    pub const CASE: Self = Self {
        cpu: Duration::from_secs(2),
        wall: Duration::from_secs(4),
        memory_bytes: 512 * MB,
        output_bytes: 16 * MB,
        processes: 64,
        scratch_bytes: 256 * MB,
        scratch_files: 2_000,
    };

    /// The defaults for each step of a build, and for the course's own programs.
    pub const BUILD: Self = Self {
        cpu: Duration::from_secs(120),
        wall: Duration::from_secs(30),
        memory_bytes: 2048 * MB,
        output_bytes: 64 * MB,
        processes: 256,
        scratch_bytes: 2048 * MB,
        scratch_files: 20_000,
    };
}

/// What one run took.
#[derive(Debug, Clone, Copy, Default)]
pub struct Used {
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl Used {
    /// Each as a share of its limit, with that limit's key in `TESTS.json`.
    pub fn shares(&self, limits: &Limits) -> [(f64, &'static str); 3] {
        [
            (self.cpu.div_duration_f64(limits.cpu), "cpu_seconds"),
            (self.memory_bytes as f64 / limits.memory_bytes as f64, "memory_mb"),
            (self.output_bytes as f64 / limits.output_bytes.max(1) as f64, "output_mb"),
        ]
    }
}
