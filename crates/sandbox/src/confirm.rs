//! Keeps machine load and a full disk from affecting verdicts, by rechecking doubtful runs.

use std::io;
use std::path::Path;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use super::{GradingMachineError, LimitedResource, ProgramTermination, SandboxedRunResult};
use crate::limits::{MB, ResourceLimits};

const PINNED_RETRIES: usize = 4;

/// Returns the CPU time at which a program is killed, which is somewhat above its limit. Shared
/// cores and caches inflate CPU time, so a program that finishes within this margin is run again.
pub fn cpu_cutoff(limits: &ResourceLimits) -> Duration {
    limits.cpu + (limits.cpu / 2).min(Duration::from_secs(5))
}

/// Calls `run`, and calls it again if machine load or the seccomp supervisor may have changed how
/// the program ended. The argument of `run` says whether to pin the program to one CPU.
pub fn run_with_retries(
    run_lock: &RwLock<()>,
    limits: &ResourceLimits,
    mut run: impl FnMut(bool) -> Result<SandboxedRunResult, GradingMachineError>,
) -> Result<SandboxedRunResult, GradingMachineError> {
    let shared = || run_lock.read().unwrap_or_else(PoisonError::into_inner);
    let first = {
        let _shared_lock = shared();
        run(false)?
    };
    let needs_exclusive = match first.ending {
        ProgramTermination::Exceeded(LimitedResource::Cpu) if first.cpu < cpu_cutoff(limits) => {
            true
        }
        ProgramTermination::Signalled(libc::SIGKILL) => true,
        // Load from other jobs cannot make a program sleep, so a rerun after a wall timeout does
        // not need the machine to itself.
        ProgramTermination::Exceeded(LimitedResource::Wall) => false,
        ProgramTermination::Exited(_) | ProgramTermination::Signalled(_)
            if first.was_interrupted =>
        {
            true
        }
        _ => return Ok(first),
    };
    let _exclusive_lock =
        needs_exclusive.then(|| run_lock.write().unwrap_or_else(PoisonError::into_inner));
    let _shared_lock = (!needs_exclusive).then(shared);
    let mut again = run(first.was_interrupted)?;
    // Even on a pinned CPU, a timer signal can interrupt a system call just before the seccomp
    // supervisor receives it, so retry a few times.
    for _ in 0..PINNED_RETRIES {
        if !again.was_interrupted
            || matches!(
                again.ending,
                ProgramTermination::Exited(0) | ProgramTermination::Exceeded(_)
            )
        {
            break;
        }
        again = run(true)?;
    }
    Ok(again)
}

/// Returns whether a forked run came so close to its CPU or memory limit that it might have
/// exceeded the limit if it had started its own interpreter.
pub fn fork_was_near_limit(outcome: &SandboxedRunResult, limits: &ResourceLimits) -> bool {
    outcome.was_forked
        && !matches!(outcome.ending, ProgramTermination::Exceeded(_))
        && (outcome.cpu + Duration::from_millis(200) > limits.cpu
            || outcome.peak_memory + 32 * MB > limits.memory_bytes)
}

/// Returns an error if the disk is nearly full, because that may be why the program failed.
pub fn check_disk_space(
    outcome: &SandboxedRunResult,
    limits: &ResourceLimits,
    workspace: &Path,
) -> Result<(), GradingMachineError> {
    let reports_full_disk =
        |output: &Vec<u8>| memchr::memmem::find(output, b"No space left on device").is_some();
    // A program may delete its half-written files, so a disk that was full during the run can have
    // some free space again.
    let room_needed = if reports_full_disk(&outcome.stderr) || reports_full_disk(&outcome.stdout) {
        2048 * MB
    } else if outcome.wrote_files {
        limits.scratch_bytes
    } else {
        MB
    };
    let disk = rustix::fs::statvfs(workspace).map_err(io::Error::from)?;
    let has_no_inodes = disk.f_files > 0 && disk.f_favail < 16;
    if has_no_inodes || disk.f_bavail.saturating_mul(disk.f_frsize) < room_needed {
        return Err(io::Error::from(io::ErrorKind::StorageFull).into());
    }
    Ok(())
}
