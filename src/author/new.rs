//! Implements `gradekit course new`, which creates a course for an instructor to edit.

use std::path::Path;
use std::{fs, io};

use crate::course::{self, TESTS_FILE};
use crate::input::{DRAFT, InputError, real_path, unwritable, write_file, write_new_file};

#[derive(rust_embed::Embed)]
#[folder = "template"]
struct NewCourseTemplate;

const SCHEMAS: [(&str, &str); 2] = [
    (".schemas/TESTS.schema.json", include_str!("../../schemas/TESTS.schema.json")),
    (".schemas/DATES.schema.json", include_str!("../../schemas/DATES.schema.json")),
];

/// Creates a small sample course in `folder`, or a copy of gradekit's built-in course if
/// `is_builtin` is true.
pub fn new_course(folder: &Path, is_builtin: bool) -> Result<(), InputError> {
    check_empty(folder)?;
    // Write to a temporary folder first. A half-written course would look complete, and would make
    // a second attempt fail because the folder is not empty.
    let failed = |cause| unwritable(folder, cause);
    fs::create_dir_all(folder).map_err(failed)?;
    let draft = tempfile::Builder::new().prefix(DRAFT).tempdir_in(folder).map_err(failed)?;
    write_course(draft.path(), is_builtin).map_err(failed)?;
    write_schemas(folder)?;
    move_contents(draft.path(), folder).map_err(failed)
}

fn write_course(folder: &Path, is_builtin: bool) -> io::Result<()> {
    if is_builtin {
        course::write_builtin(folder)?;
        let tests = include_str!("../../TESTS.json").replace("\"schemas/", "\".schemas/");
        return fs::write(folder.join(TESTS_FILE), tests);
    }
    for name in NewCourseTemplate::iter() {
        if let Some(file) = NewCourseTemplate::get(&name) {
            write_new_file(&folder.join(&*name), &file.data)?;
        }
    }
    Ok(())
}

fn move_contents(from: &Path, to: &Path) -> io::Result<()> {
    for entry in from.read_dir()?.collect::<io::Result<Vec<_>>>()? {
        fs::rename(entry.path(), to.join(entry.file_name()))?;
    }
    Ok(())
}

/// Returns the value for the `$schema` key in a new `TESTS.json`.
pub(super) fn schema_path() -> String {
    SCHEMAS[0].0.into()
}

pub(super) fn write_schemas(folder: &Path) -> Result<(), InputError> {
    SCHEMAS.iter().try_for_each(|(name, text)| write_file(&folder.join(name), text.as_bytes()))
}

/// Returns an error unless the folder is empty or missing. Dotfiles such as `.git` are ignored.
pub(super) fn check_empty(folder: &Path) -> Result<(), InputError> {
    let mut entries = real_path(folder).read_dir().into_iter().flatten().flatten();
    if entries.any(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        return Err(InputError::new(folder, "is not empty", "name a new folder"));
    }
    Ok(())
}
