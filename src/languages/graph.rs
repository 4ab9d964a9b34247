//! Which files of a submission use which others. A file is known here by its place in the list.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::source::{
    CodeDefinition, FileReference, ParsedSourceFile, SyntaxRules, is_python_library,
};
use super::{File, FileKind, FileVersionHint, age_of};
use crate::text::normalize_name;
use crate::text::parent;

pub struct FileGraph {
    pub files: Vec<File>,
    /// Each file's path as it was handed in.
    pub labels: Vec<String>,
    by_name: HashMap<String, Vec<usize>>,
    sources: Vec<OnceCell<ParsedSourceFile>>,
    definitions: OnceCell<DefinitionIndex>,
    used: OnceCell<HashSet<usize>>,
}

#[derive(Default)]
struct DefinitionIndex {
    of_file: HashMap<usize, Vec<CodeDefinition>>,
    /// The keys of these two maps are the name of a syntax, and a name or a signature.
    by_name: HashMap<(&'static str, String), Vec<usize>>,
    by_signature: HashMap<(&'static str, String), Vec<usize>>,
}

impl FileGraph {
    pub fn new(handed_in: &[File]) -> Self {
        let labels = handed_in.iter().map(|file| file.path.display().to_string()).collect();
        let mut files = handed_in.to_vec();
        // Notepad adds .txt to the name of a source.
        for file in files.iter_mut().filter(|file| file.is_source_saved_as_text()) {
            let mut path = file.path.with_extension("");
            if handed_in.iter().any(|other| other.path == path) {
                let extension = path.extension().unwrap_or_default().display().to_string();
                let stem = path.file_stem().unwrap_or_default().display().to_string();
                path.set_file_name(format!("{stem}_2.{extension}"));
            }
            *file = File::at(&file.origin, path);
        }
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, file) in files.iter().enumerate() {
            by_name.entry(normalize_name(&file.name())).or_default().push(place);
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

    pub fn source(&self, place: usize) -> &ParsedSourceFile {
        self.sources[place].get_or_init(|| ParsedSourceFile::read(&self.files[place]))
    }

    fn definitions(&self) -> &DefinitionIndex {
        self.definitions.get_or_init(|| {
            let mut all = DefinitionIndex::default();
            for (place, file) in self.files.iter().enumerate() {
                if file.language().is_none_or(|language| language.is_interpreted) {
                    continue;
                }
                let source = self.source(place);
                let own = source.definitions();
                for CodeDefinition { name, signature } in own.iter().cloned() {
                    all.by_name.entry((source.syntax.name, name)).or_default().push(place);
                    all.by_signature
                        .entry((source.syntax.name, signature))
                        .or_default()
                        .push(place);
                }
                all.of_file.insert(place, own);
            }
            all
        })
    }

    fn definitions_of(&self, place: usize) -> &[CodeDefinition] {
        self.definitions().of_file.get(&place).map_or(&[], Vec::as_slice)
    }

    /// The files that define something which this one defines too, as its other versions do.
    pub fn rivals(&self, place: usize) -> Vec<usize> {
        let mut rivals = Vec::new();
        for definition in self.definitions_of(place) {
            let key = (self.source(place).syntax.name, definition.signature.clone());
            rivals.extend(self.definitions().by_signature[&key].iter().filter(|it| **it != place));
        }
        rivals.sort_unstable();
        rivals.dedup();
        rivals
    }

    /// Whether another file of the submission needs this one. A unit-test suite does not count.
    pub fn is_used(&self, place: usize) -> bool {
        let used = self.used.get_or_init(|| {
            let mut used = HashSet::new();
            for user in (0..self.files.len()).filter(|it| self.files[*it].is_code()) {
                if self.files.len() > 1 && !self.source(user).is_a_suite() {
                    used.extend(self.named_by(user));
                    used.extend(self.definers(user).into_iter().flatten());
                }
            }
            used
        });
        used.contains(&place)
    }

    /// The `first` files with all that they need, and never two that are rivals.
    pub fn parts(&self, first: &[usize]) -> Vec<usize> {
        let mut parts = first.to_vec();
        let mut seen: HashSet<usize> = first.iter().copied().collect();
        let mut ruled_out: HashSet<usize> = first.iter().flat_map(|it| self.rivals(*it)).collect();
        let mut next = 0;
        while let Some(&user) = parts.get(next) {
            next += 1;
            if !self.files[user].is_code() {
                continue;
            }
            let named = self.named_by(user).into_iter().map(|place| vec![place]);
            for mut choices in named.chain(self.definers(user)) {
                if choices.iter().any(|place| seen.contains(place)) {
                    continue;
                }
                choices.retain(|place| !ruled_out.contains(place));
                if let Some(part) = self.nearest(user, choices) {
                    seen.insert(part);
                    ruled_out.extend(self.rivals(part));
                    parts.push(part);
                }
            }
        }
        parts
    }

    /// The files that `user` names. A header also leads to the source that has its name.
    fn named_by(&self, user: usize) -> Vec<usize> {
        let source = self.source(user);
        let mut named = Vec::new();
        for reference in source.references() {
            let mut choices = match reference.extension {
                Some("py") => self.python_modules(user, &reference),
                _ => self.with_name(&reference),
            };
            // A text such as "usage: main.c" does not make that file a part of the program.
            let is_import =
                reference.extension.is_some() || source.syntax == SyntaxRules::JAVASCRIPT;
            choices.retain(|place| {
                let is_source = matches!(self.files[*place].kind, FileKind::Source(_));
                *place != user && (is_import || !is_source || source.includes(&reference.path))
            });
            named.extend(self.nearest(user, choices));
        }
        if self.files[user].kind == FileKind::Header {
            let stem = normalize_name(&self.files[user].stem());
            let names = ["c", "cpp", "cc", "cxx"].map(|extension| format!("{stem}.{extension}"));
            let sources = names.iter().filter_map(|name| self.by_name.get(name)).flatten();
            let libraries = sources.copied().filter(|place| !self.source(*place).can_start());
            named.extend(self.nearest(user, libraries.collect()));
        }
        named
    }

    /// The files that have the reference's name, and its folders too if any of them has.
    fn with_name(&self, reference: &FileReference) -> Vec<usize> {
        let mut choices =
            self.by_name.get(&reference.normalized_name()).cloned().unwrap_or_default();
        let tail = reference.file();
        let tail = tail.trim_start_matches(['.', '/']);
        let has_tail = |place: &usize| root_of(&self.files[*place].path, tail.as_ref()).is_some();
        if choices.iter().any(has_tail) {
            choices.retain(has_tail);
        }
        choices
    }

    /// The files that Python could find for an import, from the user's folder or one above it.
    fn python_modules(&self, user: usize, reference: &FileReference) -> Vec<usize> {
        let own_folder = parent(&self.files[user].path);
        let module = reference.path.trim_start_matches("./");
        let mut found = Vec::new();
        for path in [format!("{module}.py"), format!("{module}/__init__.py")].map(PathBuf::from) {
            let name = normalize_name(&path.file_name().unwrap_or_default().to_string_lossy());
            for &place in self.by_name.get(&name).into_iter().flatten() {
                let Some(root) = root_of(&self.files[place].path, &path) else { continue };
                let is_above = own_folder.starts_with(&root) && !is_python_library(module);
                if root == own_folder || is_above {
                    found.push(place);
                }
            }
        }
        found
    }

    /// For each name that `user` needs and does not define, the files that define it.
    fn definers(&self, user: usize) -> Vec<Vec<usize>> {
        let source = self.source(user);
        if self.definitions().of_file.is_empty() {
            return Vec::new();
        }
        let own: HashSet<&str> = self.definitions_of(user).iter().map(|it| &*it.name).collect();
        let mut names: Vec<&str> = source.names_used().difference(&own).copied().collect();
        names.sort_unstable();
        let by_name = &self.definitions().by_name;
        let definers =
            names.iter().filter_map(|it| by_name.get(&(source.syntax.name, (*it).into())));
        definers.cloned().collect()
    }

    fn nearest(&self, user: usize, choices: Vec<usize>) -> Option<usize> {
        let from = parent(&self.files[user].path);
        choices.into_iter().min_by_key(|place| {
            let path = &self.files[*place].path;
            let shared = from.iter().zip(path).take_while(|(a, b)| a == b).count();
            (
                Reverse(shared),
                path.iter().count(),
                age_of(path) == FileVersionHint::Earlier,
                path.as_os_str().len(),
            )
        })
    }
}

/// The folder from which `tail` leads to `path`, in any letter case or Unicode form.
pub fn root_of(path: &Path, tail: &Path) -> Option<PathBuf> {
    let folded = |path: &Path| PathBuf::from(normalize_name(&path.to_string_lossy()));
    let root = path.ancestors().nth(tail.iter().count())?;
    folded(path).ends_with(folded(tail)).then(|| root.to_owned())
}
