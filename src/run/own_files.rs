//! Copies the source files that each student wrote into the results folder, so that they can be
//! compared and exported later.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use crate::course::Exercise;
use crate::input::InputError;
use crate::languages::{File, FileKind};
use crate::resolve::CandidateProgram;
use crate::results::ResultsFolder;
use crate::text::unix_line_ends;

/// Files larger than this are not stored, because they are usually generated code or data.
const MAX_SOURCE_BYTES: u64 = 1 << 20;

/// The hashes of an exercise's starter and provided files, which every student receives.
pub struct HandoutFileHashes(HashSet<String>);

/// Returns a source file's hash and contents, with Unix line endings. Returns `None` if the file is
/// not source code, or is empty, too large or unreadable.
fn read_source(file: &File) -> Option<(String, Vec<u8>)> {
    let is_source = matches!(
        file.kind,
        FileKind::Source(_) | FileKind::Header | FileKind::Script | FileKind::Foreign
    );
    if !is_source || fs::metadata(&file.origin).ok()?.len() > MAX_SOURCE_BYTES {
        return None;
    }
    let text = unix_line_ends(fs::read(&file.origin).ok()?);
    (!text.is_empty()).then(|| (blake3::hash(&text).to_hex()[..32].to_owned(), text))
}

impl HandoutFileHashes {
    pub fn of(exercise: &Exercise) -> Self {
        let overlays = exercise.starters.iter().chain(&exercise.provided);
        let files = overlays.flat_map(|overlay| File::list(&overlay.folder).unwrap_or_default());
        Self(files.filter_map(|file| Some(read_source(&file)?.0)).collect())
    }

    /// Stores the source files that the student wrote or changed. Returns a map from each file's
    /// path to its hash.
    pub fn store_student_sources(
        &self,
        candidate: &CandidateProgram,
        exercise: &Exercise,
        store: &ResultsFolder,
    ) -> Result<BTreeMap<String, String>, InputError> {
        let is_instructors =
            |file: &File| exercise.protected.as_ref().is_some_and(|lab| lab.contains(&file.path));
        let mut hashes = BTreeMap::new();
        for file in candidate.own_files.iter().filter(|file| !is_instructors(file)) {
            if let Some((hash, text)) = read_source(file)
                && !self.0.contains(&hash)
            {
                store.write_source(&hash, &text)?;
                hashes.insert(file.path.to_string_lossy().into_owned(), hash);
            }
        }
        Ok(hashes)
    }
}
