//! Reads a student's own work from their working folder, for the commands that students run.

use std::path::Path;

use super::{RosterEntry, Submission, SubmissionReader};
use crate::course::Course;
use crate::input::InputError;
use crate::languages::{File, FileKind};
use crate::listing::{self};
use crate::text::normalize_name;

pub struct StudentWorkFolder {
    pub submission: Submission,
    /// Every file that the student would hand in, with paths relative to the working folder.
    pub files: Vec<File>,
}

/// Reads a student's working folder as one submission.
/// Archives in the folder are ignored, because they are usually packed copies of earlier work.
pub fn own_work(folder: &Path, course: &Course) -> Result<StudentWorkFolder, InputError> {
    // The reader needs no temporary folder, because this function unpacks no archives.
    let reader = SubmissionReader::new(course, Path::new(""));
    let not_work = &reader.not_work;
    let entry = File::at(folder, folder.file_name().unwrap_or_default().into());
    let entries = listing::entries(folder, not_work)
        .map_err(|cause| InputError::unreadable(folder, cause))?;
    let is_named_after_exercise = |file: &&File| {
        course.exercises.iter().any(|it| {
            [file.name(), file.stem()]
                .iter()
                .any(|name| normalize_name(name) == normalize_name(&it.name))
        })
    };
    let list_exercise_files = || -> Result<Vec<File>, String> {
        let mut files = Vec::new();
        for named in entries.iter().filter(is_named_after_exercise) {
            for mut file in listing::list(named, not_work)? {
                if named.kind == FileKind::Folder {
                    file.path = named.path.join(&file.path);
                }
                files.push(file);
            }
        }
        Ok(files)
    };
    // The course's folder or a home folder holds many unrelated files.
    // In such a folder, list only the entries that are named after an exercise.
    let listed = if folder == course.root && course.exercises.len() > 1 {
        list_exercise_files()
    } else {
        match listing::list(&entry, not_work) {
            Err(_) if entries.iter().any(|it| is_named_after_exercise(&it)) => {
                list_exercise_files()
            }
            listed => listed,
        }
    };
    let mut files = listed.map_err(|cause| {
        InputError::new(folder, cause, "work in a folder that contains only your exercises")
    })?;
    files.retain(|file| file.kind != FileKind::Archive);
    let mut submission =
        Submission::new(RosterEntry { student: entry.student(), ..RosterEntry::default() });
    reader.resolve(&mut submission, &entry, &files);
    Ok(StudentWorkFolder { submission, files })
}
