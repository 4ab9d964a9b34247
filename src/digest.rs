//! Computes cache keys by hashing every input that affects a result.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::Serialize;

#[derive(Debug, Clone, Default)]
pub struct ContentHasher(blake3::Hasher);

impl ContentHasher {
    /// Adds bytes to the hash, prefixed with their length, so that `ab`, `c` and `a`, `bc` hash
    /// differently.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.update(&bytes.len().to_le_bytes()).update(bytes);
        self
    }

    pub fn value(&mut self, value: &impl Serialize) -> &mut Self {
        self.bytes(&serde_json::to_vec(value).unwrap_or_default())
    }

    pub fn contents(&mut self, file: &Path) -> io::Result<&mut Self> {
        Ok(self.bytes(&fs::read(file)?))
    }

    /// Hashes a path with its size and timestamps, for a file or folder that is too large to read
    /// on every run. A folder's timestamps change when something is installed in it.
    pub fn stamp(&mut self, path: &Path) -> &mut Self {
        let stamp =
            fs::metadata(path).ok().map(|it| (it.len(), it.mtime(), it.mtime_nsec(), it.ctime()));
        self.bytes(path.as_os_str().as_encoded_bytes()).value(&stamp)
    }

    pub fn add(&mut self, other: &Self) -> &mut Self {
        self.bytes(other.0.finalize().as_bytes())
    }

    pub fn finish(&self) -> String {
        self.0.finalize().to_hex().to_string()
    }
}
