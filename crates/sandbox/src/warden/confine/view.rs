//! Restricts file access with mounts, for kernels whose Landlock is missing or too old. The program
//! gets a private root folder, called the view, that contains only its readable paths (mounted
//! read-only) and its writable folders.

use std::ffi::CString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::{fs, io, thread};

use rustix::mount::{MountFlags, UnmountFlags, mount, mount_bind, mount_bind_recursive, unmount};

use super::checked;
use crate::access::WRITABLE_DEVICES;
use crate::protocol::SandboxRunConfig;

/// The mount point for the program's private root folder. `/proc/fs` always exists, is not
/// otherwise needed, and is outside every folder that gradekit deletes.
pub const ROOT: &str = "/proc/fs";

/// The readable paths and the writable paths of a program, in that order.
type ReadableAndWritablePaths = (Vec<PathBuf>, Vec<PathBuf>);

/// A handle to the thread that mounts each program's private root folder. That thread keeps the
/// capability to mount after the main thread has dropped it.
pub struct PrivateRootMounter {
    requests: Sender<ReadableAndWritablePaths>,
    replies: Receiver<io::Result<()>>,
}

impl PrivateRootMounter {
    pub fn start() -> io::Result<Self> {
        let (requests, asked) = channel::<ReadableAndWritablePaths>();
        let (answer, replies) = channel();
        let serve = move || {
            asked
                .iter()
                .try_for_each(|(readable, writable)| answer.send(make(&readable, &writable)))
        };
        thread::Builder::new().spawn(serve)?;
        Ok(Self { requests, replies })
    }

    pub fn make(&self, setup: &SandboxRunConfig) -> io::Result<()> {
        self.requests
            .send((setup.readable.clone(), setup.writable.clone()))
            .map_err(io::Error::other)?;
        self.replies.recv().map_err(io::Error::other)?
    }
}

/// Converts a path as the program sees it to the same file's path outside the chroot.
pub fn inside(path: &Path) -> PathBuf {
    Path::new(ROOT).join(path.strip_prefix("/").unwrap_or(path))
}

fn make(readable: &[PathBuf], writable: &[PathBuf]) -> io::Result<()> {
    let _ = unmount(ROOT, UnmountFlags::DETACH);
    mount("tmpfs", ROOT, "tmpfs", MountFlags::NOSUID, None)?;
    let mut shown: Vec<&Path> =
        readable.iter().map(|path| &**path).chain(WRITABLE_DEVICES.map(Path::new)).collect();
    shown.sort();
    shown.dedup_by(|inner, outer| inner.starts_with(outer));
    // Create all mount points before mounting anything on them, so that nothing is created inside a
    // real folder of the host.
    for path in shown.iter().copied().chain(writable.iter().map(|path| &**path)) {
        let place = inside(path);
        fs::create_dir_all(if path.is_dir() { &place } else { place.parent().unwrap_or(&place) })?;
        if !path.is_dir() {
            fs::write(place, "")?;
        }
    }
    // Programs expect /tmp and /dev/shm to exist, even though the supervisor redirects their files
    // to the scratch folder.
    ["/tmp", "/dev/shm"]
        .into_iter()
        .try_for_each(|path| fs::create_dir_all(inside(path.as_ref())))?;
    copy_links(&shown)?;
    for path in shown.into_iter().filter(|path| path.exists()) {
        // Bind /proc without its submounts, because the new root is itself mounted under /proc.
        if path == Path::new("/proc") {
            mount_bind(path, inside(path))
        } else {
            mount_bind_recursive(path, inside(path))
        }?;
    }
    make_read_only(ROOT)?;
    writable.iter().try_for_each(|path| Ok(mount_bind(path, inside(path))?))
}

/// Copies the symlinks in the parent folders of the mounted paths. Only canonical paths are
/// mounted, so links such as `/lib` would otherwise be missing.
fn copy_links(shown: &[&Path]) -> io::Result<()> {
    let folders: std::collections::BTreeSet<&Path> =
        shown.iter().flat_map(|path| path.ancestors().skip(1)).collect();
    for entry in folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten() {
        if entry.file_type()?.is_symlink() {
            let _ = fs::read_link(entry.path())
                .and_then(|target| symlink(target, inside(&entry.path())));
        }
    }
    Ok(())
}

fn make_read_only(path: &str) -> io::Result<()> {
    let path = CString::new(path)?;
    let change = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: both pointers point to values that outlive the call, and the size is that of
    // `change`.
    let done = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &change,
            size_of_val(&change),
        )
    };
    checked(done).map(drop)
}
