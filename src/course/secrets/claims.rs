//! Records how precisely tests name each file. Such a record is called a claim. If open and hidden
//! tests both claim a file, the more precise claim decides whether it is secret.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The ways in which a course can refer to a file, ordered from most to least precise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileReferenceKind {
    /// A `TESTS.json` key or a command names the file, or a command names a folder that holds it.
    Name,
    /// The file belongs to a test case, for example as its input or expected output.
    Case,
    /// A wildcard matches the file, or a test runner such as pytest discovers it.
    Search,
    /// The file is inside a folder that a `TESTS.json` key names.
    Folder,
}

/// How precisely a test names a file. A smaller value is more precise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileNameMatchRank {
    /// How many folder levels the file is below the path that was named. It is 0 if the file itself
    /// was named.
    pub steps: usize,
    pub method: FileReferenceKind,
}

impl FileNameMatchRank {
    pub const EXACT: Self = Self { steps: 0, method: FileReferenceKind::Name };
    /// The precision of a claim on a whole folder. Looking up a file in the folder adds one step
    /// for each level.
    pub const FOLDER: Self = Self { steps: 0, method: FileReferenceKind::Folder };
}

/// The files and folders that one group of tests (open or hidden) uses, keyed by canonical path.
#[derive(Default)]
pub struct FilesUsedByTests(HashMap<OsString, FileNameMatchRank>);

impl FilesUsedByTests {
    pub fn add(&mut self, path: &Path, precision: FileNameMatchRank) {
        let known = self.0.entry(path.into()).or_insert(precision);
        *known = precision.min(*known);
    }

    /// Claims a file, or a whole folder, that a `TESTS.json` key names.
    pub fn add_whole(&mut self, path: &Path) {
        self.add(
            path,
            if path.is_dir() { FileNameMatchRank::FOLDER } else { FileNameMatchRank::EXACT },
        );
    }

    /// Returns the most precise claim on `file` or on any folder that contains it.
    pub fn on(&self, file: &Path) -> Option<FileNameMatchRank> {
        let mut claims = Vec::new();
        for (up, path) in file.ancestors().enumerate() {
            if let Some(claim) = self.0.get(path.as_os_str()) {
                claims.push(FileNameMatchRank { steps: claim.steps + up, ..*claim });
            }
        }
        claims.into_iter().min()
    }
}

/// Resolves symlinks in file paths. Each folder is listed once and cached, because a course may
/// have 200,000 case files and resolving each separately would be slow.
#[derive(Default)]
pub struct CanonicalPathCache(HashMap<OsString, CanonicalFolderWithSymlinks>);

struct CanonicalFolderWithSymlinks {
    real: PathBuf,
    links: HashSet<OsString>,
}

impl CanonicalPathCache {
    pub fn of(&mut self, file: &Path) -> PathBuf {
        let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else {
            return canonical(file);
        };
        let listing =
            self.0.entry(folder.into()).or_insert_with(|| CanonicalFolderWithSymlinks::of(folder));
        if listing.links.contains(name) { canonical(file) } else { listing.real.join(name) }
    }
}

impl CanonicalFolderWithSymlinks {
    fn of(folder: &Path) -> Self {
        let mut links = HashSet::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                links.insert(entry.file_name());
            }
        }
        Self { real: canonical(folder), links }
    }
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
