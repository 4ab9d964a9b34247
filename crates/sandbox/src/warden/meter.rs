//! Checks a run against its resource limits, by sampling its processes and files periodically.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::process_tree::ExitedProcessesResourceUsage;
use super::sample::{ProcessTreeSample, ThreadSchedulingState};
use crate::LimitedResource;
use crate::confirm::cpu_cutoff;
use crate::disk_usage::DiskUsage;
use crate::protocol::SandboxRunConfig;

/// The interval between samples of a run's resource usage. Most test cases finish before the first
/// sample, so sampling costs them nothing.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(20);

/// Tracks the resources that a run has used so far, by sampling its processes at a fixed interval.
pub struct ResourceUsageMeter<'a> {
    pub setup: &'a SandboxRunConfig,
    last_sample: Instant,
    pub next_sample: Instant,
    next_disk_check: Instant,
    waited: Duration,
    pub cpu: Duration,
    /// The CPU time last sampled for each process, keyed by pid and start time. This is the only
    /// record for a process that its parent never waits for.
    seen: HashMap<(Pid, u64), Duration>,
}

impl<'a> ResourceUsageMeter<'a> {
    pub fn new(setup: &'a SandboxRunConfig) -> Self {
        let now = Instant::now();
        let (waited, cpu) = Default::default();
        Self {
            setup,
            last_sample: now,
            next_sample: now + SAMPLE_INTERVAL,
            next_disk_check: now,
            waited,
            cpu,
            seen: HashMap::new(),
        }
    }

    /// Samples the run's processes and files, and returns the limit that the run exceeded, if any.
    pub fn check_limits(
        &mut self,
        ended: &ExitedProcessesResourceUsage,
    ) -> Option<LimitedResource> {
        let limits = &self.setup.limits;
        let sample = ProcessTreeSample::take(limits.processes);
        // Cap the time since the last sample. A long gap means that the machine stalled or was
        // suspended, which is not the program's fault.
        let elapsed = self.last_sample.elapsed().min(SAMPLE_INTERVAL * 5);
        self.last_sample = Instant::now();
        self.next_sample = self.last_sample + SAMPLE_INTERVAL;
        self.waited += match sample.activity {
            // In audit mode, count all elapsed time. Sampling wakes the seccomp supervisor, so the
            // run would never appear to be asleep.
            _ if self.setup.is_audit => elapsed,
            ThreadSchedulingState::Runnable => Duration::ZERO,
            // Uninterruptible sleep usually means a slow disk. Count a tenth of the time, so that
            // the run still times out eventually.
            ThreadSchedulingState::InKernel => elapsed / 10,
            ThreadSchedulingState::Asleep => elapsed,
        };
        self.seen.extend(
            sample
                .processes
                .iter()
                .map(|process| ((process.pid, process.started), process.own_cpu)),
        );
        let live: Duration =
            sample.processes.iter().map(|process| process.own_cpu + process.reaped_cpu).sum();
        self.cpu = (ended.cpu + live).max(self.seen.values().sum());
        if sample.threads > limits.processes {
            Some(LimitedResource::Processes)
        } else if sample.exceeds_memory(limits.memory_bytes) {
            Some(LimitedResource::Memory)
        } else if self.cpu >= cpu_cutoff(limits) {
            Some(LimitedResource::Cpu)
        } else if self.waited > limits.wall {
            Some(LimitedResource::Wall)
        } else {
            self.exceeds_scratch(&sample).then_some(LimitedResource::Scratch)
        }
    }

    fn exceeds_scratch(&mut self, sample: &ProcessTreeSample) -> bool {
        let start = Instant::now();
        if start < self.next_disk_check {
            return false;
        }
        let deleted = DiskUsage { bytes: sample.deleted_file_bytes(), files: 0 };
        let usage = DiskUsage::of(&self.setup.writable, self.setup.room) + deleted;
        // The longer a directory walk takes, the less often it runs, so that monitoring a large
        // build tree stays cheap.
        self.next_disk_check = start + (start.elapsed() * 50).min(SAMPLE_INTERVAL * 10);
        usage.exceeds(self.setup.room)
    }
}
