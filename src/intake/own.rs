//! Reads a student's own work from their working folder, for the commands that students run.

use std::path::Path;

use super::{Enrolment, Reader, Submission};
use crate::course::Course;
use crate::input::InputError;
use crate::languages::{File, Kind};
use crate::listing::{self};
use crate::text::normalize_name;

pub struct OwnWork {
    pub submission: Submission,
    /// Every file that the student would hand in, with paths relative to the working folder.
    pub files: Vec<File>,
}

/// Reads a student's working folder as one submission.
/// Archives in the folder are ignored, because they are usually packed copies of earlier work.
pub fn own_work(folder: &Path, course: &Course) -> Result<OwnWork, InputError> {
    // The reader needs no temporary folder, because this function unpacks no archives.
    let reader = Reader::new(course, Path::new(""));
    let not_work = &reader.not_work;
    let entry = File::at(folder, folder.file_name().unwrap_or_default().into());
    let entries = listing::entries(folder, not_work)
        .map_err(|cause| InputError::unreadable(folder, cause))?;
    let is_named = |file: &&File| {
        course.exercises.iter().any(|it| {
            [file.name(), file.stem()]
                .iter()
                .any(|name| normalize_name(name) == normalize_name(&it.name))
        })
    };
    let named_only = || {
        let inside = entries.iter().filter(is_named).map(|named| {
            let files = listing::list(named, not_work)?.into_iter();
            Ok(files
                .map(|file| {
                    if named.kind == Kind::Folder {
                        File { path: named.path.join(&file.path), ..file }
                    } else {
                        file
                    }
                })
                .collect())
        });
        inside.collect::<Result<Vec<Vec<File>>, String>>().map(|lists| lists.concat())
    };
    // The course's folder or a home folder holds many unrelated files.
    // In such a folder, list only the entries that are named after an exercise.
    let listed = match folder == course.root && course.exercises.len() > 1 {
        true => named_only(),
        false => listing::list(&entry, not_work).or_else(|cause| {
            if entries.iter().any(|it| is_named(&it)) { named_only() } else { Err(cause) }
        }),
    };
    let mut files = listed.map_err(|cause| {
        InputError::new(folder, cause, "work in a folder that holds only your exercises")
    })?;
    files.retain(|file| file.kind != Kind::Archive);
    let mut submission =
        Submission::new(Enrolment { student: entry.student(), ..Enrolment::default() });
    reader.resolve(&mut submission, &entry, &files);
    Ok(OwnWork { submission, files })
}
