//! The files and folders that commands name by a full path, as in `{course}/data/words.txt`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::words::{Wildcard, ends_a_word};
use crate::course::json::Place;
use crate::course::schema::CourseJson;
use crate::course::{Course, Test};

pub struct NamedPath {
    pub exercise: usize,
    /// `None` for the exercise's own `build` and `run`.
    pub test: Option<usize>,
    /// The key of `TESTS.json` that has it.
    pub key: &'static str,
    pub is_hidden: bool,
    /// A real path. For a wildcard, it is the folder that is searched.
    pub path: PathBuf,
    /// The real paths that it stands for: `path`, or what the wildcard matches.
    pub matches: Vec<PathBuf>,
}

impl NamedPath {
    /// Where it is written. A test may inherit its `args` from the exercise or the course.
    pub fn place<'a>(&self, json: &'a CourseJson, top: &Place<'a>) -> Place<'a> {
        let (name, exercise) = &json.exercises.0[self.exercise];
        let at = top.key("exercises").key(name);
        let Some((name, test)) = self.test.map(|test| &exercise.tests.0[test]) else {
            return at.key(self.key);
        };
        if self.key != "args" || test.args.is_some() {
            at.key("tests").key(name).key(self.key)
        } else if exercise.args.is_some() {
            at.key("args")
        } else {
            top.key("args")
        }
    }

    pub fn is_in_readable(&self, course: &Course) -> bool {
        course.readable.iter().any(|readable| self.path.starts_with(readable))
    }
}

/// Every such path that exists. A test may name a missing file on purpose.
pub fn find(course: &Course) -> Vec<NamedPath> {
    let outside = course.readable.iter().filter(|path| !path.starts_with(&course.root));
    let starts: Vec<&str> = outside.chain([&course.root]).filter_map(|it| it.to_str()).collect();
    let mut named = Vec::new();
    for (place, exercise) in course.exercises.iter().enumerate() {
        let mut add = |test, is_hidden, words: Vec<(&'static str, &String)>| {
            let mut seen = HashSet::new();
            for (key, word) in words {
                if !starts.iter().any(|start| word.contains(start)) || !seen.insert(word) {
                    continue;
                }
                for (written, path, matches) in paths_in(word, &starts) {
                    if path != course.root && !is_installed(written, &path, key) {
                        named.push(NamedPath {
                            exercise: place,
                            test,
                            key,
                            is_hidden,
                            path,
                            matches,
                        });
                    }
                }
            }
        };
        let build = exercise.build.iter().flatten().map(|word| ("build", word));
        let run = exercise.run.iter().flatten().map(|word| ("run", word));
        add(None, false, build.chain(run).collect());
        for (number, test) in exercise.tests.iter().enumerate() {
            add(Some(number), test.hidden, words_of(test));
        }
    }
    named
}

fn words_of(test: &Test) -> Vec<(&'static str, &String)> {
    let mut words = Vec::new();
    words.extend(test.command().into_iter().flatten().map(|word| ("run", word)));
    words.extend(test.args.iter().map(|word| ("args", word)));
    words.extend(test.cases.iter().flat_map(|case| &case.args).map(|word| ("cases", word)));
    words
}

/// A path as it was written, its real path, and what it stands for.
type Resolved<'a> = (&'a Path, PathBuf, Vec<PathBuf>);

/// A toolchain may be installed in the course's folder, and a link may lead to installed software.
/// Programs can read both without `readable`.
fn is_installed(written: &Path, real: &Path, key: &str) -> bool {
    let is_in_bin = written.parent().is_some_and(|folder| folder.ends_with("bin"));
    let is_a_tool = is_in_bin && ["build", "run"].contains(&key) && written.extension().is_none();
    is_a_tool
        || (real != written && real.starts_with("/usr"))
        || written.ancestors().any(|folder| folder.join("pyvenv.cfg").exists())
}

fn paths_in<'a>(word: &'a str, starts: &[&str]) -> Vec<Resolved<'a>> {
    let mut paths = Vec::new();
    for start in starts {
        for (at, _) in word.match_indices(start) {
            paths.extend(longest_path(&word[at..], start));
        }
    }
    paths
}

/// A space may be part of a file's name, or may end it in a shell's script.
fn longest_path<'a>(text: &'a str, start: &str) -> Option<Resolved<'a>> {
    let ends = text.match_indices(ends_a_word).map(|(at, _)| at).chain([text.len()]);
    let ends: Vec<usize> = ends.filter(|end| *end >= start.len()).collect();
    for end in ends.into_iter().rev() {
        let written = Path::new(&text[..end]);
        if !written.starts_with(start) {
            continue;
        }
        if let Ok(path) = written.canonicalize() {
            return Some((written, path.clone(), vec![path]));
        }
        if let Some((folder, matches)) = search(written) {
            return Some((written, folder, matches));
        }
    }
    None
}

/// The folder of a path whose last part has a wildcard, and what that matches there.
fn search(written: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let wildcard = Wildcard::new(written.file_name()?.to_str()?)?;
    let folder = written.parent()?.canonicalize().ok()?;
    let mut matches = Vec::new();
    for entry in folder.read_dir().ok()?.flatten() {
        if wildcard.matches(entry.file_name().as_ref()) {
            matches.extend(entry.path().canonicalize());
        }
    }
    (!matches.is_empty()).then_some((folder, matches))
}
