//! Monitors one run: forwards its output, enforces its limits and reports how it ended.

use std::io::{self, PipeReader, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::launch::Launcher;
use super::meter::Meter;
use super::process_tree::{ProcessTree, Tally};
use super::streams::Started;
use super::typist::Typist;
use crate::wire::{self, Findings, Report};
use crate::{Ending, Resource};

/// Monitors a run until all of its processes are gone. An error means that the grader has exited.
pub fn watch(
    started: Started,
    launcher: &Launcher,
    process_tree: &mut ProcessTree,
    grader: BorrowedFd,
    replies: &mut impl Write,
) -> io::Result<Report> {
    let setup = &launcher.setup;
    let stream = |tag, pipe| Stream {
        tag,
        pipe: Some(pipe),
        room: setup.limits.output_bytes,
        overflowed: false,
        is_live: started.is_live,
    };
    let mut run = Run {
        first: started.pid,
        streams: [stream(wire::STDOUT, started.stdout), stream(wire::STDERR, started.stderr)],
        tally: Tally::default(),
        meter: Meter::new(setup),
        typist: started.typist,
        typed_at: Vec::new(),
    };
    let stopped = run.follow(process_tree, grader, replies);
    launcher.confinement.close_run();
    process_tree.end_all(run.first, &mut run.tally);
    let findings = launcher.confinement.take_findings();
    let stopped = stopped?;
    while run.pass_output(Duration::ZERO, &[], replies)?.passed {}
    Ok(run.report(stopped, findings))
}

struct Run<'a> {
    first: Pid,
    streams: [Stream; 2],
    tally: Tally,
    meter: Meter<'a>,
    typist: Option<Typist>,
    typed_at: Vec<usize>,
}

struct Polled {
    passed: bool,
    others: [bool; 2],
}

impl Run<'_> {
    /// Monitors the run until its main process exits or a limit is exceeded. Returns the resource
    /// if sampling found one over its limit.
    fn follow(
        &mut self,
        process_tree: &mut ProcessTree,
        grader: BorrowedFd,
        replies: &mut impl Write,
    ) -> io::Result<Option<Resource>> {
        loop {
            self.type_next();
            let wait = self.meter.next_look.saturating_duration_since(Instant::now());
            let wait = self.typist.as_ref().map_or(wait, |typist| wait.min(typist.pause));
            let [died, grader_gone] =
                self.pass_output(wait, &[process_tree.deaths(), grader], replies)?.others;
            if grader_gone {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
            let is_due = Instant::now() >= self.meter.next_look;
            if died || is_due {
                process_tree.collect(Some(self.first), &mut self.tally);
            }
            if self.tally.status.is_some() || self.overflowed() {
                return Ok(None);
            }
            if is_due && let Some(resource) = self.meter.look(&self.tally) {
                return Ok(Some(resource));
            }
        }
    }

    fn type_next(&mut self) {
        let (Some(typist), limits) = (&mut self.typist, &self.meter.setup.limits) else { return };
        let stdout = &self.streams[0];
        let printed = || {
            let unread = stdout.pipe.iter().flat_map(rustix::io::ioctl_fionread).sum::<u64>();
            (limits.output_bytes - stdout.room + unread) as usize
        };
        self.typed_at.extend(typist.go_on(limits.processes, printed));
        self.typist.take_if(|typist| typist.is_done());
    }

    fn overflowed(&self) -> bool {
        self.streams.iter().any(|stream| stream.overflowed)
    }

    /// Waits until the program prints or one of the `others` descriptors is readable, then forwards
    /// any available output to the grader.
    fn pass_output(
        &mut self,
        wait: Duration,
        others: &[BorrowedFd],
        replies: &mut impl Write,
    ) -> io::Result<Polled> {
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
            stream.pass(replies)?;
        }
        Ok(Polled { passed: pipes.contains(&true), others: others.try_into().unwrap_or_default() })
    }

    fn report(&self, stopped: Option<Resource>, findings: Findings) -> Report {
        let limits = &self.meter.setup.limits;
        let cpu = self.tally.cpu.max(self.meter.cpu);
        let signal = self.tally.status.and_then(|status| status.signal());
        let exceeded = [
            (self.overflowed(), Resource::Output),
            (self.tally.peak_memory > limits.memory_bytes, Resource::Memory),
            (cpu > limits.cpu, Resource::Cpu),
            (signal == Some(libc::SIGXFSZ), Resource::Scratch),
        ];
        let exceeded =
            stopped.or(exceeded.iter().find(|(is, _)| *is).map(|(_, resource)| *resource));
        let ending = match (exceeded, self.tally.status.and_then(|status| status.code())) {
            (Some(resource), _) => Ending::Exceeded(resource),
            (None, Some(code)) => Ending::Exited(code),
            (None, None) => Ending::Signalled(signal.unwrap_or(libc::SIGKILL)),
        };
        Report {
            ending,
            cpu,
            peak_memory: self.tally.peak_memory,
            was_forked: false,
            typed_at: self.typed_at.clone(),
            findings,
        }
    }
}

struct Stream {
    tag: u8,
    pipe: Option<PipeReader>,
    room: u64,
    overflowed: bool,
    is_live: bool,
}

impl Stream {
    fn pass(&mut self, replies: &mut impl Write) -> io::Result<()> {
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
            wire::write_frame(replies, self.tag, kept)?;
        }
        if self.is_live { replies.flush() } else { Ok(()) }
    }
}
