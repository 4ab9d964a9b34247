//! Which files of a student's folder go into the archive. That folder may be their home.

use std::collections::BTreeSet;
use std::fs;

use crate::course::Course;
use crate::intake::{File, Kind, OwnWork, Sources, Work};
use crate::text::fold;

/// How the names of what is handed in beside a program start.
const PAPERS: [&str; 3] = ["readme", "authors", "report"];

/// The work with all that it mentions, and the other files.
pub fn choose(work: OwnWork, course: &Course) -> (Vec<File>, Vec<File>) {
    let found = work.submission.works.iter().filter_map(|work| match work {
        Work::Found(sources) => Some(sources),
        _ => None,
    });
    let found: Vec<&Sources> = found.collect();
    let is_a_project =
        work.files.iter().any(|it| depth(it) == 1 && matches!(it.kind, Kind::BuildFile(_)))
            || course
                .exercises
                .iter()
                .any(|it| it.protected.is_some() || it.command_words().next().is_some());
    let is_work = |file: &File, sources: &Sources| match sources.folder.as_os_str().is_empty() {
        false => file.path.starts_with(&sources.folder),
        true if is_a_project => true,
        true => is_code(file) && (depth(file) == 1 || depth(file) == 2 && sources.named.is_none()),
    };
    let is_a_paper = |file: &File| {
        let names =
            course.exercises.iter().map(|it| fold(&it.name)).chain(PAPERS.map(String::from));
        depth(file) == 1
            && matches!(file.kind, Kind::Report | Kind::Document)
            && names.into_iter().any(|name| fold(&file.name()).starts_with(&name))
    };
    let (mut chosen, mut rest): (Vec<File>, Vec<File>) = (work.files.iter().cloned())
        .partition(|file| is_a_paper(file) || found.iter().any(|it| is_work(file, it)));
    let mut read = 0;
    while read < chosen.len() {
        let code = chosen[read..].iter().filter(|it| is_code(it) && it.kind != Kind::Executable);
        let code = code.filter_map(|it| fs::read(&it.origin).ok());
        let code: String = code.map(|it| encoding_rs::UTF_8.decode(&it).0.into_owned()).collect();
        let words: BTreeSet<&str> =
            code.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        read = chosen.len();
        chosen.extend(rest.extract_if(.., |file| match file.kind {
            _ if depth(file) > 1 && words.contains(&*top(file)) => true,
            Kind::Source(_) => words.contains(&*file.stem()) && depth(file) < 3,
            _ => file.kind != Kind::EmptyFolder && code.contains(&file.name()),
        }));
    }
    chosen.sort_by(|a, b| a.path.cmp(&b.path));
    rest.retain(|it| !matches!(it.kind, Kind::Product | Kind::Executable | Kind::EmptyFolder));
    (chosen, rest)
}

/// The entry of the student's folder that a file is, or is in.
pub fn top(file: &File) -> String {
    file.path.iter().next().unwrap_or_default().display().to_string()
}

fn depth(file: &File) -> usize {
    file.path.iter().count()
}

fn is_code(file: &File) -> bool {
    file.rank() < 3 || file.kind == Kind::Header
}
