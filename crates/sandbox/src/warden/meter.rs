//! Holds a run to its limits, by looking at its processes and files.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::process_tree::Tally;
use super::sample::{Activity, Sample};
use crate::Resource;
use crate::confirm::cpu_cutoff;
use crate::usage::Usage;
use crate::wire::Setup;

/// How often a run is measured. Most cases end before the first look and never pay for one.
const TICK: Duration = Duration::from_millis(20);

/// What a run has used so far, from a look at its processes every [`TICK`].
pub struct Meter<'a> {
    pub setup: &'a Setup,
    last_look: Instant,
    pub next_look: Instant,
    next_disk_look: Instant,
    waited: Duration,
    pub cpu: Duration,
    /// The CPU time last seen for each process. Nobody else counts one that no parent collects.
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

    pub fn look(&mut self, ended: &Tally) -> Option<Resource> {
        let limits = &self.setup.limits;
        let sample = Sample::take(limits.processes);
        // A long gap is a stalled or suspended host, which says nothing of the program.
        let elapsed = self.last_look.elapsed().min(TICK * 5);
        self.last_look = Instant::now();
        self.next_look = self.last_look + TICK;
        self.waited += match sample.activity {
            // In an audit our own looks wake the supervisor, so the run never seems asleep.
            _ if self.setup.is_audit => elapsed,
            Activity::Runnable => Duration::ZERO,
            // Most likely a slow disk; yet it must not go on for ever.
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
        // A large build tree is walked less often, so that watching it stays cheap.
        self.next_disk_look = start + (start.elapsed() * 50).min(TICK * 10);
        usage.exceeds(self.setup.room)
    }
}
