//! Results that need not be worked out again.
//!
//! A file for each submission and exercise holds an entry for each test, under a key that covers
//! all that decides it. Each file is signed with a key that lives in the instructor's home, so one
//! that a student wrote, or that a crash cut short, is ignored.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::case::CaseRecord;
use crate::digest::ContentHasher;
use crate::input::InputError;
use crate::results::{CACHE, ResultsFolder};

/// The first cases of each test, mostly all of them, by its key.
pub type CachedCaseRecords = BTreeMap<String, Vec<CaseRecord>>;

/// The instructor's secret, which signs what is stored.
pub struct CacheKey([u8; 32]);

impl CacheKey {
    /// Where the key is kept.
    pub fn folder() -> Option<PathBuf> {
        crate::memo::state_folder()
    }

    /// The key of `check`. It is no secret, so nothing that it signs counts for `grade`.
    pub fn for_check() -> Self {
        Self([0; 32])
    }

    /// Reads the key, making it the first time.
    pub fn load() -> io::Result<Self> {
        let folder = Self::folder().ok_or_else(|| io::Error::other("there is no home folder"))?;
        let path = folder.join("cache-key");
        if fs::metadata(&path).is_ok_and(|file| file.len() != 32) {
            fs::remove_file(&path)?;
        }
        if !path.exists() {
            fs::create_dir_all(&folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(&folder)?;
            draft.write_all(&crate::secret::random::<32>()?)?;
            // If another run got there first, its key stands.
            let _ = draft.persist_noclobber(&path);
        }
        fs::read(path)?.try_into().map(Self).map_err(|_| io::ErrorKind::InvalidData.into())
    }

    fn signature(&self, body: &[u8]) -> String {
        blake3::keyed_hash(&self.0, body).to_hex().to_string()
    }
}

pub struct CaseResultCache<'a> {
    pub store: &'a ResultsFolder,
    /// Without one, nothing is stored or reused.
    pub key: Option<CacheKey>,
    /// Results are stored, but none is reused.
    pub is_fresh: bool,
}

fn name(student: &str, exercise: &str) -> PathBuf {
    Path::new(CACHE).join(&ContentHasher::default().value(&(student, exercise)).finish()[..32])
}

impl CaseResultCache<'_> {
    pub(super) fn load(&self, student: &str, exercise: &str) -> CachedCaseRecords {
        let signed = || {
            let key = self.key.as_ref().filter(|_| !self.is_fresh)?;
            let bytes = self.store.read(&name(student, exercise))?;
            let (signature, body) = bytes.split_at_checked(2 * blake3::OUT_LEN)?;
            (signature == key.signature(body).as_bytes())
                .then(|| serde_json::from_slice(body).ok())?
        };
        signed().unwrap_or_default()
    }

    pub(super) fn save(
        &self,
        student: &str,
        exercise: &str,
        entries: &CachedCaseRecords,
    ) -> Result<(), InputError> {
        let Some(key) = &self.key else { return Ok(()) };
        self.store.write(&name(student, exercise), |out| {
            let body = serde_json::to_vec(entries)?;
            out.write_all(key.signature(&body).as_bytes())?;
            out.write_all(&body)
        })
    }
}
