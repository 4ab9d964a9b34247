//! The names that Moodle and Canvas give to what students upload.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use super::files::{File, Kind};
use crate::course::Course;
use crate::source::Source;
use crate::text::fold;

/// An entry of an LMS's download.
#[derive(Debug, Clone)]
pub struct Upload {
    /// The LMS's number for the student or team. Moodle's default team has none.
    pub number: Option<String>,
    pub owner: String,
    /// Its name as the student gave it, which is empty for a folder. `None` for text or a link
    /// that was typed into the LMS.
    pub file: Option<String>,
    /// Whether Canvas marks it late. Moodle does not say.
    pub is_late: Option<bool>,
}

// The first match wins, so what a student names a file cannot change whose it is.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?s)^(?<owner>.*?)(?:_(?<number>[0-9]+))?_assignsubmission_(?<plugin>[a-z]+)_?(?<file>.*)$";
    Regex::new(pattern).expect("the pattern is valid")
});
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?s)^(?<owner>.*?)(?<late>_LATE|_late)?_(?<number>[1-9][0-9]*)_(?:(?<attachment>[1-9][0-9]*)_(?<file>.+)|(?:text|link)\.html)$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// What each entry of a folder is an upload of, if anything.
pub fn uploads(entries: &[File]) -> Vec<Option<Upload>> {
    let names: Vec<String> = entries.iter().map(File::name).collect();
    let moodle: Vec<_> = names.iter().map(|name| moodle(name)).collect();
    let canvas = canvas(entries, &names);
    if canvas.iter().flatten().count() > moodle.iter().flatten().count() { canvas } else { moodle }
}

fn moodle(name: &str) -> Option<Upload> {
    let parts = MOODLE.captures(name.contains("_assignsubmission_").then_some(name)?)?;
    Some(Upload {
        number: parts.name("number").map(|number| number.as_str().into()),
        owner: parts["owner"].into(),
        file: (&parts["plugin"] == "file").then(|| parts["file"].into()),
        is_late: None,
    })
}

/// `ana_2027_03_lab.py` has this shape too. So it is Canvas only if most programs are named so, and
/// no number belongs to two people.
fn canvas(entries: &[File], names: &[String]) -> Vec<Option<Upload>> {
    let (mut owners, mut attachments, mut is_consistent) = (HashMap::new(), HashSet::new(), true);
    let mut read = |entry: &File, name: &str| {
        let parts =
            CANVAS.captures((entry.kind != Kind::Folder && name.contains('_')).then_some(name)?)?;
        let (number, owner) = (parts["number"].to_owned(), parts["owner"].to_owned());
        is_consistent &= *owners.entry(number.clone()).or_insert(owner.clone()) == owner;
        is_consistent &=
            parts.name("attachment").is_none_or(|it| attachments.insert(it.as_str().to_owned()));
        let file = parts.name("file").map(|file| file.as_str().into());
        Some(Upload {
            number: Some(number),
            owner,
            file,
            is_late: Some(parts.name("late").is_some()),
        })
    };
    let mut uploads: Vec<_> =
        entries.iter().zip(names).map(|(entry, name)| read(entry, name)).collect();
    let programs = entries.iter().zip(&uploads).filter(|(entry, _)| entry.rank() < 5);
    let (named, others): (Vec<_>, Vec<_>) = programs.partition(|(_, upload)| upload.is_some());
    if !is_consistent || named.len() < others.len().max(1) {
        uploads.fill(None);
    }
    uploads
}

/// Takes off the `-1` that Canvas adds to a file that was uploaded before, unless the course or the
/// student's other files use the name as it stands.
pub fn restore_names(files: &mut [File], course: &Course) {
    let shorter = |file: &File| {
        let (name, stem) = (file.name(), file.student());
        let (bare, copy) = stem.rsplit_once('-')?;
        let is_suffix = copy.parse::<u8>().is_ok() && !copy.starts_with('0') && !bare.is_empty();
        is_suffix.then(|| PathBuf::from(format!("{bare}{}", &name[stem.len()..])))
    };
    let is_courses = |file: &File| {
        course.exercises.iter().chain(&course.set_aside).any(|exercise| {
            fold(&exercise.name) == fold(&file.student())
                || exercise.command_words().any(|word| word.ends_with(&file.name()))
        })
    };
    let wanted: Vec<PathBuf> = files
        .iter()
        .map(|file| shorter(file).filter(|_| !is_courses(file)).unwrap_or(file.path.clone()))
        .collect();
    for (place, path) in wanted.iter().enumerate() {
        let file = &files[place];
        let is_quoted = || {
            let mut sources = files.iter().filter(|it| it.rank() == 0 || it.kind == Kind::Header);
            sources.any(|source| Source::read(source).mentions(&file.path))
        };
        if *path == file.path || is_quoted() {
            continue;
        }
        // Two uploads of one file both keep their names, and both are tried.
        if !(0..files.len()).any(|other| other != place && wanted[other] == *path) {
            files[place] = File::at(&file.origin, path.clone());
        }
    }
}

/// Whether the files are several people's Moodle uploads, as when a download is in a class folder.
pub fn is_download(files: &[File]) -> bool {
    let parts = files.iter().flat_map(|file| file.path.iter());
    let mut numbers = parts.filter_map(|part| moodle(&part.to_string_lossy())?.number);
    numbers.next().is_some_and(|first| numbers.any(|other| other != first))
}
