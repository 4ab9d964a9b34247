//! For kernels whose Landlock is too old or absent: a root folder that holds only what a program
//! may read, mounted read-only, and what it may write.

use std::ffi::CString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::{fs, io, thread};

use rustix::mount::{MountFlags, UnmountFlags, mount, mount_bind, mount_bind_recursive, unmount};

use super::checked;
use crate::access::WRITABLE_DEVICES;
use crate::wire::Setup;

/// Always there, never needed, and far from any folder that is ever emptied.
pub const ROOT: &str = "/proc/fs";

type Paths = (Vec<PathBuf>, Vec<PathBuf>);

/// A thread that keeps the right to mount after the warden has given it up.
pub struct Viewmaker {
    requests: Sender<Paths>,
    replies: Receiver<io::Result<()>>,
}

impl Viewmaker {
    pub fn start() -> io::Result<Self> {
        let (requests, asked) = channel::<Paths>();
        let (answer, replies) = channel();
        let serve = move || {
            asked
                .iter()
                .try_for_each(|(readable, writable)| answer.send(make(&readable, &writable)))
        };
        thread::Builder::new().spawn(serve)?;
        Ok(Self { requests, replies })
    }

    pub fn make(&self, setup: &Setup) -> io::Result<()> {
        self.requests
            .send((setup.readable.clone(), setup.writable.clone()))
            .map_err(io::Error::other)?;
        self.replies.recv().map_err(io::Error::other)?
    }
}

/// Where a path of the program's is, from outside.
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
    // Every place is made before anything is mounted, so that nothing is made in a real folder.
    for path in shown.iter().copied().chain(writable.iter().map(|path| &**path)) {
        let place = inside(path);
        fs::create_dir_all(if path.is_dir() { &place } else { place.parent().unwrap_or(&place) })?;
        if !path.is_dir() {
            fs::write(place, "")?;
        }
    }
    // Programs look for these, though the supervisor moves their files elsewhere.
    ["/tmp", "/dev/shm"]
        .into_iter()
        .try_for_each(|path| fs::create_dir_all(inside(path.as_ref())))?;
    copy_links(&shown)?;
    for path in shown.into_iter().filter(|path| path.exists()) {
        // The view itself is mounted under /proc.
        if path == Path::new("/proc") {
            mount_bind(path, inside(path))
        } else {
            mount_bind_recursive(path, inside(path))
        }?;
    }
    make_read_only(ROOT)?;
    writable.iter().try_for_each(|path| Ok(mount_bind(path, inside(path))?))
}

/// Paths are given in their real form, so the links beside them, such as `/lib`, are copied too.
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
    // SAFETY: both pointers lead to values that outlive the call, and the size is that of the second.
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
