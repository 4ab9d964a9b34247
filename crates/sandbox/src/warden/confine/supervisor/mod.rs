//! The seccomp supervisor: a thread of the helper process that decides the system calls that the
//! filter cannot decide alone.
//!
//! A program can change a path in its memory after the supervisor has read it. So the supervisor
//! lets a call continue only if the decision rests on integer arguments, or if Landlock checks the
//! call again. Otherwise the supervisor makes the call itself, on a file it has opened and checked.

mod audit;
mod call;
mod files;
mod processes;
mod sockets;

use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::{io, thread};

use self::call::{PendingSyscall, SyscallResponse};
use crate::DeniedOperation;
use crate::protocol::{RecordedSyscallActivity, SandboxRunConfig};

const REFUSALS_KEPT: usize = 20;

pub struct SeccompSupervisor(Arc<Mutex<SeccompSupervisorState>>);

#[derive(Default)]
struct SeccompSupervisorState {
    /// The folders that the program may write to. The first is the scratch folder.
    writable: Arc<[PathBuf]>,
    readable: Arc<[PathBuf]>,
    max_processes: u64,
    is_closing: bool,
    findings: RecordedSyscallActivity,
}

impl SeccompSupervisor {
    /// Starts the supervisor thread, then calls `install` to put the seccomp filter on the calling
    /// thread. This order leaves the supervisor thread unfiltered.
    pub fn start(install: impl FnOnce() -> io::Result<OwnedFd>) -> io::Result<Self> {
        let state = Arc::default();
        let (hand_over, handed) = mpsc::channel();
        let supervisor = Self(Arc::clone(&state));
        thread::Builder::new()
            .spawn(move || handed.recv().map(|listener| supervisor.serve(&listener)))?;
        hand_over.send(install()?).map_err(io::Error::other)?;
        Ok(Self(state))
    }

    fn state(&self) -> MutexGuard<'_, SeccompSupervisorState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set_up(&self, setup: &SandboxRunConfig) {
        let mut state = self.state();
        state.writable = setup.writable.as_slice().into();
        state.readable = setup.readable.as_slice().into();
        state.max_processes = setup.limits.processes;
    }

    pub fn close_run(&self) {
        self.state().is_closing = true;
    }

    pub fn take_findings(&self) -> RecordedSyscallActivity {
        let mut state = self.state();
        state.is_closing = false;
        std::mem::take(&mut state.findings)
    }

    fn serve(&self, listener: &OwnedFd) {
        thread::scope(|scope| {
            loop {
                match PendingSyscall::receive(listener) {
                    // Handle `connect` on its own thread, because it can block until the supervisor
                    // has answered another of the program's calls.
                    Ok(call) if call.number == libc::SYS_connect => {
                        let failed = call.clone();
                        if let Err(cause) =
                            thread::Builder::new().spawn_scoped(scope, move || self.answer(&call))
                        {
                            failed.answer(Err(cause));
                        }
                    }
                    Ok(call) => self.answer(&call),
                    Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                        self.state().findings.was_interrupted = true
                    }
                    Err(_) => {}
                }
            }
        })
    }

    fn answer(&self, call: &PendingSyscall) {
        let is_wardens = call.thread == rustix::process::getpid().as_raw_pid();
        let answer = if is_wardens { Ok(SyscallResponse::Continue) } else { self.decide(call) };
        if let Ok(SyscallResponse::Refuse(_, Some(attempt))) = &answer {
            self.record_refusal(attempt.clone());
        }
        call.answer(answer);
    }

    fn record_refusal(&self, refusal: DeniedOperation) {
        let refused = &mut self.state().findings.refused;
        if refused.len() < REFUSALS_KEPT && !refused.contains(&refusal) {
            refused.push(refusal);
        }
    }

    fn decide(&self, call: &PendingSyscall) -> io::Result<SyscallResponse> {
        let (writable, max_processes, is_closing) = {
            let state = self.state();
            (Arc::clone(&state.writable), state.max_processes, state.is_closing)
        };
        if is_closing {
            return Ok(SyscallResponse::Refuse(libc::EPERM, None));
        }
        if call.number == libc::SYS_mmap {
            let largest = &mut self.state().findings.largest_allocation;
            *largest = call.args[1].max(*largest);
            return Ok(SyscallResponse::Continue);
        }
        if let Some(file_access) = audit::FileOpenArguments::of(call) {
            let readable = Arc::clone(&self.state().readable);
            if let Some(refusal) = file_access.refusal(call, &readable, &writable) {
                self.record_refusal(refusal);
            }
            if !file_access.is_supervised() {
                return Ok(SyscallResponse::Continue);
            }
        }
        if let Some(request) = files::FileSyscall::of(call) {
            self.state().findings.touched_files = true;
            return request.decide(call, &writable);
        }
        sockets::decide(call, &writable)
            .unwrap_or_else(|| Ok(processes::decide(call, max_processes)))
    }
}
