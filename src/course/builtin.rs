//! The built-in course, which is embedded in the gradekit binary. Its deadlines are not included.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::digest::ContentHasher;

#[derive(rust_embed::Embed)]
#[folder = "exercises"]
struct EmbeddedExercises;

/// Writes the built-in course into `folder`, where it can be read like any other course.
pub fn write_builtin(folder: &Path) -> io::Result<()> {
    for name in EmbeddedExercises::iter() {
        let path = folder.join("exercises").join(&*name);
        if let (Some(file), Some(parent)) = (EmbeddedExercises::get(&name), path.parent()) {
            fs::create_dir_all(parent)?;
            fs::write(path, file.data)?;
        }
    }
    fs::write(folder.join(super::MISTAKES_FILE), include_str!("../../MISTAKES.json"))?;
    fs::write(folder.join(super::TESTS_FILE), include_str!("../../TESTS.json"))
}

/// Returns the folder in `cache` that holds the built-in course. The folder is written on first
/// use, once for each version of the executable `binary`.
pub fn cached_builtin(cache: &Path, binary: &Path) -> io::Result<PathBuf> {
    const PREFIX: &str = "course-";
    let folder =
        cache.join(format!("{PREFIX}{}", &ContentHasher::default().stamp(binary).finish()[..16]));
    if folder.join(super::TESTS_FILE).exists() {
        return Ok(folder);
    }
    // Delete the copies of other gradekit versions, unless they are recent and may be in use.
    for entry in cache.read_dir()?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && is_over_a_day_old(&entry) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
    let draft = tempfile::Builder::new().prefix(PREFIX).tempdir_in(cache)?;
    write_builtin(draft.path())?;
    fs::rename(draft.path(), &folder).or_else(|cause| {
        if folder.join(super::TESTS_FILE).exists() { Ok(()) } else { Err(cause) }
    })?;
    Ok(folder)
}

fn is_over_a_day_old(entry: &fs::DirEntry) -> bool {
    let Ok(modified) = entry.metadata().and_then(|metadata| metadata.modified()) else {
        return false;
    };
    modified.elapsed().is_ok_and(|age| age.as_secs() > 86_400)
}
