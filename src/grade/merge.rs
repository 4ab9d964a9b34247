//! Merges the results of a class that was graded in separate parts (shards).

use std::path::{Path, PathBuf};

use crate::input::InputError;
use crate::report::{self, GradingRunSummary};
use crate::results::{
    GradingInputsRecord, ResultsFolder, StudentFileNames, read_decisions, read_shards,
};
use crate::score::score_all;

/// Merges the partial results in `folders`, and writes the whole class's results to `out`.
/// `folders` must not be empty.
pub fn merge(folders: &[PathBuf], out: &Path) -> Result<GradingRunSummary, InputError> {
    let shards = read_shards(folders)?;
    let (first_folder, first) = &shards[0];
    let mut origin = GradingInputsRecord::of_folder(first_folder, Some(first));
    let mut decided_in_shards = Vec::new();
    for (folder, results) in &shards {
        origin.include(&GradingInputsRecord::of_folder(folder, Some(results)));
        decided_in_shards.extend(read_decisions(folder)?);
    }
    let mut results = first.clone().merged_with(shards[1..].iter().map(|(_, other)| other.clone()));

    origin.check_out_folder(out)?;
    origin.check_out_folder_in_class(out)?;
    let mut store = ResultsFolder::open(out)?;
    store.check_before_merging(&origin, &results)?;
    store.file_names = StudentFileNames::of(&origin.students);
    store.add_decisions(&decided_in_shards)?;
    for (folder, results) in &shards {
        store.copy_from(folder, results)?;
    }
    score_all(&mut results, &read_decisions(out)?);
    store.save_inputs_record(&origin)?;
    report::write_folder(&store, &results)?;
    Ok(GradingRunSummary::new(results, store.previous.take(), out))
}
