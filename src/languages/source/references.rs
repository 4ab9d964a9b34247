//! Finds the files that a source file refers to through imports, includes and string literals.

use std::path::Path;

use super::{LanguageScanningRules, ParsedSourceFile, pattern};
use crate::text::normalize_name;

/// A string literal longer than this is assumed to be a message or data, not a file path.
const MAX_PATH_BYTES: usize = 200;

/// An import, include or string literal that may refer to another file.
#[derive(Debug, Clone, PartialEq)]
pub struct FileReference {
    /// The path as written in the source code. In a module name, dots are replaced by slashes, so
    /// `a.b` becomes `a/b`.
    pub path: String,
    /// The file extension that the language adds to an imported module's name, such as `py`. It is
    /// `None` for a plain path.
    pub extension: Option<&'static str>,
}

impl FileReference {
    pub fn to_module(path: impl Into<String>, extension: &'static str) -> Self {
        Self { path: path.into(), extension: Some(extension) }
    }

    /// Creates a reference from a string. Returns `None` if the string is empty, too long for a
    /// path, or has a newline.
    pub fn to_path(text: &str) -> Option<Self> {
        let may_be_a_path = (1..=MAX_PATH_BYTES).contains(&text.len()) && !text.contains('\n');
        may_be_a_path.then(|| Self { path: text.into(), extension: None })
    }

    /// Returns the path of the referenced file, with forward slashes and with the extension added
    /// for a module.
    pub fn file(&self) -> String {
        let path = self.path.replace("\\\\", "/").replace('\\', "/");
        match self.extension {
            Some(extension) => format!("{path}.{extension}"),
            None => path,
        }
    }

    /// Returns the name of the referenced file without its folder, normalized for case-insensitive
    /// comparison.
    pub fn normalized_name(&self) -> String {
        normalize_name(self.file().trim_end_matches('/').rsplit('/').next().unwrap_or_default())
    }

    /// Returns whether any component of the referenced path matches the name of `file`.
    pub fn names(&self, file: &Path) -> bool {
        let Some(name) = file.file_name().map(|name| normalize_name(&name.to_string_lossy()))
        else {
            return false;
        };
        self.file().split('/').any(|part| normalize_name(part) == name)
    }
}

impl ParsedSourceFile {
    /// Returns the source file's imports, and each string literal that could be a path.
    pub fn references(&self) -> Vec<FileReference> {
        let mut references = (self.syntax.imports)(self);
        references
            .extend(self.literals.iter().filter_map(|literal| FileReference::to_path(literal)));
        references
    }

    /// Returns whether this is a C or C++ file with an `#include` line that contains `path`.
    pub fn includes(&self, path: &str) -> bool {
        let mut lines = self.text.lines().filter(|line| line.trim_start().starts_with('#'));
        self.syntax == LanguageScanningRules::C
            && lines.any(|line| line.contains("include") && line.contains(path))
    }

    /// Returns the header names in the file's `#include <…>` lines.
    pub fn system_includes(&self) -> Vec<&str> {
        let includes = pattern!(r"#[ \t]*include[ \t]*<([^>\n]+)>").captures_iter(&self.code);
        includes.filter_map(|found| Some(found.get(1)?.as_str())).collect()
    }
}
