//! Reads the arguments of a system call that is waiting for the seccomp supervisor, and sends the
//! supervisor's response.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use crate::DeniedOperation;
use crate::warden::confine::{checked, view};

#[derive(Clone)]
pub struct PendingSyscall<'a> {
    listener: &'a OwnedFd,
    id: u64,
    pub thread: i32,
    pub number: libc::c_long,
    pub args: [u64; 6],
}

pub enum SyscallResponse {
    /// The kernel executes the system call normally.
    Continue,
    /// The system call returns success without the kernel executing it. The supervisor has already
    /// done any work needed.
    Done,
    /// The system call returns a new file descriptor for this file.
    File { file: OwnedFd, close_on_exec: bool },
    /// The system call fails with this errno. The second field is the denial to report, if any.
    Refuse(i32, Option<DeniedOperation>),
}

/// A file held open by an `O_PATH` descriptor, so that the program cannot swap it for another file
/// between the check and the use.
pub struct PathOnlyFileDescriptor(OwnedFd);

impl PathOnlyFileDescriptor {
    /// Returns a `/proc/self/fd` path that always refers to this open file, even after a rename.
    pub fn handle(&self) -> String {
        format!("/proc/self/fd/{}", self.0.as_raw_fd())
    }

    /// Returns the file's path as the sandboxed program sees it.
    pub fn location(&self) -> io::Result<PathBuf> {
        let location = fs::read_link(self.handle())?;
        Ok(location
            .strip_prefix(view::ROOT)
            .map_or(location.clone(), |inside| Path::new("/").join(inside)))
    }

    pub fn is_within(&self, folders: &[PathBuf]) -> bool {
        self.location()
            .is_ok_and(|location| folders.iter().any(|folder| location.starts_with(folder)))
    }
}

impl<'a> PendingSyscall<'a> {
    /// Waits for the next system call. A `NotFound` error means that a signal interrupted a call
    /// before the supervisor received it.
    pub fn receive(listener: &'a OwnedFd) -> io::Result<Self> {
        // SAFETY: `seccomp_notif` contains only integers, and the kernel requires it to be zeroed.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this ioctl writes a `seccomp_notif`, which is the type of `notice`.
        checked(unsafe {
            libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice)
        })?;
        Ok(Self {
            listener,
            id: notice.id,
            thread: notice.pid as i32,
            number: notice.data.nr.into(),
            args: notice.data.args,
        })
    }

    /// Returns a system call argument as a C `int`. The kernel ignores the upper 32 bits too.
    pub fn int(&self, argument: usize) -> i32 {
        self.args[argument] as i32
    }

    /// Reads up to `length` bytes of the calling process's memory. The result is shorter if the
    /// mapped memory ends first.
    pub fn bytes(&self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        let read =
            File::open(format!("/proc/{}/mem", self.thread))?.read_at(&mut bytes, address)?;
        bytes.truncate(read);
        Ok(bytes)
    }

    pub fn path(&self, address: u64) -> io::Result<PathBuf> {
        let mut bytes = self.bytes(address, libc::PATH_MAX as usize)?;
        bytes.truncate(memchr::memchr(0, &bytes).ok_or(rustix::io::Errno::NAMETOOLONG)?);
        Ok(OsString::from_vec(bytes).into())
    }

    /// Resolves `path` as the calling process would, relative to its file descriptor `at`, and
    /// opens the file with `O_PATH`. An empty path opens `at` itself.
    pub fn pin(&self, at: i32, path: &Path, follow: bool) -> io::Result<PathOnlyFileDescriptor> {
        let caller = PathBuf::from(format!("/proc/{}", self.thread));
        let start =
            if at == libc::AT_FDCWD { caller.join("cwd") } else { caller.join(format!("fd/{at}")) };
        let is_empty = path.as_os_str().is_empty();
        let path = match path.strip_prefix("/proc/self") {
            Ok(own) => caller.join(own),
            Err(_) if is_empty => start,
            Err(_) => start.join(path),
        };
        let flags = if follow || is_empty { OFlags::empty() } else { OFlags::NOFOLLOW };
        Ok(PathOnlyFileDescriptor(rustix::fs::open(
            path,
            OFlags::PATH | OFlags::CLOEXEC | flags,
            Mode::empty(),
        )?))
    }

    pub fn answer(&self, answer: io::Result<SyscallResponse>) {
        let (error, flags) = match answer {
            Ok(SyscallResponse::Continue) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Ok(SyscallResponse::Done) => (0, 0),
            Ok(SyscallResponse::Refuse(errno, _)) => (errno, 0),
            Ok(SyscallResponse::File { file, close_on_exec }) => {
                match self.send_file(&file, close_on_exec) {
                    Ok(()) => return,
                    Err(cause) => return self.answer(Err(cause)),
                }
            }
            Err(cause) => (cause.raw_os_error().unwrap_or(libc::EPERM), 0),
        };
        let response = libc::seccomp_notif_resp { id: self.id, val: 0, error: -error, flags };
        // SAFETY: this ioctl reads a `seccomp_notif_resp`, which is the type of `response`. It
        // fails only if the calling process is no longer waiting.
        unsafe {
            libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &response)
        };
    }

    fn send_file(&self, file: &OwnedFd, close_on_exec: bool) -> io::Result<()> {
        let request = libc::seccomp_notif_addfd {
            id: self.id,
            flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if close_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: this ioctl reads a `seccomp_notif_addfd`, which is the type of `request`.
        checked(unsafe {
            libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request)
        })
        .map(drop)
    }
}
