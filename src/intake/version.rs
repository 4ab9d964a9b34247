//! Identifies the version of a student's work, so that a new submission is noticed.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;

use crate::digest::ContentHasher;
use crate::languages::{File, FileKind};
use crate::text::unix_line_ends;

/// Of a larger file, only this much and its size are hashed. Such a file is data, not a program.
const MAX_BYTES: u64 = 1 << 20;

/// The hashes of the files that a student handed in.
///
/// Folders and line ends do not count. So the version is the same for a zip and for the folder that
/// it unpacks to, and for git clones on Windows and on Linux.
#[derive(Debug, Clone, Default)]
pub struct SubmittedFileHashes(BTreeSet<String>);

impl SubmittedFileHashes {
    pub(super) fn add(&mut self, files: &[File]) {
        for file in files {
            let is_left_by_a_tool = file.kind == FileKind::Product || file.name().starts_with('.');
            // A change to these does not make work late, so it does not make it a new version either.
            let is_a_readme = ["readme", "license"].contains(&&*file.stem().to_lowercase());
            if is_left_by_a_tool || is_a_readme || !file.origin.is_file() {
                continue;
            }
            let Ok(opened) = fs::File::open(&file.origin) else { continue };
            let size = opened.metadata().map_or(0, |metadata| metadata.len());
            let mut start = Vec::new();
            let _ = opened.take(MAX_BYTES).read_to_end(&mut start);
            let mut digest = ContentHasher::default();
            digest.value(&(file.name(), size.max(MAX_BYTES))).bytes(&unix_line_ends(start));
            self.0.insert(digest.finish());
        }
    }

    pub(super) fn include(&mut self, other: &Self) {
        self.0.extend(other.0.iter().cloned());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns a short hash of all the files.
    pub fn id(&self) -> String {
        format!("{:.12}", ContentHasher::default().value(&self.0).finish())
    }
}
