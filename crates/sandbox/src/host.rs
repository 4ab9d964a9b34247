//! Holds the state that all sandboxes of one grader share: the workspace, the protections and the
//! list of secret paths.

use std::path::PathBuf;
use std::sync::RwLock;

use super::access::FileReadPolicy;
use super::cgroup::{self, Cgroup};
use super::hidden_case_gate::HiddenTestIsolationLock;
use super::trial::{self, SandboxSelfTestResult};
use super::warden::landlock_abi;
use super::{GradingMachineError, Sandbox, SandboxProtections, TempWorkspace};
use crate::shortcuts::EnabledSpeedOptimizations;
use gradekit_text::list;

#[derive(Debug)]
pub struct SharedSandboxState {
    pub workspace: TempWorkspace,
    /// The path of the running gradekit executable.
    pub binary: PathBuf,
    pub shortcuts: EnabledSpeedOptimizations,
    pub(super) protections: SandboxProtections,
    pub(super) access: FileReadPolicy,
    /// Every run holds this lock for reading. A rerun that needs the machine to itself holds it for
    /// writing.
    pub(super) run_lock: RwLock<()>,
    pub(super) hidden_case_gate: HiddenTestIsolationLock,
}

/// The error that explains why this machine cannot confine programs, and how to fix that.
#[derive(Debug, Clone, thiserror::Error)]
#[error("this machine cannot confine students' programs: {cause}\n  help: {fix}")]
pub struct SandboxUnavailableError {
    pub cause: String,
    pub fix: &'static str,
}

impl SharedSandboxState {
    /// Creates a host that applies only resource limits until [`confine`](Self::confine) is called.
    pub fn new() -> Result<Self, GradingMachineError> {
        let workspace = TempWorkspace::create().map_err(|cause| {
            let place = std::env::temp_dir();
            GradingMachineError(format!(
                "cannot work in {}: {cause}; set TMPDIR to another folder",
                place.display()
            ))
        })?;
        cgroup::remove_abandoned();
        let binary =
            std::env::current_exe().and_then(|path| path.canonicalize()).map_err(|cause| {
                GradingMachineError(format!(
                    "gradekit cannot find its own binary ({cause}): mount /proc, and run it again"
                ))
            })?;
        let (protections, access) = (SandboxProtections::default(), FileReadPolicy::new());
        let mut host = Self {
            workspace,
            binary,
            shortcuts: EnabledSpeedOptimizations::from_environment(),
            protections,
            access,
            run_lock: RwLock::new(()),
            hidden_case_gate: HiddenTestIsolationLock::default(),
        };
        // Hide every copy of gradekit from students' programs, because gradekit can solve the
        // exercises of the built-in course.
        let installed = ["/usr/local/bin/gradekit", "/usr/bin/gradekit"].map(PathBuf::from);
        let on_path = which::which_all("gradekit").into_iter().flatten();
        let own = [host.binary.clone(), host.workspace.path().to_owned()];
        host.keep_secret(
            own.into_iter().chain(installed).chain(on_path).chain(std::env::home_dir()),
        );
        Ok(host)
    }

    /// Enables the best set of protections that passes the sandbox's self-test, and returns the
    /// test's results. If no set passes, the host keeps applying only resource limits.
    pub fn confine(&mut self) -> Result<Vec<SandboxSelfTestResult>, SandboxUnavailableError> {
        let mut causes = Vec::new();
        for candidate in SandboxProtections::candidates() {
            self.protections = SandboxProtections {
                cgroups: candidate.cgroups && Cgroup::is_granted(),
                ..candidate
            };
            let mut tried = trial::run(self);
            if tried.is_err() && std::mem::take(&mut self.protections.cgroups) {
                tried = trial::run(self);
            }
            let cause = match tried {
                Ok(trials) if trials.iter().all(|trial| trial.held) => return Ok(trials),
                Ok(trials) => format!(
                    "these sandbox checks failed: a program {}",
                    list(trials.iter().filter(|trial| !trial.held).map(|trial| trial.promise))
                ),
                Err(GradingMachineError(cause)) => cause,
            };
            causes.push(format!("with {}, {cause}", self.protections));
        }
        self.protections = SandboxProtections::default();
        let lacks_landlock =
            SandboxProtections::candidates().iter().all(SandboxProtections::needs_view);
        let fix = match (cfg!(target_os = "linux"), lacks_landlock) {
            (false, _) => "grade on Linux, such as in CI or a virtual machine",
            (true, true) if landlock_abi() == 0 => {
                "use Linux 6.2 or later with `landlock` in its lsm= boot option, or allow user namespaces"
            }
            (true, true) => "use Linux 6.2 or later, or allow user namespaces",
            (true, false) => {
                "if this is a container, let it use seccomp and Landlock; and keep kernel.yama.ptrace_scope below 2"
            }
        };
        causes.extend(
            lacks_landlock
                .then(|| "Landlock is absent or too old to do without user namespaces".into()),
        );
        Err(SandboxUnavailableError { cause: causes.join("; "), fix })
    }

    pub fn protections(&self) -> SandboxProtections {
        self.protections
    }

    /// Makes these paths unreadable to students' programs, even if they are inside a readable
    /// toolchain folder.
    pub fn keep_secret(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.access.keep_secret(paths);
    }

    pub fn sandbox(&self) -> Sandbox<'_> {
        Sandbox { host: self, client: None, audit_client: None }
    }

    /// Returns how many programs can run in parallel, given the number of cores and that each
    /// program needs `memory_bytes` of memory.
    pub fn max_parallel_jobs(memory_bytes: u64) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        cgroup::available_memory()
            .map_or(cores, |available| cores.min((available / memory_bytes.max(1)) as usize))
            .max(1)
    }
}
