//! Finds which possibly secret files a source file mentions, such as by an import or a file name.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::offers::FileGivenToStudents;
use crate::languages::File;
use crate::languages::source::{FileReference, LanguageScanningRules, ParsedSourceFile};
use crate::text::normalize_name;

/// Files above this size are assumed to be data and are not searched for mentions. Reading them
/// would slow down every command.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// What a source file must contain to count as mentioning another file.
#[derive(Debug, Clone, PartialEq)]
pub enum FileMentionPattern {
    /// The source must contain the file's relative path, because the name alone could mean another
    /// file.
    Path,
    Name,
    /// The source must contain the file's name, or the name of the given folder that holds the
    /// file.
    NameOrFolder(String),
}

/// An index of files by name, so that a source is scanned once instead of once per file.
#[derive(Default)]
pub struct FileMentionLookupTable {
    by_name: HashMap<String, Vec<(usize, FileMentionPattern)>>,
    by_folder: HashMap<String, Vec<usize>>,
}

/// Reads a file as source text. Returns `None` if the file is missing or too large.
pub fn read(file: &File) -> Option<ParsedSourceFile> {
    let size = file.origin.metadata().ok()?.len();
    (size <= MAX_SOURCE_BYTES).then(|| ParsedSourceFile::read(file))
}

impl FileMentionLookupTable {
    /// Adds a file to the index. `offer_index` is the file's position in the list of offered files.
    pub fn add(&mut self, offer_index: usize, file: &File, required: FileMentionPattern) {
        if let FileMentionPattern::NameOrFolder(folder) = &required {
            self.by_folder.entry(normalize_name(folder)).or_default().push(offer_index);
        }
        self.by_name.entry(normalize_name(&file.name())).or_default().push((offer_index, required));
    }

    /// Returns the positions in `offers` of the indexed files that `source` mentions.
    pub fn mentioned_in(
        &self,
        source: &ParsedSourceFile,
        offers: &[FileGivenToStudents],
    ) -> HashSet<usize> {
        let mut mentioned = HashSet::new();
        for reference in source.references() {
            let written = normalize_name(&reference.file());
            for (offer_index, required) in
                self.by_name.get(&reference.normalized_name()).into_iter().flatten()
            {
                let path = normalize_name(&offers[*offer_index].file.path.to_string_lossy());
                if *required != FileMentionPattern::Path || Path::new(&written).ends_with(path) {
                    mentioned.insert(*offer_index);
                }
            }
            if let Some(folder) = folder_in(&reference, source) {
                mentioned.extend(self.by_folder.get(&folder).into_iter().flatten());
            }
        }
        // Java code can use a class of its own package without an import, so check every word too.
        if source.syntax == LanguageScanningRules::JAVA {
            for word in source.words() {
                let name = normalize_name(&format!("{word}.java"));
                for (offer_index, required) in self.by_name.get(&name).into_iter().flatten() {
                    let path = &offers[*offer_index].file.path;
                    let is_in_reach =
                        *required != FileMentionPattern::Path || path.iter().count() == 1;
                    if is_in_reach && source.mentions(path) {
                        mentioned.insert(*offer_index);
                    }
                }
            }
        }
        mentioned
    }
}

/// Returns the folder name that a string in source code refers to. For example, `maps`, `maps/` and
/// `maps/%d.txt` all give `maps`.
fn folder_in(reference: &FileReference, source: &ParsedSourceFile) -> Option<String> {
    let path = reference.file();
    let is_a_plain_word = source.syntax == LanguageScanningRules::WORDS && !path.contains('/');
    if reference.extension.is_some() || is_a_plain_word {
        return None;
    }
    let mut parts = path.rsplit('/');
    parts.find(|part| !part.is_empty() && !part.contains(['{', '%', '*'])).map(normalize_name)
}
