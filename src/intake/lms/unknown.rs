//! Detects a download of submissions whose file naming scheme gradekit does not know.
//!
//! gradekit normally treats each entry of a class folder as one student.
//! That is wrong for a download with several files per student, so this module looks for two names
//! that show the same owner.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::course::Course;
use crate::languages::source::{ParsedSourceFile, is_python_library, pattern};
use crate::languages::{File, FileKind};
use crate::text::normalize_name;

/// If more file names than this share a word, the word does not identify a student.
const MAX_FILES_OF_A_STUDENT: usize = 30;
/// If a class averages more files per id than this, the ids in the file names identify course
/// sections instead of students.
const MAX_FILES_PER_ID: usize = 8;

struct TokenizedFileName<'a> {
    file: &'a File,
    /// The words and numbers in the file's name, except those that every name in the class has.
    words: Vec<String>,
    /// The student numbers, emails and logins in the file's name, except those that every name in
    /// the class has.
    ids: BTreeSet<String>,
}

/// Maps each word to the indexes of the files whose names contain it.
type WordToFileIndexes = HashMap<String, BTreeSet<usize>>;

/// Returns two entries of a class folder that seem to belong to the same student, if there are any.
/// `listed` holds the entries that match a roster row, and `files` holds the others.
pub fn files_of_one_student<'a>(
    files: &[&'a File],
    listed: &[&'a File],
    course: &Course,
) -> Option<[&'a File; 2]> {
    if let Some(copies) = copies_of_one_name(files, listed) {
        return Some(copies);
    }
    let mut entries: Vec<TokenizedFileName> =
        files.iter().map(|file| TokenizedFileName::new(file)).collect();
    let mut index = WordToFileIndexes::new();
    for (place, entry) in entries.iter().enumerate() {
        for word in &entry.words {
            index.entry(word.clone()).or_default().insert(place);
        }
    }
    let program_words = program_words(&entries, &index, course);
    drop_common_words(&mut entries, &index, &program_words);

    // Trust program words such as `main` only if many file names have one.
    // A single odd name, such as `void_main.c`, does not show how the class's files are named.
    let with_program_word = entries.iter().filter(|entry| entry.has_any(&program_words)).count();
    let names_include_programs = with_program_word * 3 >= entries.len()
        && (with_program_word > 1 || !index.contains_key("main"));
    let ids: BTreeSet<&String> = entries.iter().flat_map(|entry| &entry.ids).collect();
    let ids_are_of_students = ids.len() * MAX_FILES_PER_ID >= entries.len();

    for (place, entry) in entries.iter().enumerate() {
        for other in sharing_a_rare_word(entry, &index, &program_words) {
            if other == place {
                continue;
            }
            let other = &entries[other];
            let are_files =
                entry.file.kind != FileKind::Folder && other.file.kind != FileKind::Folder;
            let has_same_owner = ids_are_of_students && !entry.ids.is_disjoint(&other.ids)
                || has_same_full_name(entry, other)
                || names_include_programs
                    && has_same_owner_name(entry, other, &program_words, entries.len());
            if are_files && has_same_owner
                || is_another_attempt(entry, other)
                || is_imported_by(entry, other)
            {
                return Some([entry.file, other.file]);
            }
        }
    }
    None
}

impl<'a> TokenizedFileName<'a> {
    fn new(file: &'a File) -> Self {
        let name = file.student();
        Self { file, words: words_of(&name), ids: ids_in(&name) }
    }

    fn has_any(&self, words: &BTreeSet<String>) -> bool {
        self.words.iter().any(|word| words.contains(word))
    }
}

fn words_of(name: &str) -> Vec<String> {
    let name = normalize_name(name);
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Returns whether a word looks like a number or a numeric id, such as `4711` or `s101`.
fn is_a_number(word: &str) -> bool {
    pattern!(r"^(?:[0-9]|[a-z][0-9]{3})").is_match(word)
}

/// Returns the parts of a file name that identify one person, such as `4711`, `u1234567`, `ana@`,
/// `[ana]` or `ana__`.
fn ids_in(name: &str) -> BTreeSet<String> {
    let number = pattern!(r"^[a-z]{0,3}(?:[1-9][0-9]{3,}|[0-9]{6,})$");
    let year_or_date = pattern!(r"^[a-z]*20[0-9]{2}(?:[01][0-9][0-3][0-9])?$");
    let words = words_of(name);
    let mut ids = BTreeSet::new();
    let mut follows_a_date = false;
    for word in words {
        let is_a_date = year_or_date.is_match(&word);
        // A number after a date such as 20270301 is a time of day, not a student id.
        if number.is_match(&word) && !is_a_date && !follows_a_date {
            ids.insert(word.clone());
        }
        follows_a_date = is_a_date && word.len() >= "20270301".len();
    }
    let login = pattern!(r"[\w.]+@|\[[^\]]+\]|^[^_]+__");
    ids.extend(login.find_iter(name).map(|found| normalize_name(found.as_str())));
    ids
}

/// Removes the words and ids that every file name has, such as `lab1`, because they say nothing
/// about a file's owner.
fn drop_common_words(
    entries: &mut [TokenizedFileName],
    index: &WordToFileIndexes,
    program_words: &BTreeSet<String>,
) {
    let count = entries.len();
    let mut shared_ids = entries.first().map(|entry| entry.ids.clone()).unwrap_or_default();
    for entry in entries.iter() {
        shared_ids.retain(|id| entry.ids.contains(id));
    }
    for entry in entries {
        entry.ids.retain(|id| !shared_ids.contains(id));
        if count > 2 {
            entry.words.retain(|word| index[word].len() < count || program_words.contains(word));
        }
    }
}

/// Returns the indexes of the files whose names share a rare word with `entry`.
/// Only those files are compared with it, because comparing every pair would be slow.
fn sharing_a_rare_word(
    entry: &TokenizedFileName,
    index: &WordToFileIndexes,
    program_words: &BTreeSet<String>,
) -> BTreeSet<usize> {
    let mut others = BTreeSet::new();
    for word in &entry.words {
        if !program_words.contains(word) && index[word].len() <= MAX_FILES_OF_A_STUDENT {
            others.extend(&index[word]);
        }
    }
    others
}

/// Finds two file names that differ only in a copy number, a version or a timestamp, such as
/// `ana.py` and `ana (1).py`.
fn copies_of_one_name<'a>(files: &[&'a File], listed: &[&'a File]) -> Option<[&'a File; 2]> {
    let mark = pattern!(
        r"(?x) \([0-9]{1,2}\) | (?i:resubmi[a-z]*)
             | 20[0-9]{2} [-_.]? [01][0-9] [-_.]? [0-3][0-9] [-_T\ ] [0-2][0-9] (?:[-_.:]? [0-5][0-9]){1,2}"
    );
    let version = pattern!(r"[-_ ][vV][0-9]{1,2}$");
    let is_marked =
        |file: &File| mark.is_match(&file.student()) || version.is_match(&file.student());
    let mut seen: HashMap<Vec<String>, &File> = HashMap::new();
    for file in listed {
        seen.insert(words_of(&file.student()), file);
    }
    for file in files {
        let name = file.student();
        let unmarked = mark.replace_all(&name, " ");
        let key = words_of(&version.replace(&unmarked, " v"));
        if let Some(other) = seen.insert(key.clone(), file)
            && !key.is_empty()
            && (is_marked(file) || is_marked(other))
        {
            return Some([other, file]);
        }
    }
    None
}

/// Returns the words in the class's file names that name a program instead of a student, such as
/// `main`.
fn program_words(
    entries: &[TokenizedFileName],
    index: &WordToFileIndexes,
    course: &Course,
) -> BTreeSet<String> {
    let exercises = course.exercises.iter().chain(&course.ungraded_exercises);
    let mut words: BTreeSet<String> = exercises.flat_map(|it| words_of(&it.name)).collect();
    words.insert("main".into());
    let is_in_half = |word: &String| {
        index.get(word).is_some_and(|places| places.len() * 2 >= entries.len().max(3))
    };
    if !words.iter().any(is_in_half) {
        // Most file names lack the exercise's name, so the students use another word for the
        // program. Look for a word that starts or ends many of the long names.
        let mut at_an_end: HashMap<&String, usize> = HashMap::new();
        for entry in entries.iter().filter(|entry| entry.words.len() > 2) {
            for word in [entry.words.first(), entry.words.last()].into_iter().flatten() {
                *at_an_end.entry(word).or_default() += 1;
            }
        }
        at_an_end.retain(|word, times| *times >= 3 && is_in_half(word));
        words.extend(at_an_end.into_keys().cloned());
    }
    let usual = pattern!(
        r"(?x) ^ (?: (?:q|ex|ej|exo) [0-9]{1,2}
             | (?:part|parte|partie|task|question|problem|exercise|ejercicio|exercice) [0-9]{0,2}
             | sol | utils? | helpers? | lib | functions | funciones | fonctions ) $"
    );
    words.extend(index.keys().filter(|word| usual.is_match(word)).cloned());
    words.retain(|word| !is_a_number(word));
    words
}

/// Returns whether `entry` is named after a student and a program, and `other` has the same
/// student's name. An example is `ana-101-add.py` and `ana-102-helper.py`.
fn has_same_owner_name(
    entry: &TokenizedFileName,
    other: &TokenizedFileName,
    program_words: &BTreeSet<String>,
    class_size: usize,
) -> bool {
    let (work, rest): (Vec<&String>, Vec<&String>) =
        entry.words.iter().partition(|word| program_words.contains(*word));
    let (numbers, mut owner): (Vec<&String>, Vec<&String>) =
        rest.into_iter().partition(|word| is_a_number(word));
    // A number may identify the file instead of the student, so use it only if there is no name.
    // Also use it when there are only two files, where a shared word such as `student` proves
    // nothing.
    if owner.is_empty() || class_size <= 2 {
        owner.extend(numbers.first());
    }
    // A longer name means a different student: `ana_lopez_add.py` and `ana_add.py` have different
    // owners.
    let is_longer_name = work.iter().all(|word| other.words.contains(word))
        && other.words.iter().any(|word| !is_a_number(word) && !entry.words.contains(word));
    !work.is_empty()
        && !owner.is_empty()
        && !is_longer_name
        && owner.iter().all(|word| other.words.contains(word))
}

/// Returns whether two file names contain the same person's full name, such as
/// `Ana Lopez - snake.py` and `Ana Lopez - board.py`.
fn has_same_full_name(entry: &TokenizedFileName, other: &TokenizedFileName) -> bool {
    let full_name = pattern!(r"\p{Lu}[\p{L}'’]+(?:,? \p{L}[\p{L}'’]+)+");
    let full_names = |entry: &TokenizedFileName| -> BTreeSet<String> {
        let name = entry.file.student();
        let found = full_name.find_iter(&name).map(|found| found.as_str());
        // Ignore a title such as `Homework One`, which looks like a person's name.
        // A title is in every file name, so its words were already removed from `entry.words`.
        let is_own = |text: &&str| words_of(text).iter().any(|word| entry.words.contains(word));
        found.filter(is_own).map(String::from).collect()
    };
    let (names, others_names) = (full_names(entry), full_names(other));
    // `Ana Lopez 1.py` and `Ana Lopez 2.py` differ only in a number, so they may be two students.
    let differs_in_a_word =
        entry.words.iter().any(|word| !is_a_number(word) && !other.words.contains(word));
    !names.is_empty() && names == others_names && differs_in_a_word
}

/// Returns whether two file names are the same up to a date or an attempt number. Examples are
/// `bob attempt 1` and `bob attempt 2`, or `bob 2027-03-01 a.py` and `bob 2027-03-02 b.py`.
fn is_another_attempt(entry: &TokenizedFileName, other: &TokenizedFileName) -> bool {
    let mark = pattern!(
        r"(?x) 20[0-9]{2} [-_.] [01][0-9] [-_.] [0-3][0-9]
             | 20[0-9]{2} [01][0-9] [0-3][0-9] [-_T\ ]? [0-2][0-9] [0-5][0-9]
             | (?i:attempt|intento|tentative) [-_\ ]? [0-9]"
    );
    let owner = |entry: &TokenizedFileName| {
        let name = entry.file.student();
        let before = words_of(&name[..mark.find(&name)?.start()]);
        Some(before).filter(|words| words.iter().any(|word| entry.words.contains(word)))
    };
    owner(entry).is_some() && owner(entry) == owner(other)
}

/// Returns whether the source file `other` imports `entry` by its name without the owner's part.
/// For example, `ana-lab.c` includes `list.h`, which was downloaded as `ana-list.h`.
fn is_imported_by(entry: &TokenizedFileName, other: &TokenizedFileName) -> bool {
    if !entry.file.is_code() || !other.file.is_code() {
        return false;
    }
    let (stem, extension) = (entry.file.stem(), entry.file.extension().unwrap_or_default());
    let others_words = words_of(&other.file.stem());
    for (cut, _) in stem.match_indices(['_', '-', ' ', '.']) {
        let (start, end) = (stem[..cut].trim(), stem[cut + 1..].trim());
        // The original file name may come before or after the owner's name, so try both orders.
        for (owner, own_name) in [(start, end), (end, start)] {
            let owner = words_of(owner);
            let mut names = owner.iter().filter(|word| !is_a_number(word));
            if owner.iter().any(|word| other.words.contains(word))
                && names.all(|word| others_words.contains(word))
                && words_of(own_name).iter().any(|word| !others_words.contains(word))
                && !is_python_library(own_name)
                && ParsedSourceFile::read(other.file)
                    .mentions(Path::new(&format!("{own_name}.{extension}")))
            {
                return true;
            }
        }
    }
    false
}
