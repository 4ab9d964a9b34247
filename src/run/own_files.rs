//! Keeps each student's own source files with the results, to compare and to export.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use crate::course::Exercise;
use crate::input::InputError;
use crate::languages::{File, FileKind};
use crate::resolve::CandidateProgram;
use crate::results::ResultsFolder;
use crate::text::unix_line_ends;

/// A larger file is generated, or is data.
const MOST_BYTES: u64 = 1 << 20;

/// The hashes of the files that every student of an exercise is given.
pub struct HandedOutFiles(HashSet<String>);

fn read(file: &File) -> Option<(String, Vec<u8>)> {
    let is_source = matches!(
        file.kind,
        FileKind::Source(_) | FileKind::Header | FileKind::Script | FileKind::Foreign
    );
    if !is_source || fs::metadata(&file.origin).ok()?.len() > MOST_BYTES {
        return None;
    }
    let text = unix_line_ends(fs::read(&file.origin).ok()?);
    (!text.is_empty()).then(|| (blake3::hash(&text).to_hex()[..32].to_owned(), text))
}

impl HandedOutFiles {
    pub fn of(exercise: &Exercise) -> Self {
        let overlays = exercise.starters.iter().chain(&exercise.provided);
        let files = overlays.flat_map(|overlay| File::list(&overlay.folder).unwrap_or_default());
        Self(files.filter_map(|file| Some(read(&file)?.0)).collect())
    }

    /// Stores the sources that the student wrote or changed, and gives each one's hash by its path.
    pub fn store_the_rest(
        &self,
        candidate: &CandidateProgram,
        exercise: &Exercise,
        store: &ResultsFolder,
    ) -> Result<BTreeMap<String, String>, InputError> {
        let is_instructors =
            |file: &File| exercise.protected.as_ref().is_some_and(|lab| lab.contains(&file.path));
        let own = candidate.own_files.iter().filter(|file| !is_instructors(file));
        let own = own.filter_map(|file| Some((file, read(file)?)));
        own.filter(|(_, (hash, _))| !self.0.contains(hash))
            .map(|(file, (hash, text))| {
                store.write_source(&hash, &text)?;
                Ok((file.path.to_string_lossy().into_owned(), hash))
            })
            .collect()
    }
}
