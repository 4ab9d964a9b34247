//! Other versions of the program that was built, such as `life_final2.py` beside `life.py`.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::choose::source_language;
use super::project::{Project, has_main, language_of, work_together};
use crate::intake::{File, Sources};
use crate::text::{fold, unix_line_ends};

const LATER: &str = "final new fixed corrected latest last updated v version definitivo definitiva \
                     nuevo corregido nouveau corrigé";
const EARLIER: &str = "old backup bak copy orig original draft viejo antiguo copia ancien copie";

/// Paths are from the top of the submission.
#[derive(Debug, Clone)]
pub struct Versions {
    pub graded: PathBuf,
    pub unused: Vec<Unused>,
}

#[derive(Debug, Clone)]
pub struct Unused {
    pub file: File,
    /// Its name suggests that it is the one that the student meant.
    pub may_be_later: bool,
}

impl Versions {
    /// The graded file's path, and then the others'.
    pub fn names(&self) -> Vec<String> {
        let unused = self.unused.iter().map(|unused| &unused.file.path);
        [&self.graded].into_iter().chain(unused).map(|path| path.display().to_string()).collect()
    }
}

pub fn of(project: &Project, sources: &Sources) -> Option<Versions> {
    let is_source = |file: &&File| language_of(file).is_some() || file.is_source_saved_as_text();
    sources.files.iter().filter(is_source).nth(1)?;
    let mut own = project.sources(&[source_language(project).ok()??.key]);
    own.retain(|file| !project.provided.contains(&file.path));
    own.first()?;
    let entry = project.entry(&own).ok()?;
    let graded = sources.files.iter().find(|file| file.origin == entry.origin)?;
    let read = |file: &File| fs::read(&file.origin).ok().map(unix_line_ends);
    let is_a_part = |file: &File| {
        let is_compiled = language_of(file).is_some_and(|it| !it.is_interpreted);
        work_together(file, graded) || is_compiled && has_main(graded) && !has_main(file)
    };
    let others = sources.files.iter().filter(is_source).filter(|it| it.origin != graded.origin);
    let unused = others.filter_map(|file| {
        let may_be_later = relation(file, graded, project)?;
        let path = from_top(&sources.folder, &file.path);
        (!file.is_helper() && !is_a_part(file) && read(file) != read(graded))
            .then(|| Unused { file: File { path, ..file.clone() }, may_be_later })
    });
    Some(Versions { graded: from_top(&sources.folder, &graded.path), unused: unused.collect() })
}

/// Whether `file` is named as a later version of `graded`. `None` if it is named as no version.
fn relation(file: &File, graded: &File, project: &Project) -> Option<bool> {
    let is_text = file.is_source_saved_as_text();
    let stem = if is_text { file.path.with_extension("") } else { file.path.clone() };
    let stem = fold(&stem.file_stem()?.to_string_lossy());
    // Beside the files of several exercises, it is most likely an editor's template.
    let main = (file.is_inside() && project.named.is_none()).then(|| "main".into());
    let added = [fold(&graded.stem()), fold(&project.exercise)].into_iter().chain(main).find_map(
        |name| {
            let added = stem.contains(&name).then(|| stem.replacen(&name, " ", 1))?;
            let is_version = words(&added).all(|word| is_in(LATER, word) || is_in(EARLIER, word));
            is_version.then_some(added)
        },
    )?;
    let folders = fold(&file.path.parent()?.to_string_lossy());
    let is_earlier = words(&added).chain(words(&folders)).any(|word| is_in(EARLIER, word));
    // Nothing comes after a final version but another, and a first version after none.
    let is_first = ["v0", "v1"].iter().any(|it| added.trim_end_matches(')').ends_with(it));
    let is_outdone = fold(&graded.stem()).contains("final") && !stem.contains("final");
    let is_later = is_text
        || added.contains(char::is_alphanumeric) && !is_first && !is_outdone
        || file.path.parent() != graded.path.parent() && words(&folders).any(|it| is_in(LATER, it));
    Some(is_later && !is_earlier)
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

fn from_top(folder: &Path, path: &Path) -> PathBuf {
    let mut whole = folder.to_owned();
    for part in path.components() {
        if part == Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
    }
    whole
}
