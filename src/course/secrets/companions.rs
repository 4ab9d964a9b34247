//! Marks a file as secret when its name shows that it belongs with a secret file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::claims::FileNameMatchRank;
use super::offers::FileGivenToStudents;
use super::uses::CourseFileReferences;
use crate::languages::FileKind;

impl CourseFileReferences {
    /// Marks backups of secret files as secret. Also marks files named after a secret test suite,
    /// such as `test_hard.json` beside `test_hard.py`.
    pub fn add_companions(&mut self) {
        let mut originals: HashMap<PathBuf, Vec<&FileGivenToStudents>> = HashMap::new();
        for offer in &self.offers {
            if self.hidden_claim(&offer.file.origin) == Some(FileNameMatchRank::EXACT) {
                originals.entry(without_extensions(&offer.file.origin)).or_default().push(offer);
            }
        }
        for offer in &self.offers {
            let file = &offer.file;
            let is_its_companion = |original: &&FileGivenToStudents| {
                let is_a_backup = is_a_backup(&file.name(), &original.file.name());
                is_a_backup || (file.kind != FileKind::Header && original.is_a_suite())
            };
            let alike = originals.get(&without_extensions(&file.origin));
            if alike.into_iter().flatten().any(is_its_companion) {
                self.hidden.add(&file.origin, FileNameMatchRank::EXACT);
            }
        }
    }
}

fn without_extensions(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut parts = name.trim_start_matches(['.', '#']).split(['.', '~', '#']);
    path.with_file_name(parts.next().unwrap_or_default())
}

/// Whether `name` is an editor's backup of `original`. Backups of `a.c` include `a.c~`, `a.c.bak`,
/// `#a.c#` and `.a.c.swp`.
fn is_a_backup(name: &str, original: &str) -> bool {
    let ending = name.trim_start_matches(['.', '#']).strip_prefix(original);
    ending.is_some_and(|ending| ending.starts_with(['.', '~', '#']))
}
