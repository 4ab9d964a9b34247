//! The files of one build, and which of them is the program's start.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex::Regex;

use super::Language;
use crate::intake::{File, Kind};
use crate::sandbox::Fault;
use crate::text::{fold, list};

pub struct Project {
    pub exercise: String,
    /// Where in the submission it is.
    pub folder: PathBuf,
    pub files: Vec<File>,
    /// The paths in `files` that the course laid over the student's.
    pub provided: Vec<PathBuf>,
    /// The file that is named after the exercise.
    pub named: Option<PathBuf>,
}

impl Project {
    /// The sources in any of these languages, but not those of installed packages.
    pub fn sources(&self, keys: &[&str]) -> Vec<&File> {
        self.sources_anywhere(keys).into_iter().filter(|file| file.is_inside()).collect()
    }

    /// The same, with those elsewhere in the submission.
    pub fn sources_anywhere(&self, keys: &[&str]) -> Vec<&File> {
        let wanted =
            |file: &&File| language_of(file).is_some_and(|language| keys.contains(&language.key));
        self.files.iter().filter(wanted).collect()
    }

    pub fn named_file(&self) -> Option<&File> {
        self.files.iter().find(|file| Some(&file.path) == self.named.as_ref())
    }

    /// Whether the file is called what a program's first file is usually called.
    pub fn has_leading_name(&self, file: &File) -> bool {
        has_main_name(file) || fold(&file.stem()) == fold(&self.exercise)
    }

    /// The source that starts the program.
    pub fn entry<'a>(&'a self, sources: &[&'a File]) -> Result<&'a File, Fault> {
        if let [only] = sources {
            return Ok(only);
        }
        let is_interpreted = |file: &File| language_of(file).is_some_and(|it| it.is_interpreted);
        let is_named = |file: &File| Some(&file.path) == self.named.as_ref();
        // Beside a named file, another with a `main` is most likely another exercise.
        let may_start = |file: &File| {
            self.named.is_none()
                || is_named(file)
                || has_main_name(file)
                || self.provided.contains(&file.path)
        };
        let mut pool: Vec<&File> = sources
            .iter()
            .copied()
            .filter(|it| may_start(it) && (is_interpreted(it) || has_main(it)))
            .collect();
        if pool.is_empty() {
            // The compiler will say that there is no `main`.
            return Ok(self.named_file().unwrap_or(sources[0]));
        }
        let importers = sources.iter().filter(|file| is_interpreted(file) && !file.is_helper());
        let mut imported = HashSet::new();
        for file in importers {
            let (code, own) = (code(file), file.stem());
            imported.extend(imports(&code).filter(|word| *word != own).map(String::from));
        }
        let is_imported = |file: &File| imported.contains(&file.stem());
        let depth = |file: &File| file.path.components().count();
        let preferences: [&dyn Fn(&File) -> bool; 9] = [
            &|file| self.is_driver(file),
            &is_named,
            &|file| !file.is_helper(),
            &|file| !is_imported(file) || has_main(file),
            &|file| self.has_leading_name(file),
            &|file| !is_imported(file),
            // An editor's template beside the real program reads nothing.
            &|file| ["input(", "stdin", "argv"].iter().any(|sign| code(file).contains(sign)),
            &|file| fold(&file.stem()) == fold(&self.exercise),
            &has_main,
        ];
        narrow(&mut pool, &preferences);
        let shallowest = pool.iter().map(|file| depth(file)).min();
        pool.retain(|file| Some(depth(file)) == shallowest);
        match pool[..] {
            [only] => Ok(only),
            _ => Err(ambiguous(&pool)),
        }
    }

    /// Whether the course provides this source to start the student's code.
    pub fn is_driver(&self, file: &File) -> bool {
        let Some(language) = language_of(file).filter(|_| self.provided.contains(&file.path))
        else {
            return false;
        };
        let mut students = self
            .files
            .iter()
            .filter(|own| language_of(own).is_some() && !self.provided.contains(&own.path));
        match language.is_interpreted {
            true => has_main_name(file) || !file.is_helper() && students.any(|own| uses(file, own)),
            false => has_main(file),
        }
    }
}

/// Applies each preference in turn, unless it would leave nothing.
pub fn narrow(pool: &mut Vec<&File>, preferences: &[&dyn Fn(&File) -> bool]) {
    for prefers in preferences {
        if pool.len() > 1 && pool.iter().any(|file| prefers(file)) {
            pool.retain(|file| prefers(file));
        }
    }
}

pub fn ambiguous(files: &[&File]) -> Fault {
    let names = list(files.iter().map(|file| {
        file.path.with_file_name(file.origin.file_name().unwrap_or_default()).display().to_string()
    }));
    Fault(format!("{names} could each be the program: keep only one of them"))
}

pub fn language_of(file: &File) -> Option<&'static Language> {
    match file.kind {
        Kind::Source(language) if !file.path.iter().any(|part| part == "node_modules") => {
            Some(language)
        }
        _ => None,
    }
}

fn has_main_name(file: &File) -> bool {
    ["main", "__main__", "driver", "index"].contains(&&*fold(&file.stem()))
}

/// The words of the lines that import something.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter(|line| line.contains("import") || line.contains("require("));
    lines.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
}

fn uses(file: &File, other: &File) -> bool {
    imports(&text(file)).any(|word| word == other.stem())
}

/// Whether either imports the other.
pub fn work_together(a: &File, b: &File) -> bool {
    uses(a, b) || uses(b, a)
}

pub fn has_main(file: &File) -> bool {
    main_at(file, &code(file)).is_some()
}

/// Where the program starts in a source's `code`.
pub fn main_at(file: &File, code: &str) -> Option<usize> {
    let pattern = regex::bytes::Regex::new(&format!("(?-u){}", language_of(file)?.main)).ok()?;
    pattern.find(code.as_bytes()).map(|found| found.start())
}

pub fn text(file: &File) -> String {
    encoding_rs::UTF_8.decode(&std::fs::read(&file.origin).unwrap_or_default()).0.into_owned()
}

/// A source's text; in the languages with braces, without its comments and literals.
pub fn code(file: &File) -> String {
    static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    match language_of(file) {
        Some(language) if language.is_interpreted => text(file),
        _ => NOT_CODE.replace_all(&text(file), " ").into_owned(),
    }
}

/// A path as an argument that no program takes for an option or a file of options.
pub fn argument(file: &File) -> String {
    let path = file.path.to_string_lossy();
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.into_owned() }
}
