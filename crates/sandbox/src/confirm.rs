//! Keeps the state of the host out of verdicts.

use std::io;
use std::path::Path;
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use super::{Ending, Fault, Outcome, Resource};
use crate::limits::{Limits, MB};

const CALM_RETRIES: usize = 4;

/// When a program is stopped. It runs somewhat past its limit, because shared cores and caches
/// stretch CPU time, and one that finishes in that margin deserves a second try.
pub fn cpu_cutoff(limits: &Limits) -> Duration {
    limits.cpu + (limits.cpu / 2).min(Duration::from_secs(5))
}

/// Runs, and repeats a run whose ending a busy host, or the supervisor, may have caused. `run` is
/// told whether to pin it to one CPU.
pub fn confirmed(
    turn: &RwLock<()>,
    limits: &Limits,
    mut run: impl FnMut(bool) -> Result<Outcome, Fault>,
) -> Result<Outcome, Fault> {
    let shared = || turn.read().unwrap_or_else(PoisonError::into_inner);
    let first = {
        let _turn = shared();
        run(false)?
    };
    let alone = match first.ending {
        Ending::Exceeded(Resource::Cpu) if first.cpu < cpu_cutoff(limits) => true,
        Ending::Signalled(libc::SIGKILL) => true,
        // Other jobs cannot make a program sleep, so they need not wait for it to sleep again.
        Ending::Exceeded(Resource::Wall) => false,
        Ending::Exited(_) | Ending::Signalled(_) if first.was_interrupted => true,
        _ => return Ok(first),
    };
    let _alone = alone.then(|| turn.write().unwrap_or_else(PoisonError::into_inner));
    let _turn = (!alone).then(shared);
    let mut again = run(first.was_interrupted)?;
    // A timer can still strike in the instant before a call reaches the supervisor.
    for _ in 0..CALM_RETRIES {
        if !again.was_interrupted || matches!(again.ending, Ending::Exited(0) | Ending::Exceeded(_))
        {
            break;
        }
        again = run(true)?;
    }
    Ok(again)
}

/// Whether a fork came so near a limit that the cost of starting an interpreter could pass it.
pub fn was_spared_by_forking(outcome: &Outcome, limits: &Limits) -> bool {
    outcome.was_forked
        && !matches!(outcome.ending, Ending::Exceeded(_))
        && (outcome.cpu + Duration::from_millis(200) > limits.cpu
            || outcome.peak_memory + 32 * MB > limits.memory_bytes)
}

/// A program that went wrong while the disk was nearly full may have done so because of it.
pub fn blame_full_disk(outcome: &Outcome, limits: &Limits, workspace: &Path) -> Result<(), Fault> {
    let says_so =
        |output: &Vec<u8>| memchr::memmem::find(output, b"No space left on device").is_some();
    // A program may delete what it half wrote, so there can be room again by now.
    let room_needed = if says_so(&outcome.stderr) || says_so(&outcome.stdout) {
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
