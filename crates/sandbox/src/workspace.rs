//! Manages a grader's temporary folder, which contains all of its build and scratch folders.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::orphans;

const PREFIX: &str = "gradekit-run-";

#[derive(Debug)]
pub struct TempWorkspace {
    folder: TempFolder,
    /// A lock on the workspace folder. The OS releases the lock when this process dies, which tells
    /// other graders that they may delete the folder.
    _lock: File,
    next: AtomicU64,
}

impl TempWorkspace {
    /// Creates a private temporary folder, and removes any that killed graders left behind.
    pub fn create() -> io::Result<Self> {
        let temp = std::env::temp_dir().canonicalize()?;
        remove_abandoned(&temp);
        loop {
            let mut builder = tempfile::Builder::new();
            builder.prefix(PREFIX).rand_bytes(10).permissions(Permissions::from_mode(0o700));
            let folder = TempFolder(builder.tempdir_in(&temp)?.keep());
            // Until the new folder is locked, another grader may delete it as abandoned. If that
            // happens, try again.
            match File::open(folder.path()).and_then(|lock| lock.lock().map(|()| lock)) {
                Ok(lock) if folder.path().exists() => {
                    return Ok(Self { folder, _lock: lock, next: AtomicU64::new(0) });
                }
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                _ => {}
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Creates an empty folder in the workspace. All these folders have paths of equal length, so a
    /// program that prints the length gives the same output every time.
    pub fn folder(&self) -> io::Result<TempFolder> {
        let path = self.path().join(format!("{:07}", self.next.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&path)?;
        Ok(TempFolder(path))
    }
}

/// A temporary folder that is deleted when this value is dropped.
#[derive(Debug)]
pub struct TempFolder(PathBuf);

impl TempFolder {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        let _ = remove(&self.0);
    }
}

fn remove_abandoned(temp: &Path) {
    for entry in temp.read_dir().into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|metadata| {
                metadata.is_dir() && metadata.uid() == rustix::process::geteuid().as_raw()
            });
        if is_ours
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            let sandboxes = entry.path().read_dir().into_iter().flatten().flatten();
            orphans::kill_marked(
                &sandboxes.map(|folder| orphans::mark(&folder.path())).collect::<Vec<_>>(),
            );
            let _ = remove(&entry.path());
        }
    }
}

/// Deletes a workspace if the grader that owns it has exited, or exits within two seconds.
pub fn remove_when_abandoned(workspace: &Path) -> io::Result<()> {
    let lock = File::open(workspace)?;
    if lock_with_retry(&lock) { remove(workspace) } else { Ok(()) }
}

/// Tries to lock a file for up to two seconds, which gives a process that was just killed time to
/// release it. Returns false if another process still holds the lock.
pub fn lock_with_retry(lock: &File) -> bool {
    (0..200).any(|_| {
        let is_held = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        if is_held {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        !is_held
    })
}

/// Deletes a file or a folder tree, even if a program removed its permissions or nested it very
/// deeply.
pub fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    // Move nested folders up to the top folder instead of recursing into them, so that neither path
    // length nor stack use grows with the depth.
    let mut pending = vec![path.to_owned()];
    let mut moved = 0u64;
    while let Some(folder) = pending.pop() {
        fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
        for entry in folder.read_dir()? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if folder == path {
                pending.push(entry.path());
            } else {
                let mut names =
                    (moved + 1..).map(|number| (number, path.join(format!(".{number}"))));
                let free = names.find(|(_, place)| fs::symlink_metadata(place).is_err());
                let Some((number, place)) = free else { break };
                moved = number;
                fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
                fs::rename(entry.path(), &place)?;
                pending.push(place);
            }
        }
        if folder != path {
            fs::remove_dir(&folder)?;
        }
    }
    fs::remove_dir(path)
}
