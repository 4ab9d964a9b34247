//! Finds the files that an installed compiler or interpreter needs, so that the sandbox can allow
//! reading them and hide the rest of the machine.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::languages::cargo_downloads;

/// Returns the configuration files in `/etc` for languages such as R and Julia, which a course may
/// run with its own commands.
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

/// Returns the files and folders whose paths start with one of the prefixes. For example,
/// `/etc/java` matches `/etc/java-17`.
pub fn paths_with_prefixes(prefixes: &[&'static str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for prefix in prefixes {
        let Some(Ok(entries)) = Path::new(prefix).parent().map(Path::read_dir) else { continue };
        let paths = entries.flatten().map(|entry| entry.path());
        files.extend(paths.filter(|path| path.to_string_lossy().starts_with(prefix)));
    }
    files.sort();
    files
}

/// Returns the paths that an executable needs to read: the file itself, and the folders of its
/// installation, such as `lib` and `share`.
pub fn installation_paths(executable: &Path) -> Vec<PathBuf> {
    let Ok(real) = executable.canonicalize() else { return Vec::new() };
    let prefix = real.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
    let mut parts = prefix.map(folders_in_prefix).unwrap_or_default();
    parts.push(real);
    parts
}

/// Returns the standard folders under an installation prefix, such as `/opt/conda/lib`. If the
/// prefix also has the user's personal files, as `~/.local` does, returns only the library folders.
pub fn folders_in_prefix(prefix: &Path) -> Vec<PathBuf> {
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

/// Returns the copies of gradekit's source in Cargo's download cache. They contain the solutions to
/// the built-in course, so students' programs must not read them.
pub fn downloaded_gradekit_sources() -> Vec<PathBuf> {
    let found = cargo_downloads()
        .flat_map(|(download, _)| walkdir::WalkDir::new(download).max_depth(2))
        .flatten();
    let own = found.filter(|entry| entry.file_name().to_string_lossy().starts_with("gradekit-"));
    own.map(walkdir::DirEntry::into_path).collect()
}
