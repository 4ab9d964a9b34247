//! Creates aliases for a program's files, so that paths which work on Windows or macOS also work on
//! Linux. Those systems may ignore letter case and Unicode normalization, and Windows separates
//! folders with backslashes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde::Serialize;

use crate::course::Exercise;
use crate::languages::source::{FileReference, LanguageScanningRules, ParsedSourceFile};
use crate::languages::{File, FileKind, strip_path_suffix};
use crate::text::{normalize_name, path_from};

/// The folder for generated headers that forward a miscapitalized include, such as `<Math.h>`, to
/// the real system header.
pub const HEADERS_FOLDER: &str = ".system-headers";

/// An extra name for a file, which matches the spelling in the student's code.
#[derive(Debug, Clone, Serialize)]
pub enum FileNameAlias {
    /// A symlink at `path` to the file or folder `target`. The target may not exist until a test
    /// case supplies it.
    Link { path: PathBuf, target: PathBuf },
    /// A system header that the student's code includes with an unusual spelling, such as `Math.h`.
    SystemHeader { spelling: String },
}

/// Returns the aliases that are needed for the includes, imports and file paths in `files` to
/// resolve on Linux.
pub fn needed(files: &[File], exercise: &Exercise) -> Vec<FileNameAlias> {
    let is_read =
        |it: &&File| it.is_code() || matches!(it.kind, FileKind::BuildFile(_) | FileKind::Script);
    let sources: Vec<(&File, ParsedSourceFile)> =
        files.iter().filter(is_read).map(|it| (it, ParsedSourceFile::read(it))).collect();
    if sources.is_empty() {
        return Vec::new();
    }
    let known = FilesAProgramMayOpen::new(files, exercise);
    let mut links = BTreeMap::new();
    let mut headers = BTreeSet::new();
    for (file, source) in &sources {
        for mut reference in source.references() {
            if source.syntax == LanguageScanningRules::WORDS && reference.path.ends_with(".o") {
                // When a Makefile mentions `name.o`, Make looks for `name.c` or `name.cpp`, so
                // those files may need aliases.
                reference.path.truncate(reference.path.len() - 2);
                for extension in ["c", "cpp"] {
                    links.extend(known.links_for(
                        &FileReference { extension: Some(extension), ..reference.clone() },
                        file,
                    ));
                }
            } else if reference.extension != Some("java") {
                links.extend(known.links_for(&reference, file));
            }
        }
        for name in source.system_includes() {
            let is_plain =
                name.chars().all(|it| it.is_ascii_alphanumeric() || "_+.\\".contains(it));
            if is_plain
                && !name.starts_with('.')
                && !known.by_name.contains_key(&normalize_name(name))
                && name != usual_spelling(name)
                && normalize_name(name) != "windows.h"
            {
                headers.insert(name.to_owned());
            }
        }
    }
    let links = links.into_iter().map(|(path, target)| FileNameAlias::Link { path, target });
    links
        .chain(headers.into_iter().map(|spelling| FileNameAlias::SystemHeader { spelling }))
        .collect()
}

fn usual_spelling(header: &str) -> String {
    header.to_lowercase().replace('\\', "/")
}

/// Returns the text of a header that forwards to the lower-case system header. It tries the exact
/// spelling first, because some real headers have capitals, such as `Python.h`.
fn header_alias(spelling: &str) -> String {
    let usual = usual_spelling(spelling);
    format!(
        "#if __has_include_next(<{spelling}>)\n#include_next <{spelling}>\n#else\n#include <{usual}>\n#endif\n"
    )
}

/// The files and folders that a program may open, including those that test cases supply or expect
/// it to write.
struct FilesAProgramMayOpen {
    /// Maps each normalized file or folder name to the paths that end in that name.
    by_name: HashMap<String, BTreeSet<PathBuf>>,
}

impl FilesAProgramMayOpen {
    fn new(files: &[File], exercise: &Exercise) -> Self {
        let mut paths: BTreeSet<&Path> = files.iter().map(|file| &*file.path).collect();
        for test in &exercise.tests {
            let case_files =
                test.cases.iter().flat_map(|case| case.files.iter().chain(&case.writes));
            paths.extend(test.files.iter().chain(case_files).map(|(name, _)| Path::new(name)));
        }
        let mut by_name: HashMap<String, BTreeSet<PathBuf>> = HashMap::new();
        for path in paths.into_iter().flat_map(Path::ancestors) {
            if let Some(name) = path.file_name() {
                by_name
                    .entry(normalize_name(&name.to_string_lossy()))
                    .or_default()
                    .insert(path.to_owned());
            }
        }
        Self { by_name }
    }

    /// Returns the symlinks that make a path in the source file `referrer` resolve, as
    /// `(link, target)` pairs.
    fn links_for(&self, reference: &FileReference, referrer: &File) -> Vec<(PathBuf, PathBuf)> {
        let written = reference.file();
        let parts: Vec<&str> =
            written.split('/').filter(|part| !["", ".", ".."].contains(part)).collect();
        let mut links = Vec::new();
        for part in &parts {
            for target in self.by_name.get(&normalize_name(part)).into_iter().flatten() {
                links.push((target.with_file_name(part), target.clone()));
            }
        }
        // Linux treats a path with backslashes as a single file name, so create a link with that
        // whole name.
        let name = reference.path.replace("\\\\", "\\");
        if name.contains('\\') && !name.contains('/') {
            let own_folder = referrer.path.parent().unwrap_or(Path::new(""));
            let targets = self.by_name.get(&reference.normalized_name()).into_iter().flatten();
            let tail: PathBuf = parts.iter().collect();
            for target in targets.filter(|target| strip_path_suffix(target, &tail).is_some()) {
                for folder in [own_folder, Path::new("")] {
                    links.extend(
                        [&name, &reference.path].map(|name| (folder.join(name), target.clone())),
                    );
                }
            }
        }
        links.retain(|(path, _)| {
            let name = normalize_name(&path.file_name().unwrap_or_default().to_string_lossy());
            !self.by_name.get(&name).is_some_and(|taken| taken.contains(path))
        });
        links
    }
}

impl FileNameAlias {
    /// Creates the alias on disk, in the source folder `folder`.
    pub fn make(&self, folder: &Path) -> io::Result<()> {
        match self {
            Self::Link { path, target } => {
                let parent = path.parent().unwrap_or(Path::new(""));
                // Skip a link that is further above the program's folder than its target. The
                // target's relative path would need folder names that are not known here.
                let levels_up = |path: &Path| {
                    path.components().filter(|it| *it == Component::ParentDir).count()
                };
                if levels_up(parent) > levels_up(target) {
                    return Ok(());
                }
                fs::create_dir_all(folder.join(parent))?;
                match std::os::unix::fs::symlink(path_from(parent, target), folder.join(path)) {
                    // On a case-insensitive file system the name already exists, so no link is
                    // needed.
                    Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => Ok(()),
                    made => made,
                }
            }
            Self::SystemHeader { spelling } => {
                let headers = folder.join(HEADERS_FOLDER);
                fs::create_dir_all(&headers)?;
                fs::write(headers.join(spelling), header_alias(spelling))
            }
        }
    }
}
