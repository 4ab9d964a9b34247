//! Java without a build file.

use std::path::Path;

use super::recipe::{Attempt, Recipe, Run, words};
use super::sources::{Sources, argument};
use super::{BASE, Language, Source, Tool};

pub const JAVA: Language = Language {
    key: "java",
    name: "Java",
    extensions: &["java"],
    tools: &[Tool::Java],
    smallest_program: "class Main { public static void main(String[] args) {} }\n",
    recipe: java,
    ..BASE
};

/// Joining strings inline spares each run the making of that code as it starts.
const COMPILE: &str = "javac -J-XX:TieredStopAtLevel=1 -XDstringConcat=inline -nowarn -proc:none \
                       -d {out} -encoding UTF-8 -sourcepath";

/// First every source. If that fails, only those that the entry needs, since the others may be
/// tests, drafts or another exercise.
fn java(sources: &Sources) -> Recipe {
    let entry = sources.entry()?;
    let source = Source::read(entry);
    let with_main = source.java_classes().into_iter().find(|class| class.has_main);
    let class = sources.main_class.map(String::from).or(with_main.map(|class| class.name));
    let mut class = class.unwrap_or(entry.stem());
    let mut root = Path::new(".").join(entry.path.parent().unwrap_or(Path::new("")));
    if let Some(package) = source.java_package() {
        root.extend(package.split('.').map(|_| ".."));
        class = format!("{package}.{class}");
    }
    let needed = sources.needed_by(entry);
    let mut beside = sources.sources_beside(entry);
    beside.retain(|file| needed.iter().all(|other| other.path != file.path));
    let mut selections = vec![[needed.clone(), beside].concat(), needed, Vec::new()];
    selections.dedup_by_key(|sources| sources.len());
    let mut attempts = Vec::new();
    for others in selections {
        let arguments = [entry].into_iter().chain(others).map(argument);
        let compile = words(COMPILE, [root.display().to_string()].into_iter().chain(arguments));
        let run = words("java -Xss64m -cp {out}", [class.clone()]);
        attempts.push(Attempt::new(vec![compile], Run::Command(run)));
    }
    Ok(attempts)
}
