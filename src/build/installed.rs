//! The files that an installed tool needs, and so the only ones of the host's that it may read.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::languages::cargo_downloads;

/// The settings of the languages that only a course's own commands can build.
pub fn settings_of_other_languages() -> &'static [PathBuf] {
    static FOUND: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let names = [
            "mono",
            "R",
            "octave",
            "racket",
            "julia",
            "groovy",
            "dotnet",
            "fpc.cfg",
            "ocamlfind.conf",
        ];
        names.iter().map(|name| Path::new("/etc").join(name)).filter(|it| it.exists()).collect()
    });
    &FOUND
}

/// Returns the files and folders whose paths start with one of these texts.
pub fn starting_with(starts: &[&'static str]) -> Vec<PathBuf> {
    let matching = |start: &&'static str| {
        let siblings = Path::new(start).parent().and_then(|folder| folder.read_dir().ok());
        let start: &'static str = start;
        siblings
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .filter(move |path| path.to_string_lossy().starts_with(start))
    };
    let mut files: Vec<PathBuf> = starts.iter().flat_map(matching).collect();
    files.sort();
    files
}

/// What an executable needs of the place where it is installed.
pub fn installation(executable: &Path) -> Vec<PathBuf> {
    let Ok(real) = executable.canonicalize() else { return Vec::new() };
    let prefix = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let mut parts = prefix.map(parts_of).unwrap_or_default();
    parts.push(real);
    parts
}

/// The folders of an installation prefix. Where that is shared with the user's own files, only
/// its libraries.
pub fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    let is_personal =
        home.starts_with(prefix) || prefix == home.join(".local") || prefix == home.join(".cargo");
    let wanted = |name: &str| {
        ["lib", "lib64", "libexec"].contains(&name)
            || !is_personal
                && (["bin", "include", "share", "conf", "release", "pyvenv.cfg"].contains(&name)
                    || name.contains("-linux-"))
    };
    let entries = prefix.read_dir().into_iter().flatten().flatten();
    let mut parts: Vec<_> = entries
        .filter(|it| wanted(&it.file_name().to_string_lossy()))
        .map(|it| it.path())
        .collect();
    parts.sort();
    parts
}

/// Copies of gradekit among Cargo's downloads, which hold the built-in course's answers.
pub fn own_downloads() -> Vec<PathBuf> {
    let found = cargo_downloads()
        .flat_map(|(download, _)| walkdir::WalkDir::new(download).max_depth(2))
        .flatten();
    let own = found.filter(|entry| entry.file_name().to_string_lossy().starts_with("gradekit-"));
    own.map(walkdir::DirEntry::into_path).collect()
}
