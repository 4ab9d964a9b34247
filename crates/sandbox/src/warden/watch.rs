//! Monitors one run: forwards its output, enforces its limits and reports how it ended.

use std::io::{self, PipeReader, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::launch::ProgramLauncher;
use super::line_feeder::StdinLineFeeder;
use super::meter::ResourceUsageMeter;
use super::process_tree::{ExitedProcessesResourceUsage, ProcessTree};
use super::streams::StartedProgram;
use crate::protocol::{self, RecordedSyscallActivity, RunExitAndResourceUsage};
use crate::{LimitedResource, ProgramTermination};

/// Monitors a run until all of its processes are gone. An error means that the grader has exited.
pub fn watch(
    started: StartedProgram,
    launcher: &ProgramLauncher,
    process_tree: &mut ProcessTree,
    grader: BorrowedFd,
    replies: &mut impl Write,
) -> io::Result<RunExitAndResourceUsage> {
    let setup = &launcher.setup;
    let stream = |tag, pipe| OutputStream {
        tag,
        pipe: Some(pipe),
        room: setup.limits.output_bytes,
        overflowed: false,
        is_live: started.is_live,
    };
    let mut run = RunningProgramMonitor {
        main_pid: started.pid,
        streams: [
            stream(protocol::STDOUT, started.stdout),
            stream(protocol::STDERR, started.stderr),
        ],
        totals: ExitedProcessesResourceUsage::default(),
        meter: ResourceUsageMeter::new(setup),
        line_feeder: started.line_feeder,
        typed_at: Vec::new(),
    };
    let stopped = run.monitor(process_tree, grader, replies);
    launcher.confinement.close_run();
    process_tree.kill_all(run.main_pid, &mut run.totals);
    let findings = launcher.confinement.take_findings();
    let stopped = stopped?;
    while run.forward_output(Duration::ZERO, &[], replies)?.had_output {}
    Ok(run.report(stopped, findings))
}

struct RunningProgramMonitor<'a> {
    main_pid: Pid,
    streams: [OutputStream; 2],
    totals: ExitedProcessesResourceUsage,
    meter: ResourceUsageMeter<'a>,
    line_feeder: Option<StdinLineFeeder>,
    typed_at: Vec<usize>,
}

struct FileDescriptorPollResult {
    had_output: bool,
    others: [bool; 2],
}

impl RunningProgramMonitor<'_> {
    /// Monitors the run until its main process exits or a limit is exceeded. Returns the resource
    /// if sampling found one over its limit.
    fn monitor(
        &mut self,
        process_tree: &mut ProcessTree,
        grader: BorrowedFd,
        replies: &mut impl Write,
    ) -> io::Result<Option<LimitedResource>> {
        loop {
            self.type_next();
            let wait = self.meter.next_sample.saturating_duration_since(Instant::now());
            let wait =
                self.line_feeder.as_ref().map_or(wait, |line_feeder| wait.min(line_feeder.pause));
            let [died, grader_gone] =
                self.forward_output(wait, &[process_tree.child_exits(), grader], replies)?.others;
            if grader_gone {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
            let is_due = Instant::now() >= self.meter.next_sample;
            if died || is_due {
                process_tree.reap(Some(self.main_pid), &mut self.totals);
            }
            if self.totals.status.is_some() || self.overflowed() {
                return Ok(None);
            }
            if is_due && let Some(resource) = self.meter.check_limits(&self.totals) {
                return Ok(Some(resource));
            }
        }
    }

    fn type_next(&mut self) {
        let (Some(line_feeder), limits) = (&mut self.line_feeder, &self.meter.setup.limits) else {
            return;
        };
        let stdout = &self.streams[0];
        let printed = || {
            let unread = stdout.pipe.iter().flat_map(rustix::io::ioctl_fionread).sum::<u64>();
            (limits.output_bytes - stdout.room + unread) as usize
        };
        self.typed_at.extend(line_feeder.feed_next(limits.processes, printed));
        self.line_feeder.take_if(|line_feeder| line_feeder.is_done());
    }

    fn overflowed(&self) -> bool {
        self.streams.iter().any(|stream| stream.overflowed)
    }

    /// Waits until the program prints or one of the `others` descriptors is readable, then forwards
    /// any available output to the grader.
    fn forward_output(
        &mut self,
        wait: Duration,
        others: &[BorrowedFd],
        replies: &mut impl Write,
    ) -> io::Result<FileDescriptorPollResult> {
        let pipes = self.streams.iter().filter_map(|stream| stream.pipe.as_ref().map(AsFd::as_fd));
        let mut polled: Vec<PollFd> = others
            .iter()
            .copied()
            .chain(pipes)
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
            .collect();
        if !polled.is_empty() {
            match poll(&mut polled, Timespec::try_from(wait).ok().as_ref()) {
                Err(rustix::io::Errno::INTR) => {
                    poll(&mut polled, Some(&Timespec::default())).unwrap_or(0)
                }
                ready => ready?,
            };
        }
        let ready: Vec<bool> = polled.iter().map(|fd| !fd.revents().is_empty()).collect();
        let (others, pipes) = ready.split_at(others.len());
        let open = self.streams.iter_mut().filter(|stream| stream.pipe.is_some());
        for (stream, _) in open.zip(pipes).filter(|(_, ready)| **ready) {
            stream.forward(replies)?;
        }
        Ok(FileDescriptorPollResult {
            had_output: pipes.contains(&true),
            others: others.try_into().unwrap_or_default(),
        })
    }

    fn report(
        &self,
        stopped: Option<LimitedResource>,
        findings: RecordedSyscallActivity,
    ) -> RunExitAndResourceUsage {
        let limits = &self.meter.setup.limits;
        let cpu = self.totals.cpu.max(self.meter.cpu);
        let signal = self.totals.status.and_then(|status| status.signal());
        let exceeded = [
            (self.overflowed(), LimitedResource::Output),
            (self.totals.peak_memory > limits.memory_bytes, LimitedResource::Memory),
            (cpu > limits.cpu, LimitedResource::Cpu),
            (signal == Some(libc::SIGXFSZ), LimitedResource::Scratch),
        ];
        let exceeded = stopped.or(exceeded
            .iter()
            .find(|(is_exceeded, _)| *is_exceeded)
            .map(|(_, resource)| *resource));
        let ending = match (exceeded, self.totals.status.and_then(|status| status.code())) {
            (Some(resource), _) => ProgramTermination::Exceeded(resource),
            (None, Some(code)) => ProgramTermination::Exited(code),
            (None, None) => ProgramTermination::Signalled(signal.unwrap_or(libc::SIGKILL)),
        };
        RunExitAndResourceUsage {
            ending,
            cpu,
            peak_memory: self.totals.peak_memory,
            was_forked: false,
            typed_at: self.typed_at.clone(),
            findings,
        }
    }
}

struct OutputStream {
    tag: u8,
    pipe: Option<PipeReader>,
    room: u64,
    overflowed: bool,
    is_live: bool,
}

impl OutputStream {
    fn forward(&mut self, replies: &mut impl Write) -> io::Result<()> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 64 << 10];
        let Some(pipe) = &self.pipe else { return Ok(()) };
        let (read, _) = rustix::io::read(pipe, &mut buffer)?;
        let kept = &read[..read.len().min(self.room.try_into().unwrap_or(usize::MAX))];
        self.room -= kept.len() as u64;
        self.overflowed = kept.len() < read.len();
        if read.is_empty() || self.overflowed {
            self.pipe = None;
        }
        if !kept.is_empty() {
            protocol::write_frame(replies, self.tag, kept)?;
        }
        if self.is_live { replies.flush() } else { Ok(()) }
    }
}
