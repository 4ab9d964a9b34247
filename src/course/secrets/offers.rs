//! Lists the files that a course offers, which means gives to students or to their programs.

use std::path::Path;

use walkdir::WalkDir;

use super::claims::CanonicalPathCache;
use super::course_paths::PathInCommand;
use super::real_paths;
use crate::course::{Course, Exercise};
use crate::languages::source::ParsedSourceFile;
use crate::languages::{File, FileKind};
use crate::text::normalize_name;

/// The `TESTS.json` key through which students or their programs get a file. The number is an index
/// into the exercise's provided folders, starter folders or tests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ProvidedFileConfigKey {
    Provided(usize),
    Starter(usize),
    Files(usize),
    /// The file is the checker or interactor of an open test, so the handout for students includes
    /// it.
    Checker,
    Readable,
}

/// A file that the course gives to students or to their programs.
pub struct FileGivenToStudents {
    pub exercise: usize,
    pub key: ProvidedFileConfigKey,
    /// Whether the file is in a hidden test's own `files`, so that this entry gives it to no other
    /// test.
    pub is_hidden: bool,
    /// `file.path` is the relative path that programs see. `file.origin` is the canonical path on
    /// disk.
    pub file: File,
}

impl FileGivenToStudents {
    pub fn is_provided(&self) -> bool {
        matches!(self.key, ProvidedFileConfigKey::Provided(_))
    }

    /// Whether the file is a test suite, judging by its name or its imports.
    pub fn is_a_suite(&self) -> bool {
        matches!(self.file.kind, FileKind::Source(_) | FileKind::Script | FileKind::Foreign)
            && (self.file.is_a_test() || ParsedSourceFile::read(&self.file).is_a_suite())
    }

    /// Whether students are expected to submit a file of the same name. A command that uses the
    /// name then means the student's file, not this one.
    pub fn has_a_students_name(&self, exercise: &Exercise) -> bool {
        let is_source = matches!(self.file.kind, FileKind::Source(_));
        (is_source && normalize_name(&self.file.stem()) == normalize_name(&exercise.name))
            || exercise.starters.iter().any(|starter| self.has_its_name_in(&starter.folder))
    }

    fn has_its_name_in(&self, folder: &Path) -> bool {
        folder.join(&self.file.path).is_file()
    }
}

pub fn list(
    course: &Course,
    named_paths: &[PathInCommand],
    real: &mut CanonicalPathCache,
) -> Vec<FileGivenToStudents> {
    let mut offers = Vec::new();
    for (exercise_index, exercise) in course.exercises.iter().enumerate() {
        let mut add = |key, is_hidden, files: Vec<File>| {
            for file in files {
                offers.push(FileGivenToStudents { exercise: exercise_index, key, is_hidden, file });
            }
        };
        for (index, overlay) in exercise.provided.iter().enumerate() {
            add(ProvidedFileConfigKey::Provided(index), false, files_in(&overlay.folder));
        }
        for (index, overlay) in exercise.starters.iter().enumerate() {
            add(ProvidedFileConfigKey::Starter(index), false, files_in(&overlay.folder));
        }
        for (index, test) in exercise.tests.iter().enumerate() {
            let mut files = Vec::new();
            for (name, text) in &test.files {
                files.extend(text.path().map(|path| File::at(&real.of(path), name.into())));
            }
            add(ProvidedFileConfigKey::Files(index), test.hidden, files);
            for path in test.checker().into_iter().filter(|_| !test.hidden).flat_map(real_paths) {
                add(ProvidedFileConfigKey::Checker, false, files_in(&path));
            }
        }
    }
    // A `readable` folder may hold a large data set, so list only the parts that commands name.
    for named in named_paths {
        for path in &named.matches {
            offers.extend(readable(course, named.exercise, path));
        }
    }
    offers
}

/// Lists the files at or below `path`. A folder that cannot be listed counts as empty, because the
/// build reports that error later.
pub fn files_in(path: &Path) -> Vec<File> {
    let mut files = File::list(path).unwrap_or_default();
    files.retain(|file| file.kind != FileKind::EmptyFolder);
    files
}

/// Lists the files at or below `path` that are inside a `readable` folder. Each file's relative
/// path starts with the name of that folder.
pub fn readable(course: &Course, exercise: usize, path: &Path) -> Vec<FileGivenToStudents> {
    let mut offers = Vec::new();
    for readable in &course.readable {
        let common = if readable.starts_with(path) { readable } else { path };
        if !common.starts_with(readable) {
            continue;
        }
        let above = readable.parent().unwrap_or(readable);
        for entry in WalkDir::new(common).into_iter().flatten() {
            if entry.file_type().is_file()
                && let Ok(inside) = entry.path().strip_prefix(above)
            {
                let file = File::at(entry.path(), inside.to_owned());
                offers.push(FileGivenToStudents {
                    exercise,
                    key: ProvidedFileConfigKey::Readable,
                    is_hidden: false,
                    file,
                });
            }
        }
    }
    offers
}
