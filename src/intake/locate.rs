//! Finds the part of a submission that is one exercise's work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::files::{File, Kind};
use crate::course::Exercise;
use crate::text::{fold, list};

#[derive(Debug, Clone)]
pub enum Work {
    Found(Sources),
    /// No program was handed in.
    Missing,
    /// Only the instructor can say what should be graded; this says why.
    Unclear(String),
}

#[derive(Debug, Clone, Default)]
pub struct Sources {
    /// By their paths from `folder`. The submission's other sources, which the program may refer
    /// to, start with `..`.
    pub files: Vec<File>,
    /// Where in the submission the program is built and run.
    pub folder: PathBuf,
    /// The file that is named after the exercise, where its neighbours may be other exercises.
    pub named: Option<PathBuf>,
    /// The submission is this one file, so its name is the student's and means nothing.
    pub is_lone_file: bool,
}

impl Sources {
    /// The files that are for this exercise, and not merely beside them.
    pub fn own_files(&self) -> impl Iterator<Item = &File> {
        let is_own = |file: &&File| {
            self.named.as_ref().map_or(file.is_inside(), |named| file.path == *named)
        };
        self.files.iter().filter(is_own)
    }
}

/// How much of a submission is meant for an exercise.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Share {
    /// What is named after it.
    Named,
    /// What is named after it, if anything is, and otherwise everything.
    NamedOrAll,
    All,
}

/// The work for `exercise` among the `files` of `entry`.
pub fn work(entry: &File, files: &[File], exercise: &Exercise, share: Share) -> Work {
    if !files.iter().any(|file| may_be_work(file, exercise)) {
        return missing(files, exercise);
    }
    if let Some(protected) = &exercise.protected {
        return super::lab::work(files, &exercise.name, protected);
    }
    let named = best(named_after(files, exercise));
    let top = unwrapped(files, PathBuf::new(), exercise);
    let is_lone_file = entry.kind != Kind::Folder;
    let takes_all = match (share, named.first()) {
        (Share::Named, _) => false,
        (_, None) => true,
        (Share::NamedOrAll, Some(_)) => is_lone_file,
        (Share::All, Some((path, rank))) => {
            is_lone_file
                || exercise.command_words().next().is_some()
                || is_part_of_more(path, *rank, files)
        }
    };
    if takes_all {
        return found(files, Sources { folder: top, is_lone_file, ..Sources::default() });
    }
    let path = match &named[..] {
        [] => return unnamed(files, exercise),
        [(path, _)] => path,
        _ => return tie(named.iter().map(|(path, _)| &**path), &exercise.name),
    };
    // Cargo's src/bin/NAME/main.rs is one file of a larger project.
    let cargo_main =
        path.parent().filter(|parent| parent.ends_with("src/bin")).map(|_| path.join("main.rs"));
    let sources = match files
        .iter()
        .find(|file| file.path == *path || Some(&file.path) == cargo_main.as_ref())
    {
        Some(file) => {
            let named = Some(file.path.clone()).filter(|_| share != Share::All || file.rank() > 0);
            Sources { folder: project_around(file, files), named, ..Sources::default() }
        }
        None => Sources { folder: unwrapped(files, path.clone(), exercise), ..Sources::default() },
    };
    found(files, sources)
}

/// Whether there is a better program than the named one, or a source above it that may use it.
fn is_part_of_more(named: &Path, rank: u8, files: &[File]) -> bool {
    let is_file = files.iter().any(|file| file.path == named);
    let folder = named.parent().filter(|_| is_file).unwrap_or(named);
    let is_above = |file: &File| file.path.components().count() <= folder.components().count();
    files
        .iter()
        .any(|file| file.rank() < rank || (file.rank() == 0 && !file.is_helper() && is_above(file)))
}

/// With the course's own commands, the work may be anything but a written report.
fn may_be_work(file: &File, exercise: &Exercise) -> bool {
    file.kind.is_program()
        || (exercise.command_words().next().is_some() && file.kind == Kind::Document)
}

/// Whether the file, or a folder that it is in, has the exercise's name.
pub fn is_named_after(file: &File, exercise: &Exercise) -> bool {
    !named_after(std::slice::from_ref(file), exercise).is_empty()
}

/// The files and folders named after an exercise, each with the rank of the best that it holds.
fn named_after(files: &[File], exercise: &Exercise) -> BTreeMap<PathBuf, u8> {
    let name = fold(&exercise.name);
    let mut named = BTreeMap::new();
    for file in files.iter().filter(|file| may_be_work(file, exercise)) {
        let has_name = |folder: &&Path| {
            folder.file_name().is_some_and(|it| fold(&it.to_string_lossy()) == name)
        };
        let itself = (fold(&file.stem()) == name).then_some(&*file.path);
        for path in file.path.ancestors().skip(1).filter(has_name).chain(itself) {
            let rank = named.entry(path.to_owned()).or_insert(u8::MAX);
            *rank = file.rank().min(*rank);
        }
    }
    named
}

/// The candidates that no other beats: sources first, then the shallowest.
fn best(candidates: BTreeMap<PathBuf, u8>) -> Vec<(PathBuf, u8)> {
    let order = |path: &Path, rank: u8| (rank, path.components().count());
    let least = candidates.iter().map(|(path, rank)| order(path, *rank)).min();
    candidates.into_iter().filter(|(path, rank)| Some(order(path, *rank)) == least).collect()
}

/// With nothing named after the exercise, it is missing only if nothing looks like it either.
fn unnamed(files: &[File], exercise: &Exercise) -> Work {
    let name = fold(&exercise.name);
    let resembles = |file: &&File| {
        let path = fold(&file.path.with_extension("").to_string_lossy());
        let stands_apart = |(at, _)| {
            let (before, after): (&str, &str) = (&path[..at], &path[at + name.len()..]);
            !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphanumeric)
        };
        // A wrapper folder may be named after the lab, and so after each of its exercises.
        let is_wrapped = files.iter().all(|other| other.path.parent() == file.path.parent())
            && !fold(&file.stem()).contains(&name);
        file.rank() <= 3
            && !file.is_helper()
            && !is_wrapped
            && path.match_indices(&name).any(stands_apart)
    };
    let alike: Vec<&File> = files.iter().filter(resembles).collect();
    match (&alike[..], files.iter().find(|file| file.kind == Kind::Archive)) {
        (_, Some(archive)) => packed(archive),
        ([], None) => missing(files, exercise),
        ([file], None) => may_be(file, exercise),
        (several, None) => Work::Unclear(format!(
            "{} could each be `{}`: give one that name, and remove the rest",
            list(several.iter().map(|file| file.path.display())),
            exercise.name
        )),
    }
}

/// There is no program, unless it was pasted into a document that is named after the exercise.
fn missing(files: &[File], exercise: &Exercise) -> Work {
    let is_given = |file: &File| {
        let mut overlays = exercise.starters.iter().chain(&exercise.provided);
        exercise.statement.as_ref().is_some_and(|it| it.ends_with(file.name()))
            || overlays.any(|overlay| overlay.folder.join(file.name()).exists())
    };
    let may_hold_it = |file: &&File| {
        let names =
            ["doc", "docx", "odt", "rtf", "pdf", "txt"].map(|it| format!("{}.{it}", exercise.name));
        // A text without a bracket is a sample input.
        let may_be_code = || {
            file.kind == Kind::Report
                || std::fs::read(&file.origin).is_ok_and(|it| it.contains(&b'('))
        };
        names.iter().any(|name| fold(name) == fold(&file.name()))
            && !is_given(file)
            && may_be_code()
    };
    files.iter().find(may_hold_it).map_or(Work::Missing, |file| {
        Work::Unclear(format!(
            "{} is a document, and may hold the program: save that as a source file, or remove it",
            file.path.display()
        ))
    })
}

/// The folder to build in: where the course's commands find their files, or else as far down from
/// `folder` as all the program's files go together.
fn unwrapped(files: &[File], mut folder: PathBuf, exercise: &Exercise) -> PathBuf {
    let inside: Vec<&File> = files.iter().filter(|file| file.path.starts_with(&folder)).collect();
    let holders = exercise.named_files().flat_map(|wanted| {
        let is_it = move |file: &&&File| {
            Path::new(&fold(&file.path.to_string_lossy()))
                .ends_with(fold(&wanted.to_string_lossy()))
        };
        inside
            .iter()
            .filter(is_it)
            .filter_map(|file| file.path.ancestors().nth(wanted.components().count()))
    });
    if let Some(holder) = holders.min_by_key(|holder| holder.components().count()) {
        return holder.ancestors().find(|it| !exercise.enters(it)).unwrap_or(holder).to_owned();
    }
    let best_rank = inside.iter().map(|file| file.rank()).min();
    let counts = |file: &&&File| {
        Some(file.rank()) == best_rank || matches!(file.kind, Kind::Header | Kind::Foreign)
    };
    loop {
        let depth = folder.components().count();
        let steps: BTreeSet<_> = inside
            .iter()
            .filter(counts)
            .map(|file| file.path.parent()?.iter().nth(depth))
            .collect();
        match (steps.first(), steps.len()) {
            (Some(Some(step)), 1) if !is_expected(&step.to_string_lossy(), exercise) => {
                folder.push(step)
            }
            _ => return folder,
        }
    }
}

/// Whether a folder is part of the project, which the course's commands may go into.
fn is_expected(folder: &str, exercise: &Exercise) -> bool {
    let mut words = exercise.command_words().flat_map(|word| word.split_whitespace());
    folder == "src" && expects_src(exercise)
        || words.any(|word| word.trim_start_matches("./").starts_with(&format!("{folder}/")))
        || exercise.enters(folder.as_ref())
}

/// Whether a `src` folder is part of the project rather than a wrapper. It is a wrapper only where
/// the course lays its own files beside the student's sources.
fn expects_src(exercise: &Exercise) -> bool {
    let provided = exercise
        .provided
        .iter()
        .filter_map(|overlay| overlay.folder.read_dir().ok())
        .flatten()
        .flatten();
    let mut provided = provided.map(|entry| File::at(&entry.path(), entry.file_name().into()));
    exercise.provided.is_empty()
        || exercise.command_words().any(|word| word.contains("src"))
        || provided.any(|file| matches!(file.kind, Kind::BuildFile(_)) || file.name() == "src")
}

/// The folder that a named file is built in: that of the nearest build file, else its own.
fn project_around(named: &File, files: &[File]) -> PathBuf {
    let folder = named.path.parent().unwrap_or(Path::new(""));
    let Kind::Source(language) = named.kind else { return folder.to_owned() };
    let builds_it = |file: &&File| matches!(file.kind, Kind::BuildFile(tool) if language.built_by.contains(&tool.key));
    let projects: Vec<&Path> =
        files.iter().filter(builds_it).filter_map(|it| it.path.parent()).collect();
    folder.ancestors().find(|folder| projects.contains(folder)).unwrap_or(folder).to_owned()
}

/// Fills in the files of `sources`, whose `named` is still a path in the submission.
pub fn found(files: &[File], sources: Sources) -> Work {
    let from_folder = |path: &Path| {
        let mut climbs = sources.folder.ancestors().enumerate();
        climbs.find_map(|(up, folder)| {
            Some(Path::new(&"../".repeat(up)).join(path.strip_prefix(folder).ok()?))
        })
    };
    let is_taken = |file: &&File| {
        file.path.starts_with(&sources.folder) || file.rank() == 0 || file.kind == Kind::Header
    };
    let files = files
        .iter()
        .filter(is_taken)
        .filter_map(|file| Some(File { path: from_folder(&file.path)?, ..file.clone() }));
    let files: Vec<File> = files.collect();
    let named = sources.named.as_deref().and_then(from_folder);
    let sources = Sources { files, named, ..sources };
    match sources.own_files().min_by_key(|file| file.rank()) {
        Some(archive) if archive.kind == Kind::Archive => packed(archive),
        _ => Work::Found(sources),
    }
}

pub fn may_be(file: &File, exercise: &Exercise) -> Work {
    Work::Unclear(format!(
        "{} may be `{}`: rename or remove it",
        file.path.display(),
        exercise.name
    ))
}

pub fn packed(archive: &File) -> Work {
    let most = super::reader::MAX_NESTING;
    Work::Unclear(format!("{} lies inside more than {most} archives: unpack it", archive.name()))
}

pub fn tie<'a>(paths: impl Iterator<Item = &'a Path>, exercise: &str) -> Work {
    let shown =
        paths.map(|path| if path.as_os_str().is_empty() { Path::new(".") } else { path }.display());
    Work::Unclear(format!("{} could each be `{exercise}`: keep one", list(shown)))
}
