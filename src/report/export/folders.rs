//! Writes the two exports that are folders: students' source files, and their feedback pages.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::input::{InputError, real_path, write_file};
use crate::report::html::feedback_page;
use crate::results::{GradingResults, RedactedResults, ResultsFolder, StudentFileNames};
use crate::text::file_name;

/// Copies the source files that each student wrote or changed to `folder/EXERCISE/STUDENT/FILE`.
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
    results: &RedactedResults<GradingResults>,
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

/// Calls `fill` to write an export into a new or empty folder. If `fill` fails, the folder is
/// emptied again, so that a partial export is never mistaken for a complete one.
fn fill_empty(
    folder: &Path,
    fill: impl FnOnce() -> Result<(), InputError>,
) -> Result<(), InputError> {
    // Resolve the path first, so that a path such as `new/..` cannot bypass the check for
    // emptiness.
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
