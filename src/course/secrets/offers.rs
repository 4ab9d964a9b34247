//! Lists the files that a course gives to students or to their programs.

use std::path::Path;

use walkdir::WalkDir;

use super::claims::RealPaths;
use super::course_paths::NamedPath;
use super::real_paths;
use crate::course::{Course, Exercise};
use crate::languages::source::Source;
use crate::languages::{File, Kind};
use crate::text::normalize_name;

/// The key through which a file is given. A number is a place in the exercise's list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Key {
    Provided(usize),
    Starter(usize),
    Files(usize),
    /// The checker or interactor of an open test, which a handout has.
    Checker,
    Readable,
}

pub struct Offer {
    pub exercise: usize,
    pub key: Key,
    /// Whether only a hidden test gets the file through this key.
    pub is_hidden: bool,
    /// `path` is where programs find it, and `origin` is its real path.
    pub file: File,
}

impl Offer {
    pub fn is_provided(&self) -> bool {
        matches!(self.key, Key::Provided(_))
    }

    /// Whether it is a program that tests another one, by its name or by its imports.
    pub fn is_a_suite(&self) -> bool {
        matches!(self.file.kind, Kind::Source(_) | Kind::Script | Kind::Foreign)
            && (self.file.is_a_test() || Source::read(&self.file).is_a_suite())
    }

    /// Whether a student's own file has this name. A command that has the name means that file.
    pub fn has_a_students_name(&self, exercise: &Exercise) -> bool {
        let is_source = matches!(self.file.kind, Kind::Source(_));
        (is_source && normalize_name(&self.file.stem()) == normalize_name(&exercise.name))
            || exercise.starters.iter().any(|starter| self.has_its_name_in(&starter.folder))
    }

    fn has_its_name_in(&self, folder: &Path) -> bool {
        folder.join(&self.file.path).is_file()
    }
}

pub fn list(course: &Course, named_paths: &[NamedPath], real: &mut RealPaths) -> Vec<Offer> {
    let mut offers = Vec::new();
    for (place, exercise) in course.exercises.iter().enumerate() {
        let mut add = |key, is_hidden, files: Vec<File>| {
            for file in files {
                offers.push(Offer { exercise: place, key, is_hidden, file });
            }
        };
        for (number, overlay) in exercise.provided.iter().enumerate() {
            add(Key::Provided(number), false, files_in(&overlay.folder));
        }
        for (number, overlay) in exercise.starters.iter().enumerate() {
            add(Key::Starter(number), false, files_in(&overlay.folder));
        }
        for (number, test) in exercise.tests.iter().enumerate() {
            let mut files = Vec::new();
            for (name, text) in &test.files {
                files.extend(text.path().map(|path| File::at(&real.of(path), name.into())));
            }
            add(Key::Files(number), test.hidden, files);
            for path in test.checker().into_iter().filter(|_| !test.hidden).flat_map(real_paths) {
                add(Key::Checker, false, files_in(&path));
            }
        }
    }
    // `readable` may be a large data set, so only the parts that commands name are listed.
    for named in named_paths {
        for path in &named.matches {
            offers.extend(readable(course, named.exercise, path));
        }
    }
    offers
}

/// A folder that cannot be listed counts as empty here. The build reports it.
pub fn files_in(path: &Path) -> Vec<File> {
    let mut files = File::list(path).unwrap_or_default();
    files.retain(|file| file.kind != Kind::EmptyFolder);
    files
}

/// The files at or below `path` that programs may read. Each path starts with its `readable` folder.
pub fn readable(course: &Course, exercise: usize, path: &Path) -> Vec<Offer> {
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
                offers.push(Offer { exercise, key: Key::Readable, is_hidden: false, file });
            }
        }
    }
    offers
}
