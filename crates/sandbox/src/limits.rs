//! Defines the resource limits for one run of a program.

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MB: u64 = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ResourceLimits {
    /// The limit on the total CPU time of the program and all its descendants.
    pub cpu: Duration,
    /// The limit on time spent sleeping or blocked. Time spent waiting for a CPU does not count.
    pub wall: Duration,
    pub memory_bytes: u64,
    /// The limit on output size, which applies to stdout and stderr separately.
    pub output_bytes: u64,
    /// The maximum number of processes and threads alive at the same time.
    pub processes: u64,
    /// The maximum number of bytes that the program may add to its writable folders.
    pub scratch_bytes: u64,
    pub scratch_files: u64,
}

impl ResourceLimits {
    /// Returns the hard limit on processes that the kernel enforces. It is well above `processes`,
    /// so that sampling detects the excess first and the helper process has room for its threads.
    pub fn process_backstop(&self) -> u64 {
        self.processes * 2 + 16
    }

    /// The default limits for a test case.
    pub const CASE: Self = Self {
        cpu: Duration::from_secs(2),
        wall: Duration::from_secs(4),
        memory_bytes: 512 * MB,
        output_bytes: 16 * MB,
        processes: 64,
        scratch_bytes: 256 * MB,
        scratch_files: 2_000,
    };

    /// The default limits for each build step, and for the instructor's programs.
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

/// The CPU time, memory and output that one run used.
#[derive(Debug, Clone, Copy, Default)]
pub struct ResourceUsage {
    pub cpu: Duration,
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl ResourceUsage {
    /// Returns the CPU time, memory and output used, each as a fraction of its limit and paired
    /// with that limit's key in `TESTS.json`.
    pub fn shares(&self, limits: &ResourceLimits) -> [(f64, &'static str); 3] {
        [
            (self.cpu.div_duration_f64(limits.cpu), "cpu_seconds"),
            (self.memory_bytes as f64 / limits.memory_bytes as f64, "memory_mb"),
            (self.output_bytes as f64 / limits.output_bytes.max(1) as f64, "output_mb"),
        ]
    }
}
