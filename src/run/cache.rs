//! Caches test results, so that unchanged submissions are not run again.
//!
//! There is one cache file for each submission and exercise. It has an entry for each test, keyed
//! by a hash of everything that affects the result. Each file is signed with a key from the
//! instructor's home folder, so a forged or truncated file is ignored.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::case::UnscoredCaseResult;
use crate::digest::ContentHasher;
use crate::input::InputError;
use crate::results::{CACHE, ResultsFolder};

/// Maps a test's cache key to the results of its test cases, in order. The list stops at the first
/// case that has no cacheable result.
pub type CaseResultsByTestHash = BTreeMap<String, Vec<UnscoredCaseResult>>;

/// The instructor's secret key, which signs cache files so that students cannot forge results.
pub struct CacheSigningKey([u8; 32]);

impl CacheSigningKey {
    /// Returns the folder in which the signing key is stored.
    pub fn folder() -> Option<PathBuf> {
        crate::memo::state_folder()
    }

    /// Returns the fixed signing key that the students' `check` command uses. This key is public,
    /// so the `grade` command never trusts results signed with it.
    pub fn for_check() -> Self {
        Self([0; 32])
    }

    /// Reads the signing key from disk, and creates it on first use.
    pub fn load() -> io::Result<Self> {
        let folder = Self::folder().ok_or_else(|| io::Error::other("there is no home folder"))?;
        let path = folder.join("cache-key");
        if fs::metadata(&path).is_ok_and(|file| file.len() != 32) {
            fs::remove_file(&path)?;
        }
        if !path.exists() {
            fs::create_dir_all(&folder)?;
            let mut temp_file = tempfile::NamedTempFile::new_in(&folder)?;
            temp_file.write_all(&crate::secret::random::<32>()?)?;
            // If another process created the key file first, keep that process's key.
            let _ = temp_file.persist_noclobber(&path);
        }
        fs::read(path)?.try_into().map(Self).map_err(|_| io::ErrorKind::InvalidData.into())
    }

    fn signature(&self, body: &[u8]) -> String {
        blake3::keyed_hash(&self.0, body).to_hex().to_string()
    }
}

pub struct CaseResultCache<'a> {
    pub store: &'a ResultsFolder,
    /// The key that signs cache files. If it is `None`, the cache is disabled.
    pub key: Option<CacheSigningKey>,
    /// Whether to ignore existing cache entries. New results are still saved.
    pub is_fresh: bool,
}

fn cache_path(student: &str, exercise: &str) -> PathBuf {
    Path::new(CACHE).join(&ContentHasher::default().value(&(student, exercise)).finish()[..32])
}

impl CaseResultCache<'_> {
    pub(super) fn load(&self, student: &str, exercise: &str) -> CaseResultsByTestHash {
        let read_verified = || {
            let key = self.key.as_ref().filter(|_| !self.is_fresh)?;
            let bytes = self.store.read(&cache_path(student, exercise))?;
            let (signature, body) = bytes.split_at_checked(2 * blake3::OUT_LEN)?;
            (signature == key.signature(body).as_bytes())
                .then(|| serde_json::from_slice(body).ok())?
        };
        read_verified().unwrap_or_default()
    }

    pub(super) fn save(
        &self,
        student: &str,
        exercise: &str,
        entries: &CaseResultsByTestHash,
    ) -> Result<(), InputError> {
        let Some(key) = &self.key else { return Ok(()) };
        self.store.write(&cache_path(student, exercise), |out| {
            let body = serde_json::to_vec(entries)?;
            out.write_all(key.signature(&body).as_bytes())?;
            out.write_all(&body)
        })
    }
}
