//! Finds input and expected-output files in a course that no test uses.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::course::Course;
use crate::listing::RESULTS_MARK;

/// The extensions of files that only document test cases. Such files are not reported as unused.
const DOCUMENTATION_EXTENSIONS: [&str; 6] = ["md", "interaction", "desc", "hint", "yaml", "png"];

/// Returns the unused files in folders of test cases. It also searches the neighbouring folders for
/// unused files that look like test cases, such as `*.in`.
pub fn case_files(course: &Course) -> BTreeSet<PathBuf> {
    let used: HashSet<PathBuf> = course.own_paths().into_iter().collect();
    let inputs = course
        .exercises
        .iter()
        .flat_map(|exercise| exercise.cases())
        .filter_map(|(_, case)| case.input.as_ref()?.path());
    let case_folders: HashSet<&Path> = inputs
        .filter_map(|input| input.parent())
        .filter(|it| it.starts_with(&course.root))
        .collect();
    let parent_folders: BTreeSet<&Path> = case_folders
        .iter()
        .map(|folder| folder.parent().filter(|it| it.starts_with(&course.root)).unwrap_or(folder))
        .collect();
    let should_visit = |entry: &DirEntry| {
        let is_foreign =
            [RESULTS_MARK, crate::listing::PUBLISHED_MARK, "CACHEDIR.TAG", "roster.csv"]
                .iter()
                .any(|mark| entry.path().join(mark).exists());
        entry.depth() == 0
            || !(is_foreign
                || used.contains(entry.path())
                || entry.file_name().to_string_lossy().starts_with('.'))
    };
    let is_case_file = |path: &PathBuf| {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_among_cases = path
            .parent()
            .is_some_and(|folder| folder != course.root && case_folders.contains(folder));
        match &*extension {
            "in" | "ans" => true,
            "out" => !path.ends_with("a.out"),
            "a" => path.with_extension("").is_file(),
            other => is_among_cases && !DOCUMENTATION_EXTENSIONS.contains(&other),
        }
    };
    let entries = parent_folders
        .into_iter()
        .flat_map(|folder| WalkDir::new(folder).into_iter().filter_entry(should_visit));
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(DirEntry::into_path)
        .filter(is_case_file);
    files.filter_map(|path| Some(path.strip_prefix(&course.root).ok()?.to_owned())).collect()
}
