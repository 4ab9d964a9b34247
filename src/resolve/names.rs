//! Guesses which exercise each submitted file belongs to, from its file and folder names.

use std::path::{Path, PathBuf};

use super::SubmissionFolderLayout;
use super::expected::ExpectedSubmissionFiles;
use crate::languages::{File, FileDependencyGraph, words_of};
use crate::text::normalize_name;

/// How well a file's name matches one exercise. The variants go from the best match to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileNameMatch {
    /// The file has the exercise's name, or a name that the exercise's tests ask for.
    Exact,
    /// The file's name is close to the exercise's, such as `total_final.py` or `totla.py` for
    /// `total`.
    Similar,
    /// The file is in the exercise's folder, or there is no other exercise that it could belong to.
    InFolder,
    /// Neither the file's name nor its folders say which exercise it belongs to.
    Unmatched,
    /// The file or its folder is named after a different exercise.
    OtherExercise,
}

impl FileNameMatch {
    pub fn is_for_this_exercise(self) -> bool {
        self < Self::Unmatched
    }

    /// Assigns the file to this exercise, even if its name does not match. A better match is kept.
    pub fn assign_to_this_exercise(&mut self) {
        *self = Self::min(*self, Self::InFolder);
    }
}

/// Returns how well each file's name matches the exercise `exercises[index]`.
pub fn name_matches(
    graph: &FileDependencyGraph,
    exercises: &[ExpectedSubmissionFiles],
    index: usize,
    packaging: SubmissionFolderLayout,
) -> Vec<FileNameMatch> {
    let name_match = |file: &File| {
        let folders = file.path.ancestors().skip(1).filter_map(Path::file_name);
        let mut folders: Vec<String> =
            folders.map(|it| it.to_string_lossy().into_owned()).collect();
        folders.extend(packaging.folder_name.map(String::from));
        // A single-file submission is named after the student, so its name says nothing about the
        // exercise.
        let is_named_after_student = packaging.is_lone_file && packaging.folder_name.is_none();
        let stem = if is_named_after_student { String::new() } else { file.stem() };
        name_match_of(file, &stem, &folders, exercises, index)
    };
    graph.files.iter().map(name_match).collect()
}

/// Returns how well one file's name matches `exercises[index]`. `folders` has the names of the
/// file's parent folders, nearest first.
fn name_match_of(
    file: &File,
    stem: &str,
    folders: &[String],
    exercises: &[ExpectedSubmissionFiles],
    index: usize,
) -> FileNameMatch {
    let exactly =
        |name: &str| exercises.iter().position(|it| it.normalized_name == normalize_name(name));
    let own = &exercises[index];
    let in_folder_of = folders.iter().find_map(|folder| exactly(folder));
    let is_asked_for = in_folder_of.is_none_or(|it| it == index) && own.asks_for(file);
    if is_asked_for || exactly(stem) == Some(index) {
        return FileNameMatch::Exact;
    }
    if exactly(stem).is_some() || in_folder_of.is_some_and(|it| it != index) {
        return FileNameMatch::OtherExercise;
    }
    let similar = most_similar(stem, exercises);
    if similar.contains(&index) {
        return FileNameMatch::Similar;
    }
    if in_folder_of == Some(index) {
        return FileNameMatch::InFolder;
    }
    if !similar.is_empty() || exercises.iter().any(|other| other.asks_for(file)) {
        return FileNameMatch::OtherExercise;
    }
    // Ignore a folder whose name matches several exercises, such as `life-and-soup`.
    match folders.iter().map(|it| most_similar(it, exercises)).find(|it| it.len() == 1) {
        Some(only) if only == [index] => FileNameMatch::InFolder,
        _ => FileNameMatch::Unmatched,
    }
}

/// Returns the indices of the exercises whose names are similar to `name`. The longer match wins:
/// `sort2_old` matches the exercise `sort2`, and not `sort`.
fn most_similar(name: &str, exercises: &[ExpectedSubmissionFiles]) -> Vec<usize> {
    let words = words_of(name);
    let is_like = |index: &usize| is_similar(&words, &exercises[*index].joined_name);
    let similar: Vec<usize> = (0..exercises.len()).filter(is_like).collect();
    let is_part_of_another = |index: usize| {
        let name = &exercises[index].joined_name;
        similar.iter().any(|&it| it != index && exercises[it].joined_name.contains(name))
    };
    similar.iter().copied().filter(|index| !is_part_of_another(*index)).collect()
}

/// Whether some consecutive `words`, joined together, spell `name`. A name of five or more
/// characters may have one typo, but its digits must match.
fn is_similar(words: &[String], name: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    for start in 0..words.len() {
        let mut run = String::new();
        for word in &words[start..] {
            run.push_str(word);
            if run.len() > name.len() + 1 {
                break;
            }
            let is_misspelt = name.len() >= 5
                && strsim::damerau_levenshtein(&run, name) == 1
                && digits(&run) == digits(name);
            if run == name || is_misspelt {
                return true;
            }
        }
    }
    false
}

/// Whether the file has a usual name for a program's entry point, such as `main.c` or `index.js`.
pub fn has_main_name(file: &File) -> bool {
    ["main", "__main__", "driver", "index"].contains(&&*normalize_name(&file.stem()))
}

/// Returns the nearest parent folder of `path` that is named after the exercise.
pub fn folder_of(path: &Path, exercise: &ExpectedSubmissionFiles) -> Option<PathBuf> {
    let has_name = |folder: &&Path| {
        folder
            .file_name()
            .is_some_and(|it| normalize_name(&it.to_string_lossy()) == exercise.normalized_name)
    };
    path.ancestors().skip(1).find(has_name).map(Path::to_owned)
}
