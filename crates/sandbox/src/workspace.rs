//! The temporary folder of one grader, which holds every build and scratch folder.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::strays;

const PREFIX: &str = "gradekit-run-";

#[derive(Debug)]
pub struct Workspace {
    folder: Folder,
    /// The system releases this when the process dies, which is how others know to clean up.
    _lock: File,
    next: AtomicU64,
}

impl Workspace {
    /// Makes a private folder, and removes those that killed graders left behind.
    pub fn create() -> io::Result<Self> {
        let temp = std::env::temp_dir().canonicalize()?;
        remove_abandoned(&temp);
        loop {
            let mut builder = tempfile::Builder::new();
            builder.prefix(PREFIX).rand_bytes(10).permissions(Permissions::from_mode(0o700));
            let folder = Folder(builder.tempdir_in(&temp)?.keep());
            // Until it is locked, another grader may take it for abandoned.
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

    /// A new, empty folder. All have paths of one length, as a program may print that.
    pub fn folder(&self) -> io::Result<Folder> {
        let path = self.path().join(format!("{:07}", self.next.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&path)?;
        Ok(Folder(path))
    }
}

/// A folder that is removed when it is dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = remove(&self.0);
    }
}

fn remove_abandoned(temp: &Path) {
    for entry in temp.read_dir().into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry
                .metadata()
                .is_ok_and(|it| it.is_dir() && it.uid() == rustix::process::geteuid().as_raw());
        if is_ours
            && let Ok(lock) = File::open(entry.path())
            && lock.try_lock().is_ok()
        {
            let sandboxes = entry.path().read_dir().into_iter().flatten().flatten();
            strays::kill_marked(
                &sandboxes.map(|folder| strays::mark(&folder.path())).collect::<Vec<_>>(),
            );
            let _ = remove(&entry.path());
        }
    }
}

/// Removes a workspace if the grader that owns it is gone, or goes in the next moments.
pub fn remove_when_abandoned(workspace: &Path) -> io::Result<()> {
    let lock = File::open(workspace)?;
    if lock_soon(&lock) { remove(workspace) } else { Ok(()) }
}

/// Takes a lock, allowing a process that was just killed two seconds to let go of it.
pub fn lock_soon(lock: &File) -> bool {
    (0..200).any(|_| {
        let is_held = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        if is_held {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        !is_held
    })
}

/// Removes a file or folder, whatever permissions and depth a program gave it.
pub fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    // Subfolders are moved up rather than entered, so that no path or stack grows with the depth.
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
