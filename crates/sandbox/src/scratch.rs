//! The folder that a case starts in: a copy of the program's files, the same for every case.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::Duration;

use walkdir::WalkDir;

use super::workspace::remove;

/// Copies are dated this much earlier, so that a write shows in the date however coarse the clock.
const BACKDATED: Duration = Duration::from_secs(3600);

pub struct Scratch {
    path: PathBuf,
    files: Option<PathBuf>,
    /// Each path as it was put there. Most programs change nothing, and then nothing is copied.
    stamps: BTreeMap<PathBuf, Stamp>,
    pub is_clean: bool,
}

type Stamp = (u64, u64, u32, [i64; 4]);

fn stamp(it: &Metadata) -> Stamp {
    (it.ino(), it.len(), it.mode(), [it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()])
}

impl Scratch {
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

    /// Notes whether the last run changed anything.
    pub fn inspect(&mut self) {
        self.is_clean &= self.stamps.keys().all(|path| self.is_untouched(path));
    }

    /// Makes the folder hold a copy of `files` and nothing else.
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

    /// Puts a file here for one run, or takes it away. A link that a build left is never followed.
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

    /// The start of a plain file that is really here.
    pub fn read(&self, name: &Path, most: u64) -> Option<Vec<u8>> {
        let path = self
            .path
            .join(name)
            .canonicalize()
            .ok()
            .filter(|it| it.starts_with(&self.path) && it.is_file())?;
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(most).read_to_end(&mut bytes))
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
