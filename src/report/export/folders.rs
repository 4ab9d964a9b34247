//! Exports that are a folder of files.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::input::{InputError, real_path, write_file};
use crate::report::html::feedback_page;
use crate::results::{GradingResults, Redacted, ResultsFolder, StudentFileNames};
use crate::text::file_name;

/// `EXERCISE/STUDENT/FILE`, with only what each student wrote or changed.
pub fn sources(
    results: &GradingResults,
    names: &StudentFileNames,
    stored_in: &Path,
    folder: &Path,
) -> Result<(), InputError> {
    fill_empty(folder, || {
        for submission in &results.submissions {
            for exercise in &submission.exercises {
                let own =
                    folder.join(file_name(&exercise.name)).join(names.folder(&submission.student));
                for (path, hash) in &exercise.files {
                    copy_source(&ResultsFolder::source_in(stored_in, hash), &own, path)?;
                }
            }
        }
        Ok(())
    })
}

fn copy_source(stored: &Path, folder: &Path, path: &str) -> Result<(), InputError> {
    let text = fs::read(stored).map_err(|cause| InputError::unreadable(stored, cause))?;
    let parts = Path::new(path).components().filter(|part| matches!(part, Component::Normal(_)));
    write_file(&folder.join(parts.collect::<PathBuf>()), &text)
}

pub fn feedback(
    results: &Redacted<GradingResults>,
    names: &StudentFileNames,
    folder: &Path,
) -> Result<(), InputError> {
    fill_empty(folder, || {
        for submission in results.each_submission() {
            let page = feedback_page(&results.course, submission);
            write_file(&folder.join(names.page(&submission.student)), page.as_bytes())?;
        }
        Ok(())
    })
}

/// Lets `fill` write into a new or empty folder. If it fails, the folder is emptied again, so that
/// half an export is never taken for a whole one.
fn fill_empty(
    folder: &Path,
    fill: impl FnOnce() -> Result<(), InputError>,
) -> Result<(), InputError> {
    // The folder that is written to, also for a path such as `new/..`.
    let real = real_path(folder);
    let entries = || real.read_dir().into_iter().flatten().flatten();
    if entries().next().is_some() {
        return Err(InputError::new(folder, "is not empty", "give --output a new folder"));
    }
    let filled = fill();
    if filled.is_err() {
        for entry in entries() {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
    filled
}
