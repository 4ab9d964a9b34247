//! How precisely a course names a file.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The ways to name a file, the most precise first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// A key or a command has its name, or a command has the name of a folder above it.
    Name,
    /// It is part of a case.
    Case,
    /// A wildcard or a test runner finds it.
    Search,
    /// It lies in a folder that a key names.
    Folder,
}

/// The smaller of two is the more precise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precision {
    /// How many steps lead down to the file from what was named.
    pub steps: usize,
    pub way: Way,
}

impl Precision {
    pub const EXACT: Self = Self { steps: 0, way: Way::Name };
    /// For the folder itself. Each step into it is added when a file is looked up.
    pub const FOLDER: Self = Self { steps: 0, way: Way::Folder };
}

/// The files and folders that one side uses, by their real paths.
#[derive(Default)]
pub struct Claims(HashMap<OsString, Precision>);

impl Claims {
    pub fn add(&mut self, path: &Path, precision: Precision) {
        let known = self.0.entry(path.into()).or_insert(precision);
        *known = precision.min(*known);
    }

    /// A file or a folder that a key of `TESTS.json` names.
    pub fn add_whole(&mut self, path: &Path) {
        self.add(path, if path.is_dir() { Precision::FOLDER } else { Precision::EXACT });
    }

    /// The most precise claim on this file or on a folder above it.
    pub fn on(&self, file: &Path) -> Option<Precision> {
        let mut claims = Vec::new();
        for (up, path) in file.ancestors().enumerate() {
            if let Some(claim) = self.0.get(path.as_os_str()) {
                claims.push(Precision { steps: claim.steps + up, ..*claim });
            }
        }
        claims.into_iter().min()
    }
}

/// Follows links with one listing for each folder, since a course may have 200,000 case files.
#[derive(Default)]
pub struct RealPaths(HashMap<OsString, Listing>);

struct Listing {
    real: PathBuf,
    links: HashSet<OsString>,
}

impl RealPaths {
    pub fn of(&mut self, file: &Path) -> PathBuf {
        let (Some(folder), Some(name)) = (file.parent(), file.file_name()) else {
            return real(file);
        };
        let listing = self.0.entry(folder.into()).or_insert_with(|| Listing::of(folder));
        if listing.links.contains(name) { real(file) } else { listing.real.join(name) }
    }
}

impl Listing {
    fn of(folder: &Path) -> Self {
        let mut links = HashSet::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                links.insert(entry.file_name());
            }
        }
        Self { real: real(folder), links }
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
