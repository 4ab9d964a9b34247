//! Works out which files the kernel denies to a program. Landlock does not report denials, so in
//! audit mode every call that opens or creates a file is inspected here first. This module only
//! observes calls, and never allows or denies one.

use std::path::{Path, PathBuf};

use super::call::PendingSyscall;
use super::files::redirect_to_scratch;
use crate::DeniedOperation;
use crate::access::WRITABLE_DEVICES;

/// Path prefixes whose denial is not reported. Language runtimes try these paths at startup, and
/// work normally without them.
const HARMLESS: &str = "
    /sys/ /proc/ /run/ /var/run/ /dev/tty /dev/shm/mono /tmp/hsperfdata /tmp/.java_pid /tmp/.dotnet
    /etc/localtime /etc/timezone /etc/nsswitch.conf /etc/hosts /etc/host.conf /etc/resolv.conf /etc/gai.conf
    /etc/locale /etc/ld.so /etc/ssl /etc/pki /etc/selinux /etc/terminfo /etc/inputrc /etc/fonts
    /etc/machine-id /etc/os-release /etc/gitconfig /etc/gemrc /etc/mtab /usr/share/locale /usr/share/zoneinfo
    /usr/lib/ssl";

/// The arguments of a system call that opens, creates or executes a file by its path.
pub struct FileOpenArguments {
    folder: i32,
    /// The address of the path string in the calling process's memory.
    path: u64,
    flags: i32,
}

impl FileOpenArguments {
    pub fn of(call: &PendingSyscall) -> Option<Self> {
        let [first, second, third, fourth, ..] = call.args;
        let (here, create_flags) = (libc::AT_FDCWD, libc::O_CREAT | libc::O_EXCL | libc::O_WRONLY);
        let (folder, path, flags) = match call.number {
            libc::SYS_openat => (first as i32, second, third as i32),
            libc::SYS_mkdirat | libc::SYS_mknodat => (first as i32, second, create_flags),
            libc::SYS_renameat2 => (third as i32, fourth, create_flags),
            libc::SYS_execve => (here, first, libc::O_RDONLY),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => (here, first, second as i32),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_creat | libc::SYS_mkdir => (here, first, create_flags),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_rename => (here, second, create_flags),
            _ => return None,
        };
        Some(Self { folder, path, flags })
    }

    /// Returns whether the supervisor handles this call even outside audit mode, because the call
    /// may be opening a temporary file.
    pub fn is_supervised(&self) -> bool {
        self.flags & libc::O_RDWR != 0 && self.flags & (libc::O_EXCL | libc::O_NOFOLLOW) != 0
    }

    /// Predicts whether the sandbox will deny this file access. Returns `None` if the access is
    /// allowed, is harmless, or would also fail outside the sandbox.
    pub fn refusal(
        &self,
        call: &PendingSyscall,
        readable: &[PathBuf],
        writable: &[PathBuf],
    ) -> Option<DeniedOperation> {
        let path = call.path(self.path).ok()?;
        let is_redirected =
            self.is_supervised() && redirect_to_scratch(&path, writable.first()?).is_some();
        if is_redirected || self.flags & libc::O_PATH != 0 || is_harmless(&path) {
            return None;
        }
        let is_new = self.flags & libc::O_CREAT != 0;
        let target = match call.pin(self.folder, &path, true) {
            Ok(_) if is_new && self.flags & libc::O_EXCL != 0 && path.is_dir() => return None,
            Ok(file) => file,
            Err(_) if is_new => call.pin(self.folder, path.parent()?, true).ok()?,
            Err(_) => return None,
        };
        // Ignore pipes, such as /dev/stdout, which have no path in the file system.
        let location = target.location().ok().filter(|location| location.is_absolute())?;
        if target.is_within(writable)
            || WRITABLE_DEVICES.iter().any(|device| location == Path::new(device))
        {
            return None;
        }
        if is_new || self.flags & libc::O_ACCMODE != libc::O_RDONLY {
            return Some(DeniedOperation::Write(path));
        }
        // Many tools search every parent folder for configuration files. Do not report those reads.
        let is_above = |folder: &Path| writable.iter().any(|own| own.starts_with(folder));
        let is_a_search = is_above(&location)
            || path.is_absolute()
                && location
                    .parent()
                    .is_some_and(|parent| parent != Path::new("/") && is_above(parent));
        (!target.is_within(readable) && !is_a_search).then_some(DeniedOperation::Read(path))
    }
}

fn is_harmless(path: &Path) -> bool {
    let path = path.to_string_lossy();
    // The Mono runtime lists /dev/shm at startup.
    path == "/dev/shm/" || HARMLESS.split_whitespace().any(|start| path.starts_with(start))
}
