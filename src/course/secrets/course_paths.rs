//! Finds the files and folders that a course's commands name by absolute path, as in
//! `{course}/data/words.txt`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::words::{WildcardPattern, ends_a_word};
use crate::course::json::JsonLocation;
use crate::course::schema::CourseJson;
use crate::course::{Course, Test};

/// An absolute path that appears in a command or its arguments in `TESTS.json`.
pub struct PathInCommand {
    pub exercise: usize,
    /// The index of the test that names the path. It is `None` if the path is in the exercise's own
    /// `build` or `run` command.
    pub test: Option<usize>,
    /// The `TESTS.json` key whose value contains the path, such as `args`.
    pub key: &'static str,
    pub is_hidden: bool,
    /// The canonical path. If the command has a wildcard, this is the folder that the wildcard
    /// searches.
    pub path: PathBuf,
    /// The canonical paths that the wildcard matches, or just `path` if there is no wildcard.
    pub matches: Vec<PathBuf>,
}

impl PathInCommand {
    /// Returns where in `TESTS.json` the path is written, for error messages. A test may inherit
    /// its `args` from the exercise or the course.
    pub fn place<'a>(&self, json: &'a CourseJson, top: &JsonLocation<'a>) -> JsonLocation<'a> {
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

/// Returns every path that a command names inside the course folder or a `readable` folder. Paths
/// that do not exist are skipped, since a test may name a missing file on purpose.
pub fn find(course: &Course) -> Vec<PathInCommand> {
    let outside = course.readable.iter().filter(|path| !path.starts_with(&course.root));
    let roots: Vec<&str> = outside.chain([&course.root]).filter_map(|it| it.to_str()).collect();
    let mut named = Vec::new();
    for (exercise_index, exercise) in course.exercises.iter().enumerate() {
        let mut add = |test, is_hidden, words: Vec<(&'static str, &String)>| {
            let mut seen = HashSet::new();
            for (key, word) in words {
                if !roots.iter().any(|root| word.contains(root)) || !seen.insert(word) {
                    continue;
                }
                for (written, path, matches) in paths_in(word, &roots) {
                    if path != course.root && !is_installed(written, &path, key) {
                        named.push(PathInCommand {
                            exercise: exercise_index,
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
        for (test_index, test) in exercise.tests.iter().enumerate() {
            add(Some(test_index), test.hidden, words_of(test));
        }
    }
    named
}

/// Returns each word of a test's command and arguments, with the `TESTS.json` key it came from.
fn words_of(test: &Test) -> Vec<(&'static str, &String)> {
    let mut words = Vec::new();
    words.extend(test.command().into_iter().flatten().map(|word| ("run", word)));
    words.extend(test.args.iter().map(|word| ("args", word)));
    words.extend(test.cases.iter().flat_map(|case| &case.args).map(|word| ("cases", word)));
    words
}

/// A path as it was written, its canonical form, and the canonical paths that it matches.
type PathAndMatchingFiles<'a> = (&'a Path, PathBuf, Vec<PathBuf>);

/// Whether a path belongs to installed software: a toolchain in the course's folder, or a symlink
/// to system software. Programs can read both without a `readable` entry.
fn is_installed(written: &Path, real: &Path, key: &str) -> bool {
    let is_in_bin = written.parent().is_some_and(|folder| folder.ends_with("bin"));
    let is_a_tool = is_in_bin && ["build", "run"].contains(&key) && written.extension().is_none();
    is_a_tool
        || (real != written && real.starts_with("/usr"))
        || written.ancestors().any(|folder| folder.join("pyvenv.cfg").exists())
}

fn paths_in<'a>(word: &'a str, roots: &[&str]) -> Vec<PathAndMatchingFiles<'a>> {
    let mut paths = Vec::new();
    for root in roots {
        for (at, _) in word.match_indices(root) {
            paths.extend(longest_path(&word[at..], root));
        }
    }
    paths
}

/// Returns the longest prefix of `text` that is an existing path or a wildcard with matches.
/// Several lengths are tried because a space may be part of a file name or may end a shell word.
fn longest_path<'a>(text: &'a str, root: &str) -> Option<PathAndMatchingFiles<'a>> {
    let ends = text.match_indices(ends_a_word).map(|(at, _)| at).chain([text.len()]);
    let ends: Vec<usize> = ends.filter(|end| *end >= root.len()).collect();
    for end in ends.into_iter().rev() {
        let written = Path::new(&text[..end]);
        if !written.starts_with(root) {
            continue;
        }
        if let Ok(path) = written.canonicalize() {
            return Some((written, path.clone(), vec![path]));
        }
        if let Some((folder, matches)) = expand_wildcard(written) {
            return Some((written, folder, matches));
        }
    }
    None
}

/// Expands a path such as `data/*.txt`, which has a wildcard in its last component. Returns the
/// folder and the matching paths, or `None` if nothing matches.
fn expand_wildcard(written: &Path) -> Option<(PathBuf, Vec<PathBuf>)> {
    let wildcard = WildcardPattern::new(written.file_name()?.to_str()?)?;
    let folder = written.parent()?.canonicalize().ok()?;
    let mut matches = Vec::new();
    for entry in folder.read_dir().ok()?.flatten() {
        if wildcard.matches(entry.file_name().as_ref()) {
            matches.extend(entry.path().canonicalize());
        }
    }
    (!matches.is_empty()).then_some((folder, matches))
}
