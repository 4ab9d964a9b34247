//! Runs a [`Program`] on an input confined and under limits, and tells its [`Outcome`].
//!
//! Each [`Sandbox`] drives a helper process, the warden, which starts the program, watches its
//! whole process tree and ends it. The warden outlives a killed grader just long enough to clean
//! up, and never sees an expected output.

mod access;
mod cgroup;
mod confirm;
mod conversation;
mod curtain;
mod host;
mod inputs;
pub mod limits;
mod link;
mod protections;
mod refusal;
mod scratch;
pub mod secret;
pub mod shortcuts;
mod strays;
mod trial;
mod usage;
mod warden;
mod wire;
mod workspace;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::conversation::{Party, converse};
pub use self::host::{CannotConfine, Host};
use self::link::{Link, Live};
pub use self::protections::Protections;
pub use self::refusal::Refusal;
pub use self::trial::{PROBE_COMMAND, Trial, probe};
pub use self::warden::serve as serve_warden;
pub use self::workspace::{Folder, Workspace, lock_soon};
use crate::limits::{Limits, Used};

/// The hidden command that makes the gradekit binary a warden.
pub const WARDEN_COMMAND: &str = "__warden";

/// The exit status with which a checker or interactor accepts, by the Kattis convention.
pub const ACCEPTED: i32 = 42;
/// The one with which it rejects.
pub const REJECTED: i32 = 43;

/// Stands for the scratch folder in a program's arguments and environment.
pub const SCRATCH: &str = "{scratch}";
/// Stands for the folder of a [`Invocation`]'s files in its arguments.
pub const INPUTS: &str = "{inputs}";
/// Stands for the megabytes that a garbage-collected heap may take within the memory limit.
pub const HEAP_MB: &str = "{heap_mb}";

/// Something that can be started, and all that it may touch.
#[derive(Debug, Clone)]
pub struct Program {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    /// What it may read besides the system's files, its `home` and its input.
    pub readable: Vec<PathBuf>,
    /// It is the instructor's, so `readable` may name what students must not see.
    pub is_trusted: bool,
    /// Its own files. Their path is left out of what it prints, which keeps snapshots stable.
    pub home: PathBuf,
    pub start: Start,
    /// It is a Python interpreter with a script, and so can be forked.
    pub is_python_script: bool,
}

#[derive(Debug, Clone)]
pub enum Start {
    /// In `folder` of a scratch copy of `files`, which is made clean again for each run.
    InCopy { files: PathBuf, folder: PathBuf },
    /// In this folder, free to write all of `home`, with both output streams as one: a build step.
    InPlace(PathBuf),
}

impl Start {
    /// Where in the scratch folder a case works.
    fn within(&self) -> &std::path::Path {
        match self {
            Self::InCopy { folder, .. } => folder,
            Self::InPlace(_) => "".as_ref(),
        }
    }
}

/// One run of a program.
#[derive(Debug, Clone, Copy)]
pub struct Invocation<'a> {
    pub args: &'a [String],
    pub stdin: &'a [u8],
    /// It gets each line of `stdin` only once it waits for one, as from a person.
    pub is_typed: bool,
    /// It may start as a fork of an interpreter that was started for an earlier run.
    pub may_fork: bool,
    /// Files that the program can read in [`INPUTS`], by name.
    pub files: &'a [(&'static str, &'a [u8])],
    /// Files for its working folder, by path. One without contents is made not to be there.
    pub placed: &'a [(&'a str, Option<Vec<u8>>)],
    /// Secret files that this run may read, though other runs of the program may not.
    pub readable_secrets: &'a [PathBuf],
    /// It is a hidden case, so no other kind of run may see its command line.
    pub is_hidden: bool,
    pub limits: Limits,
}

impl Invocation<'_> {
    /// A run with no arguments and no input.
    pub fn bare(limits: Limits) -> Self {
        Self {
            args: &[],
            stdin: &[],
            is_typed: false,
            may_fork: false,
            files: &[],
            placed: &[],
            readable_secrets: &[],
            is_hidden: false,
            limits,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Outcome {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// The end of standard error.
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    /// The most that any one of its processes held.
    pub peak_memory: u64,
    /// What the sandbox kept it from. Only [`Sandbox::audit`] finds all the files.
    pub refused: Vec<Refusal>,
    /// It asked for more memory at once than its limit, and may have died of not getting it.
    pub asked_too_much: bool,
    pub was_forked: bool,
    /// How much it had printed when each line of a typed input was sent.
    pub typed_at: Vec<usize>,
    wrote_files: bool,
    was_interrupted: bool,
}

impl Outcome {
    pub fn used(&self) -> Used {
        Used {
            cpu: self.cpu,
            memory_bytes: self.peak_memory,
            output_bytes: self.stdout.len() as u64,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Exceeded(Resource),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resource {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
    Scratch,
}

/// Something that kept the grader from its work. It is never the program's fault, and never a score.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Fault(pub String);

impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Self {
        Self(match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "the disk is full: free some space, or set TMPDIR, and grade again".into()
            }
            _ => format!(
                "the grader failed ({cause}): try again, and see what `gradekit doctor` says"
            ),
        })
    }
}

/// Runs one program at a time.
pub struct Sandbox<'a> {
    host: &'a Host,
    /// Started on first use, and again after a fault.
    link: Option<Link>,
    audit_link: Option<Link>,
}

impl<'a> Sandbox<'a> {
    /// Whether a confined program can see the command lines of other runs.
    pub fn shows_processes(&self) -> bool {
        self.host.protections.is_confined() && !self.host.protections.namespaces
    }

    /// A student's program needs it to start, where it could see or be seen by others.
    fn pass(&self, program: &Program, invocation: &Invocation) -> Option<curtain::Pass<'a>> {
        let is_needed = self.shows_processes() && !program.is_trusted;
        is_needed.then(|| self.host.curtain.enter(invocation.is_hidden))
    }

    /// Runs a program, again if need be to be sure that a busy host did not decide how it ended.
    pub fn run(
        &mut self,
        program: &Arc<Program>,
        invocation: Invocation,
    ) -> Result<Outcome, Fault> {
        let (host, _pass) = (self.host, self.pass(program, &invocation));
        confirm::confirmed(&host.turn, &invocation.limits, |is_pinned| {
            let outcome = self.run_once(program, invocation, is_pinned, None)?;
            match confirm::was_spared_by_forking(&outcome, &invocation.limits) {
                true => self.run_once(
                    program,
                    Invocation { may_fork: false, ..invocation },
                    is_pinned,
                    None,
                ),
                false => Ok(outcome),
            }
        })
    }

    /// Runs a program again, only to list all that the sandbox refuses to it.
    pub fn audit(
        &mut self,
        program: &Arc<Program>,
        invocation: Invocation,
    ) -> Result<Vec<Refusal>, Fault> {
        if !self.host.protections.is_confined() {
            return Ok(Vec::new());
        }
        let mut link = match self.audit_link.take() {
            Some(link) => link,
            None => Link::start(self.host, true)?,
        };
        let _pass = self.pass(program, &invocation);
        let _turn = self.host.turn.read().unwrap_or_else(PoisonError::into_inner);
        // Here all the time that passes counts as waiting.
        let limits =
            Limits { wall: invocation.limits.wall + invocation.limits.cpu, ..invocation.limits };
        let invocation = Invocation { is_typed: false, may_fork: false, limits, ..invocation };
        let outcome = link.run(self.host, program, invocation, false, None)?;
        self.audit_link = Some(link);
        Ok(outcome.refused)
    }

    /// Fails if a full disk may be why a run went wrong.
    pub fn check_disk(&self, outcome: &Outcome, limits: &Limits) -> Result<(), Fault> {
        confirm::blame_full_disk(outcome, limits, self.host.workspace.path())
    }

    fn run_once(
        &mut self,
        program: &Arc<Program>,
        invocation: Invocation,
        is_pinned: bool,
        live: Option<Live>,
    ) -> Result<Outcome, Fault> {
        let mut link = match self.link.take() {
            Some(link) => link,
            None => Link::start(self.host, false)?,
        };
        let outcome = link.run(self.host, program, invocation, is_pinned, live)?;
        self.link = Some(link);
        Ok(outcome)
    }

    /// A file that the last run left in its working folder, as far as its limit on output goes.
    pub fn left_behind(&self, name: &str) -> Option<Vec<u8>> {
        self.link.as_ref()?.left_behind(name)
    }
}
