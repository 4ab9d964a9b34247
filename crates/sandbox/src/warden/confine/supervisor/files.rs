//! Handles the file system calls that the seccomp supervisor receives. Permissions and timestamps
//! may change only inside the writable folders. The C library's temporary files and semaphores are
//! redirected from `/tmp` and `/dev/shm` to the scratch folder.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use libc::AT_SYMLINK_NOFOLLOW;
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};

use super::call::{PendingSyscall, SyscallResponse};
use crate::DeniedOperation;

/// A decoded file system call. Related calls, such as `chmod` and `fchmodat`, share a variant.
/// Paths and times are addresses in the calling process's memory.
pub enum FileSyscall {
    Chmod { at: i32, path: u64, mode: u32 },
    SetTimes { at: i32, path: u64, times: u64, follow: bool },
    Open { path: u64, flags: i32, mode: u32 },
    Link { from: u64, to: u64 },
    Unlink { path: u64 },
}

impl FileSyscall {
    pub fn of(call: &PendingSyscall) -> Option<Self> {
        let [a, b, c, d, ..] = call.args;
        Some(match call.number {
            libc::SYS_fchmod => Self::Chmod { at: a as i32, path: 0, mode: b as u32 },
            libc::SYS_fchmodat => Self::Chmod { at: a as i32, path: b, mode: c as u32 },
            libc::SYS_utimensat => Self::SetTimes {
                at: a as i32,
                path: b,
                times: c,
                follow: d as i32 & AT_SYMLINK_NOFOLLOW == 0,
            },
            libc::SYS_openat => Self::Open { path: b, flags: c as i32, mode: d as u32 },
            libc::SYS_linkat => Self::Link { from: b, to: d },
            libc::SYS_unlinkat => Self::Unlink { path: b },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => Self::Chmod { at: libc::AT_FDCWD, path: a, mode: b as u32 },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => Self::Open { path: a, flags: b as i32, mode: c as u32 },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => Self::Link { from: a, to: b },
            #[cfg(target_arch = "x86_64")]
            libc::SYS_unlink => Self::Unlink { path: a },
            _ => return None,
        })
    }

    pub fn decide(
        self,
        call: &PendingSyscall,
        writable: &[PathBuf],
    ) -> io::Result<SyscallResponse> {
        let path_at = |address| if address == 0 { Ok(PathBuf::new()) } else { call.path(address) };
        let redirected =
            |address| redirect_to_scratch(&call.path(address).ok()?, writable.first()?);
        let change =
            |attempt: DeniedOperation, at, path, follow, apply: &dyn Fn(&str) -> io::Result<()>| {
                let path = redirected(path).map_or_else(|| path_at(path), Ok)?;
                let file = call.pin(at, &path, follow)?;
                if !file.is_within(writable) {
                    return Ok(SyscallResponse::Refuse(libc::EPERM, Some(attempt)));
                }
                apply(&file.handle()).map(|()| SyscallResponse::Done)
            };
        match self {
            Self::Chmod { at, path, mode } => {
                change(DeniedOperation::ChangePermissions, at, path, true, &|file| {
                    // Folders stay readable and searchable, so that their disk usage can be
                    // measured.
                    let kept = if Path::new(file).is_dir() { 0o500 } else { 0 };
                    fs::set_permissions(file, Permissions::from_mode(mode & 0o1777 | kept))
                })
            }
            Self::SetTimes { at, path, times, follow } => {
                let times = timestamps(call, times)?;
                change(DeniedOperation::ChangeDate, at, path, follow, &|file| {
                    Ok(rustix::fs::utimensat(CWD, file, &times, AtFlags::empty())?)
                })
            }
            Self::Open { path, flags, mode } => {
                redirected(path).map_or(Ok(SyscallResponse::Continue), |path| {
                    // Never follow a symlink here, because the program could point one at any file.
                    let own_flags = OFlags::from_bits_truncate(flags as u32)
                        | OFlags::NOFOLLOW
                        | OFlags::CLOEXEC;
                    let file =
                        rustix::fs::open(path, own_flags, Mode::from_raw_mode(mode & 0o777))?;
                    Ok(SyscallResponse::File { file, close_on_exec: flags & libc::O_CLOEXEC != 0 })
                })
            }
            Self::Link { from, to } => match redirected(from).zip(redirected(to)) {
                Some((from, to)) => fs::hard_link(from, to).map(|()| SyscallResponse::Done),
                None => Ok(SyscallResponse::Continue),
            },
            Self::Unlink { path } => redirected(path)
                .map_or(Ok(SyscallResponse::Continue), |path| {
                    fs::remove_file(path).map(|()| SyscallResponse::Done)
                }),
        }
    }
}

/// Maps `/tmp`, or a file directly in `/tmp` or `/dev/shm`, to its replacement in the scratch
/// folder. `tmpfile`, `mkstemp` and `sem_open` use those folders regardless of `TMPDIR`.
pub fn redirect_to_scratch(path: &Path, scratch: &Path) -> Option<PathBuf> {
    if path == Path::new("/tmp") {
        return Some(scratch.to_owned());
    }
    let (folder, name) = (path.parent()?, path.file_name()?.to_str()?);
    let prefix = [("/tmp", ".tmp-"), ("/dev/shm", ".shm-")]
        .into_iter()
        .find(|(known, _)| folder == Path::new(known))?
        .1;
    Some(scratch.join(format!("{prefix}{name}")))
}

fn timestamps(call: &PendingSyscall, address: u64) -> io::Result<Timestamps> {
    let mut numbers = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW];
    if address != 0 {
        let bytes = call.bytes(address, 32)?;
        let (words, _) = bytes.as_chunks();
        numbers = <[[u8; 8]; 4]>::try_from(words)
            .map_err(|_| rustix::io::Errno::FAULT)?
            .map(i64::from_ne_bytes);
    }
    let time = |at: usize| Timespec { tv_sec: numbers[at], tv_nsec: numbers[at + 1] };
    Ok(Timestamps { last_access: time(0), last_modification: time(2) })
}
