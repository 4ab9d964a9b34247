//! Notices a download whose naming gradekit does not know.
//!
//! In a class folder, each entry is one student. That is wrong for a download with several entries
//! for one student, so this looks for signs that two entries are the same person's.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::course::Course;
use crate::languages::source::{Source, is_python_library, pattern};
use crate::languages::{File, Kind};
use crate::text::normalize_name;

/// A word that more entries have is a class's or a file's name, and no student's.
const MAX_FILES_OF_A_STUDENT: usize = 30;

struct Entry<'a> {
    file: &'a File,
    /// The words and numbers of its name, without those that every entry has.
    words: Vec<String>,
}

/// Two entries that seem to be one student's, if there are any. `listed` are the entries that a roster
/// names as students, and `files` are the others.
pub fn files_of_one_student<'a>(
    files: &[&'a File],
    listed: &[&'a File],
    course: &Course,
) -> Option<[&'a File; 2]> {
    if let Some(copies) = copies_of_one_name(files, listed) {
        return Some(copies);
    }
    let mut entries: Vec<Entry> =
        files.iter().map(|file| Entry { file, words: words_of(&file.student()) }).collect();
    let mut having: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for (place, entry) in entries.iter().enumerate() {
        for word in &entry.words {
            having.entry(word.clone()).or_default().insert(place);
        }
    }
    let work_words = work_words(&entries, &having, course);
    for entry in &mut entries {
        let is_in_all = |word: &String| files.len() > 2 && having[word].len() == files.len();
        entry.words.retain(|word| !is_in_all(word) || work_words.contains(word));
    }
    // One odd name, such as `void_main.c`, shows no way of naming.
    let with_work_word =
        entries.iter().filter(|it| it.words.iter().any(|word| work_words.contains(word)));
    let with_work_word: Vec<&Entry> = with_work_word.collect();
    let is_a_naming = with_work_word.len() * 3 >= entries.len()
        && (with_work_word.len() > 1 || !having.contains_key("main"));
    for (place, entry) in entries.iter().enumerate() {
        let rare = entry.words.iter().filter(|word| !work_words.contains(*word));
        let groups = rare.map(|word| &having[word]).filter(|it| it.len() <= MAX_FILES_OF_A_STUDENT);
        let relatives: BTreeSet<usize> = groups.flatten().copied().collect();
        for other in relatives.into_iter().filter(|other| *other != place).map(|it| &entries[it]) {
            if is_a_naming && has_same_owner(entry, other, &work_words, files.len() > 2)
                || is_another_attempt(entry, other)
                || is_used_by(entry, other)
            {
                return Some([entry.file, other.file]);
            }
        }
    }
    None
}

/// As for `ana.py` and `ana (1).py`: two names that differ only in a mark of a copy, a version or a time.
fn copies_of_one_name<'a>(files: &[&'a File], listed: &[&'a File]) -> Option<[&'a File; 2]> {
    let mark = pattern!(
        r"(?x) \([0-9]{1,2}\) | (?i:resubmi[a-z]*)
             | 20[0-9]{2} [-_.]? [01][0-9] [-_.]? [0-3][0-9] [-_T\ ] [0-2][0-9] (?:[-_.:]? [0-5][0-9]){1,2}"
    );
    let version = pattern!(r"[-_ ][vV][0-9]{1,2}$");
    let mut seen: HashMap<Vec<String>, &File> = HashMap::new();
    for file in listed {
        seen.insert(words_of(&file.student()), file);
    }
    for file in files {
        let name = file.student();
        let unmarked = mark.replace_all(&name, " ");
        let key = words_of(&version.replace(&unmarked, " v"));
        let is_marked =
            |file: &File| mark.is_match(&file.student()) || version.is_match(&file.student());
        if let Some(other) = seen.insert(key.clone(), file)
            && !key.is_empty()
            && (is_marked(file) || is_marked(other))
        {
            return Some([other, file]);
        }
    }
    None
}

fn words_of(name: &str) -> Vec<String> {
    let folded = normalize_name(name);
    let words = folded.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn is_a_number(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_digit())
}

/// The words that name the work, and no student: `main` and the exercises. If students called it
/// something else, that word starts or ends half of the long names.
fn work_words(
    entries: &[Entry],
    having: &HashMap<String, BTreeSet<usize>>,
    course: &Course,
) -> BTreeSet<String> {
    let exercises = course.exercises.iter().chain(&course.set_aside);
    let mut words: BTreeSet<String> = exercises.flat_map(|it| words_of(&it.name)).collect();
    words.insert("main".into());
    let is_usual = |word: &&String| {
        having.get(*word).is_some_and(|places| places.len() * 2 >= entries.len().max(3))
    };
    if !words.iter().any(|word| is_usual(&word)) {
        let mut at_an_end: HashMap<&String, usize> = HashMap::new();
        for entry in entries.iter().filter(|entry| entry.words.len() > 2) {
            for word in [entry.words.first(), entry.words.last()].into_iter().flatten() {
                *at_an_end.entry(word).or_default() += 1;
            }
        }
        at_an_end.retain(|word, times| *times >= 3 && is_usual(word));
        words.extend(at_an_end.into_keys().cloned());
    }
    words.retain(|word| !is_a_number(word));
    words
}

/// As for `ana-101-add.py` and `ana-102-helper.py`: the first is a student's name and the work's,
/// and the second has that student's name too.
fn has_same_owner(
    entry: &Entry,
    other: &Entry,
    work_words: &BTreeSet<String>,
    is_large: bool,
) -> bool {
    let (work, rest): (Vec<&String>, Vec<&String>) =
        entry.words.iter().partition(|word| work_words.contains(*word));
    let (numbers, names): (Vec<&String>, Vec<&String>) =
        rest.into_iter().partition(|word| is_a_number(word));
    // Numbers may be the files' ids, so they tell the owner only where there is no name.
    let mut owner =
        if names.is_empty() { numbers.iter().take(1).copied().collect() } else { names };
    // Among two entries, a shared word such as `student` may be everybody's.
    if !is_large {
        owner.extend(numbers.first());
    }
    let is_loose_file = entry.file.kind != Kind::Folder && other.file.kind != Kind::Folder;
    // `ana_lopez_add.py` is another student than `ana_add.py`.
    let is_longer_name = other.words.iter().any(|word| work.contains(&word))
        && other.words.iter().any(|it| !is_a_number(it) && !entry.words.contains(it));
    is_loose_file
        && !work.is_empty()
        && !owner.is_empty()
        && !is_longer_name
        && owner.iter().all(|word| other.words.contains(word))
}

/// As for `bob 2027-03-01 10.00 a.py` and `bob 2027-03-02 09.30 b.py`, or `bob attempt 1` and `bob
/// attempt 2`: the names are the same up to a date or an attempt's number.
fn is_another_attempt(entry: &Entry, other: &Entry) -> bool {
    let mark = pattern!(
        r"(?x) 20[0-9]{2} [-_.] [01][0-9] [-_.] [0-3][0-9]
             | 20[0-9]{2} [01][0-9] [0-3][0-9] [-_T\ ]? [0-2][0-9] [0-5][0-9]
             | (?i:attempt|intento|tentative) [-_\ ]? [0-9]"
    );
    let owner = |entry: &Entry| {
        let name = entry.file.student();
        let before = words_of(&name[..mark.find(&name)?.start()]);
        Some(before).filter(|words| words.iter().any(|word| entry.words.contains(word)))
    };
    owner(entry).is_some() && owner(entry) == owner(other)
}

/// As for `ana-list.h`, where `ana-lab.c` includes `list.h`.
fn is_used_by(entry: &Entry, other: &Entry) -> bool {
    if !entry.file.is_code() || !other.file.is_code() {
        return false;
    }
    let (stem, extension) = (entry.file.stem(), entry.file.extension().unwrap_or_default());
    let others_words = words_of(&other.file.stem());
    // The student's own name for the file may stand at the end of the long name, or at its start.
    let cuts = stem.match_indices(['_', '-', ' ']).map(|(cut, _)| (&stem[..cut], &stem[cut + 1..]));
    cuts.flat_map(|(start, end)| [(start, end), (end, start)]).any(|(owner, short)| {
        let owner = words_of(owner);
        let mut names = owner.iter().filter(|word| !is_a_number(word));
        owner.iter().any(|word| other.words.contains(word))
            && names.all(|word| others_words.contains(word))
            && words_of(short).iter().any(|word| !others_words.contains(word))
            && !is_python_library(short)
            && Source::read(other.file).mentions(Path::new(&format!("{short}.{extension}")))
    })
}
