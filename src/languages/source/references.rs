//! The other files that a source names.

use std::path::Path;

use super::{ParsedSourceFile, SyntaxRules, pattern};
use crate::text::normalize_name;

/// A longer literal is a message or data.
const MAX_PATH_BYTES: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub struct FileReference {
    /// As the source spells it. The dots between the parts of a module's name are slashes here.
    pub path: String,
    /// For a module, the extension that the language adds to find its file.
    pub extension: Option<&'static str>,
}

impl FileReference {
    pub fn to_module(path: impl Into<String>, extension: &'static str) -> Self {
        Self { path: path.into(), extension: Some(extension) }
    }

    /// Returns `None` for a text that cannot be a path.
    pub fn to_path(text: &str) -> Option<Self> {
        let may_be_a_path = (1..=MAX_PATH_BYTES).contains(&text.len()) && !text.contains('\n');
        may_be_a_path.then(|| Self { path: text.into(), extension: None })
    }

    /// The path of the file that it leads to, with forward slashes.
    pub fn file(&self) -> String {
        let path = self.path.replace("\\\\", "/").replace('\\', "/");
        match self.extension {
            Some(extension) => format!("{path}.{extension}"),
            None => path,
        }
    }

    /// The last part of that path, in the form in which names are compared.
    pub fn normalized_name(&self) -> String {
        normalize_name(self.file().trim_end_matches('/').rsplit('/').next().unwrap_or_default())
    }

    /// Whether it leads to a file of this name, or into a folder of this name.
    pub fn names(&self, file: &Path) -> bool {
        let Some(name) = file.file_name().map(|name| normalize_name(&name.to_string_lossy()))
        else {
            return false;
        };
        self.file().split('/').any(|part| normalize_name(part) == name)
    }
}

impl ParsedSourceFile {
    /// Its imports, and each text in it that could be a path.
    pub fn references(&self) -> Vec<FileReference> {
        let mut references = (self.syntax.imports)(self);
        references
            .extend(self.literals.iter().filter_map(|literal| FileReference::to_path(literal)));
        references
    }

    /// Whether one of its `#include` lines has this path.
    pub fn includes(&self, path: &str) -> bool {
        let mut lines = self.text.lines().filter(|line| line.trim_start().starts_with('#'));
        self.syntax == SyntaxRules::C
            && lines.any(|line| line.contains("include") && line.contains(path))
    }

    /// The names in its `#include <…>` lines.
    pub fn system_includes(&self) -> Vec<&str> {
        let includes = pattern!(r"#[ \t]*include[ \t]*<([^>\n]+)>").captures_iter(&self.code);
        includes.filter_map(|found| Some(found.get(1)?.as_str())).collect()
    }
}
