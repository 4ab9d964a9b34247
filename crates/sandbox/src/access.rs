//! Decides which paths a sandboxed program may read, and excludes the secret ones.

use std::collections::BTreeSet;
use std::path::PathBuf;

#[cfg(target_os = "linux")]
pub const WRITABLE_DEVICES: [&str; 2] = ["/dev/null", "/dev/zero"];

/// The paths that every program may read: installed software, and the few parts of `/etc`, `/dev`
/// and `/sys` that most programs need. Each path slows every program start, so a path that only one
/// toolchain needs is listed with that toolchain.
const SYSTEM: &str = "
    /bin /lib /lib64 /nix/store /gnu/store
    /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/share /usr/local/bin /usr/local/lib /usr/local/lib64
    /etc/ld.so.cache /etc/passwd /etc/group
    /etc/alternatives /dev/random /dev/urandom /proc /sys/devices/system/cpu";

#[derive(Debug)]
pub struct FileReadPolicy {
    system: Vec<PathBuf>,
    secrets: BTreeSet<PathBuf>,
    /// The system paths with the secret paths excluded. The list is cached because it is the same
    /// for every program.
    open_system: Vec<PathBuf>,
}

impl FileReadPolicy {
    pub fn new() -> Self {
        let system = canonical_paths(SYSTEM.split_whitespace().map(PathBuf::from));
        Self { open_system: system.clone(), system, secrets: BTreeSet::new() }
    }

    pub fn keep_secret(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.secrets.extend(paths.into_iter().filter_map(|path| path.canonicalize().ok()));
        self.open_system = self.without_secrets(self.system.clone());
    }

    /// Returns the canonical paths that a program may read: the system paths plus its `own`.
    /// Secrets are excluded from `own` unless the program is trusted, because the instructor's
    /// programs need them.
    pub fn readable(&self, own: &[PathBuf], is_trusted: bool) -> Vec<PathBuf> {
        let is_new = |path: &&PathBuf| !self.system.contains(path);
        let own = canonical_paths(own.iter().filter(is_new).cloned());
        let own = if is_trusted { own } else { self.without_secrets(own) };
        let mut open = [&self.open_system[..], &own].concat();
        open.sort();
        open.dedup_by(|inner, outer| inner.starts_with(outer));
        open
    }

    /// Excludes the secret paths from a list of paths. Landlock has no deny rules, so a folder that
    /// contains a secret is replaced by its other entries.
    fn without_secrets(&self, mut pending: Vec<PathBuf>) -> Vec<PathBuf> {
        let mut open = Vec::new();
        while let Some(path) = pending.pop() {
            match self
                .secrets
                .range(path.clone()..)
                .next()
                .filter(|secret| secret.starts_with(&path))
            {
                None => open.push(path),
                Some(secret) if *secret == path => {}
                Some(_) => {
                    let entries = path.read_dir().into_iter().flatten().flatten();
                    pending.extend(
                        entries
                            .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
                            .map(|entry| entry.path()),
                    );
                }
            }
        }
        open
    }
}

/// Returns the canonical form of each path that exists, sorted and without duplicates.
fn canonical_paths(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut real: Vec<PathBuf> = paths.filter_map(|path| path.canonicalize().ok()).collect();
    real.sort();
    real.dedup();
    real
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_inside_a_readable_folder_stays_out() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for name in ["tools/bin", "tools/lib/course/.venv", "tools/lib/other"] {
            std::fs::create_dir_all(root.join(name)).unwrap();
        }
        std::os::unix::fs::symlink("course", root.join("tools/lib/link")).unwrap();
        let mut access = FileReadPolicy::new();
        access.keep_secret([root.join("tools/lib/course")]);
        let readable =
            access.readable(&[root.join("tools"), root.join("tools/lib/course/.venv")], false);
        let own: BTreeSet<_> =
            readable.iter().filter_map(|path| path.strip_prefix(&root).ok()?.to_str()).collect();
        assert_eq!(own, BTreeSet::from(["tools/bin", "tools/lib/course/.venv", "tools/lib/other"]));
    }
}
