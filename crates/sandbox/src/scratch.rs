//! Manages the scratch folder in which a test case runs. Every case starts with an identical copy
//! of the program's files.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use super::workspace::remove;

/// How far back the modification time of each copied file is set. A later write then always changes
/// the timestamp, even if the file system's clock is coarse.
const BACKDATED: Duration = Duration::from_secs(3600);

pub struct ScratchFolder {
    path: PathBuf,
    files: Option<PathBuf>,
    /// The metadata of each file just after it was copied, used to detect changes. Most programs
    /// change no files, so usually nothing has to be copied again.
    stamps: BTreeMap<PathBuf, FileMetadataSnapshot>,
    pub is_clean: bool,
}

/// A file's inode number, size, mode and timestamps, which are compared to detect a change.
type FileMetadataSnapshot = (u64, u64, u32, [i64; 4]);

fn stamp(metadata: &Metadata) -> FileMetadataSnapshot {
    (
        metadata.ino(),
        metadata.len(),
        metadata.mode(),
        [metadata.mtime(), metadata.mtime_nsec(), metadata.ctime(), metadata.ctime_nsec()],
    )
}

impl ScratchFolder {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        fs::create_dir(&path)?;
        Ok(Self { path, files: None, stamps: BTreeMap::new(), is_clean: false })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn is_untouched(&self, path: &Path) -> bool {
        fs::symlink_metadata(path).is_ok_and(|now| self.stamps.get(path) == Some(&stamp(&now)))
    }

    /// Clears `is_clean` if the last run changed anything in the scratch folder.
    pub fn detect_changes(&mut self) {
        self.is_clean &= self.stamps.keys().all(|path| self.is_untouched(path));
    }

    /// Restores the scratch folder so that it contains a copy of `files` and nothing else.
    pub fn reset(&mut self, files: Option<&Path>) -> io::Result<()> {
        if self.files.as_deref() != files {
            self.files = files.map(Path::to_owned);
            self.stamps.clear();
        } else if self.is_clean {
            return Ok(());
        }
        self.remove_changes(&self.path)?;
        let mut dates = vec![(self.path.clone(), std::time::SystemTime::now())];
        for entry in files
            .into_iter()
            .flat_map(|files| WalkDir::new(files).min_depth(1).follow_root_links(false))
        {
            let entry = entry?;
            let depth = entry.path().components().count() - entry.depth();
            let copy = self.path.join(entry.path().components().skip(depth).collect::<PathBuf>());
            let (kind, exists) = (entry.file_type(), fs::symlink_metadata(&copy).is_ok());
            if kind.is_dir() && !exists {
                fs::create_dir(&copy)?;
            } else if kind.is_symlink() && !exists {
                symlink(fs::read_link(entry.path())?, &copy)?;
            } else if kind.is_file() && !exists {
                fs::copy(entry.path(), &copy)?;
            }
            if kind.is_dir() || (kind.is_file() && !exists) {
                dates.push((copy, entry.metadata()?.modified()?));
            }
        }
        for (path, date) in dates {
            File::open(&path)?.set_modified(date.checked_sub(BACKDATED).unwrap_or(date))?;
            self.stamps.insert(path.clone(), stamp(&fs::symlink_metadata(path)?));
        }
        self.is_clean = true;
        Ok(())
    }

    /// Writes a file into the scratch folder for one run, or deletes the file if `contents` is
    /// `None`. Symlinks left by a build are never followed.
    pub fn place(&mut self, name: &Path, contents: Option<&[u8]>) -> io::Result<()> {
        let mut path = self.path.clone();
        let mut parts = name.components().peekable();
        while let Some(part) = parts.next() {
            path.push(part);
            let found = fs::symlink_metadata(&path).ok();
            match (parts.peek(), found) {
                (Some(_), Some(found)) if found.is_dir() => continue,
                (_, Some(_)) => remove(&path)?,
                (_, None) => {}
            }
            self.is_clean = false;
            match (parts.peek(), contents) {
                (Some(_), _) => fs::create_dir(&path)?,
                (None, Some(contents)) => File::create_new(&path)?.write_all(contents)?,
                (None, None) => {}
            }
        }
        Ok(())
    }

    /// Reads up to `max_bytes` bytes of a regular file. Returns `None` if the path resolves to a
    /// location outside the scratch folder.
    pub fn read(&self, name: &Path, max_bytes: u64) -> Option<Vec<u8>> {
        let path = self
            .path
            .join(name)
            .canonicalize()
            .ok()
            .filter(|path| path.starts_with(&self.path) && path.is_file())?;
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(max_bytes).read_to_end(&mut bytes))
            .ok()
            .map(|_| bytes)
    }

    fn remove_changes(&self, folder: &Path) -> io::Result<()> {
        fs::set_permissions(folder, Permissions::from_mode(0o755))?;
        for entry in folder.read_dir()? {
            let entry = entry?;
            let path = entry.path();
            if entry.file_type()?.is_dir() && self.stamps.contains_key(&path) {
                self.remove_changes(&path)?;
            } else if !self.is_untouched(&path) {
                remove(&path)?;
            }
        }
        Ok(())
    }
}
