//! The built-in course, embedded in the binary without its deadlines.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::digest::Digest;

#[derive(rust_embed::Embed)]
#[folder = "exercises"]
struct Exercises;

/// Writes the course into `folder`, from where it is read like any other.
pub fn write_builtin(folder: &Path) -> io::Result<()> {
    for name in Exercises::iter() {
        let path = folder.join("exercises").join(&*name);
        if let (Some(file), Some(parent)) = (Exercises::get(&name), path.parent()) {
            fs::create_dir_all(parent)?;
            fs::write(path, file.data)?;
        }
    }
    fs::write(folder.join(super::MISTAKES_FILE), include_str!("../../MISTAKES.json"))?;
    fs::write(folder.join(super::TESTS_FILE), include_str!("../../TESTS.json"))
}

/// The course's folder in `cache`, written the first time that this `binary` asks for it.
pub fn keep_builtin(cache: &Path, binary: &Path) -> io::Result<PathBuf> {
    const PREFIX: &str = "course-";
    let folder = cache.join(format!("{PREFIX}{}", &Digest::default().stamp(binary).finish()[..16]));
    if folder.join(super::TESTS_FILE).exists() {
        return Ok(folder);
    }
    // Those of other versions go, once nothing can be using them any more.
    let is_old = |entry: &fs::DirEntry| {
        entry
            .metadata()
            .and_then(|it| it.modified())
            .is_ok_and(|made| made.elapsed().is_ok_and(|age| age.as_secs() > 86_400))
    };
    for entry in cache
        .read_dir()?
        .flatten()
        .filter(|it| it.file_name().to_string_lossy().starts_with(PREFIX))
        .filter(is_old)
    {
        let _ = fs::remove_dir_all(entry.path());
    }
    let draft = tempfile::Builder::new().prefix(PREFIX).tempdir_in(cache)?;
    write_builtin(draft.path())?;
    fs::rename(draft.path(), &folder).or_else(|cause| {
        if folder.join(super::TESTS_FILE).exists() { Ok(()) } else { Err(cause) }
    })?;
    Ok(folder)
}
