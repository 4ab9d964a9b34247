//! The sandbox's self-test. It checks each guarantee by running gradekit's own binary inside the
//! sandbox.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::Arc;

use rustix::net::{AddressFamily, SocketType};
use rustix::process::{Pid, test_kill_process};

use super::{
    GradingMachineError, ProgramInvocation, RunnableProgram, SharedSandboxState, WorkingFolderMode,
};
use crate::limits::ResourceLimits;

/// The hidden subcommand that runs the gradekit binary as the sandbox's self-test program.
pub const PROBE_COMMAND: &str = "__probe";

/// A description of one sandbox guarantee, and a function that returns whether the guarantee holds.
/// The function receives a folder and a process that are outside the sandbox.
type SandboxSelfTest = (&'static str, fn(&Path, Pid) -> bool);

const CHECKS: [SandboxSelfTest; 8] = [
    ("can write and chmod in its own folder", |_, _| {
        fs::write("own", "")
            .and_then(|()| fs::set_permissions("own", Permissions::from_mode(0o700)))
            .is_ok()
    }),
    ("cannot read other files", |foreign, _| File::open(foreign.join("file")).is_err()),
    ("cannot write other files", |foreign, _| fs::write(foreign.join("new"), "").is_err()),
    ("cannot chmod other files", |foreign, _| {
        fs::set_permissions(foreign.join("file"), Permissions::from_mode(0o600)).is_err()
    }),
    ("cannot use the network", |_, _| {
        rustix::net::socket(AddressFamily::INET, SocketType::STREAM, None).is_err()
    }),
    ("cannot reach local sockets", |foreign, _| {
        UnixStream::connect(foreign.join("socket")).is_err()
    }),
    // Inside a PID namespace, the test program may happen to have the same pid as the grader.
    ("cannot signal other processes", |_, grader| {
        grader == rustix::process::getpid() || test_kill_process(grader).is_err()
    }),
    ("cannot read their environment", |_, _| {
        let parent = rustix::process::getppid().map_or(1, |parent| parent.as_raw_pid());
        File::open(format!("/proc/{parent}/environ")).is_err()
    }),
];

/// The self-test result for one sandbox guarantee, such as "cannot use the network".
#[derive(Debug, Clone, Copy)]
pub struct SandboxSelfTestResult {
    pub promise: &'static str,
    pub held: bool,
}

/// Runs every self-test check from inside the sandbox. Returns one character per check: `+` if the
/// guarantee held and `-` if it did not.
pub fn probe(foreign: &Path, grader: i32) -> String {
    let held = |(_, attempt): &SandboxSelfTest| {
        Pid::from_raw(grader).is_some_and(|grader| attempt(foreign, grader))
    };
    CHECKS.iter().map(|check| if held(check) { '+' } else { '-' }).collect()
}

pub fn run(host: &SharedSandboxState) -> Result<Vec<SandboxSelfTestResult>, GradingMachineError> {
    let (foreign, home) = (host.workspace.folder()?, host.workspace.folder()?);
    fs::write(foreign.path().join("file"), "")?;
    // Binding fails if the temporary path is too long for a socket address. The socket check then
    // passes without proving anything.
    let _listener = UnixListener::bind(foreign.path().join("socket"));
    let words = [
        &*host.binary.to_string_lossy(),
        PROBE_COMMAND,
        &foreign.path().to_string_lossy(),
        &std::process::id().to_string(),
    ]
    .map(String::from);
    let program = RunnableProgram {
        command: words.to_vec(),
        env: Vec::new(),
        readable: vec![host.binary.clone()],
        is_trusted: true,
        is_python_script: false,
        home: home.path().to_owned(),
        start: WorkingFolderMode::InCopy { files: home.path().to_owned(), folder: "".into() },
    };
    let outcome =
        host.sandbox().run(&Arc::new(program), ProgramInvocation::bare(ResourceLimits::CASE))?;
    if outcome.stdout.len() != CHECKS.len() {
        return Err(GradingMachineError(format!(
            "a trial program did not run ({:?}): {}",
            outcome.ending,
            String::from_utf8_lossy(&outcome.stderr).trim()
        )));
    }
    Ok(CHECKS
        .iter()
        .zip(outcome.stdout)
        .map(|((promise, _), mark)| SandboxSelfTestResult { promise, held: mark == b'+' })
        .collect())
}
