//! Python: a check of the entry's syntax, and a command under which its imports are found.

use std::path::{Path, PathBuf};

use super::recipe::{Attempt, Recipe, Run, words};
use super::sources::{Sources, argument};
use super::{BASE, File, Language, Source, Tool, root_of};
use crate::sandbox::Fault;

pub const PYTHON: Language = Language {
    key: "python",
    name: "Python",
    extensions: &["py"],
    is_interpreted: true,
    tools: &[Tool::Python],
    recipe: python,
    ..BASE
};

const CHECK_SYNTAX: &str = "import sys
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError) as error: sys.excepthook(type(error), error.with_traceback(None), None); sys.exit(1)";

fn python(sources: &Sources) -> Recipe {
    let entry = sources.entry()?;
    let source = Source::read(entry);
    let first_line = source.text.lines().next().unwrap_or_default();
    if first_line.starts_with("#!") && first_line.contains("python2") {
        return Err(Fault(format!(
            "{} is Python 2, which gradekit does not run: give the exercise its own `run` command",
            entry.name()
        )));
    }
    let check = vec!["python3".into(), "-ISc".into(), CHECK_SYNTAX.into(), argument(entry)];
    Ok(vec![Attempt::new(vec![check], Run::Command(command(sources, entry, &source)))])
}

/// An editor finds imports from the top of the project, where `python3 FILE` looks only beside the
/// file. So each folder that an import starts from is put on Python's path.
fn command(sources: &Sources, entry: &File, source: &Source) -> Vec<String> {
    let own_folder = entry.path.parent().unwrap_or(Path::new(""));
    let mut imports = source.references();
    imports.retain(|reference| reference.extension.is_some());
    let mut run = words("python3", [argument(entry)]);
    let mut roots: Vec<PathBuf> = Vec::new();
    let package = sources.folder.join(own_folder).file_name().map(|it| it.display().to_string());
    if let Some(package) = package.filter(|_| imports.iter().any(|it| it.path.starts_with("./"))) {
        run = words("python3 -m", [format!("{package}.{}", entry.stem())]);
        roots.push(own_folder.join(".."));
    }
    let folder = sources.folder;
    for part in sources.parts {
        let in_submission = normalized(&folder.join(part));
        let module = in_submission.with_extension("");
        let module =
            if module.ends_with("__init__") { module.parent().unwrap_or(&module) } else { &module };
        for import in imports.iter().filter(|_| *part != entry.path) {
            let root = root_of(module, import.path.as_ref())
                .filter(|root| folder.join(own_folder).starts_with(root));
            roots.extend(root.map(|root| crate::text::path_from(folder, &root)));
        }
    }
    roots.retain(|root| root != own_folder);
    roots.dedup();
    if roots.is_empty() {
        return run;
    }
    let roots: Vec<String> = roots.iter().map(|root| format!("./{}", root.display())).collect();
    [vec!["env".into(), format!("PYTHONPATH={}", roots.join(":"))], run].concat()
}

/// The path with each `..` taken back.
fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path {
        if part == ".." {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
