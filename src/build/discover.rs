//! Finds the program that a build tool made.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::build_dir::BuildDir;
use crate::languages::{File, FileKind};
use crate::sandbox::GraderFault;
use crate::text::{list, normalize_name};

/// The executables under `home`, less those that build tools make for their own use.
pub fn executables(home: &Path) -> BTreeSet<PathBuf> {
    let is_internal = |path: &Path| {
        path.ends_with("CMakeFiles")
            || ["release/deps", "release/build", "debug/deps", "debug/build"]
                .iter()
                .any(|it| path.ends_with(it))
    };
    let walk = WalkDir::new(home).into_iter().filter_entry(|entry| !is_internal(entry.path()));
    let may_run = |entry: &walkdir::DirEntry| {
        entry.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o100 != 0)
    };
    walk.flatten().filter(may_run).map(walkdir::DirEntry::into_path).collect()
}

fn made(build_dir: &BuildDir, before: &BTreeSet<PathBuf>) -> Vec<File> {
    let after = executables(build_dir.home());
    let files = after.difference(before).map(|path| File::at(path, path.clone()));
    let is_library = |file: &File| file.name().contains(".so") || file.name().ends_with(".dylib");
    files.filter(|file| !is_library(file) && file.kind != FileKind::Product).collect()
}

/// One that was made among the sources runs from the case's own copy of them.
fn command(build_dir: &BuildDir, file: &File) -> Vec<String> {
    let path = file
        .path
        .strip_prefix(build_dir.sources())
        .map_or(file.path.clone(), |inside| Path::new(".").join(inside));
    vec![path.to_string_lossy().into_owned()]
}

/// The new executable that has the first of these names.
pub fn named(
    build_dir: &BuildDir,
    before: &BTreeSet<PathBuf>,
    names: &[String],
) -> Option<Vec<String>> {
    let made = made(build_dir, before);
    let file = names
        .iter()
        .find_map(|name| made.iter().find(|it| normalize_name(&it.stem()) == normalize_name(name)));
    file.map(|file| command(build_dir, file))
}

/// The new executable that has one of these names, or is `main`, or else is the only one.
pub fn program(
    build_dir: &BuildDir,
    before: &BTreeSet<PathBuf>,
    names: &[String],
) -> Result<Option<Vec<String>>, GraderFault> {
    if let Some(command) = named(build_dir, before, &[names, &["main".into()]].concat()) {
        return Ok(Some(command));
    }
    let mut made = made(build_dir, before);
    let is_a_test = |file: &File| normalize_name(&file.stem()).contains("test");
    if !made.iter().all(is_a_test) {
        made.retain(|file| !is_a_test(file));
    }
    match &made[..] {
        [] => Ok(None),
        [only] => Ok(Some(command(build_dir, only))),
        _ => Err(GraderFault(format!(
            "the build made {}: call the program `main`, or give the exercise its own `run`",
            list(made.iter().map(File::name))
        ))),
    }
}
