//! Measures the disk space and the number of files that a program has written.

use std::io;
use std::ops::Add;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

/// The total size and number of the files in a set of folders.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct DiskUsage {
    pub bytes: u64,
    pub files: u64,
}

impl Add for DiskUsage {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            bytes: self.bytes.saturating_add(more.bytes),
            files: self.files.saturating_add(more.files),
        }
    }
}

impl DiskUsage {
    pub const UNLIMITED: Self = Self { bytes: u64::MAX, files: u64::MAX };

    pub fn exceeds(self, limit: Self) -> bool {
        self.bytes > limit.bytes || self.files > limit.files
    }

    /// Measures the folders, and stops early once `limit` is exceeded. A folder that cannot be
    /// listed counts as unlimited, because it could hide any amount of data.
    pub fn of(folders: &[PathBuf], limit: Self) -> Self {
        let mut usage = Self::default();
        for entry in folders.iter().flat_map(|folder| WalkDir::new(folder).min_depth(1)) {
            match entry.and_then(|entry| entry.metadata()).map_err(io::Error::from) {
                Ok(file) => {
                    usage = usage
                        + Self { bytes: if file.is_file() { file.len() } else { 0 }, files: 1 }
                }
                Err(cause)
                    if matches!(
                        cause.kind(),
                        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                    ) => {}
                Err(_) => return Self::UNLIMITED,
            }
            if usage.exceeds(limit) {
                break;
            }
        }
        usage
    }
}
