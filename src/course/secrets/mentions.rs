//! Finds which of the hidden side's files a source mentions.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::offers::Offer;
use crate::languages::File;
use crate::languages::source::{Reference, Source, Syntax};
use crate::text::normalize_name;

/// A larger file is data, and reading it would slow down every command.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// What has to stand in a source for it to mean a file.
#[derive(Debug, Clone, PartialEq)]
pub enum Spelling {
    /// The path by which programs find it. Its name alone could mean another file.
    Path,
    Name,
    /// Its name, or the name of this folder above it.
    NameOrFolder(String),
}

/// Files by their names, so that one source is not searched once for each file.
#[derive(Default)]
pub struct Lookup {
    by_name: HashMap<String, Vec<(usize, Spelling)>>,
    by_folder: HashMap<String, Vec<usize>>,
}

pub fn read(file: &File) -> Option<Source> {
    let size = file.origin.metadata().ok()?.len();
    (size <= MAX_SOURCE_BYTES).then(|| Source::read(file))
}

impl Lookup {
    /// `place` is the file's place among the offers.
    pub fn add(&mut self, place: usize, file: &File, spelling: Spelling) {
        if let Spelling::NameOrFolder(folder) = &spelling {
            self.by_folder.entry(normalize_name(folder)).or_default().push(place);
        }
        self.by_name.entry(normalize_name(&file.name())).or_default().push((place, spelling));
    }

    pub fn mentioned_in(&self, source: &Source, offers: &[Offer]) -> HashSet<usize> {
        let mut mentioned = HashSet::new();
        for reference in source.references() {
            let written = normalize_name(&reference.file());
            for (place, spelling) in
                self.by_name.get(&reference.normalized_name()).into_iter().flatten()
            {
                let path = normalize_name(&offers[*place].file.path.to_string_lossy());
                if *spelling != Spelling::Path || Path::new(&written).ends_with(path) {
                    mentioned.insert(*place);
                }
            }
            if let Some(folder) = folder_in(&reference, source) {
                mentioned.extend(self.by_folder.get(&folder).into_iter().flatten());
            }
        }
        // Java code uses a class of its own package without any import.
        if source.syntax == Syntax::Java {
            for word in source.words() {
                let name = normalize_name(&format!("{word}.java"));
                for (place, spelling) in self.by_name.get(&name).into_iter().flatten() {
                    let path = &offers[*place].file.path;
                    let is_in_reach = *spelling != Spelling::Path || path.iter().count() == 1;
                    if is_in_reach && source.mentions(path) {
                        mentioned.insert(*place);
                    }
                }
            }
        }
        mentioned
    }
}

/// The folder that a text such as `maps`, `maps/` or `maps/%d.txt` stands for.
fn folder_in(reference: &Reference, source: &Source) -> Option<String> {
    let path = reference.file();
    let is_a_plain_word = source.syntax == Syntax::Words && !path.contains('/');
    if reference.extension.is_some() || is_a_plain_word {
        return None;
    }
    let mut parts = path.rsplit('/');
    parts.find(|part| !part.is_empty() && !part.contains(['{', '%', '*'])).map(normalize_name)
}
