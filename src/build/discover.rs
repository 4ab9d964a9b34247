//! Finds the executable that a build tool such as Make or Cargo produced.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::build_dir::BuildDir;
use crate::languages::{File, FileKind};
use crate::sandbox::GradingMachineError;
use crate::text::{list, normalize_name};

/// Returns the executables under `home`, except those that CMake and Cargo create for their own
/// use.
pub fn executables(home: &Path) -> BTreeSet<PathBuf> {
    let is_internal = |path: &Path| {
        path.ends_with("CMakeFiles")
            || ["release/deps", "release/build", "debug/deps", "debug/build"]
                .iter()
                .any(|it| path.ends_with(it))
    };
    let walk = WalkDir::new(home).into_iter().filter_entry(|entry| !is_internal(entry.path()));
    let is_executable = |entry: &walkdir::DirEntry| {
        entry.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o100 != 0)
    };
    walk.flatten().filter(is_executable).map(walkdir::DirEntry::into_path).collect()
}

/// Returns the executables that the build created, except libraries and intermediate files.
fn new_executables(build_dir: &BuildDir, before: &BTreeSet<PathBuf>) -> Vec<File> {
    let after = executables(build_dir.home());
    let files = after.difference(before).map(|path| File::at(path, path.clone()));
    let is_library = |file: &File| file.name().contains(".so") || file.name().ends_with(".dylib");
    files.filter(|file| !is_library(file) && file.kind != FileKind::Product).collect()
}

/// Returns the command that starts an executable. If the executable is in the source folder, the
/// path is relative, so that each test case runs its own copy.
fn command(build_dir: &BuildDir, file: &File) -> Vec<String> {
    let path = file
        .path
        .strip_prefix(build_dir.sources())
        .map_or(file.path.clone(), |inside| Path::new(".").join(inside));
    vec![path.to_string_lossy().into_owned()]
}

/// Returns the command for the newly built executable that has one of the given names. Earlier
/// names are preferred.
pub fn named(
    build_dir: &BuildDir,
    before: &BTreeSet<PathBuf>,
    names: &[String],
) -> Option<Vec<String>> {
    let new_executables = new_executables(build_dir, before);
    let file = names.iter().find_map(|name| {
        new_executables.iter().find(|it| normalize_name(&it.stem()) == normalize_name(name))
    });
    file.map(|file| command(build_dir, file))
}

/// Returns the command for the newly built program. Prefers an executable with one of the given
/// names, then `main`, then the only one. Fails if several are possible.
pub fn program(
    build_dir: &BuildDir,
    before: &BTreeSet<PathBuf>,
    names: &[String],
) -> Result<Option<Vec<String>>, GradingMachineError> {
    if let Some(command) = named(build_dir, before, &[names, &["main".into()]].concat()) {
        return Ok(Some(command));
    }
    let mut new_executables = new_executables(build_dir, before);
    let is_a_test = |file: &File| normalize_name(&file.stem()).contains("test");
    if !new_executables.iter().all(is_a_test) {
        new_executables.retain(|file| !is_a_test(file));
    }
    match &new_executables[..] {
        [] => Ok(None),
        [only] => Ok(Some(command(build_dir, only))),
        _ => Err(GradingMachineError(format!(
            "the build made {}: call the program `main`, or give the exercise its own `run`",
            list(new_executables.iter().map(File::name))
        ))),
    }
}
