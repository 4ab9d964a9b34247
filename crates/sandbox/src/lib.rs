//! Runs a [`RunnableProgram`] in a sandbox with resource limits, and reports its [`SandboxedRunResult`].
//!
//! Each [`Sandbox`] controls a helper process called the warden. The warden starts the program,
//! monitors its whole process tree and kills the tree at the end. If the grader is killed, the
//! warden cleans up and exits. The warden never sees an expected output.

mod access;
mod cgroup;
mod confirm;
mod conversation;
mod disk_usage;
mod hidden_case_gate;
mod host;
mod inputs;
pub mod limits;
mod orphans;
mod protections;
mod protocol;
mod refusal;
mod scratch;
pub mod secret;
pub mod shortcuts;
mod trial;
mod warden;
mod warden_client;
mod workspace;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::conversation::{InteractiveRunParticipant, converse};
pub use self::host::{SandboxUnavailableError, SharedSandboxState};
pub use self::protections::SandboxProtections;
pub use self::refusal::DeniedOperation;
pub use self::trial::{PROBE_COMMAND, SandboxSelfTestResult, probe};
pub use self::warden::serve as serve_warden;
use self::warden_client::{InteractiveStdio, SandboxHelperClient};
pub use self::workspace::{TempFolder, TempWorkspace, lock_with_retry};
use crate::limits::{ResourceLimits, ResourceUsage};

/// The hidden subcommand that runs the gradekit binary as the sandbox's helper process, the warden.
pub const WARDEN_COMMAND: &str = "__warden";

/// The exit status with which a checker or interactor accepts an answer, by the Kattis convention.
pub const ACCEPTED: i32 = 42;
/// The exit status with which a checker or interactor rejects an answer.
pub const REJECTED: i32 = 43;

/// A placeholder in a program's arguments and environment, replaced by the scratch folder's path.
pub const SCRATCH: &str = "{scratch}";
/// A placeholder in a program's arguments, replaced by the path of the folder that holds
/// [`ProgramInvocation::files`].
pub const INPUTS: &str = "{inputs}";
/// A placeholder that is replaced by the largest size, in megabytes, that a garbage-collected heap
/// can have within the memory limit.
pub const HEAP_MB: &str = "{heap_mb}";

/// A command to run in the sandbox, with its environment and the files that it may access.
#[derive(Debug, Clone)]
pub struct RunnableProgram {
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    /// Paths that the program may read in addition to the system's files, its `home` and its input.
    pub readable: Vec<PathBuf>,
    /// Whether the program is the instructor's. If so, `readable` may include paths that are kept
    /// secret from students.
    pub is_trusted: bool,
    /// The folder with the program's own files. This path is removed from the program's output,
    /// which keeps snapshots stable.
    pub home: PathBuf,
    pub start: WorkingFolderMode,
    /// Whether the command runs a Python script. Such a program can start faster by forking an
    /// interpreter that is already running.
    pub is_python_script: bool,
}

/// Chooses the working folder that a program starts in.
#[derive(Debug, Clone)]
pub enum WorkingFolderMode {
    /// The program starts in `folder`, inside a scratch copy of `files`. The copy is restored
    /// before each run.
    InCopy { files: PathBuf, folder: PathBuf },
    /// The program starts in this folder and may write anywhere in its `home`. Its stderr is merged
    /// into stdout. Build steps run this way.
    InPlace(PathBuf),
}

impl WorkingFolderMode {
    /// Returns the working folder of a test case, relative to the scratch folder.
    fn working_subfolder(&self) -> &std::path::Path {
        match self {
            Self::InCopy { folder, .. } => folder,
            Self::InPlace(_) => "".as_ref(),
        }
    }
}

/// The arguments, input and limits for one run of a program.
#[derive(Debug, Clone, Copy)]
pub struct ProgramInvocation<'a> {
    pub args: &'a [String],
    pub stdin: &'a [u8],
    /// Whether to simulate typing: each line of `stdin` is sent only when the program is waiting
    /// for input.
    pub is_typed: bool,
    /// Whether the program may start as a fork of an interpreter left running by an earlier run.
    pub may_fork: bool,
    /// The names and contents of files that the program can read in the [`INPUTS`] folder.
    pub files: &'a [(&'static str, &'a [u8])],
    /// Files to put in the working folder, as path and contents. If the contents are `None`, any
    /// file at that path is deleted.
    pub placed: &'a [(&'a str, Option<Vec<u8>>)],
    /// Secret files that this run may read, though other runs of the program may not.
    pub readable_secrets: &'a [PathBuf],
    /// Whether this run is a hidden test case. Runs that are not hidden must not be able to see its
    /// command line.
    pub is_hidden: bool,
    pub limits: ResourceLimits,
}

impl ProgramInvocation<'_> {
    /// Returns an invocation with no arguments and no input.
    pub fn bare(limits: ResourceLimits) -> Self {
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

/// The result of one run: how the program ended, what it printed and what resources it used.
#[derive(Debug, Clone)]
pub struct SandboxedRunResult {
    pub ending: ProgramTermination,
    pub stdout: Vec<u8>,
    /// The last part of stderr. Earlier output is dropped if stderr is long.
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    /// The peak memory use of the program's largest single process, in bytes.
    pub peak_memory: u64,
    /// The operations that the sandbox denied. Only [`Sandbox::audit`] finds every denied file.
    pub refused: Vec<DeniedOperation>,
    /// Whether the program requested a single allocation larger than its memory limit. The program
    /// may have crashed because that allocation failed.
    pub requested_too_much_memory: bool,
    pub was_forked: bool,
    /// For each line of typed input, the number of bytes that the program had written to stdout
    /// when the line was sent.
    pub typed_at: Vec<usize>,
    wrote_files: bool,
    was_interrupted: bool,
}

impl SandboxedRunResult {
    pub fn used(&self) -> ResourceUsage {
        ResourceUsage {
            cpu: self.cpu,
            memory_bytes: self.peak_memory,
            output_bytes: self.stdout.len() as u64,
        }
    }
}

/// How a run ended: with an exit code, by a signal, or by exceeding a resource limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProgramTermination {
    Exited(i32),
    Signalled(i32),
    Exceeded(LimitedResource),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LimitedResource {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
    Scratch,
}

/// A failure of the grader itself, such as a full disk. It is never blamed on the student's program
/// and never produces a score.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct GradingMachineError(pub String);

impl From<io::Error> for GradingMachineError {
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

/// A sandbox that runs one program at a time.
pub struct Sandbox<'a> {
    host: &'a SharedSandboxState,
    /// The connection to the helper process, which starts on first use and restarts after a fault.
    client: Option<SandboxHelperClient>,
    audit_client: Option<SandboxHelperClient>,
}

impl<'a> Sandbox<'a> {
    /// Returns whether a confined program can see the command lines of other runs.
    pub fn shows_processes(&self) -> bool {
        self.host.protections.is_confined() && !self.host.protections.namespaces
    }

    /// Waits until the run may start without exposing a hidden case's command line. No permit is
    /// needed for the instructor's programs, or unless `shows_processes` is true.
    fn acquire_permit(
        &self,
        program: &RunnableProgram,
        invocation: &ProgramInvocation,
    ) -> Option<hidden_case_gate::TestRunLockGuard<'a>> {
        let is_needed = self.shows_processes() && !program.is_trusted;
        is_needed.then(|| self.host.hidden_case_gate.enter(invocation.is_hidden))
    }

    /// Runs a program. The run is repeated if load on the machine may have changed how it ended.
    pub fn run(
        &mut self,
        program: &Arc<RunnableProgram>,
        invocation: ProgramInvocation,
    ) -> Result<SandboxedRunResult, GradingMachineError> {
        let (host, _permit) = (self.host, self.acquire_permit(program, &invocation));
        confirm::run_with_retries(&host.run_lock, &invocation.limits, |is_pinned| {
            let outcome = self.run_once(program, invocation, is_pinned, None)?;
            if confirm::fork_was_near_limit(&outcome, &invocation.limits) {
                let unforked = ProgramInvocation { may_fork: false, ..invocation };
                self.run_once(program, unforked, is_pinned, None)
            } else {
                Ok(outcome)
            }
        })
    }

    /// Runs a program again in audit mode, and returns the operations that the sandbox denied.
    pub fn audit(
        &mut self,
        program: &Arc<RunnableProgram>,
        invocation: ProgramInvocation,
    ) -> Result<Vec<DeniedOperation>, GradingMachineError> {
        if !self.host.protections.is_confined() {
            return Ok(Vec::new());
        }
        let mut client = match self.audit_client.take() {
            Some(client) => client,
            None => SandboxHelperClient::start(self.host, true)?,
        };
        let _permit = self.acquire_permit(program, &invocation);
        let _shared_lock = self.host.run_lock.read().unwrap_or_else(PoisonError::into_inner);
        // In an audit all elapsed time counts against the wall limit, so add the CPU limit to it.
        let limits = ResourceLimits {
            wall: invocation.limits.wall + invocation.limits.cpu,
            ..invocation.limits
        };
        let invocation =
            ProgramInvocation { is_typed: false, may_fork: false, limits, ..invocation };
        let outcome = client.run(self.host, program, invocation, false, None)?;
        self.audit_client = Some(client);
        Ok(outcome.refused)
    }

    /// Returns an error if a full disk may have caused the run to fail.
    pub fn check_disk(
        &self,
        outcome: &SandboxedRunResult,
        limits: &ResourceLimits,
    ) -> Result<(), GradingMachineError> {
        confirm::check_disk_space(outcome, limits, self.host.workspace.path())
    }

    fn run_once(
        &mut self,
        program: &Arc<RunnableProgram>,
        invocation: ProgramInvocation,
        is_pinned: bool,
        live: Option<InteractiveStdio>,
    ) -> Result<SandboxedRunResult, GradingMachineError> {
        let mut client = match self.client.take() {
            Some(client) => client,
            None => SandboxHelperClient::start(self.host, false)?,
        };
        let outcome = client.run(self.host, program, invocation, is_pinned, live)?;
        self.client = Some(client);
        Ok(outcome)
    }

    /// Reads a file that the last run left in its working folder, truncated to the output limit.
    pub fn read_output_file(&self, name: &str) -> Option<Vec<u8>> {
        self.client.as_ref()?.read_output_file(name)
    }
}
