//! Works out which files of a submission depend on which others. Files are identified by their
//! index in the list of files.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::source::{
    FileReference, FunctionOrClassDefinition, LanguageScanningRules, ParsedSourceFile,
    is_python_library,
};
use super::{DraftOrFinalFileName, File, FileKind, version_hint};
use crate::text::normalize_name;
use crate::text::parent;

/// The dependency graph of a submission's files, based on imports, includes and the names that each
/// file defines.
pub struct FileDependencyGraph {
    pub files: Vec<File>,
    /// Each file's path as the student submitted it, before any `.txt` suffix was removed.
    pub labels: Vec<String>,
    by_name: HashMap<String, Vec<usize>>,
    sources: Vec<OnceCell<ParsedSourceFile>>,
    definitions: OnceCell<CodeDefinitionLookupTable>,
    used: OnceCell<HashSet<usize>>,
}

/// Records which source files define which functions and classes.
#[derive(Default)]
struct CodeDefinitionLookupTable {
    of_file: HashMap<usize, Vec<FunctionOrClassDefinition>>,
    /// Maps a language's syntax name and an identifier to the files that define the identifier.
    by_name: HashMap<(&'static str, String), Vec<usize>>,
    /// Maps a language's syntax name and a function or class signature to the files that define it.
    by_signature: HashMap<(&'static str, String), Vec<usize>>,
}

impl FileDependencyGraph {
    pub fn new(submitted: &[File]) -> Self {
        let labels = submitted.iter().map(|file| file.path.display().to_string()).collect();
        let mut files = submitted.to_vec();
        // Notepad saves `main.py` as `main.py.txt`, so remove the `.txt` from such source files.
        for file in files.iter_mut().filter(|file| file.is_source_saved_as_text()) {
            let mut path = file.path.with_extension("");
            if submitted.iter().any(|other| other.path == path) {
                let extension = path.extension().unwrap_or_default().display().to_string();
                let stem = path.file_stem().unwrap_or_default().display().to_string();
                path.set_file_name(format!("{stem}_2.{extension}"));
            }
            *file = File::at(&file.origin, path);
        }
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, file) in files.iter().enumerate() {
            by_name.entry(normalize_name(&file.name())).or_default().push(index);
        }
        let sources = files.iter().map(|_| OnceCell::new()).collect();
        Self {
            files,
            labels,
            by_name,
            sources,
            definitions: OnceCell::new(),
            used: OnceCell::new(),
        }
    }

    pub fn source(&self, index: usize) -> &ParsedSourceFile {
        self.sources[index].get_or_init(|| ParsedSourceFile::read(&self.files[index]))
    }

    fn definitions(&self) -> &CodeDefinitionLookupTable {
        self.definitions.get_or_init(|| {
            let mut all = CodeDefinitionLookupTable::default();
            for (index, file) in self.files.iter().enumerate() {
                if file.language().is_none_or(|language| language.is_interpreted) {
                    continue;
                }
                let source = self.source(index);
                let own = source.definitions();
                for FunctionOrClassDefinition { name, signature } in own.iter().cloned() {
                    all.by_name.entry((source.syntax.name, name)).or_default().push(index);
                    all.by_signature
                        .entry((source.syntax.name, signature))
                        .or_default()
                        .push(index);
                }
                all.of_file.insert(index, own);
            }
            all
        })
    }

    fn definitions_of(&self, index: usize) -> &[FunctionOrClassDefinition] {
        self.definitions().of_file.get(&index).map_or(&[], Vec::as_slice)
    }

    /// Returns the other files that define one of the same functions or classes as this file. They
    /// are usually other versions of it, and cannot be linked with it.
    pub fn rivals(&self, index: usize) -> Vec<usize> {
        let mut rivals = Vec::new();
        for definition in self.definitions_of(index) {
            let key = (self.source(index).syntax.name, definition.signature.clone());
            rivals.extend(self.definitions().by_signature[&key].iter().filter(|it| **it != index));
        }
        rivals.sort_unstable();
        rivals.dedup();
        rivals
    }

    /// Returns whether another file of the submission depends on this file. Use by a unit-test
    /// suite does not count.
    pub fn is_used(&self, index: usize) -> bool {
        let used = self.used.get_or_init(|| {
            let mut used = HashSet::new();
            for referrer in (0..self.files.len()).filter(|it| self.files[*it].is_code()) {
                if self.files.len() > 1 && !self.source(referrer).is_a_suite() {
                    used.extend(self.referenced_by(referrer));
                    used.extend(self.definers(referrer).into_iter().flatten());
                }
            }
            used
        });
        used.contains(&index)
    }

    /// Returns the `first` files followed by all their direct and indirect dependencies. A
    /// dependency is skipped if it would define a function or class a second time.
    pub fn parts(&self, first: &[usize]) -> Vec<usize> {
        let mut parts = first.to_vec();
        let mut seen: HashSet<usize> = first.iter().copied().collect();
        let mut ruled_out: HashSet<usize> = first.iter().flat_map(|it| self.rivals(*it)).collect();
        let mut next = 0;
        while let Some(&referrer) = parts.get(next) {
            next += 1;
            if !self.files[referrer].is_code() {
                continue;
            }
            let named = self.referenced_by(referrer).into_iter().map(|index| vec![index]);
            for mut choices in named.chain(self.definers(referrer)) {
                if choices.iter().any(|index| seen.contains(index)) {
                    continue;
                }
                choices.retain(|index| !ruled_out.contains(index));
                if let Some(part) = self.nearest(referrer, choices) {
                    seen.insert(part);
                    ruled_out.extend(self.rivals(part));
                    parts.push(part);
                }
            }
        }
        parts
    }

    /// Returns the files that `referrer` imports, includes or mentions by path. For a header such
    /// as `list.h`, the result also has the matching `list.c`.
    fn referenced_by(&self, referrer: usize) -> Vec<usize> {
        let source = self.source(referrer);
        let mut named = Vec::new();
        for reference in source.references() {
            let mut choices = match reference.extension {
                Some("py") => self.python_modules(referrer, &reference),
                _ => self.with_name(&reference),
            };
            // A string literal such as "main.c" does not make that source file a dependency. Only
            // an import or an `#include` does.
            let is_import =
                reference.extension.is_some() || source.syntax == LanguageScanningRules::JAVASCRIPT;
            choices.retain(|index| {
                let is_source = matches!(self.files[*index].kind, FileKind::Source(_));
                *index != referrer && (is_import || !is_source || source.includes(&reference.path))
            });
            named.extend(self.nearest(referrer, choices));
        }
        if self.files[referrer].kind == FileKind::Header {
            let stem = normalize_name(&self.files[referrer].stem());
            let names = ["c", "cpp", "cc", "cxx"].map(|extension| format!("{stem}.{extension}"));
            let sources = names.iter().filter_map(|name| self.by_name.get(name)).flatten();
            let libraries = sources.copied().filter(|index| !self.source(*index).can_start());
            named.extend(self.nearest(referrer, libraries.collect()));
        }
        named
    }

    /// Returns the files that have the referenced file name. If some of them also match the
    /// reference's folders, returns only those.
    fn with_name(&self, reference: &FileReference) -> Vec<usize> {
        let mut choices =
            self.by_name.get(&reference.normalized_name()).cloned().unwrap_or_default();
        let tail = reference.file();
        let tail = tail.trim_start_matches(['.', '/']);
        let has_tail =
            |index: &usize| strip_path_suffix(&self.files[*index].path, tail.as_ref()).is_some();
        if choices.iter().any(has_tail) {
            choices.retain(has_tail);
        }
        choices
    }

    /// Returns the files that a Python import could resolve to, searching the importing file's
    /// folder and the folders above it.
    fn python_modules(&self, referrer: usize, reference: &FileReference) -> Vec<usize> {
        let own_folder = parent(&self.files[referrer].path);
        let module = reference.path.trim_start_matches("./");
        let mut found = Vec::new();
        for path in [format!("{module}.py"), format!("{module}/__init__.py")].map(PathBuf::from) {
            let name = normalize_name(&path.file_name().unwrap_or_default().to_string_lossy());
            for &index in self.by_name.get(&name).into_iter().flatten() {
                let Some(root) = strip_path_suffix(&self.files[index].path, &path) else {
                    continue;
                };
                let is_above = own_folder.starts_with(&root) && !is_python_library(module);
                if root == own_folder || is_above {
                    found.push(index);
                }
            }
        }
        found
    }

    /// Returns, for each identifier that `referrer` uses but does not define, the files that define
    /// it.
    fn definers(&self, referrer: usize) -> Vec<Vec<usize>> {
        let source = self.source(referrer);
        if self.definitions().of_file.is_empty() {
            return Vec::new();
        }
        let own: HashSet<&str> = self.definitions_of(referrer).iter().map(|it| &*it.name).collect();
        let mut names: Vec<&str> = source.names_used().difference(&own).copied().collect();
        names.sort_unstable();
        let by_name = &self.definitions().by_name;
        let definers =
            names.iter().filter_map(|it| by_name.get(&(source.syntax.name, (*it).into())));
        definers.cloned().collect()
    }

    /// Picks the file that is closest to `referrer` in the folder tree. Ties go to a file whose
    /// name does not suggest an old version, and then to the shorter path.
    fn nearest(&self, referrer: usize, choices: Vec<usize>) -> Option<usize> {
        let from = parent(&self.files[referrer].path);
        choices.into_iter().min_by_key(|index| {
            let path = &self.files[*index].path;
            let shared = from.iter().zip(path).take_while(|(a, b)| a == b).count();
            (
                Reverse(shared),
                path.iter().count(),
                version_hint(path) == DraftOrFinalFileName::Earlier,
                path.as_os_str().len(),
            )
        })
    }
}

/// Strips the suffix `tail` from `path`, ignoring letter case and Unicode normalization. For
/// example, `a/B/c.py` with the tail `b/c.py` gives `a`.
pub fn strip_path_suffix(path: &Path, tail: &Path) -> Option<PathBuf> {
    let normalized = |path: &Path| PathBuf::from(normalize_name(&path.to_string_lossy()));
    let root = path.ancestors().nth(tail.iter().count())?;
    normalized(path).ends_with(normalized(tail)).then(|| root.to_owned())
}
