//! Further names for a program's files, so that a path works here if it works on Windows or macOS.
//! There, letter case and Unicode form do not matter, and a backslash separates folders.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use serde::Serialize;

use crate::course::Exercise;
use crate::languages::source::{FileReference, ParsedSourceFile, SyntaxRules};
use crate::languages::{File, FileKind};
use crate::text::{normalize_name, path_from};

/// The folder, beside the sources, that has the system headers under the spellings that they use.
pub const HEADERS_FOLDER: &str = ".system-headers";

#[derive(Debug, Clone, Serialize)]
pub enum FileNameAlias {
    /// A link at `path` to the file or folder `target`, which a case may only bring later.
    Link { path: PathBuf, target: PathBuf },
    /// A system header that is included as `spelling`, such as `Math.h`.
    SystemHeader { spelling: String },
}

/// The aliases that the references in `files` need.
pub fn needed(files: &[File], exercise: &Exercise) -> Vec<FileNameAlias> {
    let is_read =
        |it: &&File| it.is_code() || matches!(it.kind, FileKind::BuildFile(_) | FileKind::Script);
    let sources: Vec<(&File, ParsedSourceFile)> =
        files.iter().filter(is_read).map(|it| (it, ParsedSourceFile::read(it))).collect();
    if sources.is_empty() {
        return Vec::new();
    }
    let known = KnownPaths::new(files, exercise);
    let mut links = BTreeMap::new();
    let mut headers = BTreeSet::new();
    for (file, source) in &sources {
        for mut reference in source.references() {
            if source.syntax == SyntaxRules::WORDS && reference.path.ends_with(".o") {
                // Make looks for the source that has an object's name.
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

/// A real header with capitals in its name, such as `Python.h`, comes before the usual spelling.
fn header_alias(spelling: &str) -> String {
    let usual = usual_spelling(spelling);
    format!(
        "#if __has_include_next(<{spelling}>)\n#include_next <{spelling}>\n#else\n#include <{usual}>\n#endif\n"
    )
}

/// The files and folders that a program finds, with those that cases bring or ask for.
struct KnownPaths {
    /// By the normalized name of each one's last part.
    by_name: HashMap<String, BTreeSet<PathBuf>>,
}

impl KnownPaths {
    fn new(files: &[File], exercise: &Exercise) -> Self {
        let mut paths: BTreeSet<&Path> = files.iter().map(|file| &*file.path).collect();
        for test in &exercise.tests {
            let of_cases = test.cases.iter().flat_map(|case| case.files.iter().chain(&case.writes));
            paths.extend(test.files.iter().chain(of_cases).map(|(name, _)| Path::new(name)));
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

    /// Each link, as its path and its target, with which `user` finds what it refers to.
    fn links_for(&self, reference: &FileReference, user: &File) -> Vec<(PathBuf, PathBuf)> {
        let written = reference.file();
        let parts: Vec<&str> =
            written.split('/').filter(|part| !["", ".", ".."].contains(part)).collect();
        let mut links = Vec::new();
        for part in &parts {
            for target in self.by_name.get(&normalize_name(part)).into_iter().flatten() {
                links.push((target.with_file_name(part), target.clone()));
            }
        }
        // Linux takes a path with backslashes for one long name.
        let name = reference.path.replace("\\\\", "\\");
        if name.contains('\\') && !name.contains('/') {
            let own_folder = user.path.parent().unwrap_or(Path::new(""));
            let targets = self.by_name.get(&reference.normalized_name()).into_iter().flatten();
            for target in targets.filter(|it| {
                crate::languages::root_of(it, &parts.iter().collect::<PathBuf>()).is_some()
            }) {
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
    /// Makes it among the sources in `folder`.
    pub fn make(&self, folder: &Path) -> io::Result<()> {
        match self {
            Self::Link { path, target } => {
                let parent = path.parent().unwrap_or(Path::new(""));
                // A link cannot name the way back down from above the program's folder.
                let climbs = |path: &Path| {
                    path.components().filter(|it| *it == Component::ParentDir).count()
                };
                if climbs(parent) > climbs(target) {
                    return Ok(());
                }
                fs::create_dir_all(folder.join(parent))?;
                match std::os::unix::fs::symlink(path_from(parent, target), folder.join(path)) {
                    // This disk ignores letter case itself.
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
