//! Writes a course to start from.

use std::path::Path;

use crate::course::{self, TESTS_FILE};
use crate::input::{InputError, unwritable, write_file};

#[derive(rust_embed::Embed)]
#[folder = "template"]
struct Template;

const SCHEMAS: [(&str, &str); 2] = [
    (".schemas/TESTS.schema.json", include_str!("../../schemas/TESTS.schema.json")),
    (".schemas/DATES.schema.json", include_str!("../../schemas/DATES.schema.json")),
];

/// A small course, or the built-in one.
pub fn new_course(folder: &Path, is_builtin: bool) -> Result<(), InputError> {
    check_empty(folder)?;
    if is_builtin {
        course::write_builtin(folder).map_err(|cause| unwritable(folder, cause))?;
        let tests = include_str!("../../TESTS.json").replace("\"schemas/", "\".schemas/");
        write_file(&folder.join(TESTS_FILE), tests.as_bytes())?;
    } else {
        for (name, file) in
            Template::iter().filter_map(|it| Some((it.clone(), Template::get(&it)?)))
        {
            write_file(&folder.join(&*name), &file.data)?;
        }
    }
    write_schemas(folder)
}

/// Gives the path that `$schema` should have.
pub(super) fn schema_path() -> String {
    SCHEMAS[0].0.into()
}

pub(super) fn write_schemas(folder: &Path) -> Result<(), InputError> {
    SCHEMAS.iter().try_for_each(|(name, text)| write_file(&folder.join(name), text.as_bytes()))
}

/// Hidden files, such as a new repository's, are in nobody's way.
pub(super) fn check_empty(folder: &Path) -> Result<(), InputError> {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    match entries.find(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        Some(_) => Err(InputError::new(folder, "is not empty", "name a new folder")),
        None => Ok(()),
    }
}
