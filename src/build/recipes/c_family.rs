//! C and C++ without a build file: which of the sources make up the program.

use std::collections::BTreeSet;
use std::path::Path;

use super::{EXECUTABLE, Recipe};
use crate::build::plan::{Attempt, Run, words};
use crate::build::project::{Project, argument, has_main, language_of, text};
use crate::intake::{File, Kind};

/// The last two flags make arithmetic the same on x86 and Arm.
const FLAGS: &str = "-O2 -w -pipe -pthread -fsigned-char -ffp-contract=off";

pub fn c(project: &Project) -> Recipe {
    // Newer compilers refuse what these let through, and a grade must not hang on the version.
    let lenient = "-Wno-error=implicit-function-declaration -Wno-error=implicit-int \
                   -Wno-error=int-conversion -Wno-error=incompatible-pointer-types";
    attempts(project, &["c"], &format!("cc -std=gnu17 {lenient}"), |_| "c")
}

/// C among C++ is compiled as C++, as `c++ *.c *.cpp` would; and as C if that does not link.
pub fn cpp(project: &Project) -> Recipe {
    let mut all = attempts(project, &["cpp", "c"], "c++ -std=gnu++20", |_| "c++")?;
    if !project.sources(&["c"]).is_empty() {
        let own_kind = |file: &File| {
            if language_of(file).is_some_and(|it| it.key == "c") { "c" } else { "c++" }
        };
        all.extend(attempts(project, &["cpp", "c"], "c++", own_kind)?);
    }
    Ok(all)
}

/// First the entry with every source that is no program of its own. If that fails, only those that
/// its headers lead to, since the others may be drafts or belong to another exercise.
fn attempts(
    project: &Project,
    languages: &[&str],
    compiler: &str,
    compile_as: fn(&File) -> &'static str,
) -> Recipe {
    let entry = project.entry(&project.sources(languages))?;
    let mut others = project.sources_anywhere(languages);
    let reached = if others.len() > 1 { included_from(entry, project) } else { BTreeSet::new() };
    others.retain(|file| file.name() != entry.name() && !reached.contains(&file.name()));
    // Of two sources with one name, the nearer is the one in use.
    others.sort_by_key(|file| (!file.is_inside(), file.path.components().count()));
    let mut seen = BTreeSet::new();
    let has_header = |file: &&File| {
        reached.iter().any(|name| Path::new(name).file_stem() == file.path.file_stem())
    };
    let all: Vec<&File> =
        others.iter().copied().filter(|file| file.is_inside() && !has_main(file)).collect();
    let needed: Vec<&File> =
        others.into_iter().filter(has_header).filter(|file| seen.insert(file.name())).collect();
    let mut selections = vec![all, needed];
    selections.dedup_by(|a, b| a.iter().map(|file| &file.path).eq(b.iter().map(|file| &file.path)));
    let mut folders: Vec<&Path> = project
        .files
        .iter()
        .filter(|file| file.kind == Kind::Header)
        .filter_map(|file| file.path.parent())
        .collect();
    folders.sort_by_key(|folder| (folder.starts_with(".."), folder.components().count(), *folder));
    folders.dedup();
    let search = folders.iter().map(|folder| format!("-idirafter./{}", folder.display()));
    let attempts = selections.into_iter().map(|others| {
        let compiles = (others.is_empty() && compile_as(entry) == "c++")
            .then(|| (words(&format!("{compiler} {FLAGS}"), []), entry.origin.clone()));
        let sources = [entry]
            .into_iter()
            .chain(others)
            .flat_map(|file| [format!("-x{}", compile_as(file)), argument(file)]);
        let compile = words(
            &format!("{compiler} {FLAGS} -o {EXECUTABLE}"),
            search.clone().chain(sources).chain(["-lm".into()]),
        );
        Attempt { compiles, ..Attempt::new(vec![compile], Run::Command(vec![EXECUTABLE.into()])) }
    });
    Ok(attempts.collect())
}

/// The names of the files that `entry` includes, directly, through them or through their sources.
fn included_from(entry: &File, project: &Project) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut pending = vec![entry];
    while let Some(file) = pending.pop() {
        for line in text(file).lines() {
            let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
            let quoted = directive
                .filter(|it| it.starts_with("include"))
                .and_then(|it| it.split('"').nth(1));
            let Some(name) = quoted.and_then(|path| path.rsplit('/').next()) else { continue };
            if names.insert(name.to_owned()) {
                let stem = Path::new(name).file_stem();
                pending.extend(
                    project
                        .files
                        .iter()
                        .filter(|it| it.kind.is_program() && it.path.file_stem() == stem),
                );
            }
        }
    }
    names
}
