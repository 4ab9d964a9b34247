//! The commands that build and start a project, for each row of the table of languages.

mod c_family;
mod java;

pub use self::c_family::{c, cpp};
pub use self::java::{java, public_class};
use super::cmake::{CONFIGURE, MAKE_IN_OUT};
use super::plan::{Attempt, Run, words};
use super::project::{Project, argument, text};
use crate::intake::File;
use crate::sandbox::Fault;

type Recipe = Result<Vec<Attempt>, Fault>;

/// Where a compiled program is written. `{out}` is a folder beside the sources.
const EXECUTABLE: &str = "{out}/program";

pub fn python(project: &Project) -> Recipe {
    const CHECK_SYNTAX: &str = "import sys
try: compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')
except (SyntaxError, ValueError) as error: sys.excepthook(type(error), error.with_traceback(None), None); sys.exit(1)";
    let entry = project.entry(&project.sources(&["python"]))?;
    if text(entry)
        .lines()
        .next()
        .is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
    {
        let help = "give the exercise its own `run` command";
        return Err(Fault(format!(
            "{} is Python 2, which gradekit does not run: {help}",
            entry.name()
        )));
    }
    let check = vec!["python3".into(), "-ISc".into(), CHECK_SYNTAX.into(), argument(entry)];
    let run = as_module(entry, project).unwrap_or_else(|| words("python3", [argument(entry)]));
    Ok(vec![Attempt::new(vec![check], Run::Command(run))])
}

/// The command for a Python file that imports from the package that it is in.
fn as_module(entry: &File, project: &Project) -> Option<Vec<String>> {
    let package =
        project.folder.join(&entry.path).parent()?.file_name()?.to_string_lossy().into_owned();
    let starts = [
        "from .".into(),
        format!("from {package}."),
        format!("import {package}."),
        format!("from {package} "),
    ];
    let is_shadowed = project
        .files
        .iter()
        .any(|file| file.path == entry.path.with_file_name(format!("{package}.py")));
    let imports_it = text(entry).lines().any(|line| {
        starts.iter().take(if is_shadowed { 1 } else { 4 }).any(|start| line.starts_with(start))
    });
    let path = format!("PYTHONPATH=./{}/..", entry.path.parent()?.display());
    imports_it.then(|| {
        ["env", &path, "python3", "-m", &format!("{package}.{}", entry.stem())]
            .map(String::from)
            .to_vec()
    })
}

pub fn javascript(project: &Project) -> Recipe {
    let entry = argument(project.entry(&project.sources(&["javascript"]))?);
    let run = Run::Command(words("node --stack-size=7000", [entry.clone()]));
    Ok(vec![Attempt::new(vec![words("node --check", [entry])], run)])
}

pub fn rust(project: &Project) -> Recipe {
    let entry = argument(project.entry(&project.sources(&["rust"]))?);
    let in_edition = |edition: &str| {
        let compile = format!(
            "rustc -O -A warnings --crate-name program --edition {edition} -o {EXECUTABLE}"
        );
        Attempt::new(vec![words(&compile, [entry.clone()])], Run::Command(vec![EXECUTABLE.into()]))
    };
    // A lone file names no edition. The compiler asks for the newer, or calls a feature unstable.
    let follows = |failure: Option<&str>| {
        failure.is_some_and(|log| log.contains("2024") || log.contains("E0658"))
    };
    Ok(vec![in_edition("2021"), Attempt { follows, ..in_edition("2024") }])
}

pub fn cargo(_: &Project) -> Recipe {
    let build = words("cargo build --release --offline --keep-going --target-dir {out}", []);
    Ok(vec![Attempt::new(vec![build], Run::Discover)])
}

pub fn cmake(_: &Project) -> Recipe {
    Ok(vec![Attempt::new(vec![words(CONFIGURE, []), words(MAKE_IN_OUT, [])], Run::Discover)])
}

pub fn make(_: &Project) -> Recipe {
    Ok(vec![Attempt::new(vec![words("make -k", [])], Run::Discover)])
}
