//! Exports that are a folder of files.

use std::path::{Component, Path};

use crate::grade::{Results, Store, feedback_name};
use crate::input::{InputError, write_file};
use crate::report::html::feedback_page;
use crate::text::file_name;

fn check_empty(folder: &Path) -> Result<(), InputError> {
    match folder.read_dir().is_ok_and(|mut inside| inside.next().is_some()) {
        true => Err(InputError::new(folder, "is not empty", "remove it, or give another --output")),
        false => Ok(()),
    }
}

/// `EXERCISE/STUDENT/FILE`, with only what each student wrote or changed.
pub fn sources(results: &Results, stored_in: &Path, folder: &Path) -> Result<(), InputError> {
    check_empty(folder)?;
    for submission in &results.submissions {
        for exercise in &submission.exercises {
            let own = folder.join(file_name(&exercise.name)).join(file_name(&submission.student));
            for (path, hash) in &exercise.files {
                let stored = Store::source_in(stored_in, hash);
                let text = std::fs::read(&stored)
                    .map_err(|cause| InputError::unreadable(&stored, cause))?;
                let parts =
                    Path::new(path).components().filter(|it| matches!(it, Component::Normal(_)));
                write_file(&own.join(parts.collect::<std::path::PathBuf>()), &text)?;
            }
        }
    }
    Ok(())
}

pub fn feedback(results: &Results, show_hidden: bool, folder: &Path) -> Result<(), InputError> {
    check_empty(folder)?;
    results.submissions.iter().try_for_each(|submission| {
        let page = feedback_page(&results.course, submission, show_hidden);
        write_file(&folder.join(feedback_name(&submission.student)), page.as_bytes())
    })
}
