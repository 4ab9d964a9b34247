//! What the names of files suggest: which exercise each is for, and which version is the newest.

use std::path::{Path, PathBuf};

use super::Wrapping;
use super::expected::Expectations;
use super::graph::FileGraph;
use crate::intake::File;
use crate::text::fold;

const LATER: &str = "final new fixed corrected latest last updated v version definitivo definitiva \
                     nuevo corregido nouveau corrigé";
const EARLIER: &str = "old backup bak copy orig original draft viejo antiguo copia ancien copie";

/// How a file's name relates to one exercise, from the likeliest down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// It has the exercise's name, or a name that the exercise's tests ask for.
    Exact,
    /// Such as `total_final.py` or `totla.py`.
    Similar,
    /// It is in the exercise's folder, or there is no other exercise.
    InFolder,
    /// Nothing says which exercise it is for.
    Stray,
    OtherExercise,
}

impl Naming {
    pub fn is_for_this_exercise(self) -> bool {
        self < Self::Stray
    }

    /// Takes a stray file for this exercise's.
    pub fn claim(&mut self) {
        *self = Self::min(*self, Self::InFolder);
    }
}

/// What a name says about a file's place among its versions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Age {
    Earlier,
    Unknown,
    Later,
}

/// The naming of each file, for the exercise at `place`.
pub fn namings(
    graph: &FileGraph,
    exercises: &[Expectations],
    place: usize,
    wrapping: Wrapping,
) -> Vec<Naming> {
    let naming = |file: &File| {
        let folders = file.path.ancestors().skip(1).filter_map(Path::file_name);
        let mut folders: Vec<String> =
            folders.map(|it| it.to_string_lossy().into_owned()).collect();
        folders.extend(wrapping.folder_name.map(String::from));
        // A lone file in a class folder is named after the student.
        let is_meaningless = wrapping.is_lone_file && wrapping.folder_name.is_none();
        let stem = if is_meaningless { String::new() } else { file.stem() };
        naming_of(file, &stem, &folders, exercises, place)
    };
    graph.files.iter().map(naming).collect()
}

/// `folders` are the names of the folders around the file, the nearest first.
fn naming_of(
    file: &File,
    stem: &str,
    folders: &[String],
    exercises: &[Expectations],
    place: usize,
) -> Naming {
    let exactly = |name: &str| exercises.iter().position(|it| it.folded_name == fold(name));
    let own = &exercises[place];
    let in_folder_of = folders.iter().find_map(|folder| exactly(folder));
    let is_asked_for = in_folder_of.is_none_or(|it| it == place) && own.asks_for(file);
    if is_asked_for || exactly(stem) == Some(place) {
        return Naming::Exact;
    }
    if exactly(stem).is_some() || in_folder_of.is_some_and(|it| it != place) {
        return Naming::OtherExercise;
    }
    let similar = most_similar(stem, exercises);
    if similar.contains(&place) {
        return Naming::Similar;
    }
    if in_folder_of == Some(place) {
        return Naming::InFolder;
    }
    if !similar.is_empty() || exercises.iter().any(|other| other.asks_for(file)) {
        return Naming::OtherExercise;
    }
    // A folder that has the names of several exercises, such as `life-and-soup`, says nothing.
    match folders.iter().map(|it| most_similar(it, exercises)).find(|it| it.len() == 1) {
        Some(only) if only == [place] => Naming::InFolder,
        _ => Naming::Stray,
    }
}

/// The places of the exercises that `name` is like. `sort2_old` is like `sort2`, and not `sort`.
fn most_similar(name: &str, exercises: &[Expectations]) -> Vec<usize> {
    let words = words_of(name);
    let is_like = |place: &usize| is_similar(&words, &exercises[*place].joined_name);
    let similar: Vec<usize> = (0..exercises.len()).filter(is_like).collect();
    let is_part_of_another = |place: usize| {
        let name = &exercises[place].joined_name;
        similar.iter().any(|&it| it != place && exercises[it].joined_name.contains(name))
    };
    similar.iter().copied().filter(|place| !is_part_of_another(*place)).collect()
}

/// Whether some neighbouring `words` spell `name`. A long name may have one wrong letter.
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

/// `WordSearch_v2` gives `word`, `search`, `v` and `2`.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in unicode_normalization::UnicodeNormalization::nfc(name) {
        if last.is_lowercase() && letter.is_uppercase() || last.is_numeric() != letter.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        last = letter;
    }
    spaced.split_whitespace().map(fold).collect()
}

pub fn age_of(path: &Path) -> Age {
    let words = words_of(&path.with_extension("").to_string_lossy());
    let has = |list: &str| list.split_whitespace().any(|known| words.iter().any(|it| it == known));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_first = stem.ends_with("v1") || stem.ends_with("v0");
    let is_numbered = stem.trim_end_matches(')').ends_with(|last: char| last.is_ascii_digit());
    if has(EARLIER) || is_first {
        Age::Earlier
    } else if has(LATER) || is_numbered {
        Age::Later
    } else {
        Age::Unknown
    }
}

/// Whether the file is called what a program's first file is usually called.
pub fn has_main_name(file: &File) -> bool {
    ["main", "__main__", "driver", "index"].contains(&&*fold(&file.stem()))
}

/// The nearest folder around `path` that is named after the exercise.
pub fn folder_of(path: &Path, exercise: &Expectations) -> Option<PathBuf> {
    let has_name = |folder: &&Path| {
        folder.file_name().is_some_and(|it| fold(&it.to_string_lossy()) == exercise.folded_name)
    };
    path.ancestors().skip(1).find(has_name).map(Path::to_owned)
}
