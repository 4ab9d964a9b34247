//! What a student's commands keep from one run to the next, to answer at once. It lives in the
//! user's cache folder, never among the work, and `grade` has none.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::digest::Digest;
use crate::text::file_name;

/// gradekit's folder under the one that an XDG variable names, or else under `in_home`.
pub fn user_folder(variable: &str, in_home: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(named.or(std::env::home_dir().map(|home| home.join(in_home)))?.join("gradekit"))
}

/// The default remembers nothing.
#[derive(Debug, Clone, Default)]
pub struct Memo(Option<PathBuf>);

impl Memo {
    /// Where everything of this user's is kept.
    pub fn home() -> Option<PathBuf> {
        let home = user_folder("XDG_CACHE_HOME", ".cache")?;
        fs::create_dir_all(&home).ok()?;
        // Backups pass over a folder with this tag, and so does the search for a student's work.
        if !home.join("CACHEDIR.TAG").exists() {
            let _ = fs::write(
                home.join("CACHEDIR.TAG"),
                "Signature: 8a477f597d28d172789f06886806bc55\n",
            );
        }
        home.canonicalize().ok()
    }

    /// The memo of one working folder.
    pub fn of(folder: &Path) -> Self {
        let name = Digest::default().bytes(folder.as_os_str().as_encoded_bytes()).finish();
        Self(
            Self::home()
                .map(|home| home.join(&name[..16]))
                .filter(|own| fs::create_dir_all(own).is_ok()),
        )
    }

    /// Whether anything is remembered between runs, as it is for a student's commands.
    pub fn is_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn folder(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    fn file(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder()?.join(file_name(name) + ".memo"))
    }

    /// What was last put under `name`, if that was with this `key`.
    pub fn get<T: DeserializeOwned>(&self, name: &str, key: &str) -> Option<T> {
        let (stored_key, value): (String, T) =
            serde_json::from_slice(&fs::read(self.file(name)?).ok()?).ok()?;
        (stored_key == key).then_some(value)
    }

    /// A write that fails, or is cut short, only means that the work is done again.
    pub fn put(&self, name: &str, key: &str, value: &impl Serialize) {
        if let (Some(file), Ok(bytes)) = (self.file(name), serde_json::to_vec(&(key, value))) {
            // A new file, since rewriting one makes some file systems wait for the disk.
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
