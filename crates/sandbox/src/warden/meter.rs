//! Checks a run against its resource limits, by sampling its processes and files periodically.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::process_tree::Tally;
use super::sample::{Activity, Sample};
use crate::Resource;
use crate::confirm::cpu_cutoff;
use crate::usage::Usage;
use crate::wire::Setup;

/// The interval between samples of a run's resource usage. Most test cases finish before the first
/// sample, so sampling costs them nothing.
const TICK: Duration = Duration::from_millis(20);

/// Tracks the resources that a run has used so far, by sampling its processes at a fixed interval.
pub struct Meter<'a> {
    pub setup: &'a Setup,
    last_look: Instant,
    pub next_look: Instant,
    next_disk_look: Instant,
    waited: Duration,
    pub cpu: Duration,
    /// The CPU time last sampled for each process, keyed by pid and start time. This is the only
    /// record for a process that its parent never waits for.
    seen: HashMap<(Pid, u64), Duration>,
}

impl<'a> Meter<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        let now = Instant::now();
        let (waited, cpu) = Default::default();
        Self {
            setup,
            last_look: now,
            next_look: now + TICK,
            next_disk_look: now,
            waited,
            cpu,
            seen: HashMap::new(),
        }
    }

    /// Samples the run's processes and files, and returns the limit that the run exceeded, if any.
    pub fn look(&mut self, ended: &Tally) -> Option<Resource> {
        let limits = &self.setup.limits;
        let sample = Sample::take(limits.processes);
        // Cap the time since the last sample. A long gap means that the machine stalled or was
        // suspended, which is not the program's fault.
        let elapsed = self.last_look.elapsed().min(TICK * 5);
        self.last_look = Instant::now();
        self.next_look = self.last_look + TICK;
        self.waited += match sample.activity {
            // In audit mode, count all elapsed time. Sampling wakes the seccomp supervisor, so the
            // run would never appear to be asleep.
            _ if self.setup.is_audit => elapsed,
            Activity::Runnable => Duration::ZERO,
            // Uninterruptible sleep usually means a slow disk. Count a tenth of the time, so that
            // the run still times out eventually.
            Activity::InKernel => elapsed / 10,
            Activity::Asleep => elapsed,
        };
        self.seen.extend(sample.processes.iter().map(|it| ((it.pid, it.started), it.own_cpu)));
        let live: Duration = sample.processes.iter().map(|it| it.own_cpu + it.collected_cpu).sum();
        self.cpu = (ended.cpu + live).max(self.seen.values().sum());
        if sample.threads > limits.processes {
            Some(Resource::Processes)
        } else if sample.exceeds_memory(limits.memory_bytes) {
            Some(Resource::Memory)
        } else if self.cpu >= cpu_cutoff(limits) {
            Some(Resource::Cpu)
        } else if self.waited > limits.wall {
            Some(Resource::Wall)
        } else {
            self.exceeds_scratch(&sample).then_some(Resource::Scratch)
        }
    }

    fn exceeds_scratch(&mut self, sample: &Sample) -> bool {
        let start = Instant::now();
        if start < self.next_disk_look {
            return false;
        }
        let unnamed = Usage { bytes: sample.unnamed_file_bytes(), files: 0 };
        let usage = Usage::of(&self.setup.writable, self.setup.room) + unnamed;
        // The longer a directory walk takes, the less often it runs, so that monitoring a large
        // build tree stays cheap.
        self.next_disk_look = start + (start.elapsed() * 50).min(TICK * 10);
        usage.exceeds(self.setup.room)
    }
}
