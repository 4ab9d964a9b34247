//! Starts a program in its own process group, with its resource limits set and with only the
//! environment and file descriptors chosen for it.

use std::ffi::CString;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, chdir, getrlimit, setrlimit};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::confine::{InstalledSandboxProtections, ProgramRestrictions, unsupervised};
use super::spawn::spawn;
use super::streams::{StandardStreams, StartedProgram};
use crate::confirm::cpu_cutoff;
use crate::limits::MB;
use crate::protocol::{SandboxRunConfig, StdinMode};

const MAX_STACK: u64 = 256 * MB;
const MAX_OPEN_FILES: u64 = 1024;

pub struct ProgramLauncher<'a> {
    pub setup: SandboxRunConfig,
    pub confinement: &'a InstalledSandboxProtections,
    restrictions: ProgramRestrictions,
    rlimits: Vec<(Resource, Rlimit)>,
    env: Vec<CString>,
    folder: CString,
    stdin: PathBuf,
}

impl<'a> ProgramLauncher<'a> {
    pub fn new(
        setup: SandboxRunConfig,
        confinement: &'a InstalledSandboxProtections,
    ) -> io::Result<Self> {
        let restrictions = confinement.restrictions(&setup)?;
        let limits = &setup.limits;
        let wanted = [
            // The helper process enforces the CPU limit. This rlimit is a fallback that kills the
            // program if the helper has died.
            (Resource::Cpu, cpu_cutoff(limits).as_secs() + 2),
            // The stack is large enough for deep recursion, but small enough that infinite
            // recursion overflows it before reaching the memory limit.
            (Resource::Stack, (limits.memory_bytes / 2).clamp(8 * MB, MAX_STACK)),
            (Resource::Fsize, setup.room.bytes.saturating_add(1).min(i64::MAX as u64)),
            (Resource::Nofile, MAX_OPEN_FILES),
            // The core size limit is 1 because with 0, Linux still starts the crash reporter.
            (Resource::Core, 1),
        ];
        let rlimits =
            wanted.into_iter().chain(restrictions.process_limit).map(|(resource, wanted)| {
                let limit = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
                (resource, Rlimit { current: limit, maximum: limit })
            });
        Ok(Self {
            rlimits: rlimits.collect(),
            env: c_strings(setup.env.iter().map(|(key, value)| format!("{key}={value}")))?,
            folder: CString::new(setup.folder.as_os_str().as_encoded_bytes())?,
            stdin: confinement.path_for_program(&setup.stdin),
            setup,
            confinement,
            restrictions,
        })
    }

    pub fn rules(&self) -> Option<BorrowedFd<'_>> {
        self.restrictions.rules()
    }

    pub fn launch(
        &self,
        words: &[String],
        more_env: &[String],
        is_pinned: bool,
        feed: StdinMode,
    ) -> io::Result<StartedProgram> {
        let streams = self.streams(feed)?;
        let [stdin, stdout, stderr] = streams.child_fds();
        let errors = if self.setup.merge_output { stdout } else { stderr };
        let (args, more_env) =
            (c_strings(words.iter().cloned())?, c_strings(more_env.iter().cloned())?);
        let (args, env) = (pointers(&args), pointers(self.env.iter().chain(&more_env)));
        let prepare = || -> io::Result<()> {
            unsupervised::new_process_group(0)?;
            // If the helper process is killed, the kernel kills the program's main process too.
            #[cfg(target_os = "linux")]
            rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
            dup2_stdin(stdin)?;
            dup2_stdout(stdout)?;
            dup2_stderr(errors)?;
            chdir(&*self.folder)?;
            self.rlimits.iter().try_for_each(|(resource, limit)| setrlimit(*resource, *limit))?;
            self.restrictions.enter(is_pinned)
        };
        let become_program = || {
            prepare().err().unwrap_or_else(|| {
                // SAFETY: both arrays end with a null pointer, and their strings outlive the call.
                // `execvp` is avoided because it would run a binary for another platform as a shell
                // script.
                unsafe {
                    libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                    libc::execve(args[0] as _, args.as_ptr().cast(), env.as_ptr().cast());
                }
                io::Error::last_os_error()
            })
        };
        // Retry on `ETXTBSY`. A child forked by another of the grader's threads can briefly hold a
        // newly copied executable open for writing.
        let mut tries = 0..200;
        loop {
            // SAFETY: the closure only makes system calls.
            match unsafe { spawn(&become_program) } {
                Err(cause)
                    if cause.kind() == io::ErrorKind::ExecutableFileBusy
                        && tries.next().is_some() =>
                {
                    std::thread::sleep(Duration::from_millis(10));
                }
                pid => return Ok(streams.started(pid?)),
            }
        }
    }

    pub fn streams(&self, feed: StdinMode) -> io::Result<StandardStreams> {
        StandardStreams::open(&self.stdin, feed)
    }
}

fn c_strings(strings: impl Iterator<Item = String>) -> io::Result<Vec<CString>> {
    Ok(strings.map(CString::new).collect::<Result<_, _>>()?)
}

/// Returns the strings' addresses as a null-terminated array, which is the form `execve` takes.
fn pointers<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<usize> {
    strings.into_iter().map(|string| string.as_ptr().expose_provenance()).chain([0]).collect()
}
