//! Java without a build file: which class to start.

use std::path::Path;

use super::Recipe;
use crate::build::plan::{Attempt, Run, words};
use crate::build::project::{Project, argument, code, main_at};
use crate::intake::File;

/// Joining strings inline spares each run the making of that code as it starts.
const COMPILE: &str =
    "javac -J-XX:TieredStopAtLevel=1 -XDstringConcat=inline -nowarn -proc:none -d {out}";

/// First every source. If that fails, only those that the entry needs, since the others may be
/// tests, drafts or another exercise.
pub fn java(project: &Project) -> Recipe {
    let sources = project.sources(&["java"]);
    let entry = project.entry(&sources)?;
    let code = code(entry);
    let start = main_at(entry, &code).unwrap_or(code.len());
    let class =
        top_level_classes(&code[..start]).pop().map_or_else(|| entry.stem(), |(name, _)| name);
    let package: Option<String> = (code.split(';').next())
        .and_then(|statement| statement.trim().strip_prefix("package"))
        .map(|name| name.split_whitespace().collect());
    let depth = package.as_ref().map_or(0, |package| package.split('.').count());
    let folder = Path::new(".").join(entry.path.parent().unwrap_or(Path::new("")));
    let root = format!("{}{}", folder.display(), "/..".repeat(depth));
    let class = package.map_or_else(|| class.clone(), |package| format!("{package}.{class}"));
    let attempt = |encoding: &str, sources: &[&File]| {
        let options = ["-encoding", encoding, "-sourcepath", &root].map(String::from);
        let compile =
            words(COMPILE, options.into_iter().chain(sources.iter().map(|file| argument(file))));
        Attempt::new(vec![compile], Run::Command(words("java -Xss64m -cp {out}", [class.clone()])))
    };
    let mut attempts = vec![attempt("UTF-8", &sources)];
    attempts.extend((sources.len() > 1).then(|| attempt("UTF-8", &[entry])));
    // What javac assumes on Windows, where a letter such as ñ in a comment compiles.
    let follows =
        |failure: Option<&str>| failure.is_some_and(|log| log.contains("unmappable character"));
    attempts.push(Attempt { follows, ..attempt("windows-1252", &[entry]) });
    Ok(attempts)
}

/// The public class of a source, after which the compiler wants the file to be named.
pub fn public_class(file: &File) -> Option<String> {
    top_level_classes(&code(file))
        .into_iter()
        .find(|(_, is_public)| *is_public)
        .map(|(name, _)| name)
}

/// Each top-level class in `code`, and whether it is public.
fn top_level_classes(code: &str) -> Vec<(String, bool)> {
    let mut classes = Vec::new();
    let mut depth = 0;
    for piece in code.split_inclusive(['{', '}']) {
        let is_name = |letter: char| letter.is_alphanumeric() || "_$".contains(letter);
        let words: Vec<&str> =
            piece.split(|letter| !is_name(letter)).filter(|it| !it.is_empty()).collect();
        let declares = |pair: &&[&str]| ["class", "interface", "enum", "record"].contains(&pair[0]);
        if let (0, Some(pair)) = (depth, words.windows(2).find(declares)) {
            classes.push((pair[1].to_owned(), words.contains(&"public")));
        }
        depth += if piece.ends_with('{') { 1 } else { -1 };
    }
    classes
}
