//! An on-disk cache that makes a student's repeated commands fast. It lives in the user's cache
//! folder, never among the student's files. The `grade` command does not use it.

use std::fs;
use std::path::{Path, PathBuf};

use etcetera::{BaseStrategy, choose_base_strategy};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::ContentHasher;
use crate::text::file_name;

/// Returns gradekit's folder for lasting state, such as `~/.local/state/gradekit`.
pub fn state_folder() -> Option<PathBuf> {
    Some(choose_base_strategy().ok()?.state_dir()?.join("gradekit"))
}

/// A cache on disk for one working folder of a student.
/// The default value is disabled, and stores nothing.
#[derive(Debug, Clone, Default)]
pub struct StudentFolderDiskCache(Option<PathBuf>);

impl StudentFolderDiskCache {
    /// Returns gradekit's cache folder for this user, and creates it if needed.
    pub fn home() -> Option<PathBuf> {
        let home = choose_base_strategy().ok()?.cache_dir().join("gradekit");
        fs::create_dir_all(&home).ok()?;
        // `CACHEDIR.TAG` makes backup tools skip the cache folder. gradekit's search for a
        // student's work skips it too.
        if !home.join("CACHEDIR.TAG").exists() {
            let _ = fs::write(
                home.join("CACHEDIR.TAG"),
                "Signature: 8a477f597d28d172789f06886806bc55\n",
            );
        }
        home.canonicalize().ok()
    }

    /// Opens the cache for one working folder.
    /// The cache is disabled if its folder cannot be created.
    pub fn of(folder: &Path) -> Self {
        let name = ContentHasher::default().bytes(folder.as_os_str().as_encoded_bytes()).finish();
        Self(
            Self::home()
                .map(|home| home.join(&name[..16]))
                .filter(|own| fs::create_dir_all(own).is_ok()),
        )
    }

    /// Returns whether the cache is enabled, as it is for the commands that students run.
    pub fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn folder(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    fn file(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder()?.join(file_name(name) + ".memo"))
    }

    /// Returns the value cached under `name`, if it was stored with the same `key`.
    pub fn get<T: DeserializeOwned>(&self, name: &str, key: &str) -> Option<T> {
        let (stored_key, value): (String, T) =
            serde_json::from_slice(&fs::read(self.file(name)?).ok()?).ok()?;
        (stored_key == key).then_some(value)
    }

    /// Stores a value in the cache.
    /// Write errors are ignored, because a missing value is only computed again.
    pub fn put(&self, name: &str, key: &str, value: &impl Serialize) {
        if let (Some(file), Ok(bytes)) = (self.file(name), serde_json::to_vec(&(key, value))) {
            // Delete the old file first, because overwriting a file makes some file systems wait
            // for the disk.
            let _ = fs::remove_file(&file);
            let _ = fs::write(file, bytes);
        }
    }

    pub fn remember<T: Serialize + DeserializeOwned, E>(
        &self,
        name: &str,
        key: &str,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.get(name, key).map_or_else(|| work().inspect(|value| self.put(name, key, value)), Ok)
    }
}
