//! Claims the files that belong to a secret one by their names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::claims::Precision;
use super::offers::Offer;
use super::uses::Uses;
use crate::languages::Kind;

impl Uses {
    /// A backup is as secret as its original, and `test_hard.json` is as secret as `test_hard.py`.
    pub fn add_companions(&mut self) {
        let mut originals: HashMap<PathBuf, Vec<&Offer>> = HashMap::new();
        for offer in &self.offers {
            if self.hidden_claim(&offer.file.origin) == Some(Precision::EXACT) {
                originals.entry(without_extensions(&offer.file.origin)).or_default().push(offer);
            }
        }
        for offer in &self.offers {
            let file = &offer.file;
            let is_its_companion = |original: &&Offer| {
                let is_a_backup = is_a_backup(&file.name(), &original.file.name());
                is_a_backup || (file.kind != Kind::Header && original.is_a_suite())
            };
            let alike = originals.get(&without_extensions(&file.origin));
            if alike.into_iter().flatten().any(is_its_companion) {
                self.hidden.add(&file.origin, Precision::EXACT);
            }
        }
    }
}

fn without_extensions(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut parts = name.trim_start_matches(['.', '#']).split(['.', '~', '#']);
    path.with_file_name(parts.next().unwrap_or_default())
}

/// Editors leave `a.c~`, `a.c.bak`, `#a.c#` and `.a.c.swp` beside `a.c`.
fn is_a_backup(name: &str, original: &str) -> bool {
    let ending = name.trim_start_matches(['.', '#']).strip_prefix(original);
    ending.is_some_and(|ending| ending.starts_with(['.', '~', '#']))
}
