//! Decides socket system calls. Only Unix stream sockets in the program's own folder are allowed,
//! because Python's `multiprocessing` needs them.

use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::net::{self, SocketAddrUnix};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::call::{PendingSyscall, SyscallResponse};
use crate::DeniedOperation;

/// Decides a socket system call. Returns `None` for any other kind of system call.
pub fn decide(call: &PendingSyscall, writable: &[PathBuf]) -> Option<io::Result<SyscallResponse>> {
    Some(match call.number {
        libc::SYS_socket | libc::SYS_socketpair => Ok(match call.int(0) {
            libc::AF_INET | libc::AF_INET6 => {
                SyscallResponse::Refuse(libc::EACCES, Some(DeniedOperation::Network))
            }
            _ => SyscallResponse::Refuse(libc::EACCES, None),
        }),
        // Landlock controls where `bind` may create the socket file. The `listen` handler later
        // checks that the socket really is bound to a file.
        libc::SYS_bind => named_path(call)
            .map(|path| path.map_or_else(refuse_outside_socket, |_| SyscallResponse::Continue)),
        libc::SYS_listen => listen(call),
        libc::SYS_connect => connect(call, writable),
        _ => return None,
    })
}

fn refuse_outside_socket() -> SyscallResponse {
    SyscallResponse::Refuse(libc::EACCES, Some(DeniedOperation::OutsideSocket))
}

/// Returns the file path in the call's socket address. Returns `None` for an abstract address,
/// which any process could reach.
fn named_path(call: &PendingSyscall) -> io::Result<Option<PathBuf>> {
    let address =
        call.bytes(call.args[1], (call.args[2] as usize).min(size_of::<libc::sockaddr_un>()))?;
    let name = address.get(2..).and_then(|name| name.split(|&byte| byte == 0).next());
    Ok(name.filter(|name| !name.is_empty()).map(|name| OsStr::from_bytes(name).into()))
}

/// Duplicates the calling process's socket descriptor into this process.
fn socket(call: &PendingSyscall) -> io::Result<OwnedFd> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", call.thread))?;
    let process = status
        .lines()
        .find_map(|line| Pid::from_raw(line.strip_prefix("Tgid:")?.trim().parse().ok()?));
    let process = pidfd_open(process.ok_or(rustix::io::Errno::SRCH)?, PidfdFlags::empty())?;
    Ok(pidfd_getfd(process, call.int(0), PidfdGetfdFlags::empty())?)
}

fn listen(call: &PendingSyscall) -> io::Result<SyscallResponse> {
    let socket = socket(call)?;
    if SocketAddrUnix::try_from(net::getsockname(&socket)?)?.path().is_none() {
        return Ok(refuse_outside_socket());
    }
    net::listen(&socket, call.int(1))?;
    Ok(SyscallResponse::Done)
}

fn connect(call: &PendingSyscall, writable: &[PathBuf]) -> io::Result<SyscallResponse> {
    let Some(path) = named_path(call)? else { return Ok(refuse_outside_socket()) };
    // The C library queries these services for user and host names, and works without them, so fail
    // the call without reporting a denial.
    if ["/var/run/nscd", "/run/systemd", "/var/lib/sss"]
        .iter()
        .any(|service| path.starts_with(Path::new(service)))
    {
        return Ok(SyscallResponse::Refuse(libc::ENOENT, None));
    }
    let target = call.pin(libc::AT_FDCWD, &path, true)?;
    if !target.is_within(writable) {
        return Ok(refuse_outside_socket());
    }
    net::connect(socket(call)?, &SocketAddrUnix::new(target.handle())?)?;
    Ok(SyscallResponse::Done)
}
