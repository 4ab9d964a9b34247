//! Which files of a student's folder go into the archive. That folder may be their home.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::intake::{File, Kind, OwnWork, Work};

/// The work and all that it mentions; and the names, at the folder's top, of what is left out.
pub fn choose(work: OwnWork, has_own_commands: bool) -> (Vec<File>, BTreeSet<String>) {
    let works = work.submission.works.iter();
    let found: Vec<_> = works
        .filter_map(|it| if let Work::Found(sources) = it { Some(sources) } else { None })
        .collect();
    let is_at_top = |file: &File| file.path.parent() == Some(Path::new(""));
    let is_build_file = |file: &File| matches!(file.kind, Kind::BuildFile(_));
    let is_a_project =
        has_own_commands || work.files.iter().any(|it| is_at_top(it) && is_build_file(it));
    let is_work = |file: &File| {
        found.iter().any(|sources| match sources.folder.as_os_str().is_empty() {
            false => file.path.starts_with(&sources.folder),
            true if is_a_project => true,
            true => {
                file.rank() < 3 && is_at_top(file)
                    || file.kind == Kind::Header
                    || file.rank() == 0 && sources.named.is_none()
            }
        })
    };
    let (mut chosen, mut rest): (Vec<File>, Vec<File>) =
        work.files.iter().cloned().partition(is_work);
    let mut read = 0;
    while read < chosen.len() {
        let code = chosen[read..].iter().filter(|it| it.rank() <= 1 || it.kind == Kind::Header);
        let code: String = code.filter_map(|it| fs::read_to_string(&it.origin).ok()).collect();
        let words: BTreeSet<&str> =
            code.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        read = chosen.len();
        chosen.extend(rest.extract_if(.., |file| match file.kind {
            Kind::Source(_) => words.contains(&*file.stem()) && file.path.components().count() < 3,
            Kind::EmptyFolder => false,
            _ => code.contains(&file.name()),
        }));
    }
    chosen.sort_by(|a, b| a.path.cmp(&b.path));
    rest.retain(|it| !matches!(it.kind, Kind::Product | Kind::Executable | Kind::EmptyFolder));
    let tops = rest.iter().filter_map(|file| Some(file.path.iter().next()?.display().to_string()));
    (chosen, tops.collect())
}
